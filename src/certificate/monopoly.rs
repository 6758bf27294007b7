//! The proofs about Monopoly's corner model. Each method returns its proof's number.

use std::borrow::Borrow;

use rug::Integer;
use serde_json::{Value as Json, json};

use super::builder::{Certificate, Citation, integer, postfix};
use crate::chain::{Chain, Distribution};
use crate::games::dice::Dice;
use crate::games::monopoly::polynomial::Identity;
use crate::games::monopoly::trend::Threshold;
use crate::games::monopoly::{Bound, CornerBoard};
use crate::number::formula::Formula;
use crate::runtime::error::Result;

fn about(kind: &str, board: &CornerBoard) -> Json {
    let model = json!({"game": "monopoly-corners", "squares": integer(board.squares()), "dice": board.dice().to_string()});
    json!({"kind": kind, "model": model})
}

fn no_witness() -> Result<Json> {
    Ok(Json::Null)
}

/// The shares of the cut, over a denominator that makes every flow a whole number.
pub(super) fn shares_witness(chain: &Chain, shares: &Distribution) -> Json {
    let scale: Integer = chain.scale_for_whole_flows(0..chain.states(), shares);
    let scaled = |number: &Integer| integer(&(number * &scale).into());
    let given =
        |state: usize| json!({"state": state, "numerator": scaled(&shares.numerators[state])});
    let cut: Vec<Json> = chain.cut_states().into_iter().map(given).collect();
    json!({"denominator": scaled(&shares.denominator), "cut": cut})
}

fn identity_witness(identity: &Identity) -> Json {
    let cofactor: Vec<String> = identity.cofactor.iter().map(integer).collect();
    json!({"resultant": integer(&identity.resultant), "cofactor": cofactor})
}

impl Certificate {
    pub(crate) fn stationary<Shares: Borrow<Distribution>>(
        &mut self,
        board: &CornerBoard,
        shares: impl FnOnce() -> Result<Shares>,
    ) -> Result<usize> {
        self.proof(about("stationary", board), || {
            Ok(shares_witness(&board.chain_in()?, shares()?.borrow()))
        })
    }

    pub(crate) fn after(&mut self, board: &CornerBoard) -> Result<usize> {
        self.proof(about("after", board), no_witness)
    }

    pub(crate) fn regions(&mut self, board: &CornerBoard, identity: &Identity) -> Result<usize> {
        self.proof(about("regions", board), || Ok(identity_witness(identity)))
    }

    pub(crate) fn threshold(&mut self, dice: &Dice, threshold: &Threshold) -> Result<usize> {
        self.proof(
            json!({"kind": "threshold", "dice": dice.to_string(), "trend": threshold.trend.word()}),
            || {
                let boards: Vec<Json> = threshold.boards.iter().map(identity_witness).collect();
                Ok(json!({"stride": threshold.stride, "boards": boards}))
            },
        )
    }

    pub(crate) fn limit(&mut self, dice: &Dice) -> Result<usize> {
        self.proof(
            json!({"kind": "limit", "dice": dice.to_string()}),
            no_witness,
        )
    }

    /// `exact` is the claim of the same board's exact `upper`, for the checker to compare.
    pub(crate) fn bound(
        &mut self,
        board: &CornerBoard,
        bound: &Bound,
        exact: Option<&Citation>,
    ) -> Result<usize> {
        let mut subject = about("bound", board);
        subject["witness"] = json!({"stride": bound.stride});
        if let Some(citation) = exact {
            subject["witness"]["exact"] = citation.proof.into();
        }
        self.proof(subject, no_witness)
    }

    pub(crate) fn conjecture(
        &mut self,
        dice: &Dice,
        formula: &Formula,
        verdict: &str,
    ) -> Result<usize> {
        let formula = postfix(formula, |name| name.into());
        self.proof(
            json!({"kind": "conjecture", "dice": dice.to_string(), "formula": formula, "verdict": verdict}),
            no_witness,
        )
    }
}
