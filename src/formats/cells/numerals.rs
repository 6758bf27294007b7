//! Decimal marks, and the marks that group thousands.

use std::borrow::Cow;

use crate::formats::options::Mark;
use crate::formats::source::Place;
use crate::number::Literal;
use crate::runtime::Remedy;
use crate::runtime::error::{Result, quoted};

/// What a table's numbers show of its decimal mark.
#[derive(Clone, Copy)]
pub(super) enum Numerals {
    Known(Mark),
    /// Each number that has a mark shows its own, but `1,234` may be a thousand or about one.
    Unknown,
}

/// Whether `text` is a number, with either decimal mark.
pub(super) fn is_number(text: &str) -> bool {
    let is_spelt_with = |&mark: &Mark| Literal::is_spelt_by(&respelt(text, mark));
    Literal::is_spelt_by(text)
        || (text.contains([',', '.']) && [Mark::Comma, Mark::Point].iter().any(is_spelt_with))
}

/// Whether `text` is like `1,234` or `12,345,678`, with `separator` for the comma.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && text.contains(separator)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_ambiguous(text: &str) -> bool {
    is_grouped(text, ',') || is_grouped(text, '.')
}

/// `text` with a decimal point and no grouping, if `mark` is its decimal mark.
fn respelt(text: &str, mark: Mark) -> Cow<'_, str> {
    let (decimal, grouping) = match mark {
        Mark::Comma => (',', '.'),
        Mark::Point => ('.', ','),
    };
    let whole = text.split(decimal).next().unwrap_or(text);
    match (text.contains(grouping), text.contains(',')) {
        (true, _) if is_grouped(whole, grouping) => {
            (whole.replace(grouping, "") + &text[whole.len()..].replace(',', ".")).into()
        }
        (false, true) => text.replace(',', ".").into(),
        _ => text.into(),
    }
}

impl Numerals {
    /// `expects_commas` is for the files of countries that write decimal commas.
    pub(super) fn of<'a>(numbers: impl Iterator<Item = &'a str>, expects_commas: bool) -> Self {
        let (mut has_comma, mut has_point, mut may_have_comma) = (false, false, expects_commas);
        for text in numbers.filter(|text| text.contains([',', '.'])) {
            if is_ambiguous(text) {
                may_have_comma |= text.contains(',');
            } else if text.rfind(',') > text.rfind('.') {
                has_comma = true;
            } else {
                has_point = true;
            }
        }
        match (has_comma, has_point) {
            (true, false) => Self::Known(Mark::Comma),
            (false, true) => Self::Known(Mark::Point),
            (false, false) if !may_have_comma => Self::Known(Mark::Point),
            _ => Self::Unknown,
        }
    }

    /// `text` as [`Literal`] reads it, or unchanged if it is no number.
    pub(super) fn plain<'t>(self, text: &'t str, place: Place) -> Result<Cow<'t, str>> {
        if !text.contains([',', '.']) {
            return Ok(text.into());
        }
        let mark = match self {
            Self::Known(mark) => mark,
            Self::Unknown if is_ambiguous(text) => {
                let why = format!(
                    "the mark in {} may be a decimal mark or may group thousands",
                    quoted(text)
                );
                let point = Remedy::new("{} reads 1,234 as thousands", "decimal").valued("point");
                let comma = Remedy::new("{} reads 1.234 so", "decimal").valued("comma");
                return Err(place.mistake(why).with(point).with(comma));
            }
            Self::Unknown if text.contains(',') && text.rfind(',') > text.rfind('.') => Mark::Comma,
            Self::Unknown => Mark::Point,
        };
        let plain = respelt(text, mark);
        Ok(if Literal::is_spelt_by(&plain) {
            plain
        } else {
            text.into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_numbers_tell_a_decimal_mark_from_a_grouping() {
        let place = Place { file: "m", line: 1 };
        for (numbers, expected) in [
            (["1,200", "0.5"], Some("1200")),
            (["1,200", "0,5"], Some("1.200")),
            (["1.200", "7"], Some("1.200")),
            (["1.200,5", "7"], Some("1200.5")),
            (["1,200", "7"], None),
        ] {
            let read = Numerals::of(numbers.into_iter(), false).plain(numbers[0], place);
            assert_eq!(read.ok().as_deref(), expected, "{numbers:?}");
        }
    }
}
