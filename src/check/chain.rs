//! Any chain, and a stationary distribution over one denominator.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::dice::Law;
use super::document::Shares;
use super::fraction::integer;
use super::{Result, require, within_limit};

/// P(s, t) = weight / totals[s]. Each row is a [`Law`], so it is positive and sums to 1.
#[derive(Debug)]
pub(crate) struct Chain {
    pub(crate) totals: Vec<BigInt>,
    /// For each state, the `(successor, weight)` of each move out of it, ascending.
    pub(crate) outgoing: Vec<Vec<(usize, BigInt)>>,
    /// For each state, the `(source, weight)` of each move into it.
    pub(super) incoming: Vec<Vec<(usize, BigInt)>>,
}

impl Chain {
    /// `row` gives each state's successors, which are below `states`.
    pub(super) fn new(states: usize, mut row: impl FnMut(usize) -> Result<Law>) -> Result<Self> {
        let mut chain = Self {
            totals: Vec::new(),
            outgoing: Vec::new(),
            incoming: vec![Vec::new(); states],
        };
        for state in 0..states {
            let moves = row(state)?;
            chain.totals.push(moves.total());
            moves
                .0
                .iter()
                .for_each(|(&to, weight)| chain.incoming[to].push((state, weight.clone())));
            chain.outgoing.push(moves.0.into_iter().collect());
        }
        Ok(chain)
    }

    pub(super) fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        self.outgoing[state].iter().map(|(to, _)| *to)
    }

    pub(super) fn sources(&self, state: usize) -> impl Iterator<Item = usize> {
        self.incoming[state].iter().map(|(from, _)| *from)
    }

    pub(super) fn states(&self) -> usize {
        self.totals.len()
    }

    /// Σ units[s] · weight(s, state), over the sources s that `counts`.
    fn inflow(&self, state: usize, units: &[BigInt], counts: impl Fn(usize) -> bool) -> BigInt {
        let moves = self.incoming[state]
            .iter()
            .filter(|(from, _)| counts(*from));
        moves.map(|(from, weight)| &units[*from] * weight).sum()
    }

    /// The numerators and the denominator of a stationary distribution.
    pub(super) fn stationary(&self, witness: &Shares) -> Result<(Vec<BigInt>, BigInt)> {
        // units[s] = numerator(s) / totals[s], so that every flow is an integer.
        let denominator = integer(&witness.denominator)?;
        within_limit(
            self.states() as u128 * u128::from(denominator.bits()),
            38,
            "the number of bits in all the shares",
        )?;
        let mut units = vec![BigInt::zero(); self.states()];
        let mut known = vec![false; self.states()];
        let mut settle =
            |state: usize, dividend: BigInt, divisor: &BigInt, units: &mut [BigInt]| {
                let repeated = std::mem::replace(&mut known[state], true);
                require(!repeated && !divisor.is_zero(), || {
                    format!("the share of state {state} must be given exactly once")
                })?;
                let (quotient, remainder) = dividend.div_rem(divisor);
                require(remainder.is_zero(), || {
                    format!("the share of state {state} does not fit the denominator")
                })?;
                require(!quotient.is_negative() && quotient <= denominator, || {
                    format!("the share of state {state} is not a probability")
                })?;
                units[state] = quotient;
                Ok(())
            };

        // 1. The cut's shares are given.
        let mut lacks: Vec<usize> = (0..self.states())
            .map(|state| {
                self.incoming[state]
                    .iter()
                    .filter(|(from, _)| *from != state)
                    .count()
            })
            .collect();
        let mut in_cut = vec![false; self.states()];
        for given in &witness.cut {
            require(given.state < self.states(), || {
                format!("there is no state {}", given.state)
            })?;
            settle(
                given.state,
                integer(&given.numerator)?,
                &self.totals[given.state],
                &mut units,
            )?;
            in_cut[given.state] = true;
        }

        // 2. Each other share is what its balance equation makes it, once its sources are known.
        let mut ready: Vec<usize> = (0..self.states())
            .filter(|&state| in_cut[state] || lacks[state] == 0)
            .collect();
        while let Some(state) = ready.pop() {
            if !in_cut[state] {
                let staying: BigInt = self.incoming[state]
                    .iter()
                    .filter(|(from, _)| *from == state)
                    .map(|(_, weight)| weight)
                    .sum();
                settle(
                    state,
                    self.inflow(state, &units, |from| from != state),
                    &(&self.totals[state] - staying),
                    &mut units,
                )?;
            }
            for next in self
                .successors(state)
                .filter(|&next| next != state && !in_cut[next])
            {
                lacks[next] -= 1;
                if lacks[next] == 0 {
                    ready.push(next);
                }
            }
        }
        require(known.iter().all(|&known| known), || {
            "the cut leaves a cycle, so some shares are not determined".into()
        })?;

        // 3. The cut's own balance equations hold.
        for state in witness.cut.iter().map(|given| given.state) {
            let balances =
                self.inflow(state, &units, |_| true) == &units[state] * &self.totals[state];
            require(balances, || {
                format!("the flows into and out of state {state} differ")
            })?;
        }

        // 4. The shares sum to 1.
        units
            .iter_mut()
            .zip(&self.totals)
            .for_each(|(unit, total)| *unit *= total);
        require(
            denominator.is_positive() && units.iter().sum::<BigInt>() == denominator,
            || "the shares do not sum to 1".into(),
        )?;
        Ok((units, denominator))
    }

    /// Shows that a stationary distribution gives the long-run shares from `start`, and says
    /// whether it is the chain's only one.
    pub(super) fn is_only_stationary(&self, numerators: &[BigInt], start: usize) -> Result<bool> {
        let reached = search(self.states(), [start], |state| self.successors(state));
        let support = || (0..self.states()).filter(|&state| numerators[state].is_positive());
        require(support().all(|state| reached[state]), || {
            format!("the shares lie on states that state {start} does not reach")
        })?;
        // If every reached state leads to one state, they hold one closed class, which has one
        // stationary distribution.
        let anchor = support().next().unwrap_or(start);
        let leads_there = search(self.states(), [anchor], |state| self.sources(state));
        let is_single = (0..self.states()).all(|state| leads_there[state] || !reached[state]);
        require(is_single, || {
            format!("state {start} leads to several closed classes")
        })?;
        Ok(leads_there.iter().all(|&leads| leads))
    }
}

/// For each state, whether following `neighbours` from `starts` finds it.
pub(super) fn search<Next: Iterator<Item = usize>>(
    states: usize,
    starts: impl IntoIterator<Item = usize>,
    neighbours: impl Fn(usize) -> Next,
) -> Vec<bool> {
    let mut found = vec![false; states];
    let mut frontier: Vec<usize> = starts.into_iter().collect();
    while let Some(state) = frontier.pop() {
        if !std::mem::replace(&mut found[state], true) {
            frontier.extend(neighbours(state));
        }
    }
    found
}
