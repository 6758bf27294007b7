//! The rules of thumb for the cube in a race.

use rug::{Integer, Rational};

use super::board::{Checkers, pips};
use super::{Board, Cube, Equities};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    Thorp,
    Keith,
    /// 8-9-12
    Percent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decision {
    Double,
    Redouble,
    Take,
}

impl Decision {
    pub(crate) const ALL: [Self; 3] = [Self::Double, Self::Redouble, Self::Take];

    pub(crate) fn name(self) -> &'static str {
        ["double", "redouble", "take"][self as usize]
    }

    pub(super) fn gain_numerator(self, equities: &Equities) -> Integer {
        match self {
            Self::Double => equities.doubling_gain(Cube::Centred),
            Self::Redouble => equities.doubling_gain(Cube::Owned),
            Self::Take => equities.taking_gain(),
        }
    }

    /// What saying yes gains over saying no.
    pub(crate) fn gain(self, equities: &Equities) -> Rational {
        (self.gain_numerator(equities), &equities.one).into()
    }
}

impl Rule {
    pub(crate) const ALL: [Self; 3] = [Self::Thorp, Self::Keith, Self::Percent];

    pub(crate) fn name(self) -> &'static str {
        ["thorp", "keith", "8-9-12"][self as usize]
    }

    fn count(self, checkers: &Checkers) -> i64 {
        let on = |point: usize| i64::from(checkers[point - 1]);
        let beyond = |point: usize, allowed: i64| (on(point) - allowed).max(0);
        let occupied = |points: std::ops::RangeInclusive<usize>| {
            points.filter(|&point| on(point) > 0).count() as i64
        };
        pips(checkers) as i64
            + match self {
                Self::Thorp => {
                    2 * (1..=checkers.len()).map(on).sum::<i64>() + on(1) - occupied(1..=6)
                }
                Self::Keith => 2 * beyond(1, 1) + beyond(2, 1) + beyond(3, 3) + 3 - occupied(4..=6),
                Self::Percent => 0,
            }
    }

    /// The roller's count after its last adjustment, and the opponent's.
    fn tenths(self, board: &Board) -> [i64; 2] {
        let [own, other] = board.sides.each_ref().map(|side| self.count(side));
        match self {
            Self::Thorp if own > 30 => [11 * own, 10 * other],
            Self::Keith => [10 * (own + own / 7), 10 * other],
            _ => [10 * own, 10 * other],
        }
    }

    pub(crate) fn counts(self, board: &Board) -> [Rational; 2] {
        self.tenths(board).map(|tenths| (tenths, 10).into())
    }

    /// Whether it says yes, for each of [`Decision::ALL`].
    pub(crate) fn advice(self, board: &Board) -> [bool; 3] {
        let [own, other] = self.tenths(board);
        match self {
            Self::Thorp => [own <= other + 20, own <= other + 10, other <= own + 20],
            Self::Keith => [own - other <= 40, own - other <= 30, own - other >= 20],
            Self::Percent => [
                100 * other >= 108 * own,
                100 * other >= 109 * own,
                100 * other <= 112 * own,
            ],
        }
    }
}
