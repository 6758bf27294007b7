//! The exact shares of the regions, from a polynomial identity.
//!
//! With m = n/2 and Q(z) = W − Σ weight(k)·z^k, the witness is V and R ≠ 0 with
//! V·(z^m + 1) ≡ R modulo Q.

use num_bigint::BigInt;
use num_traits::Zero;

use super::claims::{Known, Proved};
use super::corners::Board;
use super::dice::Law;
use super::document::{Claim, Identity, Model};
use super::fraction::{Fraction, integer};
use super::{Result, require, within_limit};

pub(super) fn check(model: &Model, witness: &Identity, claims: &[Claim]) -> Result<Proved> {
    let board = Board::read(model)?;
    let upper = upper(&board.dice.steps()?, board.size(22)? / 2, witness)?;
    let opening = format!("{} the only stationary distribution has", board.opening);
    Proved::from_claims(opening, board.subject, claims, |name| {
        Ok(share(name, &upper, &board.squares)?.map(Known::Exact))
    })
}

/// The upper share on a board of twice `half` squares.
pub(super) fn upper(steps: &Law, half: usize, witness: &Identity) -> Result<Fraction> {
    within_limit(
        half as u128 * u128::from(steps.total().bits()),
        27,
        "the length of the shares in bits",
    )?;
    within_limit(steps.largest() as u128, 13, "the largest roll")?;
    let resultant = integer(&witness.resultant)?;
    let cofactor = witness
        .cofactor
        .iter()
        .map(|term| integer(term))
        .collect::<Result<Vec<_>>>()?;

    // 1. R ≠ 0 and deg V < deg Q.
    require(!resultant.is_zero(), || "the resultant is 0".into())?;
    require(cofactor.len() == steps.largest(), || {
        format!("the cofactor must have {} coefficients", steps.largest())
    })?;

    // 2. The identity holds. The trials at z = 1 and modulo a number only make a rejection quick.
    require(cofactor.iter().sum::<BigInt>() * 2 == resultant, || {
        "2·V(1) is not R".into()
    })?;
    for modulus in [Some(BigInt::from(u64::MAX - 58)), None] {
        let ring = Ring { steps, modulus };
        require(ring.has_identity(&cofactor, &resultant, half), || {
            "V·(z^m + 1) is not R modulo Q".into()
        })?;
    }

    // 3. With U = (R − V·(z^m + 1))/Q, upper = (m − 2 + U(1)/U(0))/n, and
    //    U(1)/U(0) = (2·V'(1) + m·R/2) / (μ·(R − V(0))).
    let derivative: BigInt = cofactor.iter().enumerate().map(|(k, term)| term * k).sum();
    let ratio = Fraction::new(
        derivative * 2 + &resultant * (half / 2),
        &resultant - &cofactor[0],
    )?
    .over(&steps.moment(1)?)?;
    (&ratio + &Fraction::whole(half - 2)).over(&Fraction::whole(2 * half))
}

/// A region's share, given the upper one. The jail has 2/n.
pub(super) fn share(name: &str, upper: &Fraction, squares: &BigInt) -> Result<Option<Fraction>> {
    Ok(match name {
        "upper" => Some(upper.clone()),
        "jail" => Some(Fraction::new(2, squares.clone())?),
        "lower" => Some(&Fraction::new(squares - 2, squares.clone())? - upper),
        _ => None,
    })
}

/// Polynomials modulo Q, and modulo a number if one is given. Coefficients start at the constant.
struct Ring<'a> {
    steps: &'a Law,
    modulus: Option<BigInt>,
}

impl Ring<'_> {
    fn has_identity(&self, cofactor: &[BigInt], resultant: &BigInt, half: usize) -> bool {
        // scale·z^k ≡ power, for each leading part k of m's binary digits.
        let (mut power, mut scale) = (vec![BigInt::from(1)], BigInt::from(1));
        for bit in (0..=half.ilog2()).rev() {
            let mut square = vec![BigInt::zero(); half >> bit & 1];
            square.extend(multiply(&power, &power));
            scale = self.shorten(&scale * &scale * self.reduce(&mut square));
            power = square;
        }
        power[0] += &scale;
        let mut difference = multiply(cofactor, &power);
        difference[0] -= scale * resultant;
        self.reduce(&mut difference);
        difference.iter().all(Zero::is_zero)
    }

    /// Lowers the degree below d, multiplying by the returned power of weight(d) on the way.
    fn reduce(&self, polynomial: &mut Vec<BigInt>) -> BigInt {
        let (degree, total) = (self.steps.largest(), self.steps.total());
        let lead = &self.steps.0[&degree];
        let mut factor = BigInt::from(1);
        for top in (degree..polynomial.len()).rev() {
            // Adds term·z^(top − d)·Q to lead times the polynomial, which cancels the top term.
            let term = self.shorten(polynomial[top].clone());
            polynomial
                .iter_mut()
                .chain([&mut factor])
                .for_each(|coefficient| *coefficient *= lead);
            polynomial[top - degree] += &term * &total;
            self.steps
                .0
                .iter()
                .for_each(|(step, weight)| polynomial[top - degree + step] -= &term * weight);
            polynomial.truncate(top);
        }
        polynomial
            .iter_mut()
            .for_each(|coefficient| *coefficient = self.shorten(std::mem::take(coefficient)));
        factor
    }

    fn shorten(&self, number: BigInt) -> BigInt {
        match &self.modulus {
            Some(modulus) => number % modulus,
            None => number,
        }
    }
}

fn multiply(left: &[BigInt], right: &[BigInt]) -> Vec<BigInt> {
    let mut product = vec![BigInt::zero(); left.len() + right.len() - 1];
    for (i, a) in left.iter().enumerate() {
        for (j, b) in right.iter().enumerate() {
            product[i + j] += a * b;
        }
    }
    product
}
