//! A chain whose probabilities are polynomials in a parameter, and its linear equations.
//!
//! Wherever every move's probability is positive the graph is the same, and so are the reasons
//! that a system has one solution. An identity of polynomials therefore gives that solution.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Signed;

use super::chain::Chain;
use super::claims::Proved;
use super::dice::Law;
use super::document::{Listing, Solution};
use super::equations::substitution_order;
use super::fraction::{Fraction, common_multiple};
use super::model::{self, Described, entry, pairs};
use super::polynomial::{Function, Polynomial};
use super::{Rejection, Result, quoted, require, safe, within_limit};

#[derive(Debug)]
pub(crate) struct Family {
    pub(crate) parameter: String,
    /// P(s, t) = weight / totals[s]. The weights are not 0, and sum to the total.
    pub(crate) rows: Vec<Vec<(usize, Polynomial)>>,
    pub(crate) totals: Vec<BigInt>,
}

/// Polynomials with numbers for denominators, as numerators over one positive number.
pub(super) fn over_one(
    entries: &[(usize, Function)],
) -> Result<(Vec<(usize, Polynomial)>, BigInt)> {
    let is_number = |(_, entry): &(usize, Function)| matches!(&entry.bottom.0[..], [number] if *number > 0.into());
    require(entries.iter().all(is_number), || {
        "an entry is not a polynomial over a positive number".into()
    })?;
    let common = common_multiple(entries.iter().map(|(_, entry)| &entry.bottom.0[0]));
    let raised = |(state, entry): &(usize, Function)| {
        (
            *state,
            Polynomial::default().plus(&common / &entry.bottom.0[0], &entry.top),
        )
    };
    Ok((entries.iter().map(raised).collect(), common))
}

impl Family {
    /// The family, and a chain with the same moves. The moves of a row to one state are added.
    pub(super) fn new(
        parameter: &str,
        states: usize,
        row: impl Fn(usize) -> Result<Vec<(usize, Function)>>,
    ) -> Result<(Self, Chain)> {
        let mut family = Self {
            parameter: parameter.into(),
            rows: Vec::new(),
            totals: Vec::new(),
        };
        let support = Chain::new(states, |state| {
            let ((weights, total), mut merged) = (
                over_one(&row(state)?)?,
                BTreeMap::<usize, Polynomial>::new(),
            );
            weights.iter().for_each(|(to, weight)| {
                merged
                    .entry(*to)
                    .or_default()
                    .add_product(&Polynomial::constant(1), weight)
            });
            merged.retain(|_, weight| !weight.0.is_empty());
            let sum = merged
                .values()
                .fold(Polynomial::default(), |sum, weight| sum.plus(1, weight));
            require(sum.0 == [total.clone()], || {
                format!("row {state} does not sum to 1")
            })?;
            let moves = Law::new(merged.keys().map(|&to| (to, 1.into())));
            family.rows.push(merged.into_iter().collect());
            family.totals.push(total);
            Ok(moves)
        })?;
        Ok((family, support))
    }

    /// The numerators of the x with total(s)·x(s) = constant(s)/`unit` + Σ weight·x(t), over the
    /// ascending `states`, and their denominator. `links` gives each t with its weight.
    pub(super) fn solve<'a, Links: Iterator<Item = (usize, &'a Polynomial)>>(
        &self,
        states: &[usize],
        links: impl Fn(usize) -> Links,
        (constant, unit): (impl Fn(usize) -> Polynomial, &Polynomial),
        witness: &Solution,
    ) -> Result<(Vec<Polynomial>, Polynomial)> {
        let scale = Polynomial::read(&witness.scale)?;
        let factor = scale.over(unit).filter(|factor| !factor.0.is_empty());
        let factor = factor.ok_or_else(|| {
            Rejection::Refuted("the scale is 0, or no multiple of the unit".into())
        })?;
        let inside = |row: usize| {
            links(states[row])
                .filter_map(|(other, weight)| Some((states.binary_search(&other).ok()?, weight)))
        };
        let others = |row: usize| inside(row).filter(move |(column, _)| *column != row);
        let sides = |row: usize, scaled: &[Polynomial]| {
            let mut rest = constant(states[row]).times(&factor);
            others(row).for_each(|(column, weight)| rest.add_product(weight, &scaled[column]));
            let total = Polynomial::constant(self.totals[states[row]].clone());
            (
                inside(row)
                    .filter(|(column, _)| *column == row)
                    .fold(total, |left, (_, own)| left.plus(-1, own)),
                rest,
            )
        };
        let (mut scaled, mut in_cut) = (
            vec![Polynomial::default(); states.len()],
            vec![false; states.len()],
        );
        for given in &witness.cut {
            let (unknown, value) = entry(given, states.len(), Polynomial::read)?;
            require(!std::mem::replace(&mut in_cut[unknown], true), || {
                format!("unknown {unknown} is given twice")
            })?;
            scaled[unknown] = value;
        }
        let (fails, mut bits) = (
            |row: usize| format!("the equation of unknown {row} does not hold"),
            0,
        );
        for row in substitution_order(&in_cut, |row| others(row).map(|(column, _)| column))? {
            let (diagonal, rest) = sides(row, &scaled);
            scaled[row] = rest
                .over(&diagonal)
                .ok_or_else(|| Rejection::Refuted(fails(row)))?;
            within_limit(
                scaled[row].0.len() as u128,
                14,
                "the number of coefficients",
            )?;
            bits += scaled[row].bits();
            within_limit(bits, 38, "the number of bits in a solution")?;
        }
        for row in (0..states.len()).filter(|&row| in_cut[row]) {
            let (diagonal, rest) = sides(row, &scaled);
            require(diagonal.times(&scaled[row]) == rest, || fails(row))?;
        }
        Ok((scaled, scale))
    }
}

/// A value of the parameter, in lowest terms.
pub(super) fn read_point(text: &str) -> Result<Fraction> {
    let point = Fraction::read(text)?;
    within_limit(point.bits().into(), 12, "the number of bits in a point").map(|()| point.reduced())
}

pub(super) fn check(listing: &Listing, parameter: &str, index: usize) -> Result<Proved> {
    let states = listing.rows.len();
    require(
        !parameter.is_empty() && parameter.chars().all(|c| c.is_alphanumeric() || c == '_'),
        || format!("{} is no name for a parameter", quoted(parameter)),
    )?;
    let (family, support) = Family::new(parameter, states, |state| {
        pairs(&listing.rows[state], states, Function::read)
    })?;
    // Without such a point, every statement would be empty.
    let sample = read_point(listing.sample.as_deref().unwrap_or_default())?;
    let is_positive = |(_, weight): &(usize, Polynomial)| matches!(weight.near(&sample, 1), (0, value) if value.top.is_positive());
    require(family.rows.iter().flatten().all(is_positive), || {
        format!("a probability is not positive at {sample}")
    })?;
    let (model, words) = model::describe(listing, support, index)?;
    let words = format!(
        "{words} Its probabilities are polynomials in {}, and are all positive at {sample}.",
        safe(parameter)
    );
    Ok(Proved::saying(words).about(Described {
        family: Some(family),
        ..model
    }))
}
