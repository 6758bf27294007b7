//! The distribution after some steps, by taking them.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::chain::Chain;
use super::claims::{Known, Proved, split};
use super::document::{Claim, Start};
use super::fraction::{Fraction, common_multiple};
use super::model::Cited;
use super::{Result, within_limit};

pub(super) struct Walk<'a> {
    chain: &'a Chain,
    /// Of the states that have any probability.
    pub(super) numerators: BTreeMap<usize, BigInt>,
    pub(super) denominator: BigInt,
    pub(super) time: usize,
    work: u128,
}

impl<'a> Walk<'a> {
    pub(super) fn new(chain: &'a Chain, start: &[(usize, Fraction)]) -> Self {
        let denominator = common_multiple(start.iter().map(|(_, weight)| &weight.bottom));
        let numerators = start
            .iter()
            .map(|(state, weight)| (*state, &weight.top * (&denominator / &weight.bottom)))
            .collect();
        Self {
            chain,
            numerators,
            denominator,
            time: 0,
            work: 0,
        }
    }

    /// Takes one step, and returns the factor by which the denominator grew.
    pub(super) fn step(&mut self) -> Result<BigInt> {
        let common = common_multiple(
            self.numerators
                .keys()
                .map(|&state| &self.chain.totals[state]),
        );
        self.denominator *= &common;
        self.time += 1;
        let moves: usize = self
            .numerators
            .keys()
            .map(|&state| self.chain.outgoing[state].len())
            .sum();
        let words = 20 + u128::from(self.denominator.bits() / 64);
        self.work += (1 + moves as u128) * words * u128::from(1 + common.bits() / 1024);
        within_limit(self.work, 40, "the work of taking the steps")?;
        within_limit(
            moves.min(self.chain.states()) as u128 * words,
            32,
            "the number of words in a step",
        )?;
        for (state, numerator) in std::mem::take(&mut self.numerators) {
            let unit = numerator * (&common / &self.chain.totals[state]);
            self.chain.outgoing[state].iter().for_each(|(to, weight)| {
                *self.numerators.entry(*to).or_default() += &unit * weight
            });
        }
        Ok(common)
    }

    pub(super) fn advance_to(&mut self, time: usize) -> Result<()> {
        within_limit(time as u128, 17, "the number of steps")?;
        (self.time..time).try_for_each(|_| self.step().map(drop))
    }

    pub(super) fn chance(&self, states: &[usize]) -> Fraction {
        Fraction {
            top: states
                .iter()
                .filter_map(|state| self.numerators.get(state))
                .sum(),
            bottom: self.denominator.clone(),
        }
    }
}

pub(super) fn check(
    Cited { index, model }: Cited,
    from: &Start,
    steps: usize,
    claims: &[Claim],
) -> Result<Proved> {
    let (start, words) = model.start(from)?;
    let mut walk = Walk::new(&model.chain, &start);
    walk.advance_to(steps)?;
    let subject = format!("chain {index}, {words}, after {steps} steps");
    Proved::from_claims(format!("In {subject}:"), subject, claims, |name| {
        let ("p", Some(index)) = split(name) else {
            return Ok(None);
        };
        Ok(model
            .states(index)
            .map(|states| Known::Exact(walk.chance(states))))
    })
}
