//! Polynomials with integer coefficients, and their ratios, which are never reduced.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::fraction::{Fraction, integer};
use super::{Result, require, within_limit};

/// Coefficients from the constant up, with no zero at the top.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Polynomial(pub(crate) Vec<BigInt>);

impl Polynomial {
    pub(super) fn new(mut coefficients: Vec<BigInt>) -> Self {
        while coefficients.pop_if(|top| top.is_zero()).is_some() {}
        Self(coefficients)
    }

    pub(super) fn constant(value: impl Into<BigInt>) -> Self {
        Self::new(vec![value.into()])
    }

    /// Reads `1,-2` as 1 − 2x.
    pub(super) fn read(text: &str) -> Result<Self> {
        let coefficients = text.split(',').map(integer).collect::<Result<Vec<_>>>()?;
        within_limit(coefficients.len() as u128, 14, "the number of coefficients")
            .map(|()| Self::new(coefficients))
    }

    pub(super) fn bits(&self) -> u128 {
        self.0
            .iter()
            .map(|coefficient| u128::from(64 + coefficient.bits()))
            .sum()
    }

    /// `self += left · right`
    pub(super) fn add_product(&mut self, left: &Self, right: &Self) {
        let mut sum = std::mem::take(&mut self.0);
        sum.resize(sum.len().max(left.0.len() + right.0.len()), BigInt::zero());
        for (shift, factor) in left.0.iter().enumerate() {
            sum[shift..]
                .iter_mut()
                .zip(&right.0)
                .for_each(|(term, other)| *term += factor * other);
        }
        *self = Self::new(sum);
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        product.add_product(self, other);
        product
    }

    /// `self + factor · other`
    pub(super) fn plus(mut self, factor: impl Into<BigInt>, other: &Self) -> Self {
        self.add_product(&Self::constant(factor), other);
        self
    }

    /// The quotient, if there is one with integer coefficients.
    pub(super) fn over(&self, divisor: &Self) -> Option<Self> {
        let (mut rest, mut quotient, leading) = (self.0.clone(), Vec::new(), divisor.0.last()?);
        let most_bits = self.bits();
        while let Some(shift) = rest.len().checked_sub(divisor.0.len()) {
            let (factor, remainder) = rest.pop()?.div_rem(leading);
            // No factor of a polynomial is much longer than it is (Mignotte).
            if !remainder.is_zero() || u128::from(factor.bits()) > most_bits {
                return None;
            }
            rest[shift..]
                .iter_mut()
                .zip(&divisor.0)
                .for_each(|(term, other)| *term -= &factor * other);
            quotient.push(factor);
        }
        rest.iter()
            .all(BigInt::is_zero)
            .then(|| Self::new(quotient.into_iter().rev().collect()))
    }

    /// The m and c for which this is c·h^m and higher powers, at x = `point` + `side`·h.
    pub(super) fn near(&self, point: &Fraction, side: i8) -> (usize, Fraction) {
        let (root, mut rest, mut power) = (
            Self(vec![-&point.top, point.bottom.clone()]),
            self.clone(),
            0,
        );
        while let Some(quotient) = rest.over(&root).filter(|quotient| !quotient.0.is_empty()) {
            (rest, power) = (quotient, power + 1);
        }
        let value = rest
            .0
            .into_iter()
            .rev()
            .fold(Fraction::whole(0), |value, next| {
                &(&value * point) + &Fraction::whole(next)
            });
        (
            power,
            &value * &Fraction::whole((&point.bottom * side).pow(power as u32)),
        )
    }
}

/// The bottom is not 0.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) top: Polynomial,
    pub(crate) bottom: Polynomial,
}

impl Function {
    pub(super) fn new(top: Polynomial, bottom: Polynomial) -> Result<Self> {
        require(!bottom.0.is_empty(), || "a denominator is 0".into()).map(|()| Self { top, bottom })
    }

    pub(super) fn constant(value: &Fraction) -> Self {
        Self {
            top: Polynomial::constant(value.top.clone()),
            bottom: Polynomial::constant(value.bottom.clone()),
        }
    }

    /// Reads `1,-2` or `1,-2/3`.
    pub(super) fn read(text: &str) -> Result<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        Self::new(Polynomial::read(top)?, Polynomial::read(bottom)?)
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        Self {
            top: self.top.times(&other.top),
            bottom: self.bottom.times(&other.bottom),
        }
    }

    /// `self + sign · other`
    pub(super) fn plus(&self, sign: i8, other: &Self) -> Self {
        let top = self
            .top
            .times(&other.bottom)
            .plus(sign, &other.top.times(&self.bottom));
        Self {
            top,
            bottom: self.bottom.times(&other.bottom),
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.top.times(&other.bottom) == other.top.times(&self.bottom)
    }
}

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { top, bottom } = self;
        if top.bits() + bottom.bits() > 1200 {
            return write!(
                out,
                "a ratio of polynomials with {} and {} coefficients",
                top.0.len(),
                bottom.0.len()
            );
        }
        let term = |(power, coefficient): (usize, &BigInt)| {
            let size = if power > 0 && coefficient.abs() == 1.into() {
                String::new()
            } else {
                coefficient.abs().to_string()
            };
            let variable = [String::new(), "x".into()]
                .get(power)
                .cloned()
                .unwrap_or(format!("x^{power}"));
            format!(
                "{}{size}{variable}",
                if coefficient.is_negative() { '-' } else { '+' }
            )
        };
        let [top, bottom] = [top, bottom].map(|part| {
            let terms: String = part
                .0
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, own)| !own.is_zero())
                .map(term)
                .collect();
            if terms.is_empty() {
                "0".into()
            } else {
                terms.trim_start_matches('+').to_string()
            }
        });
        if bottom == "1" {
            out.write_str(&top)
        } else {
            write!(out, "({top})/({bottom})")
        }
    }
}
