//! Formulas in exact arithmetic, as people type them: `7w/(14w-2)`, `upper > 1/2 and n >= 40`.

mod evaluate;
mod interval;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use rug::Rational;

pub(crate) use evaluate::{Comparison, Lookup, Outcome};
pub(crate) use tokens::{is_plain_name, suggestion};

use crate::runtime::error::{Error, Result, quoted};

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: String,
    root: Node,
}

/// A part of a formula, and the bytes of the text that it came from.
#[derive(Clone, Debug)]
struct Node {
    start: usize,
    end: usize,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Number(Rational),
    Infinity,
    /// With its index, if it has one: `pi[3]`.
    Name(String),
    Apply(Operator, Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Abs,
    Compare(Relation),
    /// Agreement with a printed figure. The third operand is half a unit of its last digit.
    RoundsTo,
    And,
    Or,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
            Self::Negate => "negate",
            Self::Abs => "abs",
            Self::Compare(Relation::Equal) => "==",
            Self::Compare(Relation::Unequal) => "!=",
            Self::Compare(Relation::Less) => "<",
            Self::Compare(Relation::AtMost) => "<=",
            Self::Compare(Relation::Greater) => ">",
            Self::Compare(Relation::AtLeast) => ">=",
            Self::RoundsTo => "~",
            Self::And => "and",
            Self::Or => "or",
            Self::Not => "not",
        }
    }
}

/// One step of a formula in postfix order.
pub(crate) enum Step<'a> {
    Number(&'a Rational),
    Name(&'a str),
    Symbol(&'static str),
}

impl Formula {
    /// Reads a formula for a number. `names` are those that it may use, without any index.
    pub(crate) fn number(text: &str, names: &[String]) -> Result<Self> {
        parse::parse(text, names, false)
    }

    /// Reads a formula that is true or false.
    pub(crate) fn condition(text: &str, names: &[String]) -> Result<Self> {
        parse::parse(text, names, true)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn postfix(&self) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        self.root.write_postfix(&mut steps);
        steps
    }

    /// Each name as it stands in the text, index and all.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.postfix()
            .into_iter()
            .filter_map(|step| {
                if let Step::Name(name) = step {
                    Some(name)
                } else {
                    None
                }
            })
            .collect()
    }

    /// The base and the exponent, if the whole formula is a power.
    pub(crate) fn as_power(&self) -> Option<[Self; 2]> {
        let Kind::Apply(Operator::Power, operands) = &self.root.kind else {
            return None;
        };
        Some([0, 1].map(|side| Self {
            text: self.text.clone(),
            root: operands[side].clone(),
        }))
    }
}

impl Node {
    fn is_condition(&self) -> bool {
        use Operator::{And, Compare, Not, Or, RoundsTo};
        matches!(
            self.kind,
            Kind::Apply(Compare(_) | RoundsTo | And | Or | Not, _)
        )
    }

    fn write_postfix<'a>(&'a self, steps: &mut Vec<Step<'a>>) {
        let last = match &self.kind {
            Kind::Number(number) => Step::Number(number),
            Kind::Infinity => Step::Symbol("inf"),
            Kind::Name(name) => Step::Name(name),
            Kind::Apply(operator, operands) => {
                operands
                    .iter()
                    .for_each(|operand| operand.write_postfix(steps));
                Step::Symbol(operator.symbol())
            }
        };
        steps.push(last);
    }
}

/// Says where in `text` the byte `at` is.
fn place(text: &str, at: usize) -> String {
    format!(
        "in {} at character {}",
        quoted(text),
        text[..at].chars().count() + 1
    )
}

fn mistake(text: &str, at: usize, what: &str) -> Error {
    Error::Input(format!("{}: {what}", place(text, at)))
}

fn past_limit(text: &str, at: usize, what: &str) -> Error {
    Error::Limit(format!("{}: {what}", place(text, at)))
}
