//! The proof that a formula over certified values is true, or false.

use serde_json::{Value as Json, json};

use super::builder::{Certificate, Citation, fraction, postfix};
use crate::number::formula::Formula;
use crate::runtime::error::{Error, Result};

/// What a name in a formula stands for.
pub(crate) enum Operand {
    Number(rug::Rational),
    Cited(Citation),
}

impl Certificate {
    /// Adds the proof that `key` stands for. A name without an operand was not needed for the
    /// outcome.
    pub(crate) fn formula(
        &mut self,
        key: String,
        formula: &Formula,
        operands: &[(String, Operand)],
        holds: bool,
    ) -> Result<Citation> {
        let tokens = postfix(formula, |name| token(name, operands));
        let proof = json!({"kind": "formula", "formula": tokens, "holds": holds});
        self.proof_by_key(key, || Ok(proof)).map(outcome_of)
    }

    /// The proof that `key` stands for, if it has been added.
    pub(crate) fn known_formula(&mut self, key: &str) -> Option<Citation> {
        let make_none = || Err(Error::Undecided(String::new()));
        self.proof_by_key(key.into(), make_none)
            .ok()
            .map(outcome_of)
    }
}

/// A formula's proof says only whether it holds.
fn outcome_of(proof: usize) -> Citation {
    let name = "holds".into();
    Citation { proof, name }
}

fn token(name: &str, operands: &[(String, Operand)]) -> Json {
    match operands.iter().find(|(known, _)| known == name) {
        Some((_, Operand::Number(number))) => fraction(number).into(),
        Some((_, Operand::Cited(citation))) => {
            json!({"proof": citation.proof, "name": citation.name})
        }
        None => "unknown".into(),
    }
}
