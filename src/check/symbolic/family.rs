//! A chain whose probabilities are polynomials in a parameter, and its linear equations.
//!
//! Wherever every move's probability is positive the graph is the same, and so are the reasons
//! that a system has one solution. An identity of polynomials therefore gives that solution.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::document;
use super::fraction::common_multiple;
use super::kernel::chain::Chain;
use super::kernel::distribution::Distribution;
use super::kernel::equations::{mark_cut, substitution_order};
use super::limits::Budget;
use super::notation::{entry, fraction};
use super::polynomial::{Function, Polynomial};
use super::rejection::{Result, refuted, require, within_limit};

#[derive(Debug)]
pub struct Family {
    pub parameter: String,
    /// P(s, t) = weight / totals[s]. The weights are not 0, and sum to the total.
    pub rows: Vec<Vec<(usize, Polynomial)>>,
    pub totals: Vec<BigInt>,
    /// The expected reward of a step from each state that has one, ascending.
    pub rewards: BTreeMap<String, Vec<(usize, Function)>>,
}

impl Family {
    /// The family, and its *support*: a chain with the same moves. The moves of a row to one state
    /// are added.
    pub fn new(
        parameter: &str,
        states: usize,
        budget: &Budget,
        row: impl Fn(usize) -> Result<Vec<(usize, Function)>>,
    ) -> Result<(Self, Chain)> {
        budget.make_room(states as u128 * 64)?;
        let (mut rows, mut totals) = (Vec::with_capacity(states), Vec::with_capacity(states));
        let support = Chain::new(states, states, budget, |state| {
            let (mut weights, total) = over_one_number(&row(state)?, budget)?;
            weights.retain(|_, weight| !weight.is_zero());
            let mut sum = Polynomial::default();
            for weight in weights.values() {
                sum.add(1, weight, budget)?;
            }
            require!(sum.0 == [total.clone()], "row {state} does not sum to 1");
            let moves = weights.keys().map(|&next| (next, BigInt::one())).collect();
            rows.push(weights.into_iter().collect());
            totals.push(total);
            Distribution::new(moves, budget)
        })?;
        let (parameter, rewards) = (parameter.into(), BTreeMap::new());
        Ok((
            Self {
                parameter,
                rows,
                totals,
                rewards,
            },
            support,
        ))
    }

    pub fn is_positive_at(&self, point: &BigRational, budget: &Budget) -> Result<bool> {
        for (_, weight) in self.rows.iter().flatten() {
            let term = weight.near(point, true, budget)?;
            if term.power > 0 || !term.coefficient.top.is_positive() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The weight of a move that there is.
    pub fn weight(&self, from: usize, to: usize) -> &Polynomial {
        let row = &self.rows[from];
        &row[row.partition_point(|(other, _)| *other < to)].1
    }
}

/// Polynomials over positive numbers, as the sum for each state over one such number.
pub fn over_one_number(
    entries: &[(usize, Function)],
    budget: &Budget,
) -> Result<(BTreeMap<usize, Polynomial>, BigInt)> {
    let mut bottoms = Vec::new();
    for (_, entry) in entries {
        match &entry.bottom.0[..] {
            [number] if number.is_positive() => bottoms.push(number),
            _ => {
                return Err(refuted(
                    "an entry is not a polynomial over a positive number",
                ));
            }
        }
    }
    let common = common_multiple(bottoms.iter().copied(), budget)?;
    let mut tops: BTreeMap<usize, Polynomial> = BTreeMap::new();
    for ((state, entry), bottom) in entries.iter().zip(bottoms) {
        tops.entry(*state)
            .or_default()
            .add(&common / bottom, &entry.top, budget)?;
    }
    Ok((tops, common))
}

/// A value of the parameter.
pub fn read_point(text: &str) -> Result<BigRational> {
    fraction(text)?.short("the number of bits in a point")
}

/// Equation i is `total · x[i] = constant + Σ weight · x[j]`, where j may be i.
pub struct Equation<'a> {
    pub total: &'a BigInt,
    pub constant: Polynomial,
    pub terms: Vec<(usize, &'a Polynomial)>,
}

/// A solution. That it is the only one is for the caller to show.
pub struct Solution {
    /// Each unknown times `scale`.
    pub scaled: Vec<Polynomial>,
    pub scale: Polynomial,
}

impl Solution {
    /// The kernel's test of a solution, in polynomials. The constants are in units of 1/`unit`.
    pub fn new(
        equations: &[Equation],
        unit: &Polynomial,
        witness: &document::Solution,
        budget: &Budget,
    ) -> Result<Self> {
        let scale = Polynomial::read(&witness.scale)?;
        let Some(factor) = scale.over(unit, budget)?.filter(|_| !scale.is_zero()) else {
            return Err(refuted("the scale is 0, or no multiple of the unit"));
        };

        // 1. The cut's values are given.
        let (mut scaled, mut given) = (vec![Polynomial::default(); equations.len()], Vec::new());
        for text in &witness.cut {
            budget.spend(text.len() as u64)?;
            let (unknown, value) = entry(text, equations.len())?;
            scaled[unknown] = Polynomial::read(value)?;
            given.push(unknown);
        }
        let in_cut = mark_cut(equations.len(), given.iter().copied())?;

        // 2. Each other value is what its equation makes it, by a division that must be exact.
        let unknowns_in = |row: usize| equations[row].terms.iter().map(|(column, _)| *column);
        let mut bits = 0;
        for row in substitution_order(&in_cut, unknowns_in)? {
            let (diagonal, rest) = equations[row].isolate(row, &scaled, &factor, budget)?;
            let Some(value) = rest.over(&diagonal, budget)? else {
                return Err(refuted(format!(
                    "the equation of unknown {row} does not hold"
                )));
            };
            within_limit(value.0.len() as u128, 14, "the number of coefficients")?;
            bits += value.bits();
            within_limit(bits, 38, "the number of bits in a solution")?;
            scaled[row] = value;
        }

        // 3. The cut's own equations hold.
        for row in given {
            let (diagonal, rest) = equations[row].isolate(row, &scaled, &factor, budget)?;
            let holds = diagonal.times(&scaled[row], budget)? == rest;
            require!(holds, "the equation of unknown {row} does not hold");
        }
        Ok(Self { scaled, scale })
    }
}

impl Equation<'_> {
    /// This equation as `diagonal · scaled[own] = rest`. `factor` scales the constant.
    fn isolate(
        &self,
        own: usize,
        scaled: &[Polynomial],
        factor: &Polynomial,
        budget: &Budget,
    ) -> Result<(Polynomial, Polynomial)> {
        let mut diagonal = Polynomial::constant(self.total.clone());
        let mut rest = self.constant.times(factor, budget)?;
        for &(unknown, weight) in &self.terms {
            if unknown == own {
                diagonal.add(-1, weight, budget)?;
            } else {
                rest.add_product(weight, &scaled[unknown], budget)?;
            }
        }
        Ok((diagonal, rest))
    }
}
