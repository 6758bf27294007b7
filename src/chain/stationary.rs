//! The stationary distribution of a closed class.

use rayon::prelude::*;
use rug::Integer;

use super::{Chain, Distribution};
use crate::linalg::fraction::over_one_denominator;
use crate::linalg::sparse::Sparse;
use crate::linalg::{self, Method, System};
use crate::number::Whole;
use crate::runtime::error::{Error, Result};

impl Chain {
    /// The one distribution π with π·P = π. It has passed an exact check of those equations.
    ///
    /// The time grows with the number of transitions times the length of the answer's fractions.
    ///
    /// # Errors
    /// [`Error::Input`] if the chain has several closed classes, and so many such distributions:
    /// see [`Chain::stationary_within`]. [`Error::Limit`] if the answer does not fit in memory.
    pub fn stationary(&self) -> Result<Distribution> {
        match &self.closed_classes()[..] {
            [class] => self.stationary_of_class(class, Method::Auto),
            classes => Err(Error::Input(format!(
                "the chain has {} closed classes, each with its own stationary distribution; choose one",
                classes.len()
            ))),
        }
    }

    /// The stationary distribution of the closed class that holds `state`, which is 0 outside it.
    ///
    /// ```
    /// use markovq::{Chain, Method, Rational};
    ///
    /// let certain = |to| [(to, Rational::from(1))];
    /// let chain = Chain::from_rows([certain(0), certain(2), certain(1)])?;
    /// assert_eq!(chain.closed_classes(), [vec![0], vec![1, 2]]);
    /// let shares = chain.stationary_within(1, Method::Auto)?;
    /// assert_eq!(shares.probability(2), Rational::from((1, 2)));
    /// # Ok::<(), markovq::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Input`] if `state` is in no closed class. [`Error::Limit`] if the answer does not
    /// fit in memory.
    pub fn stationary_within(&self, state: usize, method: Method) -> Result<Distribution> {
        self.require_state(state)?;
        let classes = self.closed_classes();
        match classes.iter().find(|class| class.binary_search(&state).is_ok()) {
            Some(class) => self.stationary_of_class(class, method),
            None => Err(Error::Input(format!("state {state} is transient; choose a state of a closed class"))),
        }
    }

    /// `class` is one of [`Chain::closed_classes`].
    pub(crate) fn stationary_of_class(&self, class: &[usize], method: Method) -> Result<Distribution> {
        // The unknown of state s is π(s) / total(s), which keeps the coefficients small integers.
        let incoming = self.incoming();
        let solution = linalg::solve(&self.balance_equations(class, &incoming), method)?;
        let mut unknowns = vec![Integer::new(); self.states()];
        for (&state, value) in class.iter().zip(over_one_denominator(solution)?.0) {
            unknowns[state] = value;
        }
        if !self.is_balanced(&unknowns, &incoming) {
            return Err(Error::FailedCheck("the solution does not satisfy π·P = π".into()));
        }
        unknowns.par_iter_mut().zip(&self.totals).for_each(|(unknown, total)| total.multiply(unknown));
        let unreduced = Distribution { denominator: unknowns.iter().sum(), numerators: unknowns };
        Ok(unreduced.reduced())
    }

    /// The balance equations of `class`, with one of them replaced by "this unknown is 1". The
    /// others then form a nonsingular M-matrix.
    fn balance_equations(&self, class: &[usize], incoming: &Sparse<Whole>) -> System {
        // Fixing the state with the most ways in removes the densest row.
        let fixed = class.iter().max_by_key(|&&state| incoming.columns(state).len());
        let mut unknown_of = vec![None; self.states()];
        class.iter().enumerate().for_each(|(unknown, &state)| unknown_of[state] = Some(unknown));
        let mut system = System::new();
        for state in class {
            if Some(state) == fixed {
                system.push(Whole::ONE, Whole::ONE, []);
                continue;
            }
            let leaving = match incoming.row(*state).find(|(from, _)| from == state) {
                Some((_, staying)) => (self.totals[*state].to_integer() - staying.to_integer()).into(),
                None => self.totals[*state].clone(),
            };
            let arriving = incoming.row(*state).filter(|(from, _)| from != state);
            system.push(
                leaving,
                Whole::ZERO,
                arriving.filter_map(|(from, weight)| Some((unknown_of[from]?, weight.clone()))),
            );
        }
        system
    }

    /// Whether `unknowns` are not all 0, none is negative, and every state's flows in and out agree.
    fn is_balanced(&self, unknowns: &[Integer], incoming: &Sparse<Whole>) -> bool {
        let balances = |(state, unknown): (usize, &Integer)| {
            let mut excess = -unknown.clone();
            self.totals[state].multiply(&mut excess);
            for (from, weight) in incoming.row(state) {
                weight.add_product_to(&mut excess, &unknowns[from]);
            }
            excess.is_zero() && !unknown.is_negative()
        };
        unknowns.iter().any(Integer::is_positive) && unknowns.par_iter().enumerate().all(balances)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rug::Rational;

    #[test]
    fn the_exact_check_rejects_what_is_not_stationary() {
        let half = || Rational::from((1, 2));
        let chain = Chain::from_rows([vec![(0, half()), (1, half())], vec![(0, 1.into())]]).unwrap();
        let passes = |unknowns: [i32; 2]| chain.is_balanced(&unknowns.map(Integer::from), &chain.incoming());
        assert!(passes([3, 3]));
        assert!(!passes([3, 4]) && !passes([0, 0]) && !passes([-3, -3]));
    }
}
