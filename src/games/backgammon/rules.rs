//! The rules of thumb for the cube in a race.

use std::ops::RangeInclusive;

use rug::Rational;

use super::board::{Board, Player};
use super::checkers::Checkers;
use super::cube::Decision;

/// A rule of thumb for the cube in a race, as it was published.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Thorp's count.
    Thorp,
    /// Keith's count.
    Keith,
    /// Double with a lead of 8% in pips, redouble with 9%, and take up to 12%.
    EightNineTwelve,
}

/// What a [`Rule`] makes of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    rule: Rule,
    /// The two counts in tenths of a pip, the roller's first.
    tenths: [i64; 2],
}

impl Rule {
    pub(crate) const ALL: [Self; 3] = [Self::Thorp, Self::Keith, Self::EightNineTwelve];

    /// `thorp`, `keith` or `8-9-12`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Thorp => "thorp",
            Self::Keith => "keith",
            Self::EightNineTwelve => "8-9-12",
        }
    }

    /// Its counts and its answers, if `board` [is a race](Board::is_race).
    pub fn advice(self, board: &Board) -> Option<Advice> {
        board.is_race().then(|| self.advice_in_race(board))
    }

    pub(super) fn advice_in_race(self, board: &Board) -> Advice {
        let [roller, opponent] = Player::BOTH.map(|player| self.count(board.side(player)));
        let raised = match self {
            Self::Thorp if roller > 30 => 11 * roller,
            Self::Keith => 10 * (roller + roller / 7),
            _ => 10 * roller,
        };
        Advice {
            rule: self,
            tenths: [raised, 10 * opponent],
        }
    }

    /// The pips of one side, with the rule's allowance for those that it will waste.
    fn count(self, side: &Checkers) -> i64 {
        let on = |point: usize| side.on(point) as i64;
        let beyond = |point: usize, allowed: i64| (on(point) - allowed).max(0);
        let occupied =
            |points: RangeInclusive<usize>| points.filter(|&point| on(point) > 0).count() as i64;
        let allowance = match self {
            Self::Thorp => 2 * side.left() as i64 + on(1) - occupied(1..=6),
            Self::Keith => {
                let gaps = 3 - occupied(4..=6);
                2 * beyond(1, 1) + beyond(2, 1) + beyond(3, 3) + gaps
            }
            Self::EightNineTwelve => 0,
        };
        side.pips() as i64 + allowance
    }
}

impl Advice {
    /// The count of `player`, after every adjustment.
    pub fn count(&self, player: Player) -> Rational {
        (self.tenths[player as usize], 10).into()
    }

    /// Whether the rule says yes.
    pub fn says_yes(&self, decision: Decision) -> bool {
        let [roller, opponent] = self.tenths;
        match (self.rule, decision) {
            (Rule::Thorp, Decision::Double) => roller <= opponent + 20,
            (Rule::Thorp, Decision::Redouble) => roller <= opponent + 10,
            (Rule::Thorp, Decision::Take) => opponent <= roller + 20,
            (Rule::Keith, Decision::Double) => roller - opponent <= 40,
            (Rule::Keith, Decision::Redouble) => roller - opponent <= 30,
            (Rule::Keith, Decision::Take) => roller - opponent >= 20,
            (Rule::EightNineTwelve, Decision::Double) => 100 * opponent >= 108 * roller,
            (Rule::EightNineTwelve, Decision::Redouble) => 100 * opponent >= 109 * roller,
            (Rule::EightNineTwelve, Decision::Take) => 100 * opponent <= 112 * roller,
        }
    }
}
