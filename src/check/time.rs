//! The distribution of the time to a target, its quantiles and its mode.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::claims::{INFINITE, Known, split};
use super::classes::Classes;
use super::document::Claim;
use super::fraction::Fraction;
use super::model::Weights;
use super::reach::{Fate, Reach};
use super::walk::Walk;
use super::{Result, within_limit};

/// The values of the names in `claims`, by one walk. `probability` is that of ever arriving.
pub(super) fn derive<'a>(
    reach: &Reach,
    start: &Weights,
    probability: &Fraction,
    claims: &'a [Claim],
) -> Result<HashMap<&'a str, Known>> {
    // All that ever arrives does so by some time, unless it can go round a cycle first.
    let is_live = |state: usize| matches!(reach.fates[state], Fate::Open | Fate::Certain);
    let may_linger = Classes::new(reach.chain, is_live)
        .periods
        .iter()
        .any(|&period| period > 0);
    let (mut derived, mut times, mut levels, mut seeks_mode) =
        (HashMap::new(), Vec::new(), Vec::new(), false);
    let mut seeks_first = false;
    for name in claims.iter().map(|claim| claim.name.as_str()) {
        match split(name) {
            ("mode", None) => seeks_mode = true,
            ("shortest", None) => seeks_first = true,
            ("median", None) => levels.push((Fraction::new(1, 2)?, name)),
            ("quantile", Some(level)) => levels.extend(
                Some((Fraction::read(level)?, name)).filter(|(level, _)| level.top.is_positive()),
            ),
            ("within" | "exactly", Some(time)) => {
                times.extend(time.parse::<usize>().ok().map(|time| (time, name)))
            }
            _ => {}
        }
    }
    derived.extend(
        levels
            .extract_if(.., |(level, _)| {
                *level > *probability || (*level == *probability && may_linger)
            })
            .map(|(_, name)| (name, INFINITE)),
    );
    times.sort_by(|one, other| other.cmp(one));
    levels.sort_by(|one, other| other.cmp(one));
    within_limit(
        times.first().map_or(0, |(time, _)| *time as u128),
        17,
        "the number of steps",
    )?;

    // `arrived` and `peak` are numerators over the walk's denominator.
    let (mut walk, mut arrived, mut peak, mut mode) = (
        Walk::new(reach.chain, start),
        BigInt::zero(),
        BigInt::zero(),
        INFINITE,
    );
    loop {
        let arriving: BigInt = walk
            .numerators
            .iter()
            .filter(|(state, _)| reach.fates[**state] == Fate::Arrived)
            .map(|(_, numerator)| numerator)
            .sum();
        walk.numerators.retain(|&state, _| is_live(state));
        arrived += &arriving;
        let chance = |numerator: &BigInt| Fraction {
            top: numerator.clone(),
            bottom: walk.denominator.clone(),
        };
        while let Some((_, name)) = times.pop_if(|(time, _)| *time == walk.time) {
            derived.insert(
                name,
                Known::Exact(chance(if name.starts_with("within") {
                    &arrived
                } else {
                    &arriving
                })),
            );
        }
        while let Some((_, name)) = levels.pop_if(|(level, _)| chance(&arrived) >= *level) {
            derived.insert(name, Known::whole(walk.time));
        }
        if arriving > peak {
            (peak, mode) = (arriving, Known::whole(walk.time));
        }
        // A shortest way passes no state twice, so the walk finds it unless there is none.
        if seeks_first && (arrived.is_positive() || probability.top.is_zero()) {
            derived.insert("shortest", mode.clone());
            seeks_first = false;
        }
        // No later step can have more than all that is still on its way.
        if seeks_mode && walk.numerators.values().sum::<BigInt>() <= peak {
            derived.insert("mode", mode.clone());
            seeks_mode = false;
        }
        if times.is_empty() && levels.is_empty() && !seeks_mode && !seeks_first {
            return Ok(derived);
        }
        within_limit(
            walk.time.saturating_sub(reach.chain.states()) as u128,
            17,
            "the number of steps",
        )?;
        let growth = walk.step()?;
        arrived *= &growth;
        peak *= growth;
    }
}
