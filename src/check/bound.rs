//! The theorem's error bound: |upper − A − B/n| ≤ ((m + 3d − 4)/n) · τ^⌊(m−1)/t⌋.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::claims::{Known, Proved};
use super::corners::Board;
use super::dice::Law;
use super::document::{Claim, Model, Stride};
use super::fraction::{Fraction, power_of_ten};
use super::{Result, regions, require, theorem, within_limit};

pub(super) fn check(
    model: &Model,
    witness: &Stride,
    claims: &[Claim],
    earlier: &[Proved],
) -> Result<Proved> {
    let board = Board::read(model)?;
    let steps = board.dice.steps()?;
    let (limit, slope) = theorem::limit_and_slope(&steps)?;
    let centre = &limit + &slope.over(&Fraction::whole(board.squares.clone()))?;

    // 1. The bound is at most 10^exponent; `None` stands for a bound of 0.
    let half: BigInt = &board.squares / 2;
    let factor = Fraction::new(&half + 3 * steps.largest() - 4, board.squares.clone())?;
    let exponent = match witness.stride {
        0 => least_exponent(&factor, &Fraction::whole(1), &BigInt::zero()),
        stride => least_exponent(
            &factor,
            &contraction(&steps, stride as usize)?,
            &((half - 1) / stride),
        ),
    };

    // 2. The exact share, where one is cited, lies within it.
    let mut error = None;
    if let Some(index) = witness.exact {
        if let (proof, Known::Exact(upper)) = Proved::cited(earlier, index, "upper")? {
            error = (proof.subject == board.subject).then(|| upper - &centre);
        }
        let is_inside = |error: &Fraction| {
            exponent
                .as_ref()
                .map_or(error.top.is_zero(), |k| error.is_within(k))
        };
        require(error.as_ref().is_some_and(is_inside), || {
            format!("proof {index} does not give this board an exact share within the bound")
        })?;
    }
    let compared = if error.is_some() {
        " (and the exact share agrees)"
    } else {
        ""
    };

    // 3. The claims follow. A claimed exponent may be larger than the one derived here.
    let opening = format!(
        "{} by the theorem |upper − limit − slope/n| ≤ 10^bound-exponent{compared}:",
        board.opening
    );
    let mut stated = claims.iter().map(Known::read);
    Proved::from_claims(opening, board.subject, claims, |name| {
        Ok(match (name, stated.next().transpose()?, &exponent) {
            ("bound-exponent", Some(Known::Exact(k)), _)
                if k.bottom == 1.into() && exponent.as_ref() <= Some(&k.top) =>
            {
                Some(Known::Exact(k))
            }
            ("bound-exponent", _, Some(k)) => Some(Known::Exact(Fraction::whole(k.clone()))),
            ("bound-exponent", _, None) => Some(Known::Infinite { negative: true }),
            ("error", ..) => error.clone().map(Known::Exact),
            ("jail", ..) | (_, _, None) => {
                regions::share(name, &centre, &board.squares)?.map(Known::Exact)
            }
            (_, _, Some(k)) => regions::share(name, &centre, &board.squares)?
                .map(|share| Known::Near(share, k.clone())),
        })
    })
}

/// τ = 1 − Σ_k min_j c(j, k), over the d squares j that end at t, where
/// e(j) = Σ_k c(j, k)·e(−k) solves the recurrence e(j) = Σ p(k)·e(j−k).
pub(super) fn contraction(steps: &Law, stride: usize) -> Result<Fraction> {
    let (d, total) = (steps.largest(), steps.total());
    within_limit(
        ((stride + d) as u128)
            .pow(2)
            .saturating_mul(d as u128 * u128::from(total.bits())),
        38,
        "the work of finding τ",
    )?;
    // row = c(j, ·) and least = the minimum so far, both times `scale`. At j = 1 − d, e(j) = e(1 − d).
    let mut row: Vec<BigInt> = (0..d).map(|k| u8::from(k == d - 1).into()).collect();
    let (mut least, mut scale) = (row.clone(), BigInt::from(1));
    for advanced in 1..stride + d {
        // c(j + 1, k) = c(j, k + 1) + c(j, 0)·p(k + 1)
        let shifted = |k: usize| {
            row.get(k + 1)
                .map_or_else(BigInt::zero, |entry| entry * &total)
        };
        row = (0..d)
            .map(|k| {
                shifted(k)
                    + steps
                        .0
                        .get(&(k + 1))
                        .map_or_else(BigInt::zero, |weight| weight * &row[0])
            })
            .collect();
        scale *= &total;
        if advanced == stride {
            least.clone_from(&row);
        } else if advanced > stride {
            least = least
                .iter()
                .zip(&row)
                .map(|(low, entry)| (low * &total).min(entry.clone()))
                .collect();
        }
    }
    Fraction::new(&scale - least.iter().sum::<BigInt>(), scale)
}

/// A k with `factor · base^power ≤ 10^k`, or `None` if that product is 0. Every product is
/// rounded up, to enough digits that k is almost always the least.
fn least_exponent(factor: &Fraction, base: &Fraction, power: &BigInt) -> Option<BigInt> {
    let length = |number: &BigInt| number.to_string().len() as u64;
    let digits = length(power) + 40;
    // A pair (a, e) stands for a·10^e.
    let round_up = |a: BigInt, e: BigInt| {
        let excess = length(&a).saturating_sub(digits);
        (a.div_ceil(&power_of_ten(excess)), e + excess)
    };
    let times = |x: &(BigInt, BigInt), y: &(BigInt, BigInt)| round_up(&x.0 * &y.0, &x.1 + &y.1);
    let [factor, base] = [factor, base].map(|value| {
        let shift = digits + length(&value.bottom);
        round_up(
            (&value.top * power_of_ten(shift)).div_ceil(&value.bottom),
            -BigInt::from(shift),
        )
    });
    let mut product = (BigInt::from(1), BigInt::zero());
    for bit in (0..power.bits()).rev() {
        product = times(&product, &product);
        if power.bit(bit) {
            product = times(&product, &base);
        }
    }
    let (a, e) = times(&product, &factor);
    (!a.is_zero()).then(|| e + length(&(a - 1)))
}
