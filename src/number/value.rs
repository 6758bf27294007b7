//! What a command can answer.

use std::fmt;

use rug::{Integer, Rational};

use super::{Extended, Function, Symbols, decimal};

/// The most decimals that can be asked for.
pub(crate) const MAX_DIGITS: usize = 10_000_000;

/// A value of a command. It displays whole, as `7/13`, `inf` or `p/(1+p)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// An exact number. A count has the denominator 1.
    Exact(Rational),
    /// A number that is too long to write out, and is proved to lie in a narrow interval.
    Enclosed(Enclosure),
    /// A number from a neural network or from random games. Nothing about it is proved.
    Estimated(Estimate),
    /// Infinity, as an expected time may be.
    Infinite {
        /// Whether it is −∞.
        negative: bool,
    },
    /// A word or a phrase, such as a verdict. It is empty where there is nothing to say.
    Text(String),
    /// Not a constant, and with the names of its variables.
    Function(Box<Function>, Symbols),
}

/// A number that is proved to lie within 10^`radius_exponent` of `centre`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    pub(crate) centre: Rational,
    /// It can be as low as −10^16, so the radius itself is not a number to compute.
    pub(crate) radius_exponent: Integer,
}

impl Enclosure {
    /// Of two different ends. Unless they hold the checker's own, its radius is at least four times their
    /// width.
    pub(crate) fn between([low, high]: [Rational; 2], is_proved_as_it_is: bool) -> Self {
        // Rounding moves the centre by at most a twentieth of the radius.
        let factor = [(4, 1), (5, 9)][usize::from(is_proved_as_it_is)];
        let width = Rational::from(&high - &low) * Rational::from(factor);
        let exponent = decimal::magnitude(&width).expect("the ends differ") + 1;
        let unit = decimal::scale_of_ten(exponent - 1);
        Self {
            centre: ((low + high) / 2u8 / &unit).round() * unit,
            radius_exponent: exponent.into(),
        }
    }

    /// The middle of the interval.
    pub fn centre(&self) -> &Rational {
        &self.centre
    }

    /// The k for which the number is within 10^k of the centre.
    pub fn radius_exponent(&self) -> &Integer {
        &self.radius_exponent
    }

    /// The number rounded to `digits` decimals, with ties to even, if the interval settles them.
    pub fn decimal(&self, digits: usize) -> Option<String> {
        // A centre p/q that is no tie is at least 10^−digits / 2q from one.
        let enough = digits + decimal::digit_count(self.centre.denom()) + 1;
        let [low, high] = self.ends(enough).map(|end| decimal::fixed(&end, digits));
        (low == high).then_some(low)
    }

    /// The ends, widened if need be to a radius of 10^−`digits`.
    pub(crate) fn ends(&self, digits: usize) -> [Rational; 2] {
        let exponent = rug::az::SaturatingAs::saturating_as::<i64>(&self.radius_exponent);
        let radius = decimal::scale_of_ten(exponent.max(-(digits as i64)));
        [self.centre.clone() - &radius, radius + &self.centre]
    }
}

/// A number with no proved bound on its error, to six decimals. It displays as `about 0.525013`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Estimate {
    millionths: i64,
}

impl Estimate {
    pub(crate) const DECIMALS: usize = 6;

    pub(crate) fn new(value: impl Into<f64>) -> Self {
        let millionths = (value.into() * 1e6).round() as i64;
        Self { millionths }
    }

    /// The number.
    pub fn value(self) -> f64 {
        self.millionths as f64 / 1e6
    }

    /// It has no more than its six decimals, however many are asked for.
    pub(crate) fn decimal(self, digits: usize) -> String {
        decimal::fixed(
            &(self.millionths, 1_000_000).into(),
            digits.min(Self::DECIMALS),
        )
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "about {}", self.decimal(Self::DECIMALS))
    }
}

impl From<Estimate> for Value {
    fn from(estimate: Estimate) -> Self {
        Self::Estimated(estimate)
    }
}

impl Value {
    pub(crate) fn integer(number: impl Into<Integer>) -> Self {
        Self::Exact(number.into().into())
    }

    pub(crate) fn function(function: Function, symbols: impl Into<Symbols>) -> Self {
        function.as_constant().map_or_else(
            || {
                Self::Function(
                    Box::new(function.with_denominator_positive_near_zero()),
                    symbols.into(),
                )
            },
            Self::Exact,
        )
    }

    pub(crate) fn yes_or_no(truth: bool) -> Self {
        Self::text(if truth { "yes" } else { "no" })
    }

    pub(crate) fn text(text: impl fmt::Display) -> Self {
        Self::Text(text.to_string())
    }

    /// The number, if it is exact and finite.
    pub fn fraction(&self) -> Option<&Rational> {
        self.number().filter(|_| matches!(self, Self::Exact(_)))
    }

    /// The exact number, or the centre of an enclosure.
    pub(crate) fn number(&self) -> Option<&Rational> {
        match self {
            Self::Exact(number) => Some(number),
            Self::Enclosed(enclosure) => Some(enclosure.centre()),
            _ => None,
        }
    }

    /// A number rounded to `digits` decimals with ties to even, and any other value as it displays.
    /// `None` for an enclosure that does not settle the rounding, and past ten million decimals.
    pub fn decimal(&self, digits: usize) -> Option<String> {
        match self {
            _ if digits > MAX_DIGITS => None,
            Self::Exact(value) => Some(decimal::fixed(value, digits)),
            Self::Enclosed(enclosure) => enclosure.decimal(digits),
            Self::Estimated(estimate) => Some(estimate.decimal(digits)),
            Self::Infinite { .. } | Self::Text(_) | Self::Function(..) => Some(self.to_string()),
        }
    }
}

impl From<Rational> for Value {
    fn from(value: Rational) -> Self {
        Self::Exact(value)
    }
}

impl From<&Rational> for Value {
    fn from(value: &Rational) -> Self {
        Self::Exact(value.clone())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::integer(count)
    }
}

/// What there is not is the empty text.
impl<V: Into<Self>> From<Option<V>> for Value {
    fn from(value: Option<V>) -> Self {
        value.map_or(Self::text(""), Into::into)
    }
}

impl From<Extended> for Value {
    fn from(value: Extended) -> Self {
        match value {
            Extended::Finite(value) => Self::Exact(value),
            Extended::Infinite => Self::Infinite { negative: false },
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write!(out, "{value}"),
            Self::Enclosed(value) => write!(out, "{} ± 10^{}", value.centre, value.radius_exponent),
            Self::Estimated(estimate) => estimate.fmt(out),
            Self::Infinite { negative } => out.write_str(if *negative { "-inf" } else { "inf" }),
            Self::Text(text) => out.write_str(text),
            Self::Function(function, symbols) => out.write_str(&function.typed(symbols)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enclosure_gives_only_the_digits_that_it_determines() {
        let enclosed = |centre: &str, exponent: i64| {
            Value::Enclosed(Enclosure {
                centre: centre.parse().unwrap(),
                radius_exponent: exponent.into(),
            })
        };
        assert_eq!(enclosed("1/3", -6).decimal(5).unwrap(), "0.33333");
        assert_eq!(enclosed("1/3", -6).decimal(6), None);
        assert_eq!(enclosed("1/8", i64::MIN).decimal(2), None);
        assert_eq!(
            enclosed("125001/1000000", i64::MIN).decimal(2).unwrap(),
            "0.13"
        );
    }
}
