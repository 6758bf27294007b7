//! An integer that needs no allocation while it fits a word.

use rug::Integer;

/// A matrix entry. Nearly all are short, and a chain may have millions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    Word(i64),
    /// Never a value that fits a word.
    Long(Box<Integer>),
}

impl Whole {
    pub(crate) const ZERO: Self = Self::Word(0);
    pub(crate) const ONE: Self = Self::Word(1);

    pub(crate) fn to_integer(&self) -> Integer {
        match self {
            Self::Word(word) => Integer::from(*word),
            Self::Long(long) => (**long).clone(),
        }
    }

    /// `sum += self * factor`
    pub(crate) fn add_product_to(&self, sum: &mut Integer, factor: &Integer) {
        match self {
            Self::Word(word) => *sum += factor * *word,
            Self::Long(long) => *sum += factor * &**long,
        }
    }

    /// `product *= self`
    pub(crate) fn multiply(&self, product: &mut Integer) {
        match self {
            Self::Word(word) => *product *= *word,
            Self::Long(long) => *product *= &**long,
        }
    }
}

impl From<Integer> for Whole {
    fn from(value: Integer) -> Self {
        match value.to_i64() {
            Some(word) => Self::Word(word),
            None => Self::Long(Box::new(value)),
        }
    }
}
