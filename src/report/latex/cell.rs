//! The cells of a LaTeX table, with their widths.

use super::escape;
use crate::number::{Value, decimal};
use crate::report::strings::{Printer, decimal_or_undecided};
use crate::report::{Column, Row, Style};

pub(super) enum Cell {
    Text(String),
    /// Digits, a sign and a point.
    Digits(String),
    Fraction(String, String),
    /// LaTeX for math mode, its width, and the same in plain text.
    Math(String, usize, String),
}

impl Cell {
    pub(super) fn of_row(columns: &[Column], row: &Row, digits: usize, printer: &Printer) -> Vec<Self> {
        let mut cells = Vec::new();
        for (column, value) in columns.iter().zip(row) {
            if column.style.has_decimal() {
                cells.push(match value {
                    Value::Exact(_) | Value::Enclosed(_) => Self::Digits(decimal_or_undecided(value, digits)),
                    _ => Self::of(Style::Label, value, printer),
                });
            }
            cells.push(match value {
                Value::Text(_) if column.style.has_decimal() => Self::Text(String::new()),
                _ => Self::of(column.style, value, printer),
            });
        }
        cells
    }

    fn of(style: Style, value: &Value, printer: &Printer) -> Self {
        // An exponent's digits are about three quarters as wide.
        let power = |before: &str, width: usize, exponent: String, plain: String| {
            Self::Math(format!("{before}10^{{{exponent}}}"), width + 3 + (3 * exponent.len()).div_ceil(4), plain)
        };
        match (style, value) {
            (_, Value::Text(text)) => Self::Text(text.clone()),
            (Style::PowerOfTen, Value::Infinite { negative: true }) => Self::Digits("0".into()),
            (_, Value::Infinite { .. }) => Self::Math(escape::math(&value.to_string()), 4, value.to_string()),
            (Style::PowerOfTen, Value::Exact(k)) => power("", 0, k.to_string(), format!("10^{k}")),
            (Style::Scientific, Value::Exact(exact)) => match decimal::scientific(exact) {
                Some((mantissa, k)) => {
                    power(&format!(r"{mantissa}\cdot "), mantissa.len() + 2, k.to_string(), format!("{mantissa}e{k}"))
                }
                None => Self::Digits("0".into()),
            },
            (_, Value::Enclosed(near)) => {
                let centre = near.centre.to_string();
                power(&format!(r"{centre}\pm "), centre.len() + 3, near.radius_exponent.to_string(), value.to_string())
            }
            (_, Value::Exact(_)) => match printer.exact(value) {
                whole if !whole.contains('/') => Self::Digits(whole),
                mut top => {
                    let bottom = top.split_off(top.find('/').unwrap_or(0))[1..].to_string();
                    Self::Fraction(top, bottom)
                }
            },
        }
    }

    /// The width in digits, which for letters is an estimate on the safe side.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Text(text) => text_width(text),
            Self::Digits(digits) => digits.len() + usize::from(digits.starts_with('-')),
            Self::Fraction(top, bottom) => top.len() + bottom.len() + 2,
            Self::Math(_, width, _) => *width,
        }
    }

    pub(super) fn latex(&self) -> String {
        match self {
            Self::Text(text) => escape::text(text),
            Self::Digits(digits) if digits.starts_with('-') => format!("${digits}$"),
            Self::Digits(digits) => digits.clone(),
            Self::Fraction(top, bottom) => format!("${top}/{bottom}$"),
            Self::Math(latex, ..) => format!("${latex}$"),
        }
    }

    /// The lines that hold this cell beneath its row, none wider than `width`.
    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let broken = |text: &str, length: usize, show: fn(&str) -> String| -> Vec<String> {
            let characters: Vec<char> = text.chars().collect();
            characters.chunks(length).map(|line| show(&String::from_iter(line))).collect()
        };
        let digits = |digits: &str| broken(digits, width, |line| line.replace('-', "$-$"));
        match self {
            Self::Text(text) | Self::Math(_, _, text) => broken(text, width / 2, escape::text),
            Self::Digits(whole) => digits(whole),
            Self::Fraction(..) if self.width() <= width => vec![self.latex()],
            Self::Fraction(top, bottom) => {
                let mut below = digits(bottom);
                below[0].insert_str(0, r"\llap{$/$\,}");
                [digits(top), below].concat()
            }
        }
    }
}

pub(super) fn text_width(text: &str) -> usize {
    let tenths = |character: char| match character {
        'i' | 'j' | 'l' | 'f' | 't' | '.' | ',' | ':' | ';' | ' ' | '-' | '(' | ')' | '[' | ']' | 'r' | 's' => 8,
        '0'..='9' | 'a' | 'c' | 'e' | 'o' | 'g' | '/' | '{' | '}' => 10,
        'm' | 'w' | 'A'..='Z' | '@' | '%' | '&' | '#' => 20,
        'a'..='z' => 12,
        _ if u32::from(character) < 0x400 || ('\u{2000}'..'\u{2300}').contains(&character) => 18,
        // Its code point is printed in its place.
        _ => 100,
    };
    text.chars().map(tenths).sum::<usize>().div_ceil(10)
}
