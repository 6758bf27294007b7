//! Decimal forms of exact numbers, computed in integers.

use std::cmp::Ordering;

use rug::ops::DivRounding;
use rug::{Integer, Rational};

pub(crate) fn power_of_ten(exponent: usize) -> Integer {
    rug::ops::Pow::pow(Integer::from(10), exponent as u32)
}

/// 10^exponent, for an exponent of either sign.
pub(crate) fn scale_of_ten(exponent: i64) -> Rational {
    let power = Rational::from(power_of_ten(exponent.unsigned_abs() as usize));
    if exponent < 0 { power.recip() } else { power }
}

/// The number of digits of |number|; 0 has one.
pub(crate) fn digit_count(number: &Integer) -> usize {
    // 0.301029995 is just below log10(2), so this starts at or below the count.
    let bits = number.significant_digits::<bool>().saturating_sub(1);
    let mut count = (bits as u128 * 301_029_995 / 1_000_000_000) as usize + 1;
    let mut bound = power_of_ten(count);
    while number.cmp_abs(&bound).is_ge() {
        bound *= 10;
        count += 1;
    }
    count
}

/// The integer nearest to `numerator / denominator`, with ties to even.
fn nearest(numerator: Integer, denominator: Integer) -> Integer {
    let (floor, remainder) = numerator.div_rem_floor(denominator.clone());
    match (remainder * 2u32).cmp(&denominator) {
        Ordering::Less => floor,
        Ordering::Equal if floor.is_even() => floor,
        _ => floor + 1,
    }
}

/// `value` with `digits` decimals, correctly rounded with ties to even.
pub(crate) fn fixed(value: &Rational, digits: usize) -> String {
    let scaled = nearest(power_of_ten(digits) * value.numer(), value.denom().clone());
    let sign = if scaled.is_negative() { "-" } else { "" };
    let mut text = scaled.abs().to_string();
    if digits > 0 {
        text.insert_str(0, &"0".repeat((digits + 1).saturating_sub(text.len())));
        text.insert(text.len() - digits, '.');
    }
    format!("{sign}{text}")
}

/// The e with 10^e ≤ |value| < 10^(e+1), or `None` for 0.
pub(crate) fn magnitude(value: &Rational) -> Option<i64> {
    if value.is_zero() {
        return None;
    }
    let estimate = digit_count(value.numer()) as i64 - digit_count(value.denom()) as i64;
    Some(estimate - i64::from(value.cmp_abs(&scale_of_ten(estimate)).is_lt()))
}

/// `value` to three significant digits, as a mantissa and an exponent of ten; `None` for 0.
pub(crate) fn scientific(value: &Rational) -> Option<(String, i64)> {
    let mut exponent = magnitude(value)?;
    let shift = scale_of_ten(2 - exponent);
    let mut hundredths = nearest(
        Integer::from(value.numer() * shift.numer()),
        Integer::from(value.denom() * shift.denom()),
    );
    if hundredths.cmp_abs(&1000.into()).is_eq() {
        hundredths /= 10;
        exponent += 1;
    }
    Some((fixed(&Rational::from((hundredths, 100)), 2), exponent))
}

/// The ends of an integer's digits, and their number.
#[derive(Clone, Debug)]
struct Outline {
    digits: usize,
    head: String,
    tail: String,
}

impl Outline {
    /// Enough of each end that any number which fits a line is known whole.
    const KEPT: usize = 200;

    fn of(number: &Integer) -> Self {
        let digits = digit_count(number);
        let magnitude = number.clone().abs();
        let head = magnitude
            .clone()
            .div_floor(power_of_ten(digits.saturating_sub(Self::KEPT)));
        let sign = if number.is_negative() { "-" } else { "" };
        let tail = (magnitude % power_of_ten(Self::KEPT)).to_string();
        Self {
            digits,
            head: format!("{sign}{head}"),
            tail: format!("{tail:0>width$}", width = Self::KEPT),
        }
    }

    fn whole(&self) -> Option<&str> {
        (self.digits <= Self::KEPT).then_some(&self.head)
    }

    /// The first `head` and last `tail` digits, with an ellipsis if any lie between.
    fn shortened(&self, head: usize, tail: usize) -> String {
        if self.digits <= head + tail + 1 {
            return self.head.clone();
        }
        let sign = usize::from(self.head.starts_with('-'));
        format!(
            "{}…{}",
            &self.head[..sign + head],
            &self.tail[Self::KEPT - tail..]
        )
    }
}

/// The outlines of a numerator, and of its denominator unless that is 1.
pub(crate) struct FractionOutline(Vec<Outline>);

impl FractionOutline {
    pub(crate) fn of(value: &Rational) -> Self {
        let mut parts = vec![Outline::of(value.numer())];
        if !value.is_integer() {
            parts.push(Outline::of(value.denom()));
        }
        Self(parts)
    }

    /// The fraction, if its parts are short enough to be known whole.
    pub(crate) fn whole(&self) -> Option<String> {
        let parts: Option<Vec<&str>> = self.0.iter().map(Outline::whole).collect();
        Some(parts?.join("/"))
    }

    /// `12…9/34…7` and `250/251`: the first and last digits of each part, and their lengths.
    pub(crate) fn ends_and_lengths(&self, head: usize, tail: usize) -> (String, String) {
        let (mut ends, mut lengths) = (Vec::new(), Vec::new());
        for part in &self.0 {
            ends.push(part.shortened(head, tail));
            lengths.push(part.digits.to_string());
        }
        (ends.join("/"), lengths.join("/"))
    }
}

/// A fraction whole if it is short, else as a decimal, for use in a sentence.
pub(crate) fn in_brief(value: &Rational) -> String {
    let bits = |part: &Integer| part.significant_digits::<bool>();
    if bits(value.numer()) + bits(value.denom()) <= 130 {
        return value.to_string();
    }
    match (scientific(value), magnitude(value)) {
        (Some((mantissa, exponent)), Some(..-4 | 13..)) => format!("about {mantissa}e{exponent}"),
        _ => format!("about {}", fixed(value, 12)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(text: &str) -> Rational {
        text.parse().unwrap()
    }

    #[test]
    fn rounds_ties_to_even() {
        for (value, digits, expected) in [
            ("1/8", 2, "0.12"),
            ("3/8", 2, "0.38"),
            ("-1/8", 2, "-0.12"),
            ("5/2", 0, "2"),
            ("-7/2", 0, "-4"),
            ("-1/1000", 2, "0.00"),
            ("1999/2000", 2, "1.00"),
            ("1/300", 4, "0.0033"),
            ("125001/1000000", 2, "0.13"),
        ] {
            assert_eq!(fixed(&exact(value), digits), expected);
        }
    }

    #[test]
    fn counts_digits_on_both_sides_of_each_power() {
        assert_eq!(digit_count(&Integer::new()), 1);
        for exponent in 1..700 {
            assert_eq!(digit_count(&power_of_ten(exponent)), exponent + 1);
            assert_eq!(digit_count(&(1 - power_of_ten(exponent))), exponent);
        }
    }

    #[test]
    fn scientific_form_carries() {
        for (value, mantissa, exponent) in [
            ("1/3", "3.33", -1),
            ("-9996", "-1.00", 4),
            ("1/1000", "1.00", -3),
        ] {
            assert_eq!(scientific(&exact(value)), Some((mantissa.into(), exponent)));
        }
        assert_eq!(scientific(&Rational::new()), None);
    }

    #[test]
    fn an_outline_keeps_both_ends() {
        let outline = Outline::of(&-(power_of_ten(500) * 123u32 + 45u32));
        assert_eq!(
            (outline.digits, outline.shortened(4, 3).as_str()),
            (503, "-1230…045")
        );
        assert_eq!(Outline::of(&12345.into()).shortened(2, 2), "12345");
    }
}
