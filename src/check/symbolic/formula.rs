//! Formulas in postfix order, over the values of earlier proofs.

use num_traits::Signed;

use super::document::Token;
use super::fraction::{Fraction, power_of_ten};
use super::interval::{Interval, Operand, binary, unary, within};
use super::limits::Budget;
use super::notation::fraction;
use super::rejection::{Result, malformed, quoted, refuted, within_limit};
use super::statement::{Statement, Subject, Term, Value, words};

/// A narrower enclosure is widened to this many decimals.
const ENCLOSURE_DIGITS: u64 = 10_000;

/// Checks that a formula is true, or that it is false.
pub fn check(
    tokens: &[Token],
    holds: bool,
    earlier: &[Statement],
    budget: &Budget,
) -> Result<Statement> {
    let (postfix, outcome) = evaluate(tokens, earlier, |_| None, budget)?;
    if !matches!(outcome, Operand::Truth(truth) if truth == holds) {
        let text = words::of_formula(&postfix, earlier, budget);
        budget.poll()?;
        return Err(refuted(format!("{text} is not shown to be {holds}")));
    }
    Ok(Statement::new(
        Subject::Formula { postfix, holds },
        Vec::new(),
    ))
}

/// The formula as it was understood, and its value. `variable` gives the values of plain names.
pub fn evaluate(
    tokens: &[Token],
    earlier: &[Statement],
    variable: impl Fn(&str) -> Option<Fraction>,
    budget: &Budget,
) -> Result<(Vec<Term>, Operand)> {
    within_limit(tokens.len() as u128, 16, "the length of a formula")?;
    let out_of_order = || malformed("the formula is not in postfix order");
    let (mut postfix, mut stack) = (Vec::new(), Vec::new());
    for token in tokens {
        budget.poll()?;
        let term = read(token, earlier)?;
        let mut pop = || stack.pop().ok_or_else(out_of_order);
        let operand = match &term {
            Term::Number(number) => Operand::point(number.clone()),
            Term::Cited(citation) => operand(&citation.find(earlier).1.value)?,
            Term::Word(word) if word == "inf" => Operand::Infinite(1),
            Term::Word(word) if word == "unknown" => Operand::Unknown,
            Term::Word(name) => match variable(name) {
                Some(value) => Operand::point(value),
                None => return Err(refuted(format!("{} has no value here", quoted(name)))),
            },
            Term::Unary(operator) => unary(operator, pop()?),
            Term::Binary(operator) => {
                let (right, left) = (pop()?, pop()?);
                binary(operator, left, right, budget)?
            }
            Term::Within => {
                let (tolerance, figure, value) = (pop()?, pop()?, pop()?);
                within(value, figure, tolerance, budget)?
            }
        };
        stack.push(operand);
        postfix.push(term);
    }
    match stack.pop() {
        Some(value) if stack.is_empty() => Ok((postfix, value)),
        _ => Err(out_of_order()),
    }
}

fn read(token: &Token, earlier: &[Statement]) -> Result<Term> {
    let word = match token {
        Token::Cited(cited) => {
            return Statement::cite(earlier, cited.proof, &cited.name).map(Term::Cited);
        }
        Token::Word(word) => word,
    };
    Ok(match word.as_str() {
        "negate" | "abs" | "not" => Term::Unary(word.clone()),
        "+" | "-" | "*" | "/" | "^" | "and" | "or" => Term::Binary(word.clone()),
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Term::Binary(word.clone()),
        "~" => Term::Within,
        _ if word.starts_with(|first: char| first.is_ascii_alphabetic()) => {
            Term::Word(word.clone())
        }
        number => Term::Number(fraction(number)?),
    })
}

fn operand(value: &Value) -> Result<Operand> {
    Ok(match value {
        Value::Exact(number) => Operand::point(number.clone()),
        Value::Enclosure { centre, exponent } if !exponent.is_positive() => {
            let digits = u64::try_from(exponent.magnitude()).unwrap_or(u64::MAX);
            let radius = Fraction::new(1, power_of_ten(digits.min(ENCLOSURE_DIGITS)))?;
            Operand::Number(Interval::hull(vec![centre - &radius, centre + &radius]))
        }
        Value::Infinity => Operand::Infinite(1),
        Value::NegativeInfinity => Operand::Infinite(-1),
        Value::Enclosure { .. } | Value::Function(_) => Operand::Unknown,
    })
}
