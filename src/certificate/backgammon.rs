//! The proofs about bear-offs. They need no witness. Each method returns its proof's number.

use serde_json::{Value as Json, json};

use super::{Certificate, Citation};
use crate::games::backgammon::{Position, Roll};
use crate::number::Value;
use crate::runtime::error::Result;

impl Certificate {
    /// With an `opponent` who also plays for the fewest rolls.
    pub(crate) fn bearoff(
        &mut self,
        position: Position,
        opponent: Option<Position>,
    ) -> Result<usize> {
        let mut subject = json!({"kind": "bearoff", "position": position.0});
        opponent
            .into_iter()
            .for_each(|opponent| subject["opponent"] = json!(opponent.0));
        self.proof(subject, || Ok(Json::Null))
    }

    pub(crate) fn bearoff_race(&mut self, roller: Position, opponent: Position) -> Result<usize> {
        self.proof(
            json!({"kind": "bearoff-race", "position": roller.0, "opponent": opponent.0}),
            || Ok(Json::Null),
        )
    }

    /// Claims that `roll` can be played to `result`, and that no play is better.
    pub(crate) fn best_play(
        &mut self,
        proof: usize,
        Roll(high, low): Roll,
        result: Position,
    ) -> Citation {
        self.claim(
            proof,
            &format!("excess[{high},{low},{result}]"),
            &Value::whole(0),
        )
    }
}
