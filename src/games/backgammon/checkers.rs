//! The checkers of both sides anywhere on the board, in a form that is quick to move and compare.

use std::iter::from_fn;

use super::position::{POINTS, Position};

/// A side counts from its own home: place 0 is off the board, then come the points, then the bar.
pub(crate) const BAR: usize = 25;
/// The set of the points 1 to 24. In a set of places, bit p stands for place p.
pub(super) const ALL_POINTS: u32 = (1 << BAR) - 2;

/// One side's checkers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Checkers {
    /// Four bits for each place.
    counts: u128,
    /// The points, and the bar, that have a checker.
    pub(super) held: u32,
    /// Those that have two or more.
    pub(super) made: u32,
}

/// The places of a set, from the highest.
#[inline(always)]
pub(super) fn places(mut set: u32) -> impl Iterator<Item = usize> {
    from_fn(move || {
        let place = set.checked_ilog2()?;
        set ^= 1 << place;
        Some(place as usize)
    })
}

/// A set of points as the other side numbers them: p becomes 25 − p.
#[inline(always)]
pub(super) fn mirrored(set: u32) -> u32 {
    set.reverse_bits() >> (31 - BAR) & ALL_POINTS
}

impl Checkers {
    /// `counts` start at point 1, and the rest of the side's `total` are borne off.
    pub(super) fn new(counts: &[u8], total: usize) -> Self {
        let mut side = Self {
            counts: total as u128,
            ..Self::default()
        };
        for (&count, place) in counts.iter().zip(1..) {
            side.counts = side.counts + (u128::from(count) << (4 * place)) - u128::from(count);
            side.held |= u32::from(count > 0) << place;
            side.made |= u32::from(count > 1) << place;
        }
        side
    }

    #[inline(always)]
    pub(crate) fn on(&self, place: usize) -> usize {
        (self.counts >> (4 * place)) as usize & 15
    }

    /// The checkers on the 16 places from `lowest`, in four bits each.
    #[inline(always)]
    pub(super) fn counts_from(&self, lowest: usize) -> u64 {
        (self.counts >> (4 * lowest)) as u64
    }

    #[inline(always)]
    pub(super) fn put(&mut self, place: usize) {
        let bit = 1 << place & !1;
        self.counts += 1 << (4 * place);
        self.made |= self.held & bit;
        self.held |= bit;
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, place: usize) {
        self.counts -= 1 << (4 * place);
        let left = self.on(place);
        self.made &= !(u32::from(left < 2) << place);
        self.held &= !(u32::from(left < 1) << place);
    }

    /// The checkers on each point, and on the bar.
    pub(crate) fn counts(&self) -> [u8; BAR] {
        std::array::from_fn(|place| self.on(place + 1) as u8)
    }

    /// The checkers that are not yet borne off.
    pub(super) fn left(&self) -> usize {
        places(self.held).map(|place| self.on(place)).sum()
    }

    pub(crate) fn pips(&self) -> usize {
        places(self.held).map(|place| place * self.on(place)).sum()
    }

    /// The place of the checker that is furthest from home, or 0 if none is left.
    #[inline(always)]
    pub(super) fn rearmost(&self) -> usize {
        (self.held | 1).ilog2() as usize
    }

    #[inline]
    pub(super) fn home_board(&self) -> Position {
        Position(std::array::from_fn(|place| self.on(place + 1) as u8))
    }

    /// The side as a bear-off, if all its checkers are home.
    #[inline]
    pub(super) fn at_home(&self) -> Option<Position> {
        (self.rearmost() <= POINTS).then(|| self.home_board())
    }

    /// Whether it has a checker on the bar or in the other side's home board.
    #[inline(always)]
    pub(super) fn risks_backgammon(&self) -> bool {
        self.rearmost() >= BAR - POINTS
    }
}

/// Both sides' checkers before a roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sides {
    pub(crate) roller: Checkers,
    pub(crate) opponent: Checkers,
}

impl Sides {
    /// The start of a game in which each side has these checkers, by point.
    pub(super) fn starting(stacks: &[(usize, usize)]) -> Self {
        let mut side = Checkers::default();
        for &(point, count) in stacks {
            (0..count).for_each(|_| side.put(point));
        }
        Self {
            roller: side,
            opponent: side,
        }
    }

    pub(crate) fn opening() -> Self {
        Self::starting(&[(24, 2), (13, 5), (8, 3), (6, 5)])
    }

    /// The same checkers with the other side to roll.
    #[inline(always)]
    pub(crate) fn turned(&self) -> Self {
        Self {
            roller: self.opponent,
            opponent: self.roller,
        }
    }

    /// Whether a checker has still to pass one of the other side.
    #[inline(always)]
    pub(super) fn has_contact(&self) -> bool {
        self.roller.rearmost() + self.opponent.rearmost() > BAR
    }

    /// The points that the roller has lost, if the opponent has borne off every checker: 1, or 2
    /// for a gammon, or 3 for a backgammon.
    #[inline(always)]
    pub(crate) fn points_lost(&self) -> Option<usize> {
        (self.opponent.held == 0).then(|| match self.roller.on(0) {
            0 => 2 + usize::from(self.roller.risks_backgammon()),
            _ => 1,
        })
    }
}
