//! The proof that a formula over certified values is true, or false.

use std::collections::HashMap;

use super::builder::{Certificate, Citation, fraction, postfix};
use crate::check::document::{self, Proof, Token};
use crate::number::formula::{Formula, Step};
use crate::number::{Value, decimal};
use crate::runtime::error::Result;

/// A formula's proof says only whether it holds.
const OUTCOME: &str = "holds";

/// What a name in a formula stands for.
pub(crate) enum Operand {
    Number(rug::Rational),
    Cited(Citation),
    /// The parameter of the cited functions.
    Variable,
}

impl Citation {
    pub(crate) fn of_outcome(proof: usize) -> Self {
        let name = OUTCOME.into();
        Self { proof, name }
    }

    /// Whether it is that of a formula's outcome, which no later formula can cite.
    pub(crate) fn is_outcome(&self) -> bool {
        self.name == OUTCOME
    }
}

impl Certificate {
    /// Adds the proof that `key` stands for. A name without an operand was not needed for the
    /// outcome.
    pub(crate) fn formula(
        &mut self,
        key: String,
        formula: Vec<Step>,
        operands: &HashMap<String, Operand>,
        holds: bool,
    ) -> Result<Citation> {
        self.add_once(key, || Ok(proof(formula, operands, holds)))
            .map(Citation::of_outcome)
    }

    /// Adds the proof of a condition that is true.
    pub(crate) fn truth(
        &mut self,
        formula: Vec<Step>,
        operands: &HashMap<String, Operand>,
    ) -> Citation {
        Citation::of_outcome(self.add(proof(formula, operands, true)))
    }

    /// Adds the proof that `formula` has this `value`. `None` if no formula can say so.
    pub(crate) fn equation(
        &mut self,
        mut formula: Vec<Step>,
        operands: &HashMap<String, Operand>,
        value: &Value,
    ) -> Result<Option<Citation>> {
        match value {
            Value::Exact(number) => formula.push(Step::Number(number.clone())),
            Value::Enclosed(near) => {
                // A formula's enclosure is never too narrow to write out.
                let radius = decimal::scale_of_ten(near.radius_exponent.to_i64_wrapping());
                formula.extend([near.centre.clone(), radius].map(Step::Number));
                formula.push(Step::Symbol("~"));
                return Ok(Some(self.truth(formula, operands)));
            }
            Value::Infinite { negative } => {
                formula.push(Step::Symbol("inf"));
                formula.extend(negative.then_some(Step::Symbol("negate")));
            }
            Value::Function(function, symbols) => {
                let [variable] = &symbols[..] else {
                    return Ok(None);
                };
                let is_named = matches!(operands.get(variable), Some(Operand::Variable));
                match Formula::number(&function.typed(variable), std::slice::from_ref(variable)) {
                    Ok(typed) if is_named => formula.extend(typed.postfix()),
                    _ => return Ok(None),
                }
            }
            Value::Estimated(_) | Value::Text(_) => return Ok(None),
        }
        formula.push(Step::Symbol("=="));
        Ok(Some(self.truth(formula, operands)))
    }

    /// The proof that `key` stands for, if it has been added.
    pub(crate) fn known_formula(&mut self, key: &str) -> Option<Citation> {
        self.known(key).map(Citation::of_outcome)
    }
}

fn proof(formula: Vec<Step>, operands: &HashMap<String, Operand>, holds: bool) -> Proof {
    let token = |name: &str| match operands.get(name) {
        Some(Operand::Number(number)) => Token::Word(fraction(number)),
        Some(Operand::Cited(citation)) => Token::Cited(document::Citation {
            proof: citation.proof,
            name: citation.name.clone(),
        }),
        Some(Operand::Variable) => Token::Word("x".into()),
        None => Token::Word("unknown".into()),
    };
    let formula = postfix(formula, &token);
    Proof::Formula { formula, holds }
}
