//! Fractions that may be long, and so are reduced only on request: num-bigint's gcd takes
//! quadratic time. Numbers that are known to be short are num-rational's `BigRational`.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::limits::Budget;
use super::rejection::{Result, refuted, require, within_limit};

/// Up to this length, num-bigint's gcd ends too soon to need a look at the clock.
const QUICK_GCD_BITS: u64 = 1 << 17;

pub fn words(number: &BigInt) -> u64 {
    number.bits() / 64
}

pub fn power_of_ten(exponent: u64) -> BigInt {
    Pow::pow(BigInt::from(10), exponent)
}

pub fn gcd(one: &BigInt, other: &BigInt, budget: &Budget) -> Result<BigInt> {
    budget.spend(words(one) + words(other))?;
    if let (Some(one), Some(other)) = (one.to_u64(), other.to_u64()) {
        return Ok(one.gcd(&other).into());
    }
    let (long, short) = if one.bits() < other.bits() {
        (other, one)
    } else {
        (one, other)
    };
    if short.is_zero() {
        return Ok(long.abs());
    }
    // One division first, because num-bigint's gcd takes a step for each bit of the longer number.
    let (mut divisor, mut remainder) = (short.clone(), long % short);
    while divisor.bits() > QUICK_GCD_BITS && !remainder.is_zero() {
        budget.spend(words(&divisor))?;
        let next = divisor % &remainder;
        (divisor, remainder) = (remainder, next);
    }
    budget.spend(words(&divisor) * remainder.bits())?;
    Ok(divisor.gcd(&remainder))
}

/// The least common multiple of positive numbers.
pub fn common_multiple<'a>(
    numbers: impl IntoIterator<Item = &'a BigInt>,
    budget: &Budget,
) -> Result<BigInt> {
    let mut common = BigInt::one();
    for number in numbers {
        if *number != common {
            common *= number / gcd(&common, number, budget)?;
        }
    }
    Ok(common)
}

/// `top / bottom`, where `bottom` is positive.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub top: BigInt,
    pub bottom: BigInt,
}

impl Fraction {
    /// Takes any `bottom` but 0.
    pub fn new(top: impl Into<BigInt>, bottom: impl Into<BigInt>) -> Result<Self> {
        let (top, bottom): (BigInt, BigInt) = (top.into(), bottom.into());
        require!(!bottom.is_zero(), "a denominator is 0");
        if bottom.is_negative() {
            return Self::new(-top, -bottom);
        }
        Ok(Self { top, bottom })
    }

    pub fn whole(top: impl Into<BigInt>) -> Self {
        Self {
            top: top.into(),
            bottom: BigInt::one(),
        }
    }

    pub fn zero() -> Self {
        Self::whole(0)
    }

    pub fn over(&self, divisor: &Self) -> Result<Self> {
        Self::new(&self.top * &divisor.bottom, &self.bottom * &divisor.top)
    }

    /// Divides by a positive integer.
    pub fn divided_by(mut self, divisor: &BigInt) -> Self {
        self.bottom *= divisor;
        self
    }

    /// In lowest terms. That is quick if the denominator is short or divides the numerator.
    pub fn reduced(self, budget: &Budget) -> Result<Self> {
        if self.bottom.is_one() {
            return Ok(self);
        }
        let (quotient, remainder) = self.top.div_rem(&self.bottom);
        if remainder.is_zero() {
            return Ok(Self::whole(quotient));
        }
        let common = gcd(&self.bottom, &remainder, budget)?;
        Self::new(self.top / &common, self.bottom / common)
    }

    /// As a short number, in lowest terms. `what` names its length, in case that is too great.
    pub fn short(self, what: &str) -> Result<BigRational> {
        within_limit(self.bits().into(), 12, what)?;
        Ok(BigRational::new(self.top, self.bottom))
    }

    /// `self += factor · value`, over the least common denominator.
    pub fn add_product(&mut self, factor: &BigInt, value: &Self, budget: &Budget) -> Result<()> {
        budget.spend((self.bits() + factor.bits() + value.bits()) / 64)?;
        if self.bottom == value.bottom {
            self.top += factor * &value.top;
            return Ok(());
        }
        let common = gcd(&self.bottom, &value.bottom, budget)?;
        let raise = &value.bottom / &common;
        self.top = &self.top * &raise + factor * &value.top * (&self.bottom / common);
        self.bottom *= raise;
        Ok(())
    }

    pub fn abs(&self) -> Self {
        Self {
            top: self.top.abs(),
            bottom: self.bottom.clone(),
        }
    }

    pub fn bits(&self) -> u64 {
        self.top.bits().max(self.bottom.bits())
    }

    /// Whether |self| ≤ 10^exponent, without forming a power far longer than the fraction.
    pub fn is_within(&self, exponent: &BigInt) -> bool {
        let size = exponent.magnitude().to_u64().unwrap_or(u64::MAX);
        if size > self.bits() {
            self.top.is_zero() || exponent.is_positive()
        } else if exponent.is_negative() {
            self.top.abs() * power_of_ten(size) <= self.bottom
        } else {
            self.top.abs() <= power_of_ten(size) * &self.bottom
        }
    }
}

impl From<BigRational> for Fraction {
    fn from(short: BigRational) -> Self {
        let (top, bottom) = short.into_raw();
        Self { top, bottom }
    }
}

impl Add for &Fraction {
    type Output = Fraction;
    fn add(self, other: Self) -> Fraction {
        Fraction {
            top: &self.top * &other.bottom + &other.top * &self.bottom,
            bottom: &self.bottom * &other.bottom,
        }
    }
}

impl Sub for &Fraction {
    type Output = Fraction;
    fn sub(self, other: Self) -> Fraction {
        self.add(&-other)
    }
}

impl Mul for &Fraction {
    type Output = Fraction;
    fn mul(self, other: Self) -> Fraction {
        Fraction {
            top: &self.top * &other.top,
            bottom: &self.bottom * &other.bottom,
        }
    }
}

impl Neg for &Fraction {
    type Output = Fraction;
    fn neg(self) -> Fraction {
        Fraction {
            top: -&self.top,
            bottom: self.bottom.clone(),
        }
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.bottom == other.bottom {
            return self.top.cmp(&other.top);
        }
        (&self.top * &other.bottom).cmp(&(&other.top * &self.bottom))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

/// An expectation, which may be infinite. Infinity is greater than any finite value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extended<T = Fraction> {
    Finite(T),
    Infinite,
}
