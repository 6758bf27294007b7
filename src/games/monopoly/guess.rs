//! Finding a formula in the number of dice from the limits alone.

use super::Asymptotics;
use crate::games::dice::Dice;
use crate::number::Function;
use crate::runtime::error::Result;

/// The limits for 1 to this many dice are fitted.
pub(crate) const MOST_COPIES: usize = 8;
/// A fit counts only if this many limits confirm it beyond those that determine it.
const SPARE_LIMITS: usize = 3;

/// What w counts: the single die of `wds`, or else all of `dice`.
pub(crate) fn unit(dice: &Dice) -> String {
    dice.count_and_sides()
        .map_or_else(|| dice.to_string(), |(_, sides)| format!("d{sides}"))
}

/// The rational function of w that gives the limit for w copies of the unit, if a short one does.
pub(crate) fn limit_in_w(dice: &Dice) -> Result<Option<Function>> {
    let point = |copies: usize| {
        let theorem = Asymptotics::new(&vec![unit(dice); copies].join("+").parse()?)?;
        Ok((copies.into(), theorem.limit().clone()))
    };
    Ok(Function::fit(
        &(1..=MOST_COPIES).map(point).collect::<Result<Vec<_>>>()?,
        SPARE_LIMITS,
    ))
}
