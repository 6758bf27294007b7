//! The cells of a LaTeX table, with their widths.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rug::Rational;

use super::escape;
use crate::number::decimal::FractionOutline;
use crate::number::{Estimate, Function, Symbols, Value, decimal};
use crate::report::strings::{Printer, decimal_or_undecided, is_huge};
use crate::report::{Column, Row, Style};

pub(super) enum Cell {
    Text(String),
    /// Digits, a sign and a point.
    Digits(String),
    Fraction(String, String),
    /// LaTeX for math mode, its width, and the same in plain text.
    Math(String, usize, String),
    /// The first and last digits of a long number, and its lengths.
    Shortened(String, String),
    /// Only the lengths, where a decimal stands beside them.
    Lengths(String),
    /// A function's numerator and denominator, as typed.
    Ratio(String, String),
}

/// Makes the cells of exact numbers: whole up to a number of digits, and shortened past it.
pub(super) struct Numbers {
    printer: Printer,
    max_digits: usize,
    has_shortened: AtomicBool,
}

impl Function {
    /// For LaTeX's math mode.
    pub fn latex(&self, symbols: &Symbols) -> String {
        let [numer, denom] = [self.numer(), self.denom()].map(|part| part.typed(symbols));
        match denom.as_str() {
            "1" => escape::math(&numer),
            _ => format!(
                r"\frac{{{}}}{{{}}}",
                escape::math(&numer),
                escape::math(&denom)
            ),
        }
    }
}

impl Numbers {
    pub(super) fn new(max_digits: usize) -> Self {
        Self {
            printer: Printer::default(),
            max_digits,
            has_shortened: AtomicBool::new(false),
        }
    }

    pub(super) fn has_shortened(&self) -> bool {
        self.has_shortened.load(Relaxed)
    }

    fn cell(&self, exact: &Rational, value: &Value) -> Cell {
        let whole = self.printer.exact(value);
        if whole.split('/').any(|part| part.len() > self.max_digits) {
            self.has_shortened.store(true, Relaxed);
            let (ends, lengths) = FractionOutline::of(exact).ends_and_lengths(10, 6);
            return Cell::Shortened(ends, lengths);
        }
        match whole.split_once('/') {
            Some((numer, denom)) => Cell::Fraction(numer.into(), denom.into()),
            None => Cell::Digits(whole),
        }
    }
}

impl Cell {
    pub(super) fn of_row(
        columns: &[Column],
        row: &Row,
        digits: usize,
        printer: &Numbers,
    ) -> Vec<Self> {
        let mut cells = Vec::new();
        for (column, value) in columns.iter().zip(row) {
            if column.style.has_decimal() {
                cells.push(match value {
                    Value::Exact(exact) if is_huge(exact) && !exact.is_integer() => {
                        Self::of(Style::Scientific, value, printer)
                    }
                    _ => Self::decimal(value, column.style.decimals(digits), printer),
                });
            }
            if matches!(column.style, Style::Estimate | Style::Rounded(_)) {
                continue;
            }
            let is_said = matches!(value, Value::Text(_) | Value::Function(..))
                || matches!(value, Value::Exact(exact) if exact.is_integer());
            cells.push(match Self::of(column.style, value, printer) {
                cell if !column.style.has_decimal() => cell,
                _ if matches!(value, Value::Estimated(_)) => Self::Text("estimate".into()),
                _ if is_said => Self::Text(String::new()),
                Self::Shortened(_, lengths) => Self::Lengths(lengths),
                cell => cell,
            });
        }
        cells
    }

    /// A whole number has no decimals.
    pub(super) fn decimal(value: &Value, digits: usize, printer: &Numbers) -> Self {
        match value {
            Value::Exact(exact) if exact.is_integer() => printer.cell(exact, value),
            Value::Exact(_) | Value::Enclosed(_) => {
                Self::Digits(decimal_or_undecided(value, digits))
            }
            Value::Estimated(estimate) => {
                let (digits, plain) = (
                    estimate.decimal(digits),
                    decimal_or_undecided(value, digits),
                );
                Self::Math(format!(r"{{\approx}}{digits}"), digits.len() + 2, plain)
            }
            _ => Self::of(Style::Label, value, printer),
        }
    }

    pub(super) fn of(style: Style, value: &Value, printer: &Numbers) -> Self {
        // An exponent's digits are about three quarters as wide.
        let power = |before: &str, width: usize, exponent: String, plain: String| {
            Self::Math(
                format!("{before}10^{{{exponent}}}"),
                width + 3 + (3 * exponent.len()).div_ceil(4),
                plain,
            )
        };
        match (style, value) {
            (_, Value::Text(text)) => Self::Text(text.clone()),
            (_, Value::Function(function, variable)) => Self::Ratio(
                function.numer().typed(variable),
                function.denom().typed(variable),
            ),
            (Style::PowerOfTen, Value::Infinite { negative: true }) => Self::Digits("0".into()),
            (_, Value::Infinite { .. }) => {
                Self::Math(escape::math(&value.to_string()), 4, value.to_string())
            }
            (Style::PowerOfTen, Value::Exact(k)) => power("", 0, k.to_string(), format!("10^{k}")),
            (Style::Scientific, Value::Exact(exact)) => match decimal::scientific(exact) {
                Some((mantissa, k)) => power(
                    &format!(r"{mantissa}\cdot "),
                    mantissa.len() + 2,
                    k.to_string(),
                    format!("{mantissa}e{k}"),
                ),
                None => Self::Digits("0".into()),
            },
            (_, Value::Enclosed(near)) => {
                let centre = near.centre.to_string();
                power(
                    &format!(r"{centre}\pm "),
                    centre.len() + 3,
                    near.radius_exponent.to_string(),
                    value.to_string(),
                )
            }
            (_, Value::Estimated(_)) => Self::decimal(value, Estimate::DECIMALS, printer),
            (_, Value::Exact(exact)) => printer.cell(exact, value),
        }
    }

    /// The width in digits, which for letters is an estimate on the safe side.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Text(text) => text_width(text),
            Self::Digits(digits) => digits.len() + usize::from(digits.starts_with('-')),
            Self::Fraction(numer, denom) => numer.len() + denom.len() + 2,
            Self::Math(_, width, _) => *width,
            Self::Shortened(ends, lengths) => ends.len() + lengths.len() + 9,
            Self::Lengths(lengths) => lengths.len() + 8,
            // A sign has space on both sides.
            Self::Ratio(numer, denom) => {
                let width = |part: &str| text_width(part) + 2 * part.matches(['+', '-']).count();
                width(numer).max(width(denom)) + 1
            }
        }
    }

    /// The width with the numerator set over the denominator.
    pub(super) fn stacked_width(&self) -> usize {
        match self {
            Self::Fraction(numer, denom) => {
                (numer.len().max(denom.len()) + 1 + 2 * usize::from(numer.starts_with('-')))
                    .min(self.width())
            }
            _ => self.width(),
        }
    }

    pub(super) fn latex(&self) -> String {
        match self {
            Self::Text(text) => escape::text(text),
            Self::Digits(digits) if digits.starts_with('-') => format!("${digits}$"),
            Self::Digits(digits) => digits.clone(),
            Self::Fraction(numer, denom) => format!("${numer}/{denom}$"),
            Self::Math(latex, ..) => format!("${latex}$"),
            Self::Shortened(ends, lengths) => {
                format!("${}$ ({lengths} digits)", ends.replace('…', r"{\ldots}"))
            }
            Self::Lengths(lengths) => format!("({lengths} digits)"),
            Self::Ratio(numer, denom) if denom == "1" => format!("${}$", escape::math(numer)),
            Self::Ratio(numer, denom) => stacked("", &escape::math(numer), &escape::math(denom)),
        }
    }

    /// The lines that hold this cell in a list, none wider than `width`.
    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let broken = |text: &str, length: usize, show: fn(&str) -> String| -> Vec<String> {
            let characters: Vec<char> = text.chars().collect();
            characters
                .chunks(length)
                .map(|line| show(&String::from_iter(line)))
                .collect()
        };
        let digits = |digits: &str| broken(digits, width, |line| line.replace('-', "$-$"));
        match self {
            Self::Fraction(..) | Self::Math(..) | Self::Ratio(..) if self.width() <= width => {
                vec![self.latex()]
            }
            Self::Shortened(..) | Self::Lengths(_) => vec![self.latex()],
            // These lines break themselves, at signs and within long numbers.
            Self::Ratio(numer, denom) => vec![
                format!(r"$\bigl({}\bigr)$", escape::math(numer)),
                format!(r"$\big/\,\bigl({}\bigr)$", escape::math(denom)),
            ],
            Self::Text(text) | Self::Math(_, _, text) => broken(text, width / 2, escape::text),
            Self::Digits(whole) => digits(whole),
            Self::Fraction(numer, denom) => {
                let mut below = digits(denom);
                below[0].insert_str(0, r"\llap{$/$\,}");
                [digits(numer), below].concat()
            }
        }
    }
}

/// A fraction at full size, with room above and below it.
pub(super) fn stacked(sign: &str, numer: &str, denom: &str) -> String {
    format!(r"\rule[-2.7ex]{{0pt}}{{6.6ex}}$\displaystyle{sign}\frac{{{numer}}}{{{denom}}}$")
}

pub(super) fn text_width(text: &str) -> usize {
    let tenths = |character: char| match character {
        'i' | 'j' | 'l' | 'f' | 't' | '.' | ',' | ':' | ';' | ' ' | '-' | '(' | ')' | '[' | ']'
        | 'r' | 's' => 8,
        '0'..='9' | 'a' | 'c' | 'e' | 'o' | 'g' | '/' | '{' | '}' => 10,
        'm' | 'w' | 'A'..='Z' | '@' | '%' | '&' | '#' => 20,
        'a'..='z' => 12,
        _ if u32::from(character) < 0x400 || ('\u{2000}'..'\u{2300}').contains(&character) => 18,
        // Its code point is printed in its place.
        _ => 100,
    };
    text.chars().map(tenths).sum::<usize>().div_ceil(10)
}
