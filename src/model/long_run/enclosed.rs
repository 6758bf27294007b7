//! The long run of a chain with one closed class, as enclosures.

use rug::Rational;

use super::{LongRun, LongRunQuantity};
use crate::chain::{Bounds, Scalar, Shares};
use crate::model::Accuracy;
use crate::model::accuracy::precision;
use crate::number::{Enclosure, Value};
use crate::runtime::error::Result;

/// A return time is 1 over a small probability, and so needs more bits.
const MARGIN_BITS: u32 = 32;

impl LongRun {
    /// Allows [`LongRun::read`] an enclosure in place of a share, a return time or a reward, if the
    /// chain has one closed class.
    pub fn with_accuracy(mut self, accuracy: Accuracy) -> Self {
        self.wanted.accuracy = accuracy;
        self
    }

    /// Aims to make an enclosure narrow enough to settle this many decimals.
    pub fn with_digits(mut self, digits: usize) -> Self {
        self.wanted.digits = Some(digits);
        self
    }

    /// `None` if the shares are to be exact, or the chain is too stiff.
    pub(super) fn enclosed(&self) -> Result<Option<&Shares>> {
        let (model, context) = (&self.model, &self.recurrence.context);
        let enclose = || {
            let solve = || self.solve().map(drop);
            if self.closed() > 1 || !self.wanted.encloses(model, context, solve)? {
                return Ok(None);
            }
            let precision = precision(self.wanted.digits()) + MARGIN_BITS;
            let shares = || {
                rayon::scope(|_| Shares::new(model.labelled(), self.classes(), precision, context))
            };
            match context.outside_attempts(shares) {
                Err(error) if !error.kind().is_stop() => Ok(None),
                shares => shares.map(Some),
            }
        };
        Ok(self.enclosed.get(enclose)?.as_ref())
    }

    /// `None` if `quantity` has no enclosure. One that is given need not settle the decimals.
    pub(super) fn enclosure(&self, quantity: &LongRunQuantity) -> Result<Option<Value>> {
        let (model, is_recurrent) = (self.model.labelled(), |it: &usize| {
            self.classes().is_recurrent(*it)
        });
        let bounds: Option<Bounds> = match quantity {
            LongRunQuantity::Share(states) => {
                states.require_within(&self.model)?;
                let states = Vec::from_iter(states.states().iter().copied().filter(is_recurrent));
                (self.enclosed()?).map(|shares| match states[..] {
                    [] => Bounds::default(),
                    _ => shares.share(&states),
                })
            }
            LongRunQuantity::Reward(name) => {
                let gains = model.gains(&model.rewards[self.model.reward(name)?]);
                (self.enclosed()?).map(|it| it.mean(&gains.with(&model.stays(), Scalar::over)))
            }
            LongRunQuantity::ReturnTime(state)
                if *state < model.states() && is_recurrent(state) =>
            {
                let shares = self.enclosed()?.map(|shares| shares.share(&[*state]));
                let time = |share: Rational| Some(self.kac(*state, share.into())?.to_rational());
                let shares = shares.filter(|[low, _]| low.is_positive());
                shares.and_then(|[low, high]| Some([time(high)?, time(low)?]))
            }
            _ => None,
        };
        Ok(bounds.map(|[low, high]| match low == high {
            true => low.into(),
            false => Value::Enclosed(Enclosure::between([low, high], true)),
        }))
    }

    /// The same, if it settles them.
    pub(super) fn settled_enclosure(&self, quantity: &LongRunQuantity) -> Result<Option<Value>> {
        let is_settled = |value: &Value| value.decimal(self.wanted.digits()).is_some();
        Ok(self.enclosure(quantity)?.filter(is_settled))
    }

    /// The share and the return time of each of `states`, for a table. If they are enclosed, a return
    /// time that is too great for that is left blank.
    pub(crate) fn cells(&self, states: &[usize]) -> Result<Vec<(Value, Value)>> {
        if self.enclosed()?.is_none() {
            let rows = self.rows(states)?.into_iter();
            return Ok(rows.map(|(share, time)| (share.into(), time)).collect());
        }
        let cells = |&state: &usize| {
            self.recurrence.context.poll()?;
            let blank =
                match self.classes().is_recurrent(state) && self.kac(state, 1.into()).is_some() {
                    true => Value::text(""),
                    false => Value::Infinite { negative: false },
                };
            let share = self.enclosure(&LongRunQuantity::Share(state.into()))?;
            let time = self.enclosure(&LongRunQuantity::ReturnTime(state))?;
            Ok((
                share.expect("the shares are enclosed"),
                time.unwrap_or(blank),
            ))
        };
        states.iter().map(cells).collect()
    }
}
