//! Where a chain starts.

use rug::Rational;

/// A distribution: states in ascending order, with positive probabilities that sum to 1.
#[derive(Clone, Debug)]
pub(crate) struct Start(Vec<(usize, Rational)>);

impl Start {
    pub(crate) fn at(state: usize) -> Self {
        Self::uniform(&[state])
    }

    /// `states` are ascending, and there is at least one.
    pub(crate) fn uniform(states: &[usize]) -> Self {
        Self(
            states
                .iter()
                .map(|&state| (state, Rational::from((1, states.len()))))
                .collect(),
        )
    }

    /// The states are distinct, no weight is negative, and the weights sum to 1.
    pub(crate) fn weighted(mut weights: Vec<(usize, Rational)>) -> Self {
        weights.retain(|(_, weight)| !weight.is_zero());
        weights.sort_unstable();
        Self(weights)
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().map(|(state, _)| *state)
    }

    pub(crate) fn weights(&self) -> impl Iterator<Item = (usize, &Rational)> {
        self.0.iter().map(|(state, weight)| (*state, weight))
    }
}
