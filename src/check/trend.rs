//! Statements about every board from some size on.

use super::claims::{Known, Proved};
use super::dice::Dice;
use super::document::{Claim, Tail, Trend};
use super::fraction::Fraction;
use super::{Result, bound, regions, require, theorem};

pub(super) fn check(
    notation: &str,
    trend: Trend,
    witness: &Tail,
    claims: &[Claim],
) -> Result<Proved> {
    let steps = Dice::read(notation)?.steps()?;
    let (limit, slope) = theorem::limit_and_slope(&steps)?;
    let (t, whole) = (witness.stride as usize, |number: usize| {
        Fraction::whole(number)
    });
    require(t > 0, || "the stride is 0".into())?;

    // 1. The theorem's corollary settles every n ≥ 2t + 2.
    let tau = bound::contraction(&steps, t)?;
    let error = &tau * &whole(2 * t + 3 * steps.largest());
    let (word, meaning, margin, error) = match trend {
        Trend::Leads => {
            let lead = &(&(&limit + &limit) - &whole(1)) * &whole(t + 1);
            (
                "leads",
                "upper(n) > lower(n)",
                &(&lead + &slope) + &whole(1),
                error,
            )
        }
        Trend::Rises => (
            "rises",
            "upper(n + 4) > upper(n)",
            -&slope,
            &error * &whole(2 * t + 1),
        ),
        Trend::Falls => (
            "falls",
            "upper(n + 4) < upper(n)",
            slope,
            &error * &whole(2 * t + 1),
        ),
    };
    require(tau <= Fraction::new(4, 9)? && error < margin, || {
        format!("the bound with stride {t} does not settle the large boards")
    })?;
    let settled = (2 * t + 2).next_multiple_of(4);

    // 2. The exact boards carry it down from there, until it fails or they run out.
    require(4 * witness.boards.len() <= settled, || {
        "there are more boards than sizes".into()
    })?;
    let (mut from, mut has_failed, mut above) = (settled, false, None);
    for (identity, n) in witness
        .boards
        .iter()
        .rev()
        .zip((4..=settled).rev().step_by(4))
    {
        let upper = regions::upper(&steps, n / 2, identity)?;
        if let Some(above) = &above {
            has_failed |= match trend {
                Trend::Leads => upper <= Fraction::new(n - 2, 2 * n)?,
                Trend::Rises => *above <= upper,
                Trend::Falls => *above >= upper,
            };
        }
        from = if has_failed { from } else { n };
        above = Some(upper);
    }

    let name = format!(
        "{word}-from{}",
        if has_failed || from == 4 {
            ""
        } else {
            "-at-most"
        }
    );
    let opening = format!(
        "By the theorem and exact values, with the dice {notation}, {meaning} for every n from {from} on:"
    );
    Proved::from_claims(opening, notation.into(), claims, |claimed| {
        Ok(match claimed {
            _ if claimed == name => Some(Known::Exact(whole(from))),
            "rises-from" if trend == Trend::Falls => Some(Known::Infinite { negative: false }),
            _ => None,
        })
    })
}
