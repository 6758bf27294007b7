//! Fractions that share their denominators, so that substitution pays no gcd for each term.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use rug::{Integer, Rational};

use super::system::System;
use crate::number::Whole;
use crate::runtime::error::Result;
use crate::runtime::memory;

/// A fraction with a positive denominator, not always in lowest terms.
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    pub(crate) numerator: Integer,
    pub(super) denominator: Arc<Integer>,
    /// The denominator's length in words when this value's ancestors were last reduced.
    reduced_words: usize,
}

/// Hands out one allocation for each distinct denominator.
pub(super) struct Denominators {
    known: HashSet<Arc<Integer>>,
    one: Arc<Integer>,
}

fn words(number: &Integer) -> usize {
    number.significant_digits::<u64>()
}

impl Denominators {
    pub(super) fn new() -> Self {
        let one = Arc::new(Integer::from(1));
        Self { known: HashSet::from([Arc::clone(&one)]), one }
    }

    fn share(&mut self, denominator: Integer) -> Arc<Integer> {
        if let Some(shared) = self.known.get(&denominator) {
            return Arc::clone(shared);
        }
        let shared = Arc::new(denominator);
        self.known.insert(Arc::clone(&shared));
        shared
    }

    pub(super) fn fraction(&mut self, numerator: Integer, denominator: Integer) -> Fraction {
        Fraction { numerator, reduced_words: words(&denominator), denominator: self.share(denominator) }
    }

    pub(super) fn whole(&self, numerator: Integer) -> Fraction {
        Fraction { numerator, denominator: Arc::clone(&self.one), reduced_words: 1 }
    }

    /// `constant + Σ coefficient · value`
    pub(super) fn combine<'a>(
        &mut self,
        constant: &Whole,
        terms: impl Iterator<Item = (&'a Whole, &'a Fraction)>,
    ) -> Fraction {
        let mut sum = self.whole(constant.to_integer());
        for (coefficient, value) in terms.filter(|(_, value)| !value.numerator.is_zero()) {
            sum.reduced_words = sum.reduced_words.max(value.reduced_words);
            if sum.numerator.is_zero() {
                sum.denominator = Arc::clone(&value.denominator);
            }
            if Arc::ptr_eq(&sum.denominator, &value.denominator) {
                coefficient.add_product_to(&mut sum.numerator, &value.numerator);
                continue;
            }
            let common = Integer::from(sum.denominator.gcd_ref(&value.denominator));
            let raise_sum = Integer::from(value.denominator.div_exact_ref(&common));
            let raise_value = Integer::from(sum.denominator.div_exact_ref(&common));
            sum.numerator *= &raise_sum;
            coefficient.add_product_to(&mut sum.numerator, &(raise_value * &value.numerator));
            if raise_sum != 1 {
                sum.denominator = self.share(raise_sum * &*sum.denominator);
            }
        }
        sum
    }

    /// `value / divisor`, for a positive divisor. The denominator grows only if it must.
    pub(super) fn divide(&mut self, mut value: Fraction, divisor: &Integer) -> Fraction {
        let common = Integer::from(value.numerator.gcd_ref(divisor));
        value.numerator.div_exact_mut(&common);
        if common == *divisor {
            return value;
        }
        let denominator = Integer::from(divisor.div_exact_ref(&common)) * &*value.denominator;
        // Unreduced, x[i] = x[i-1]·(i-1)/i would have the denominator i! in place of i. One gcd
        // each time that the length doubles stops that at little cost.
        if words(&denominator) < 2 * value.reduced_words {
            value.denominator = self.share(denominator);
            return value;
        }
        let common = Integer::from(value.numerator.gcd_ref(&denominator));
        self.fraction(value.numerator.div_exact(&common), denominator.div_exact(&common))
    }

    /// The value that equation `row` gives its unknown, from the values that it links to.
    pub(super) fn substitute(&mut self, system: &System, row: usize, values: &[Fraction]) -> Fraction {
        let sum = self.combine(&system.constants[row], system.terms(row, values, |_| true));
        self.divide(sum, &system.diagonal[row].to_integer())
    }
}

impl From<Rational> for Fraction {
    fn from(value: Rational) -> Self {
        let (numerator, denominator) = value.into_numer_denom();
        Self { numerator, reduced_words: words(&denominator), denominator: Arc::new(denominator) }
    }
}

impl Fraction {
    pub(crate) fn to_rational(&self) -> Rational {
        Rational::from((&self.numerator, &*self.denominator))
    }

    /// `factor · self + addend`
    pub(crate) fn affine(&self, factor: &Whole, addend: &Whole) -> Self {
        let mut result = self.clone();
        factor.multiply(&mut result.numerator);
        addend.add_product_to(&mut result.numerator, &self.denominator);
        result
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.denominator, &other.denominator) {
            return self.numerator.cmp(&other.numerator);
        }
        Integer::from(&self.numerator * &*other.denominator).cmp(&Integer::from(&other.numerator * &*self.denominator))
    }

    /// `Σ coefficient · value`
    pub(crate) fn sum<'a>(terms: impl Iterator<Item = (&'a Whole, &'a Self)>) -> Rational {
        Denominators::new().combine(&Whole::ZERO, terms).to_rational()
    }

    pub(super) fn bytes(&self) -> u128 {
        8 * words(&self.numerator) as u128
    }
}

/// The numerators of `values` over one denominator, and that denominator.
pub(crate) fn over_one_denominator(values: Vec<Fraction>) -> Result<(Vec<Integer>, Integer)> {
    let mut common = Integer::from(1);
    let mut seen = HashSet::new();
    let nonzero = || values.iter().filter(|value| !value.numerator.is_zero());
    let count = nonzero().count() as u128;
    for value in nonzero() {
        if seen.insert(Arc::as_ptr(&value.denominator)) && !common.is_divisible(&value.denominator) {
            common.lcm_mut(&value.denominator);
            // Half, because numerators may be shorter than the denominator.
            memory::require(count * 4 * words(&common) as u128, || "the answer".into())?;
        }
    }
    let raise = |value: Fraction| {
        if value.numerator.is_zero() || *value.denominator == common {
            return value.numerator;
        }
        value.numerator * Integer::from(common.div_exact_ref(&value.denominator))
    };
    Ok((values.into_iter().map(raise).collect(), common))
}
