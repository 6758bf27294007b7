//! The text of cells, where several renderers need the same.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rug::{Integer, Rational};

use super::{Column, Row, Style};
use crate::number::{Value, decimal};
use crate::runtime::locked;

/// Prints values whole. A table's long denominators mostly repeat, so their digits are kept.
#[derive(Default)]
pub(super) struct Printer {
    denominators: Mutex<HashMap<Integer, Arc<str>>>,
}

impl Printer {
    const MAX_KEPT_WORDS: usize = 1 << 20;

    pub(super) fn exact(&self, value: &Value) -> String {
        match value {
            Value::Exact(fraction) if fraction.denom().significant_digits::<u64>() > 16 => {
                format!(
                    "{}/{}",
                    fraction.numer(),
                    self.denominator(fraction.denom())
                )
            }
            _ => value.to_string(),
        }
    }

    fn denominator(&self, number: &Integer) -> Arc<str> {
        if let Some(digits) = locked(&self.denominators).get(number) {
            return Arc::clone(digits);
        }
        let digits: Arc<str> = number.to_string().into();
        let mut kept = locked(&self.denominators);
        if kept.len() * number.significant_digits::<u64>() > Self::MAX_KEPT_WORDS {
            kept.clear();
        }
        kept.insert(number.clone(), Arc::clone(&digits));
        digits
    }
}

/// The decimal of a value, or a word that says that its enclosure is too wide for it. That of an
/// estimate is marked.
pub(super) fn decimal_or_undecided(value: &Value, digits: usize) -> String {
    match value {
        Value::Estimated(estimate) => format!("≈{}", estimate.decimal(digits)),
        _ => value.decimal(digits).unwrap_or_else(|| "undecided".into()),
    }
}

/// Whether the whole part alone has over thirty digits.
pub(super) fn is_huge(number: &Rational) -> bool {
    let bits = |part: &Integer| part.significant_digits::<bool>();
    bits(number.numer()) > bits(number.denom()) + 100
}

/// One of a row's fields in JSON and CSV.
pub(super) enum Field<'a> {
    Whole(&'a Value),
    Decimal(Option<String>),
}

/// A column with a decimal has two fields: `upper` and `upper-decimal`.
pub(super) fn field_names(columns: &[Column]) -> Vec<String> {
    let mut names = Vec::new();
    for column in columns {
        names.push(column.key.to_string());
        if column.style.has_decimal() {
            names.push(format!("{}-decimal", column.key));
        }
    }
    names
}

pub(super) fn fields<'a>(columns: &[Column], row: &'a Row, digits: usize) -> Vec<Field<'a>> {
    let mut fields = Vec::with_capacity(2 * row.len());
    for (column, value) in columns.iter().zip(row) {
        fields.push(Field::Whole(value));
        if column.style.has_decimal() {
            fields.push(Field::Decimal(value.decimal(digits)));
        }
    }
    fields
}

/// The plain text of a cell in a style that abbreviates; `None` in the others.
pub(super) fn abbreviated(style: Style, value: &Value) -> Option<String> {
    match (style, value) {
        (Style::Scientific, Value::Exact(exact)) => Some(
            decimal::scientific(exact).map_or("0".into(), |(mantissa, exponent)| {
                format!("{mantissa}e{exponent}")
            }),
        ),
        (Style::PowerOfTen, Value::Exact(exponent)) => Some(format!("1e{exponent}")),
        (Style::PowerOfTen, Value::Infinite { negative: true }) => Some("0".into()),
        _ => None,
    }
}
