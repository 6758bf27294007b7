//! Stationary distributions and steps of any chain.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::dice::Law;
use super::document::Shares;
use super::fraction::integer;
use super::{Result, require, within_limit};

/// P(s, t) = weight / totals[s]. Each row is a [`Law`], so it is positive and sums to 1.
pub(super) struct Chain {
    totals: Vec<BigInt>,
    successors: Vec<Vec<usize>>,
    /// For each state, the `(source, weight)` of each move into it.
    incoming: Vec<Vec<(usize, BigInt)>>,
}

impl Chain {
    /// `row` gives each state's successors, which are below `states`.
    pub(super) fn new(states: usize, row: impl Fn(usize) -> Law) -> Self {
        let mut chain = Self { totals: Vec::new(), successors: Vec::new(), incoming: vec![Vec::new(); states] };
        for state in 0..states {
            let moves = row(state);
            chain.totals.push(moves.total());
            chain.successors.push(moves.0.keys().copied().collect());
            moves.0.into_iter().for_each(|(to, weight)| chain.incoming[to].push((state, weight)));
        }
        chain
    }

    pub(super) fn states(&self) -> usize {
        self.totals.len()
    }

    /// Σ units[s] · weight(s, state), over the sources s that `counts`.
    fn inflow(&self, state: usize, units: &[BigInt], counts: impl Fn(usize) -> bool) -> BigInt {
        let moves = self.incoming[state].iter().filter(|(from, _)| counts(*from));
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
        let mut settle = |state: usize, dividend: BigInt, divisor: &BigInt, units: &mut [BigInt]| {
            let repeated = std::mem::replace(&mut known[state], true);
            require(!repeated && !divisor.is_zero(), || {
                format!("the share of state {state} must be given exactly once")
            })?;
            let (quotient, remainder) = dividend.div_rem(divisor);
            require(remainder.is_zero(), || format!("the share of state {state} does not fit the denominator"))?;
            require(!quotient.is_negative() && quotient <= denominator, || {
                format!("the share of state {state} is not a probability")
            })?;
            units[state] = quotient;
            Ok(())
        };

        // 1. The cut's shares are given.
        let mut lacks: Vec<usize> = (0..self.states())
            .map(|state| self.incoming[state].iter().filter(|(from, _)| *from != state).count())
            .collect();
        let mut in_cut = vec![false; self.states()];
        for given in &witness.cut {
            require(given.state < self.states(), || format!("there is no state {}", given.state))?;
            settle(given.state, integer(&given.numerator)?, &self.totals[given.state], &mut units)?;
            in_cut[given.state] = true;
        }

        // 2. Each other share is what its balance equation makes it, once its sources are known.
        let mut ready: Vec<usize> = (0..self.states()).filter(|&state| in_cut[state] || lacks[state] == 0).collect();
        while let Some(state) = ready.pop() {
            if !in_cut[state] {
                let staying: BigInt =
                    self.incoming[state].iter().filter(|(from, _)| *from == state).map(|(_, weight)| weight).sum();
                settle(
                    state,
                    self.inflow(state, &units, |from| from != state),
                    &(&self.totals[state] - staying),
                    &mut units,
                )?;
            }
            for &next in self.successors[state].iter().filter(|&&next| next != state && !in_cut[next]) {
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
            let balances = self.inflow(state, &units, |_| true) == &units[state] * &self.totals[state];
            require(balances, || format!("the flows into and out of state {state} differ"))?;
        }

        // 4. The shares sum to 1.
        units.iter_mut().zip(&self.totals).for_each(|(unit, total)| *unit *= total);
        require(denominator.is_positive() && units.iter().sum::<BigInt>() == denominator, || {
            "the shares do not sum to 1".into()
        })?;
        Ok((units, denominator))
    }

    /// Shows that a stationary distribution gives the long-run shares from `start`, and says
    /// whether it is the chain's only one.
    pub(super) fn is_only_stationary(&self, numerators: &[BigInt], start: usize) -> Result<bool> {
        let reached = search(self.states(), start, |state| self.successors[state].iter().copied());
        let support = || (0..self.states()).filter(|&state| numerators[state].is_positive());
        require(support().all(|state| reached[state]), || {
            format!("the shares lie on states that state {start} does not reach")
        })?;
        // If every reached state leads to one state, they hold one closed class, which has one
        // stationary distribution.
        let anchor = support().next().unwrap_or(start);
        let leads_there = search(self.states(), anchor, |state| self.incoming[state].iter().map(|(from, _)| *from));
        let is_single = (0..self.states()).all(|state| leads_there[state] || !reached[state]);
        require(is_single, || format!("state {start} leads to several closed classes"))?;
        Ok(leads_there.iter().all(|&leads| leads))
    }

    /// The least common denominator of all the transition probabilities.
    pub(super) fn common_denominator(&self) -> BigInt {
        self.totals
            .iter()
            .fold(1.into(), |common, total| if (&common % total).is_zero() { common } else { common.lcm(total) })
    }

    /// The numerators of p·P over a denominator that is `common` times that of p.
    pub(super) fn step(&self, numerators: &[BigInt], common: &BigInt) -> Vec<BigInt> {
        let units: Vec<BigInt> =
            numerators.iter().zip(&self.totals).map(|(numerator, total)| numerator * (common / total)).collect();
        (0..self.states()).map(|state| self.inflow(state, &units, |_| true)).collect()
    }
}

/// For each state, whether following `neighbours` from `start` finds it.
fn search<Next: Iterator<Item = usize>>(states: usize, start: usize, neighbours: impl Fn(usize) -> Next) -> Vec<bool> {
    let mut found = vec![false; states];
    let mut frontier = vec![start];
    while let Some(state) = frontier.pop() {
        if !std::mem::replace(&mut found[state], true) {
            frontier.extend(neighbours(state));
        }
    }
    found
}
