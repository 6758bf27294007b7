//! The proofs about Chutes and Ladders. Each method returns its proof's number.

use serde_json::{Value as Json, json};

use super::Certificate;
use super::chain::{set, solution};
use crate::chain::Quantity;
use crate::games::ladders::{FixedDie, Game};
use crate::runtime::error::Result;

fn rules(game: &Game) -> Json {
    let board = &game.board;
    json!({
        "kind": "ladders",
        "last": board.last,
        "dice": board.dice.to_string(),
        "overshoot": board.overshoot.name(),
        "jumps": board.jumps.iter().map(|(from, to)| format!("{from}:{to}")).collect::<Vec<_>>().join(" "),
        "coin": set(&Vec::from_iter(game.flips.iter().copied())),
    })
}

impl Certificate {
    /// The game's chain. If `is_optimal`, with the proof that no other use of the coin is better.
    pub(crate) fn ladders(&mut self, game: &Game, is_optimal: bool) -> Result<usize> {
        let mut proof = rules(game);
        self.proof_by_key(format!("{proof} {is_optimal}"), || {
            if is_optimal {
                proof["best"] = solution(&game.reach.solution(Quantity::Steps)?.witness());
            }
            Ok(proof)
        })
    }

    /// `dice` are those whose face is nearly fixed.
    pub(crate) fn fixed_die(&mut self, die: &FixedDie, dice: &str) -> Result<usize> {
        let mut proof = rules(&die.at_one);
        (proof["dice"], proof["face"]) = (json!(dice), json!(die.face));
        self.proof(proof, || Ok(Json::Null))
    }

    /// A race from the first state to the last, in the chain of proof `chain`.
    pub(crate) fn race(&mut self, chain: usize, game: &Game, players: usize) -> Result<usize> {
        let subject = json!({"kind": "race", "chain": chain, "from": {"states": "0"}, "target": game.end().to_string(), "players": players});
        self.proof(subject, || Ok(Json::Null))
    }
}
