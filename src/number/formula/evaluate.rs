//! The value of a formula. Enclosures go through interval arithmetic, and may leave it undecided.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rug::{Integer, Rational};

use super::errors::{mistake, past_limit, place};
use super::interval::Interval;
use super::tree::{Formula, Kind, Node, Operator, Relation};
use crate::number::{Enclosure, Value, decimal};
use crate::runtime::Remedy;
use crate::runtime::error::{Error, ErrorKind, Result};

/// No power, and no other result, may be longer than these: five and twenty million digits.
const MOST_POWER_BITS: usize = 1 << 24;
const MOST_BITS: usize = 1 << 26;
/// An enclosure narrower than this many decimals is widened to it.
const ENCLOSURE_DIGITS: usize = 10_000;

/// Gives the value of a name.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Result<Value>;

/// Whether a condition holds, and the comparison that settled it or could not.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) holds: Option<bool>,
    pub(crate) comparison: Comparison,
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub(crate) text: String,
    /// Each side's text and value.
    pub(crate) sides: [(String, Value); 2],
}

enum Quantity {
    Finite(Interval),
    Infinite { negative: bool },
}

impl Formula {
    /// The value of a formula read by [`Formula::number`], which must be exact and finite.
    pub(crate) fn exact(&self, lookup: Lookup) -> Result<Rational> {
        let evaluator = Evaluator {
            text: &self.text,
            lookup,
        };
        match evaluator.finite(&self.root)?.point() {
            Some(value) => Ok(value.clone()),
            None => Err(evaluator.mistake(&self.root, "an exact number is needed here")),
        }
    }

    /// The truth of a formula read by [`Formula::condition`].
    pub(crate) fn decide(&self, lookup: Lookup) -> Result<Outcome> {
        Evaluator {
            text: &self.text,
            lookup,
        }
        .decide(&self.root)
    }
}

/// Fails now, before any long work, if `power` has no names and is past the limit.
pub(super) fn refuse_huge_constant(text: &str, power: &Node) -> Result<()> {
    let lookup: Lookup = &|name| Err(Error::Input(name.into()));
    match (Evaluator { text, lookup }).finite(power) {
        Err(limit) if limit.kind() == ErrorKind::TooLarge => Err(limit),
        _ => Ok(()),
    }
}

struct Evaluator<'a> {
    text: &'a str,
    lookup: Lookup<'a>,
}

impl Evaluator<'_> {
    fn decide(&self, node: &Node) -> Result<Outcome> {
        let Kind::Apply(operator, operands) = &node.kind else {
            unreachable!("the parser lets only conditions stand here");
        };
        match operator {
            Operator::Not => {
                let outcome = self.decide(&operands[0])?;
                Ok(Outcome {
                    holds: outcome.holds.map(|holds| !holds),
                    ..outcome
                })
            }
            Operator::And | Operator::Or => {
                let decisive = Some(*operator == Operator::Or);
                let first = self.decide(&operands[0])?;
                if first.holds == decisive {
                    return Ok(first);
                }
                let second = self.decide(&operands[1])?;
                Ok(if first.holds.is_none() && second.holds != decisive {
                    first
                } else {
                    second
                })
            }
            _ => self.compare(node, *operator, operands),
        }
    }

    fn compare(&self, node: &Node, operator: Operator, operands: &[Node]) -> Result<Outcome> {
        let (left, right) = (self.quantity(&operands[0])?, self.quantity(&operands[1])?);
        let holds = match (operator, &left, &right) {
            (Operator::Compare(relation), ..) => relation.holds(&left, &right),
            (_, Quantity::Finite(value), Quantity::Finite(figure)) => {
                let distance = value.combine(figure, |a, b| a - b).map(Rational::abs);
                Relation::AtMost.holds(&Quantity::Finite(distance), &self.quantity(&operands[2])?)
            }
            _ => Some(false),
        };
        let source = |node: &Node| self.text[node.start..node.end].to_string();
        let sides = [
            (source(&operands[0]), left.into_value()),
            (source(&operands[1]), right.into_value()),
        ];
        Ok(Outcome {
            holds,
            comparison: Comparison {
                text: source(node),
                sides,
            },
        })
    }

    fn mistake(&self, node: &Node, what: &str) -> Error {
        mistake(self.text, node.start, what)
    }

    fn quantity(&self, node: &Node) -> Result<Quantity> {
        Ok(match &node.kind {
            Kind::Number(number) => Quantity::Finite(Interval::around([number.clone()])),
            Kind::Infinity => Quantity::Infinite { negative: false },
            Kind::Name(name) => self.named(name, node)?,
            Kind::Apply(Operator::Negate, operands) => self.quantity(&operands[0])?.negated(),
            Kind::Apply(Operator::Abs, operands) => {
                Quantity::Finite(self.finite(&operands[0])?.map(Rational::abs))
            }
            Kind::Apply(operator, operands) => {
                Quantity::Finite(self.arithmetic(*operator, &operands[0], &operands[1])?)
            }
        })
    }

    fn named(&self, name: &str, node: &Node) -> Result<Quantity> {
        match (self.lookup)(name)? {
            Value::Exact(value) => Ok(Quantity::Finite(Interval::around([value]))),
            Value::Enclosed(enclosure) => {
                let ends = enclosure.ends(ENCLOSURE_DIGITS);
                Ok(Quantity::Finite(Interval::around(ends)))
            }
            Value::Infinite { negative } => Ok(Quantity::Infinite { negative }),
            Value::Function(_, variable) => Err(self
                .mistake(node, &format!("{name} depends on {variable}"))
                .with(Remedy::new("add {} to the command", "at"))
                .with(Remedy::new("or add {}", "limit"))),
            Value::Text(_) => Err(self.mistake(node, &format!("{name} is text, not a number"))),
        }
    }

    fn finite(&self, node: &Node) -> Result<Interval> {
        match self.quantity(node)? {
            Quantity::Finite(value) => Ok(value),
            Quantity::Infinite { .. } => {
                Err(self.mistake(node, "this is infinite, so it can only be compared"))
            }
        }
    }

    fn arithmetic(&self, operator: Operator, first: &Node, second: &Node) -> Result<Interval> {
        let (left, right) = (self.finite(first)?, self.finite(second)?);
        if left.bits() + right.bits() > MOST_BITS {
            let why = "the numbers here are past the limit of twenty million digits";
            return Err(past_limit(self.text, second.start, why));
        }
        Ok(match operator {
            Operator::Add => left.combine(&right, |a, b| a + b),
            Operator::Subtract => left.combine(&right, |a, b| a - b),
            Operator::Multiply => left.combine(&right, |a, b| a * b),
            Operator::Divide => {
                self.require_nonzero(&right, second)?;
                left.combine(&right, |a, b| a / b)
            }
            _ => self.power((&left, first), (&right, second))?,
        })
    }

    fn power(
        &self,
        (base, base_node): (&Interval, &Node),
        (exponent, exponent_node): (&Interval, &Node),
    ) -> Result<Interval> {
        let Some(exponent) = exponent.point().filter(|exponent| exponent.is_integer()) else {
            return Err(self.mistake(exponent_node, "an exponent must be a whole number"));
        };
        if exponent.is_negative() {
            self.require_nonzero(base, base_node)?;
        }
        if let Some(exponent) = exponent.numer().to_i32()
            && (exponent.unsigned_abs() as usize).saturating_mul(base.bits()) <= MOST_POWER_BITS
        {
            return Ok(base.power(exponent));
        }
        let why = "this power is past the limit of 2^24 bits";
        Err(past_limit(self.text, exponent_node.start, why))
    }

    fn require_nonzero(&self, divisor: &Interval, node: &Node) -> Result<()> {
        match divisor.point() {
            _ if !divisor.holds_zero() => Ok(()),
            Some(_) => Err(self.mistake(node, "division by zero")),
            None => Err(Error::Undecided(format!(
                "{}: the divisor's enclosure holds 0",
                place(self.text, node.start)
            ))),
        }
    }
}

impl Relation {
    /// `None` unless the relation holds for all values of the two sides, or for none.
    fn holds(self, left: &Quantity, right: &Quantity) -> Option<bool> {
        let (least, most) = match (left, right) {
            (Quantity::Finite(a), Quantity::Finite(b)) => {
                (a.low().cmp(b.high()), a.high().cmp(b.low()))
            }
            _ => (
                left.rank().cmp(&right.rank()),
                left.rank().cmp(&right.rank()),
            ),
        };
        let mut possible = [Less, Equal, Greater]
            .into_iter()
            .filter(|order| (least..=most).contains(order));
        let first = self.accepts(possible.next()?);
        possible
            .all(|order| self.accepts(order) == first)
            .then_some(first)
    }

    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Quantity {
    fn negated(self) -> Self {
        match self {
            Self::Finite(value) => Self::Finite(value.map(|end| -end)),
            Self::Infinite { negative } => Self::Infinite {
                negative: !negative,
            },
        }
    }

    fn rank(&self) -> i8 {
        match self {
            Self::Infinite { negative: true } => -1,
            Self::Finite(_) => 0,
            Self::Infinite { negative: false } => 1,
        }
    }

    fn into_value(self) -> Value {
        let value = match self {
            Self::Finite(value) => value,
            Self::Infinite { negative } => return Value::Infinite { negative },
        };
        let centre = (value.low().clone() + value.high()) / 2u32;
        match decimal::magnitude(&(value.high().clone() - &centre)) {
            None => Value::Exact(centre),
            Some(magnitude) => Value::Enclosed(Enclosure {
                centre,
                radius_exponent: Integer::from(magnitude + 1),
            }),
        }
    }
}
