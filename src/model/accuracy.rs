//! The choice between fractions and enclosures.

use std::time::Duration;

use super::{Model, Size};
use crate::runtime::Context;
use crate::runtime::error::Result;

/// The decimals that an enclosure of a fraction settles, unless others are asked for.
const USUAL_DIGITS: usize = 9;
pub(super) const MAX_DIGITS: usize = 100_000;
/// A model with fewer moves is solved exactly in about the time that it takes to read.
const MIN_ENCLOSED_MOVES: usize = 1000;
/// Fractions count as cheap if they take this long, and so much more for each move.
const CHEAP: [Duration; 2] = [Duration::from_secs(2), Duration::from_nanos(200)];

/// Whether a value must be a fraction. An enclosure that leaves a rounding or a threshold open, and
/// a system that is too stiff for one, always go to the exact solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accuracy {
    /// A rational value is a fraction, however long that takes.
    #[default]
    Exact,
    /// It is a fraction if an attempt of about two seconds finds one, and else an enclosure.
    ExactIfCheap,
    /// Only its decimals matter, so it is whichever is found sooner.
    Decimals,
    /// It is an enclosure, even in a small model.
    Enclosure,
}

/// What a caller needs of a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) accuracy: Accuracy,
    pub(crate) digits: Option<usize>,
}

impl Model {
    /// Whether enclosures may be much faster than its fractions.
    pub(crate) fn is_worth_enclosing(&self) -> bool {
        self.labelled().family.is_none() && self.size(Size::Transitions) >= MIN_ENCLOSED_MOVES
    }
}

impl Wanted {
    pub(super) fn digits(self) -> usize {
        self.digits.unwrap_or(USUAL_DIGITS)
    }

    /// Whether to enclose a value. That may take an attempt to `solve` it exactly, under `context`.
    pub(super) fn encloses(
        self,
        model: &Model,
        context: &Context,
        solve: impl FnOnce() -> Result<()>,
    ) -> Result<bool> {
        Ok(match self.accuracy {
            _ if self.digits() > MAX_DIGITS => false,
            Accuracy::Enclosure => model.labelled().family.is_none(),
            _ if !model.is_worth_enclosing() => false,
            Accuracy::Exact => false,
            Accuracy::Decimals => true,
            Accuracy::ExactIfCheap => {
                let time = CHEAP[0] + CHEAP[1] * model.size(Size::Transitions) as u32;
                match context.attempt(time, solve) {
                    Err(error) if !error.kind().is_stop() => false,
                    attempt => attempt?.is_none(),
                }
            }
        })
    }
}

/// The bits that are likely to settle so many `digits`, of which each takes less than 10/3.
pub(super) fn precision(digits: usize) -> u32 {
    (digits.min(MAX_DIGITS) * 10 / 3 + 32) as u32
}
