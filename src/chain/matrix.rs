//! The validated transition matrix.

use std::collections::BTreeMap;

use rug::{Integer, Rational};

use super::Distribution;
use crate::linalg::cut::Cut;
use crate::linalg::sparse::{MOST_ROWS, Sparse};
use crate::number::Whole;
use crate::runtime::error::{Error, Result};

/// A Markov chain on the states `0..states()`, with rational transition probabilities.
///
/// ```
/// use markovq::{Chain, Rational};
///
/// let third = Rational::from((1, 3));
/// let weather = Chain::from_rows([
///     vec![(0, 1 - third.clone()), (1, third)],
///     vec![(0, Rational::from(1))],
/// ])?;
/// let shares = weather.stationary()?;
/// assert_eq!(shares.probability(0), Rational::from((3, 4)));
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chain {
    /// P(s, t) = weights[s][t] / totals[s]. Weights are positive, and sum to their row's total.
    pub(super) weights: Sparse<Whole>,
    pub(super) totals: Vec<Whole>,
}

impl Chain {
    /// Builds a chain from each state's `(successor, probability)` pairs. Zeros are ignored, and
    /// the probabilities of a repeated successor are added.
    ///
    /// # Errors
    /// [`Error::Input`] if there is no state, a successor is not a state, a probability is
    /// negative, or a row does not sum to exactly 1.
    pub fn from_rows<Row>(rows: impl IntoIterator<Item = Row>) -> Result<Self>
    where
        Row: IntoIterator<Item = (usize, Rational)>,
    {
        let mut chain = Self::empty();
        let mut furthest = (0, 0);
        for (state, row) in rows.into_iter().enumerate() {
            let mut merged: BTreeMap<usize, Rational> = BTreeMap::new();
            for (successor, probability) in row {
                if probability.is_negative() {
                    return Err(Error::Input(format!(
                        "the probability from state {state} to {successor} is {probability}; it must not be negative"
                    )));
                }
                furthest = furthest.max((successor, state));
                *merged.entry(successor).or_default() += probability;
            }
            let sum: Rational = merged.values().sum();
            if sum != 1 {
                return Err(Error::Input(format!(
                    "the probabilities from state {state} sum to {sum}; they must sum to 1"
                )));
            }
            let total = merged.values().fold(Integer::from(1), |total, probability| total.lcm(probability.denom()));
            let weights = merged.into_iter().filter(|(_, probability)| !probability.is_zero());
            let weights = weights.map(|(to, probability)| (to, (probability * &total).into_numer_denom().0.into()));
            chain.push_state(total.clone().into(), weights);
        }
        match (chain.states(), furthest) {
            (0, _) => Err(Error::Input("a chain needs at least one state".into())),
            (states, _) if states > MOST_ROWS => Err(Error::Limit(format!("a chain has at most {MOST_ROWS} states"))),
            (states, (successor, state)) if successor >= states => {
                Err(Error::Input(format!("state {state} moves to {successor}, but the states are 0 to {}", states - 1)))
            }
            _ => Ok(chain),
        }
    }

    pub(crate) fn empty() -> Self {
        Self { weights: Sparse::new(), totals: Vec::new() }
    }

    /// Appends a state, unchecked: its successors are distinct, with positive weights that sum
    /// to `total`.
    pub(crate) fn push_state(&mut self, total: Whole, weights: impl IntoIterator<Item = (usize, Whole)>) {
        self.weights.push_row(weights);
        self.totals.push(total);
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.totals.len()
    }

    /// Row t holds the weights of the moves into t.
    pub(super) fn incoming(&self) -> Sparse<Whole> {
        self.weights.transposed(Whole::ZERO, Whole::clone)
    }

    /// States whose long-run shares give all the others by substitution, in ascending order.
    pub(crate) fn cut_states(&self) -> Vec<usize> {
        let mut moves = Sparse::new();
        for state in 0..self.states() {
            moves.push_row(self.weights.row(state).filter(|&(to, _)| to != state).map(|(to, _)| (to, ())));
        }
        let mut members = Cut::find(&moves.reversed()).members;
        // The balance equation of an absorbing state says nothing of its own share.
        members.extend((0..self.states()).filter(|&state| moves.columns(state).is_empty()));
        members.sort_unstable();
        members
    }

    /// The least factor that makes each numerator of `shares` a multiple of its row's total.
    pub(crate) fn scale_for_whole_flows(&self, shares: &Distribution) -> Integer {
        let rows = self.totals.iter().map(Whole::to_integer).zip(&shares.numerators);
        rows.fold(Integer::from(1), |scale, (total, numerator)| {
            let present = Integer::from(total.gcd_ref(numerator));
            scale.lcm(&total.div_exact(&present))
        })
    }

    pub(super) fn require_state(&self, state: usize) -> Result<()> {
        if state < self.states() {
            return Ok(());
        }
        Err(Error::Input(format!("there is no state {state}; the states are 0 to {}", self.states() - 1)))
    }
}
