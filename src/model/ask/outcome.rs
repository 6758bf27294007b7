//! What a property comes to.

use std::fmt;

use rug::Rational;

use crate::language;
use crate::number::{Enclosure, Function, Symbols, Value};

/// The value of a property. It displays whole, as `7/13`, `inf`, `true` or `p/(1+p)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Whether a threshold or a condition holds.
    Truth(bool),
    /// An exact number.
    Fraction(Rational),
    /// +∞, as a mean may be.
    Infinity,
    /// A number that is seldom a fraction, such as a probability within a continuous time.
    Enclosure(Enclosure),
    /// A rational function of the model's parameters, which is not constant.
    Function {
        /// The function.
        function: Function,
        /// The parameters' names.
        symbols: Symbols,
    },
}

impl Outcome {
    pub(super) fn of(value: language::Value, symbols: Symbols, is_proved_as_it_is: bool) -> Self {
        match value {
            language::Value::Truth(truth) => Self::Truth(truth),
            language::Value::Exact(number) => Self::Fraction(number),
            language::Value::Infinite => Self::Infinity,
            language::Value::Between(ends) => {
                Self::Enclosure(Enclosure::between(*ends, is_proved_as_it_is))
            }
            language::Value::Function(function) => Self::Function {
                function: function.with_denominator_positive_near_zero(),
                symbols,
            },
        }
    }

    /// The number, if it is exact and finite.
    pub fn fraction(&self) -> Option<&Rational> {
        match self {
            Self::Fraction(fraction) => Some(fraction),
            _ => None,
        }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Truth(truth) => Self::text(truth),
            Outcome::Fraction(number) => Self::Exact(number),
            Outcome::Infinity => Self::Infinite { negative: false },
            Outcome::Enclosure(enclosure) => Self::Enclosed(enclosure),
            Outcome::Function { function, symbols } => Self::function(function, symbols),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::from(self.clone()).fmt(out)
    }
}
