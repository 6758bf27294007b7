//! One side's checkers in its home board.

use std::fmt;
use std::str::FromStr;

use super::checkers::{Checkers, Sides};
use super::roll::Roll;
use crate::runtime::error::{Error, Result, quoted};

/// The checkers of a side.
pub(crate) const MAX_CHECKERS: usize = 15;
/// The points of a home board.
pub(super) const POINTS: usize = 6;

/// `BINOMIALS[k - 1][t]` is C(t + k − 1, k), by Pascal's rule.
const BINOMIALS: [[u32; MAX_CHECKERS + 1]; POINTS] = {
    let mut rows = [[0; MAX_CHECKERS + 1]; POINTS];
    let mut row = 0;
    while row < POINTS {
        let mut t = 1;
        while t <= MAX_CHECKERS {
            let above = if row == 0 { 1 } else { rows[row - 1][t] };
            rows[row][t] = rows[row][t - 1] + above;
            t += 1;
        }
        row += 1;
    }
    rows
};

/// One side's checkers on the points 1 to 6. It is read from `2,2,2,3,3,3`, and the default has
/// borne off them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) [u8; POINTS]);

impl Position {
    /// How many positions have at most this many checkers. The empty one is among them.
    pub(crate) fn count(checkers: usize) -> usize {
        Self::default().with(POINTS, checkers as u8).index() + 1
    }

    /// How many races there are in which each side has from one to this many checkers.
    pub(crate) fn races(checkers: usize) -> usize {
        (Self::count(checkers) - 1).pow(2)
    }

    /// Every position of at most this many checkers, by its index.
    pub(super) fn all(checkers: usize) -> Vec<Self> {
        let mut all = vec![Self::default()];
        for point in 1..=POINTS {
            for before in std::mem::take(&mut all) {
                for count in 0..=checkers - before.checkers() {
                    all.push(before.with(point, count as u8));
                }
            }
        }
        all.sort_by_cached_key(|position| position.index());
        all
    }

    /// The checkers that are left.
    pub fn checkers(self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// Whether every checker has been borne off.
    pub fn is_finished(self) -> bool {
        self == Self::default()
    }

    /// The pip count.
    pub fn pips(self) -> usize {
        self.alone().roller.pips()
    }

    /// Its number in GNU Backgammon's databases: Σ C(t + k − 1, k) for k from 1 to 6, where the
    /// highest k points hold t checkers. Every move lowers it.
    pub fn index(self) -> usize {
        let (mut index, mut checkers) = (0, 0);
        for (&count, binomials) in self.0.iter().rev().zip(&BINOMIALS) {
            checkers += usize::from(count);
            index += binomials[checkers] as usize;
        }
        index
    }

    fn with(mut self, point: usize, count: u8) -> Self {
        self.0[point - 1] = count;
        self
    }

    /// As the roller in a game with no opponent.
    pub(super) fn alone(self) -> Sides {
        Sides {
            roller: Checkers::new(&self.0, self.checkers()),
            opponent: Checkers::default(),
        }
    }

    /// The results of `roll`, by their indices. A finished position is its own result.
    pub(super) fn results(self, roll: Roll) -> Vec<Self> {
        let plays = self.alone().plays(roll);
        let mut results = Vec::from_iter(plays.iter().map(|play| play.after.opponent.home_board()));
        results.sort_unstable_by_key(|position| position.index());
        results
    }
}

/// Refuses the position `text` if one side cannot have so many `checkers`.
pub(super) fn require_one_side(text: &str, checkers: u128) -> Result<()> {
    if checkers <= MAX_CHECKERS as u128 {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} has {checkers} checkers on one side, and a side has at most {MAX_CHECKERS}",
        quoted(text)
    )))
}

/// Refuses a bound on the checkers of a side for which there is no database.
pub(super) fn require_checkers(checkers: usize) -> Result<()> {
    if checkers <= MAX_CHECKERS {
        return Ok(());
    }
    let why = format!("a side has at most {MAX_CHECKERS} checkers, not {checkers}");
    Err(Error::input(why))
}

/// Reads the checkers on the home board's points and on any more, up to `PLACES` in all.
pub(super) fn read_counts<const PLACES: usize>(text: &str) -> Result<[u8; PLACES]> {
    let malformed = || {
        Error::input(format!(
            "{} is not a position; write the checkers on each point from 1, as in 2,2,2,3,3,3",
            quoted(text)
        ))
    };
    let mut written: Vec<u64> = Vec::new();
    for count in text.split(',') {
        written.push(count.trim().parse().map_err(|_| malformed())?);
    }
    if !(POINTS..=PLACES).contains(&written.len()) {
        return Err(malformed());
    }
    require_one_side(text, written.iter().map(|&count| u128::from(count)).sum())?;
    let mut counts = [0; PLACES];
    for (slot, count) in counts.iter_mut().zip(written) {
        *slot = count as u8;
    }
    Ok(counts)
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_counts(text).map(Self)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.map(|count| count.to_string()).join(","))
    }
}
