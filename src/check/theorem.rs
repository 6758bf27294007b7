//! What the theorem says of given dice: the limit, its 1/n term, and the verdict on a formula.

use super::claims::{Known, Proved};
use super::dice::{Dice, Law};
use super::document::{Claim, Conclusion, Token};
use super::fraction::Fraction;
use super::{Rejection, Result, formula, require};

/// A = μ/(2μ−1) and B = −(3μ² − μ − σ²)/(μ(2μ−1))
pub(super) fn limit_and_slope(steps: &Law) -> Result<(Fraction, Fraction)> {
    let mean = steps.moment(1)?;
    let odd = &(&mean + &mean) - &Fraction::whole(1);
    // With σ² = E[X²] − μ², the numerator of B is E[X²] + μ − 4μ².
    let numerator = &(&steps.moment(2)? + &mean) - &(&Fraction::whole(4) * &(&mean * &mean));
    Ok((mean.over(&odd)?, numerator.over(&(&mean * &odd))?))
}

pub(super) fn limit(notation: &str, claims: &[Claim]) -> Result<Proved> {
    let (limit, slope) = limit_and_slope(&Dice::read(notation)?.steps()?)?;
    let opening = format!(
        "By the theorem, with the dice {notation}, upper = limit + slope/n + an exponentially small error, where"
    );
    let has_rate = claims.iter().any(|claim| claim.name.ends_with("-rate"));
    let opening = opening
        + if has_rate {
            " a rate is the limit of n times the share at a fixed fraction of the ring, and"
        } else {
            ""
        };
    Proved::from_claims(opening, notation.into(), claims, |name| {
        Ok(match name {
            "limit" => Some(Known::Exact(limit.clone())),
            "slope" => Some(Known::Exact(slope.clone())),
            // The limits of n·π, by parts (a) and (c).
            "upper-rate" => Some(Known::Exact(&limit + &limit)),
            "lower-rate" => Some(Known::Exact(&Fraction::whole(2) - &(&limit + &limit))),
            "jail-rate" => Some(Known::whole(2)),
            "go-to-jail-rate" => Some(Known::whole(0)),
            _ => None,
        })
    })
}

pub(super) fn conjecture(
    notation: &str,
    postfix: &[Token],
    claimed: Conclusion,
    claims: &[Claim],
) -> Result<Proved> {
    let dice = Dice::read(notation)?;
    let mean = dice.law.moment(1)?;
    let (text, value) = formula::evaluate(postfix, &[], |name| match name {
        "mean" => Some(mean.clone()),
        "min" => dice
            .law
            .0
            .keys()
            .next()
            .map(|&least| Fraction::whole(least)),
        "max" => Some(Fraction::whole(dice.law.largest())),
        "w" => dice.fair.map(|(count, _)| Fraction::whole(count)),
        "s" => dice.fair.map(|(_, sides)| Fraction::whole(sides)),
        _ => None,
    })?;
    let formula::Item::Between(ends) = value else {
        return Err(Rejection::Refuted(format!("{text} has no value")));
    };
    // With no enclosure among its operands, a number is a single point.
    let predicted = ends[0].clone();
    let (conclusion, statement) = if dice.common_factor() == 1 {
        let (limit, _) = limit_and_slope(&dice.steps()?)?;
        let start = format!("By the theorem, with the dice {notation}, upper tends to {limit}");
        if limit == predicted {
            (Conclusion::Proved, format!("{start}, which equals {text}:"))
        } else {
            (Conclusion::Refuted, format!("{start}, and not to {text}:"))
        }
    } else {
        let factor = dice.common_factor();
        (
            Conclusion::Outside,
            format!(
                "Every roll of {notation} is a multiple of {factor}, so the theorem says nothing of {text}:"
            ),
        )
    };
    require(conclusion == claimed, || {
        format!(
            "the verdict is {conclusion:?}, not {claimed:?}. {statement} predicted = {predicted}"
        )
    })?;
    Proved::from_claims(
        statement,
        format!("{notation}, by {text}"),
        claims,
        |name| Ok((name == "predicted").then(|| Known::Exact(predicted.clone()))),
    )
}
