//! GNU Backgammon's Match ID, which often follows a Position ID: the cube, the roll and the score.

use base64::Engine;

use super::cube::Cube;
use super::roll::Roll;
use crate::runtime::error::{Error, Result, quoted};

/// The key's bits, from the lowest: 4 for the cube's logarithm, 2 for its owner, 1 for the roller,
/// 1 for the Crawford game, 7 of other flags, 3 for each die, and 15 each for the match's length
/// and the two scores. Bit 66 is set if the Jacoby rule is off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MatchId(u128);

impl MatchId {
    pub(super) fn read(text: &str) -> Result<Self> {
        match base64::engine::general_purpose::STANDARD.decode(text.trim()) {
            Ok(bytes) if bytes.len() == 9 => {
                let append = |key: u128, &byte: &u8| key << 8 | u128::from(byte);
                Ok(Self(bytes.iter().rev().fold(0, append)))
            }
            _ => Err(Error::input(format!(
                "{} is not a Match ID: one has 12 characters of Base64, as cAkAAAAAAAAA does",
                quoted(text)
            ))),
        }
    }

    fn field(self, first_bit: u32, bits: u32) -> u128 {
        self.0 >> first_bit & ((1 << bits) - 1)
    }

    /// It is 0 for money.
    pub(super) fn match_length(self) -> u128 {
        self.field(21, 15)
    }

    /// The points that the roller and the opponent need, in a match. One of 0 has won it.
    pub(crate) fn away(self) -> Option<[u32; 2]> {
        let (length, roller) = (self.match_length(), self.field(6, 1) as u32);
        let needs = |player: u32| length.saturating_sub(self.field(36 + 15 * player, 15)) as u32;
        (length > 0).then(|| [needs(roller), needs(1 - roller)])
    }

    /// The number on the cube, and who may turn it.
    pub(crate) fn cube(self) -> (u32, Cube) {
        let place = match self.field(4, 2) {
            _ if self.field(7, 1) == 1 => Cube::Absent,
            owner if owner == self.field(6, 1) => Cube::Owned,
            0 | 1 => Cube::Opponents,
            _ => Cube::Centred,
        };
        (1 << self.field(0, 4), place)
    }

    pub(crate) fn has_jacoby_rule(self) -> bool {
        self.match_length() == 0 && self.field(66, 1) == 0
    }

    pub(crate) fn roll(self) -> Option<Roll> {
        Roll::new(self.field(15, 3) as usize, self.field(18, 3) as usize).ok()
    }

    pub(super) fn notice(&self) -> String {
        let mut facts = vec![match self.match_length() {
            0 => "a money game".into(),
            length => format!("a match to {length}"),
        }];
        facts.push(format!("the cube on {}", 1 << self.field(0, 4)));
        if self.field(15, 3) > 0 {
            facts.push(format!(
                "the roll {}-{}",
                self.field(15, 3),
                self.field(18, 3)
            ));
        }
        format!(
            "the Match ID ({}) is not used: the answers are for the checkers alone, as in a money \
             game before the roll, and for each unit of the cube",
            facts.join(", ")
        )
    }
}
