//! Formulas in postfix order: their values, and their text as the checker understood it.

use std::cmp::Ordering::{Equal, Greater, Less};

use num_traits::{Pow, Signed, Zero};

use super::claims::{Known, Proved};
use super::document::Token;
use super::fraction::{Fraction, power_of_ten};
use super::{Rejection, Result, quoted, require, safe, within_limit};

/// A narrower enclosure is widened to this many decimals.
const ENCLOSURE_DIGITS: u64 = 10_000;

#[derive(Clone)]
pub(super) enum Item {
    /// A number: the number itself, or the least and the most that it can be.
    Between(Vec<Fraction>),
    /// −1 or 1.
    Infinite(i8),
    Truth(bool),
    /// Undefined, or not determined by what is known. Only `and` and `or` can overcome it.
    Unknown,
}

use Item::{Between, Infinite, Truth, Unknown};

/// Checks that a formula over the values of earlier proofs is true, or that it is false.
pub(super) fn check(postfix: &[Token], holds: bool, earlier: &[Proved]) -> Result<Proved> {
    let (text, outcome) = evaluate(postfix, earlier, |_| None)?;
    require(matches!(outcome, Truth(truth) if truth == holds), || {
        format!("{text} is not shown to be {holds}")
    })?;
    Ok(Proved::saying(format!("It is {holds} that {text}.")))
}

/// The text and the value of a formula, whose plain names `lookup` gives.
pub(super) fn evaluate(
    postfix: &[Token],
    earlier: &[Proved],
    lookup: impl Fn(&str) -> Option<Fraction>,
) -> Result<(String, Item)> {
    within_limit(postfix.len() as u128, 16, "the length of a formula")?;
    let malformed = || Rejection::Malformed("the formula is not in postfix order".into());
    let mut stack: Vec<(String, Item)> = Vec::new();
    for token in postfix {
        let mut pop = || stack.pop().ok_or_else(malformed);
        let entry = match token {
            Token::Cited(cited) => {
                let (proof, known) = Proved::cited(earlier, cited.proof, &cited.name)?;
                // A bound is one of many that are true, so it is named by its value.
                let is_bound = cited.name == "bound-exponent" || cited.name.ends_with("-at-most");
                let which = if is_bound {
                    format!(", taken as {known}")
                } else {
                    String::new()
                };
                (
                    format!("{}({}{which})", safe(&cited.name), proof.subject),
                    of_known(known)?,
                )
            }
            Token::Word(word) => match word.as_str() {
                "inf" => (word.clone(), Infinite(1)),
                "unknown" => (word.clone(), Unknown),
                "negate" | "abs" | "not" => {
                    pop().map(|(text, item)| (format!("{word}({text})"), unary(word, item)))?
                }
                "+" | "-" | "*" | "/" | "^" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "and"
                | "or" => {
                    let ((right_text, right), (left_text, left)) = (pop()?, pop()?);
                    (
                        format!("({left_text} {word} {right_text})"),
                        binary(word, left, right)?,
                    )
                }
                "~" => {
                    let (tolerance, figure, value) = (pop()?, pop()?, pop()?);
                    let near = match (value.1, figure.1, tolerance.1) {
                        (Infinite(_), Between(_), Between(_)) => Truth(false),
                        (value, figure, tolerance) => {
                            binary("<=", unary("abs", binary("-", value, figure)?), tolerance)?
                        }
                    };
                    (
                        format!("({} is within {} of {})", value.0, tolerance.0, figure.0),
                        near,
                    )
                }
                name if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                    let unknown =
                        || Rejection::Refuted(format!("{} has no value here", quoted(name)));
                    (
                        name.into(),
                        Between(vec![lookup(name).ok_or_else(unknown)?]),
                    )
                }
                literal => {
                    let value = Fraction::read(literal)?;
                    let is_bare = value.bottom == 1.into() && !value.top.is_negative();
                    (
                        if is_bare {
                            value.to_string()
                        } else {
                            format!("({value})")
                        },
                        Between(vec![value]),
                    )
                }
            },
        };
        stack.push(entry);
    }
    stack
        .pop()
        .filter(|_| stack.is_empty())
        .ok_or_else(malformed)
}

fn of_known(known: &Known) -> Result<Item> {
    Ok(match known {
        Known::Exact(value) => Between(vec![value.clone()]),
        Known::Function(_) => Unknown,
        Known::Near(_, exponent) if exponent.is_positive() => Unknown,
        Known::Near(centre, exponent) => {
            let digits = u64::try_from(exponent.magnitude())
                .unwrap_or(u64::MAX)
                .min(ENCLOSURE_DIGITS);
            let radius = Fraction::new(1, power_of_ten(digits))?;
            Between(vec![centre - &radius, centre + &radius])
        }
        Known::Infinite { negative } => Infinite(if *negative { -1 } else { 1 }),
    })
}

/// The least interval that holds `points`.
fn hull(mut points: Vec<Fraction>) -> Item {
    points.sort();
    if points.len() > 2 {
        points.drain(1..points.len() - 1);
    }
    Between(points)
}

fn holds_zero(ends: &[Fraction]) -> bool {
    ends.iter().any(|end| !end.top.is_positive()) && ends.iter().any(|end| !end.top.is_negative())
}

/// The points at which a function that is monotonic on each side of 0 can be extreme.
fn with_zero(mut ends: Vec<Fraction>) -> Vec<Fraction> {
    ends.extend((ends.len() > 1 && holds_zero(&ends)).then(|| Fraction::whole(0)));
    ends
}

fn unary(operator: &str, item: Item) -> Item {
    match (operator, item) {
        ("not", Truth(truth)) => Truth(!truth),
        ("negate", Infinite(sign)) => Infinite(-sign),
        ("negate", Between(ends)) => hull(ends.iter().map(|end| -end).collect()),
        ("abs", Between(ends)) => hull(with_zero(ends).iter().map(Fraction::abs).collect()),
        _ => Unknown,
    }
}

fn binary(operator: &str, left: Item, right: Item) -> Result<Item> {
    let rank = |item: &Item| if let Infinite(sign) = item { *sign } else { 0 };
    let (least, most) = match (operator, &left, &right) {
        ("and", Truth(false), _)
        | ("and", _, Truth(false))
        | ("or", Truth(false), Truth(false)) => {
            return Ok(Truth(false));
        }
        ("or", Truth(true), _) | ("or", _, Truth(true)) | ("and", Truth(true), Truth(true)) => {
            return Ok(Truth(true));
        }
        ("+" | "-" | "*" | "/" | "^", Between(a), Between(b)) => return arithmetic(operator, a, b),
        (_, Between(a), Between(b)) => (a[0].cmp(&b[b.len() - 1]), a[a.len() - 1].cmp(&b[0])),
        (_, Between(_) | Infinite(_), Between(_) | Infinite(_)) => (
            rank(&left).cmp(&rank(&right)),
            rank(&left).cmp(&rank(&right)),
        ),
        _ => return Ok(Unknown),
    };
    let accepted: &[_] = match operator {
        "==" => &[Equal],
        "!=" => &[Less, Greater],
        "<" => &[Less],
        "<=" => &[Less, Equal],
        ">" => &[Greater],
        ">=" => &[Greater, Equal],
        _ => return Ok(Unknown),
    };
    // A comparison is decided only if every order that the two sides can have agrees.
    let possible = [Less, Equal, Greater]
        .into_iter()
        .filter(|order| (least..=most).contains(order));
    let truth = accepted.contains(&least);
    Ok(
        if possible
            .into_iter()
            .all(|order| accepted.contains(&order) == truth)
        {
            Truth(truth)
        } else {
            Unknown
        },
    )
}

fn arithmetic(operator: &str, left: &[Fraction], right: &[Fraction]) -> Result<Item> {
    let bits = |ends: &[Fraction]| u128::from(ends.iter().map(Fraction::bits).max().unwrap_or(0));
    within_limit(
        bits(left) + bits(right),
        27,
        "the length of a formula's numbers in bits",
    )?;
    let corners = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    Ok(match (operator, right) {
        ("+", _) => hull(corners.map(|(a, b)| a + b).collect()),
        ("-", _) => hull(corners.map(|(a, b)| a - b).collect()),
        ("*", _) => hull(corners.map(|(a, b)| a * b).collect()),
        ("/", _) if !holds_zero(right) => {
            hull(corners.map(|(a, b)| a.over(b)).collect::<Result<_>>()?)
        }
        ("^", [power]) if (&power.top % &power.bottom).is_zero() => {
            let size = u32::try_from((&power.top / &power.bottom).magnitude()).unwrap_or(u32::MAX);
            within_limit(
                u128::from(size) * bits(left),
                25,
                "the length of a power in bits",
            )?;
            let raise = |base: &Fraction| Fraction {
                top: Pow::pow(&base.top, size),
                bottom: Pow::pow(&base.bottom, size),
            };
            let raised = hull(with_zero(left.to_vec()).iter().map(raise).collect());
            if power.top.is_negative() {
                binary("/", Between(vec![Fraction::whole(1)]), raised)?
            } else {
                raised
            }
        }
        _ => Unknown,
    })
}
