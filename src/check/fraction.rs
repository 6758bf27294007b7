//! Fractions that are reduced only on request: num-bigint's gcd is too slow for long ones.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Pow, Signed, Zero};

use super::{Rejection, Result, quoted};

/// Reading decimals takes quadratic time; longer integers are written in hexadecimal.
const MOST_DECIMAL_DIGITS: usize = 1000;

/// Reads `-12` or `0x1f`.
pub(super) fn integer(text: &str) -> Result<BigInt> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, radix) = unsigned
        .strip_prefix("0x")
        .map_or((unsigned, 10), |digits| (digits, 16));
    let is_plain = digits.chars().all(|c| c.is_digit(radix))
        && (radix == 16 || digits.len() <= MOST_DECIMAL_DIGITS);
    match is_plain
        .then(|| BigInt::parse_bytes(digits.as_bytes(), radix))
        .flatten()
    {
        Some(number) => Ok(if text.starts_with('-') {
            -number
        } else {
            number
        }),
        None => Err(Rejection::Malformed(format!(
            "{} is not an integer of the format",
            quoted(text)
        ))),
    }
}

pub(super) fn power_of_ten(exponent: u64) -> BigInt {
    Pow::pow(BigInt::from(10), exponent)
}

/// One division first, because num-bigint's gcd takes a step for each bit of the longer number.
pub(super) fn gcd(one: &BigInt, other: &BigInt) -> BigInt {
    let (long, short) = if one.bits() < other.bits() {
        (other, one)
    } else {
        (one, other)
    };
    if short.is_zero() {
        long.abs()
    } else {
        short.gcd(&(long % short))
    }
}

pub(super) fn common_multiple<'a>(numbers: impl Iterator<Item = &'a BigInt>) -> BigInt {
    numbers.fold(1.into(), |common, number| {
        if common == *number {
            common
        } else {
            number / gcd(&common, number) * common
        }
    })
}

/// The denominator is positive.
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    pub(crate) top: BigInt,
    pub(crate) bottom: BigInt,
}

impl Fraction {
    pub(super) fn new(top: impl Into<BigInt>, bottom: impl Into<BigInt>) -> Result<Self> {
        let (top, bottom) = (top.into(), bottom.into());
        super::require(!bottom.is_zero(), || "a denominator is 0".into())?;
        Ok(if bottom.is_negative() {
            Self {
                top: -top,
                bottom: -bottom,
            }
        } else {
            Self { top, bottom }
        })
    }

    pub(super) fn whole(top: impl Into<BigInt>) -> Self {
        Self {
            top: top.into(),
            bottom: 1.into(),
        }
    }

    /// Reads `p` or `p/q`.
    pub(super) fn read(text: &str) -> Result<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        Self::new(integer(top)?, integer(bottom)?)
    }

    pub(super) fn over(&self, divisor: &Self) -> Result<Self> {
        Self::new(&self.top * &divisor.bottom, &self.bottom * &divisor.top)
    }

    /// In lowest terms. That is quick if the denominator is short or divides the numerator.
    pub(super) fn reduced(self) -> Self {
        let (quotient, remainder) = self.top.div_rem(&self.bottom);
        if remainder.is_zero() {
            return Self::whole(quotient);
        }
        let common = gcd(&self.bottom, &remainder);
        Self {
            top: self.top / &common,
            bottom: self.bottom / common,
        }
    }

    /// `self += factor · value`, over the least common denominator.
    pub(super) fn add_product(&mut self, factor: &BigInt, value: &Self) {
        if self.bottom == value.bottom {
            self.top += factor * &value.top;
            return;
        }
        let common = gcd(&self.bottom, &value.bottom);
        let raise = &value.bottom / &common;
        self.top = &self.top * &raise + factor * &value.top * (&self.bottom / common);
        self.bottom *= raise;
    }

    pub(super) fn abs(&self) -> Self {
        Self {
            top: self.top.abs(),
            bottom: self.bottom.clone(),
        }
    }

    pub(super) fn bits(&self) -> u64 {
        self.top.bits().max(self.bottom.bits())
    }

    /// Whether |self| ≤ 10^exponent, without forming a power longer than the fraction.
    pub(super) fn is_within(&self, exponent: &BigInt) -> bool {
        match u64::try_from(exponent.magnitude())
            .ok()
            .filter(|&size| size <= self.bits())
        {
            None => self.top.is_zero() || exponent.is_positive(),
            Some(size) if exponent.is_negative() => {
                self.top.abs() * power_of_ten(size) <= self.bottom
            }
            Some(size) => self.top.abs() <= power_of_ten(size) * &self.bottom,
        }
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

/// Whole if it is short; otherwise twelve decimals, cut off and not rounded.
impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bits() <= 2000 {
            let common = self.top.gcd(&self.bottom);
            let text = format!("{}/{}", &self.top / &common, &self.bottom / &common);
            let text = text.strip_suffix("/1").unwrap_or(&text);
            if text.len() <= 45 || !text.contains('/') {
                return out.write_str(text);
            }
        }
        if self.top.bits() > self.bottom.bits() + 200 {
            return write!(
                out,
                "a number of about {} bits",
                self.top.bits() - self.bottom.bits()
            );
        }
        let (whole, decimals) =
            (self.top.abs() * power_of_ten(12) / &self.bottom).div_rem(&power_of_ten(12));
        write!(
            out,
            "{}{whole}.{decimals:012}…",
            if self.top.is_negative() { "-" } else { "" }
        )
    }
}
