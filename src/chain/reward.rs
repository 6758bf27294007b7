//! Rewards.

use std::collections::BTreeMap;

use rug::Rational;

use super::matrix::Chain;
use crate::number::Ratio;

/// A reward for each step out of a state, and for each use of a move. Zeros are left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reward {
    pub(crate) name: String,
    pub(crate) states: BTreeMap<usize, Rational>,
    pub(crate) moves: BTreeMap<(usize, usize), Rational>,
    /// It came from a file named on the command line, not with the chain.
    pub(crate) is_outside: bool,
}

impl Reward {
    /// The expected reward of one step, for the states where it is not 0, ascending.
    pub(crate) fn per_step(&self, chain: &Chain) -> Vec<(usize, Rational)> {
        let mut expected = self.states.clone();
        for (&(from, to), reward) in &self.moves {
            if let Some(weight) = chain.weight(from, to) {
                *expected.entry(from).or_default() +=
                    Ratio::new(weight, &chain.totals[from]).to_rational() * reward;
            }
        }
        expected
            .into_iter()
            .filter(|(_, reward)| !reward.is_zero())
            .collect()
    }
}
