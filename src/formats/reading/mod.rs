//! From drafts to a chain, by one rule for every format.
//!
//! A reading is a draft, an axis, and a way to take the decimals. The sums confirm a reading if
//! every state's probabilities add up to 1. The first that they confirm is taken. If there is
//! none, the likeliest is taken where the options allow its rows to be divided by their sums, and
//! otherwise it is refused. Whatever was a choice gets a notice.

mod advice;
mod decimals;
mod direction;
mod lines;
mod notices;
pub(super) mod sums;
mod symbolic;

use super::Options;
use super::draft::{Custom, Draft};
use super::options::Axis;
use crate::chain::{Chain, Family};
use crate::number::Ratio;
use crate::runtime::Notice;
use crate::runtime::error::Result;
use direction::Leaning;
use lines::Fit;
pub(crate) use lines::Reading;
use sums::Sums;

/// A draft's chain.
pub(super) struct Settled {
    /// With a `family`, this has only its moves.
    pub(super) chain: Chain,
    pub(super) family: Option<Family>,
    pub(super) reading: Reading,
    /// For each entry, what it was taken to be.
    pub(super) values: Vec<Ratio>,
    pub(super) notices: Vec<Notice>,
    is_confirmed: bool,
}

/// `drafts` are the ways to understand one file, the likeliest first. There is at least one.
pub(super) fn choose(drafts: Vec<Draft>, options: &Options) -> Result<(Draft, Settled)> {
    let has_rivals = drafts.len() > 1;
    let (mut likeliest, mut nearest) = (None, None);
    for draft in drafts {
        // Among counts, a sum of 1 is an accident, and no reason to prefer a less likely draft.
        let is_telling =
            likeliest.is_none() || !options.normalize || !draft.has_only_whole_numbers();
        draft.context.poll()?;
        let outcome = settle(&draft, options);
        match &outcome {
            Ok(settled) if settled.is_confirmed && is_telling => return Ok((draft, outcome?)),
            Err(error) if has_rivals && Sums::of(&draft, Axis::Rows).tell_an_axis() => {
                nearest.get_or_insert(error.clone());
            }
            _ => {}
        }
        likeliest.get_or_insert(outcome.map(|settled| (draft, settled)));
    }
    nearest.map_or(likeliest.expect("there is a draft"), Err)
}

fn settle(draft: &Draft, options: &Options) -> Result<Settled> {
    lines::require_sound(draft)?;
    let axes = direction::axes(draft, options)?;
    let (fit, mut notices, is_confirmed) = if let Some(parameter) = draft.open_parameter() {
        let (fit, notices) = symbolic::fit(draft, parameter, &axes, options)?;
        (fit, notices, true)
    } else if options.normalize || draft.custom == Custom::Observed {
        divided(draft, &axes, options)?
    } else if let Some(fit) = decimals::first_fit(draft, &axes, options) {
        let tie = direction::exact_tie(draft, &fit, options)?;
        (fit, tie.into_iter().collect(), true)
    } else {
        let leaning = Leaning::of(draft, &axes, options)?;
        return Err(advice::refusal(draft, &leaning, options));
    };
    notices.splice(0..0, notices::of_fit(draft, &fit, options));
    if !is_confirmed {
        notices.extend(draft.doubts.caveats.iter().cloned());
    }
    let Fit {
        chain,
        family,
        reading,
        values,
    } = fit;
    Ok(Settled {
        chain,
        family,
        reading,
        values,
        notices,
        is_confirmed,
    })
}

/// The chain with each state's weights divided by their sum, its notices, and whether the sums
/// were near enough to 1 or 100 to confirm the draft.
fn divided(draft: &Draft, axes: &[Axis], options: &Options) -> Result<(Fit, Vec<Notice>, bool)> {
    let leaning = Leaning::of(draft, axes, options)?;
    let fit = decimals::simplest_fit(draft, &[leaning.axis], options)
        .or_else(|| lines::divided(draft, leaning.axis, options))
        .ok_or_else(|| advice::refusal(draft, &leaning, options))?;
    let mut notices = Vec::new();
    if fit.reading.is_normalized && draft.custom != Custom::Observed {
        notices.push(notices::of_division(draft, &leaning));
    }
    notices.extend(leaning.doubt(draft, &fit, options)?);
    Ok((fit, notices, leaning.sums.unit().is_some()))
}
