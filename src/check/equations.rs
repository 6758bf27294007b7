//! Linear equations, solved by substitution from the values that a witness gives.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::document::Solution;
use super::fraction::{Fraction, integer};
use super::model::entry;
use super::{Result, require, within_limit};

/// `total · x[i] = constant + Σ weight · x[j]`, where j may be i.
pub(super) struct Equation<'a> {
    pub(super) total: &'a BigInt,
    pub(super) constant: Fraction,
    pub(super) links: Vec<(usize, &'a BigInt)>,
}

/// A solution. Whether it is the only one is for the caller to know.
pub(super) struct Solved {
    /// Each unknown times `scale`.
    pub(super) scaled: Vec<Fraction>,
    pub(super) scale: BigInt,
}

impl Solved {
    /// The constants are in units of 1/`unit`.
    pub(super) fn new(equations: &[Equation], unit: &BigInt, witness: &Solution) -> Result<Self> {
        let scale = integer(&witness.scale)?;
        require(scale.is_positive(), || "the scale is not positive".into())?;
        let factor = Fraction::new(scale.clone(), unit.clone())?.reduced();
        let others = |row: usize| {
            equations[row]
                .links
                .iter()
                .filter(move |(column, _)| *column != row)
        };
        // What equation `row` makes of its own unknown: (total − own weight) · x[row] = the rest.
        let sides = |row: usize, scaled: &[Fraction]| {
            let Equation {
                total,
                constant,
                links,
            } = &equations[row];
            let mut rest = if constant.top.is_zero() {
                Fraction::whole(0)
            } else {
                (constant * &factor).reduced()
            };
            others(row).for_each(|(column, weight)| rest.add_product(weight, &scaled[*column]));
            (
                *total
                    - links
                        .iter()
                        .filter(|(column, _)| *column == row)
                        .map(|(_, weight)| *weight)
                        .sum::<BigInt>(),
                rest,
            )
        };

        // 1. The cut's values are given.
        let (mut scaled, mut in_cut) = (
            vec![Fraction::whole(0); equations.len()],
            vec![false; equations.len()],
        );
        for given in &witness.cut {
            let (unknown, value) = entry(given, equations.len(), Fraction::read)?;
            require(!std::mem::replace(&mut in_cut[unknown], true), || {
                format!("unknown {unknown} is given twice")
            })?;
            scaled[unknown] = value;
        }

        // 2. Each other value is what its equation makes it, once those that it links to are known.
        let mut bits = 0;
        for row in substitution_order(&in_cut, |row| others(row).map(|(column, _)| *column))? {
            let (diagonal, rest) = sides(row, &scaled);
            scaled[row] = Fraction::new(rest.top, rest.bottom * diagonal)?.reduced();
            bits += u128::from(scaled[row].bits());
            within_limit(bits, 38, "the number of bits in a solution")?;
        }

        // 3. The cut's own equations hold.
        for row in (0..equations.len()).filter(|&row| in_cut[row]) {
            let (diagonal, rest) = sides(row, &scaled);
            require(&Fraction::whole(diagonal) * &scaled[row] == rest, || {
                format!("the equation of unknown {row} does not hold")
            })?;
        }
        Ok(Self { scaled, scale })
    }

    /// `Σ factor · x[unknown]`
    pub(super) fn sum<'a>(&self, terms: impl IntoIterator<Item = (usize, &'a BigInt)>) -> Fraction {
        let mut sum = Fraction::whole(0);
        terms
            .into_iter()
            .for_each(|(unknown, factor)| sum.add_product(factor, &self.scaled[unknown]));
        sum.bottom *= &self.scale;
        sum
    }

    pub(super) fn value(&self, unknown: usize) -> Fraction {
        self.sum([(unknown, &1.into())])
    }
}

/// The unknowns outside the cut, each after the others that it `needs`.
pub(super) fn substitution_order<Needs: Iterator<Item = usize>>(
    in_cut: &[bool],
    needs: impl Fn(usize) -> Needs,
) -> Result<Vec<usize>> {
    let rows = || 0..in_cut.len();
    let mut users = vec![Vec::new(); in_cut.len()];
    rows().for_each(|row| needs(row).for_each(|column| users[column].push(row)));
    let mut lacks: Vec<usize> = rows().map(|row| needs(row).count()).collect();
    let (mut ready, mut order) = (
        Vec::from_iter(rows().filter(|&row| in_cut[row] || lacks[row] == 0)),
        Vec::new(),
    );
    while let Some(row) = ready.pop() {
        order.push(row);
        for &user in users[row].iter().filter(|&&user| !in_cut[user]) {
            lacks[user] -= 1;
            ready.extend((lacks[user] == 0).then_some(user));
        }
    }
    require(order.len() == in_cut.len(), || {
        "the cut leaves a cycle, so some values are not determined".into()
    })?;
    Ok(order.into_iter().filter(|&row| !in_cut[row]).collect())
}

/// The witness's solutions, which must be `COUNT`.
pub(super) fn exactly<const COUNT: usize>(witness: &[Solution]) -> Result<&[Solution; COUNT]> {
    witness.try_into().map_err(|_| {
        super::Rejection::Malformed(format!("the witness must hold {COUNT} solutions"))
    })
}
