//! Fractions, and infinity.

use std::fmt;

use rug::Rational;

/// A fraction or +∞, as an expected time is. Infinity is the greatest, and displays as `inf`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extended {
    /// A fraction.
    Finite(Rational),
    /// +∞.
    Infinite,
}

impl Extended {
    /// The fraction, unless it is infinite.
    pub fn finite(&self) -> Option<&Rational> {
        match self {
            Self::Finite(value) => Some(value),
            Self::Infinite => None,
        }
    }
}

impl From<Rational> for Extended {
    fn from(value: Rational) -> Self {
        Self::Finite(value)
    }
}

impl fmt::Display for Extended {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(out),
            Self::Infinite => out.pad("inf"),
        }
    }
}
