//! What a part of a formula can be worth, and how two such values compare.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rug::{Integer, Rational};

use super::interval::Interval;
use super::tree::Relation;
use crate::number::{Enclosure, Function, Symbols, Value, decimal};

/// An enclosure narrower than this many decimals is widened to it.
const ENCLOSURE_DIGITS: usize = 10_000;

#[derive(Clone)]
pub(super) enum Quantity {
    Finite(Interval),
    Infinite {
        negative: bool,
    },
    /// It is not constant, and has the names of its variables.
    Function(Function, Symbols),
}

impl Relation {
    /// `None` unless the relation holds for all values of the two sides, or for none. Neither is a
    /// function.
    pub(super) fn holds(self, left: &Quantity, right: &Quantity) -> Option<bool> {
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

    pub(crate) fn accepts(self, order: Ordering) -> bool {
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
    /// `None` for text, and for an estimate.
    pub(super) fn of(value: Value) -> Option<Self> {
        Some(match value {
            Value::Exact(value) => Self::Finite(Interval::around([value])),
            Value::Enclosed(enclosure) => {
                Self::Finite(Interval::around(enclosure.ends(ENCLOSURE_DIGITS)))
            }
            Value::Infinite { negative } => Self::Infinite { negative },
            Value::Function(function, variable) => Self::Function(*function, variable),
            Value::Text(_) | Value::Estimated(_) => return None,
        })
    }

    pub(super) fn of_function(function: Function, variable: &Symbols) -> Self {
        match function.as_constant() {
            Some(constant) => Self::Finite(Interval::around([constant])),
            None => Self::Function(function, variable.into()),
        }
    }

    pub(super) fn variable(&self) -> Option<&Symbols> {
        match self {
            Self::Function(_, variable) => Some(variable),
            _ => None,
        }
    }

    /// If it is a function of `variable`, or an exact number.
    pub(super) fn as_function(&self, variable: &Symbols) -> Option<Function> {
        match self {
            Self::Function(function, name) if name == variable => Some(function.clone()),
            Self::Finite(value) => value.point().map(Function::constant),
            _ => None,
        }
    }

    /// About how many bits it takes.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Finite(value) => value.bits(),
            Self::Infinite { .. } => 0,
            Self::Function(function, _) => function.terms() * function.bits().max(64),
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Finite(value) => Self::Finite(value.map(|end| -end)),
            Self::Infinite { negative } => Self::Infinite {
                negative: !negative,
            },
            Self::Function(function, variable) => Self::Function(
                &function * &Function::constant(&Rational::from(-1)),
                variable,
            ),
        }
    }

    fn rank(&self) -> i8 {
        match self {
            Self::Infinite { negative: true } => -1,
            Self::Finite(_) | Self::Function(..) => 0,
            Self::Infinite { negative: false } => 1,
        }
    }

    pub(super) fn into_value(self) -> Value {
        let value = match self {
            Self::Finite(value) => value,
            Self::Infinite { negative } => return Value::Infinite { negative },
            Self::Function(function, variable) => return Value::function(function, &variable),
        };
        if let Some(point) = value.point() {
            return Value::Exact(point.clone());
        }
        let centre = (value.low().clone() + value.high()) / 2u32;
        let magnitude = decimal::magnitude(&(value.high().clone() - &centre));
        Value::Enclosed(Enclosure {
            centre,
            radius_exponent: Integer::from(magnitude.unwrap_or(0) + 1),
        })
    }
}
