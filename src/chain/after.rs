//! The distribution after a number of steps.

use rayon::prelude::*;
use rug::Integer;

use super::{Chain, Distribution};
use crate::linalg::sparse::Sparse;
use crate::number::Whole;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;

/// Each step lengthens the fractions, so the time grows with the square of the steps.
const MOST_STEPS: usize = 100_000;

/// The transition matrix over one denominator, by columns.
#[derive(Clone)]
struct Stepper {
    incoming: Sparse<Whole>,
    denominator: Integer,
}

impl Stepper {
    fn new(chain: &Chain) -> Self {
        let denominator = chain.totals.iter().fold(Integer::from(1), |common, total| common.lcm(&total.to_integer()));
        let mut scaled = Sparse::new();
        for (state, total) in chain.totals.iter().enumerate() {
            let raise = denominator.clone().div_exact(&total.to_integer());
            scaled
                .push_row(chain.weights.row(state).map(|(to, weight)| (to, Whole::from(weight.to_integer() * &raise))));
        }
        Self { incoming: scaled.transposed(Whole::ZERO, Whole::clone), denominator }
    }

    /// p ↦ p·P
    fn step(&self, before: &Distribution) -> Distribution {
        let arriving = |state: usize| {
            let mut sum = Integer::new();
            for (from, weight) in self.incoming.row(state) {
                weight.add_product_to(&mut sum, &before.numerators[from]);
            }
            sum
        };
        Distribution {
            numerators: (0..before.states()).into_par_iter().with_min_len(256).map(arriving).collect(),
            denominator: Integer::from(&before.denominator * &self.denominator),
        }
    }
}

impl Chain {
    /// The distribution after `steps` steps from the state `start`.
    ///
    /// # Errors
    /// [`Error::Input`] if `start` is not a state; [`Error::Limit`] past 100,000 steps.
    pub fn after(&self, start: usize, steps: usize) -> Result<Distribution> {
        let task = Task::start("steps", Some(steps));
        let last = self.walk(start, steps)?.inspect(|_| task.advance(1)).last();
        Ok(last.expect("a walk has its start"))
    }

    pub(crate) fn require_steps(steps: usize) -> Result<()> {
        if steps > MOST_STEPS {
            return Err(Error::Limit(format!("{steps} steps are past the limit; ask for at most {MOST_STEPS}")));
        }
        Ok(())
    }

    /// The distributions after 0, 1, …, `steps` steps from `start`.
    pub(crate) fn walk(
        &self,
        start: usize,
        steps: usize,
    ) -> Result<impl Iterator<Item = Distribution> + Clone + use<>> {
        self.require_state(start)?;
        Self::require_steps(steps)?;
        let first = Distribution {
            numerators: (0..self.states()).map(|state| Integer::from(state == start)).collect(),
            denominator: Integer::from(1),
        };
        let stepper = Stepper::new(self);
        Ok(std::iter::successors(Some(first), move |before| Some(stepper.step(before))).take(steps + 1))
    }
}
