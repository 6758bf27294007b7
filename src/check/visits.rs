//! The expected visits to a set of states before it is left, and where it is left for.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;

use super::chain::Chain;
use super::document::Solution;
use super::equations::{Equation, Solved};
use super::fraction::Fraction;
use super::model::Weights;
use super::{Result, within_limit};

/// A state, and the time modulo a period.
type Pair = (usize, usize);

pub(super) struct Visits<'a> {
    chain: &'a Chain,
    start: &'a Weights,
    period: usize,
    /// The pairs that can occur inside the set, ascending.
    pairs: Vec<Pair>,
    /// For each pair, its expected visits over its state's total.
    units: Solved,
}

impl<'a> Visits<'a> {
    /// The solution is unique, provided that every state that `is_inside` can reach one that is not.
    pub(super) fn new(
        chain: &'a Chain,
        start: &'a Weights,
        is_inside: impl Fn(usize) -> bool,
        period: usize,
        witness: &Solution,
    ) -> Result<Self> {
        let mut seen = BTreeSet::new();
        let mut frontier: Vec<Pair> = start.iter().map(|(state, _)| (*state, 0)).collect();
        while let Some((state, time)) = frontier.pop() {
            if is_inside(state) && seen.insert((state, time)) {
                frontier.extend(chain.successors(state).map(|to| (to, (time + 1) % period)));
                within_limit(
                    seen.len().saturating_sub(chain.states()) as u128,
                    22,
                    "the number of states with a time",
                )?;
            }
        }
        let pairs: Vec<Pair> = seen.into_iter().collect();
        let equation = |&(state, time): &Pair| {
            let earlier = |(from, weight): &'a (usize, BigInt)| {
                Some((
                    pairs
                        .binary_search(&(*from, (time + period - 1) % period))
                        .ok()?,
                    weight,
                ))
            };
            let at_start = start
                .binary_search_by_key(&state, |(state, _)| *state)
                .ok()
                .filter(|_| time == 0);
            let constant = at_start.map_or(Fraction::whole(0), |place| start[place].1.clone());
            Equation {
                total: &chain.totals[state],
                constant,
                links: chain.incoming[state].iter().filter_map(earlier).collect(),
            }
        };
        let units = Solved::new(
            &pairs.iter().map(equation).collect::<Vec<_>>(),
            &1.into(),
            witness,
        )?;
        Ok(Self {
            chain,
            start,
            period,
            pairs,
            units,
        })
    }

    /// The expected visits to `states`, if the period is 1.
    pub(super) fn to(&self, states: &[usize]) -> Fraction {
        self.units.sum(states.iter().filter_map(|&state| {
            Some((
                self.pairs.binary_search(&(state, 0)).ok()?,
                &self.chain.totals[state],
            ))
        }))
    }

    /// The chance of first being outside the set at each `key` of a pair. It is `None` inside.
    pub(super) fn exits<Key: Ord>(
        &self,
        key: impl Fn(Pair) -> Option<Key>,
    ) -> BTreeMap<Key, Fraction> {
        let mut flows: BTreeMap<Key, Vec<(usize, &BigInt)>> = BTreeMap::new();
        for (unknown, &(state, time)) in self.pairs.iter().enumerate() {
            for (to, weight) in &self.chain.outgoing[state] {
                key((*to, (time + 1) % self.period))
                    .into_iter()
                    .for_each(|key| flows.entry(key).or_default().push((unknown, weight)));
            }
        }
        let mut exits: BTreeMap<Key, Fraction> = flows
            .into_iter()
            .map(|(key, terms)| (key, self.units.sum(terms)))
            .collect();
        for (key, weight) in self
            .start
            .iter()
            .filter_map(|(state, weight)| Some((key((*state, 0))?, weight)))
        {
            exits
                .entry(key)
                .or_insert(Fraction::whole(0))
                .add_product(&1.into(), weight);
        }
        exits
    }
}
