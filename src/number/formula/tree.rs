//! A formula that has been read.

use rug::Rational;

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(super) text: String,
    pub(super) root: Node,
}

/// A part of a formula, and the bytes of the text that it came from.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Number(Rational),
    Infinity,
    /// With its index, if it has one: `pi[3]`.
    Name(String),
    Apply(Operator, Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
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
pub(super) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    pub(super) fn symbol(self) -> &'static str {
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
        let mut names = Vec::new();
        for step in self.postfix() {
            if let Step::Name(name) = step {
                names.push(name);
            }
        }
        names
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
    pub(super) fn is_condition(&self) -> bool {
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
                for operand in operands {
                    operand.write_postfix(steps);
                }
                Step::Symbol(operator.symbol())
            }
        };
        steps.push(last);
    }
}
