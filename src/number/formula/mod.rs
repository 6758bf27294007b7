//! Formulas in exact arithmetic, as people type them: `7w/(14w-2)`, `upper > 1/2 and n >= 40`.

mod errors;
mod evaluate;
mod interval;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub(crate) use evaluate::{Comparison, Lookup, Outcome};
pub(crate) use tokens::{is_plain_name, suggestion};
pub(crate) use tree::{Formula, Step};
