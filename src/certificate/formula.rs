//! The proof that a formula over certified values is true, or false.

use serde_json::json;

use super::builder::{Certificate, Citation, fraction, postfix};
use crate::number::formula::Formula;

/// What a name in a formula stands for.
pub(crate) enum Operand {
    Number(rug::Rational),
    Cited(Citation),
}

impl Certificate {
    /// A name without an operand was not needed for the outcome.
    pub(crate) fn formula(
        &mut self,
        formula: &Formula,
        operands: &[(String, Operand)],
        holds: bool,
    ) {
        let token = |name: &str| match operands.iter().find(|(known, _)| known == name) {
            Some((_, Operand::Number(number))) => fraction(number).into(),
            Some((_, Operand::Cited(citation))) => {
                json!({"proof": citation.proof, "name": citation.name})
            }
            None => "unknown".into(),
        };
        self.push(json!({"kind": "formula", "formula": postfix(formula, token), "holds": holds}));
    }
}
