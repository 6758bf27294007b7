//! Formulas in postfix order: their values, and their text as the checker understood it.

use num_traits::{Pow, Zero};

use super::fraction::Fraction;
use super::{Rejection, Result, quoted, require, within_limit};

/// The text and the value of a formula whose names `lookup` gives.
pub(super) fn number(postfix: &[String], lookup: impl Fn(&str) -> Option<Fraction>) -> Result<(String, Fraction)> {
    within_limit(postfix.len() as u128, 13, "the length of a formula")?;
    let malformed = || Rejection::Malformed("the formula is not in postfix order".into());
    let mut stack: Vec<(String, Fraction)> = Vec::new();
    for token in postfix {
        let mut pop = || stack.pop().ok_or_else(malformed);
        let entry = match token.as_str() {
            "negate" => pop().map(|(text, value)| (format!("(-{text})"), -&value))?,
            "abs" => pop().map(|(text, value)| (format!("abs({text})"), value.abs()))?,
            "+" | "-" | "*" | "/" | "^" => {
                let ((right_text, right), (left_text, left)) = (pop()?, pop()?);
                (format!("({left_text} {token} {right_text})"), arithmetic(token, &left, &right)?)
            }
            name if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                let unknown = || Rejection::Refuted(format!("{} has no value here", quoted(name)));
                (name.into(), lookup(name).ok_or_else(unknown)?)
            }
            literal => Fraction::read(literal).map(|value| (format!("{value}"), value))?,
        };
        stack.push(entry);
    }
    stack.pop().filter(|_| stack.is_empty()).ok_or_else(malformed)
}

fn arithmetic(operator: &str, left: &Fraction, right: &Fraction) -> Result<Fraction> {
    within_limit((left.bits() + right.bits()).into(), 27, "the length of a formula's numbers in bits")?;
    match operator {
        "+" => Ok(left + right),
        "-" => Ok(left - right),
        "*" => Ok(left * right),
        "/" => left.over(right),
        _ => {
            require((&right.top % &right.bottom).is_zero(), || "an exponent is not a whole number".into())?;
            let exponent = &right.top / &right.bottom;
            let size = u64::try_from(exponent.magnitude()).unwrap_or(u64::MAX);
            within_limit(u128::from(size) * u128::from(left.bits()), 25, "the length of a power in bits")?;
            let (top, bottom) = (Pow::pow(&left.top, size), Pow::pow(&left.bottom, size));
            if exponent < Zero::zero() { Fraction::new(bottom, top) } else { Fraction::new(top, bottom) }
        }
    }
}
