//! The positions that one player of a race can come to, and the plays between them.

use std::collections::BTreeMap;

use super::position::Position;
use super::roll::Roll;
use crate::linalg::sparse::Sparse;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// A position's *place* is its rank among these, by index. Place 0 has no checker.
#[derive(Debug)]
pub(super) struct Side {
    pub(super) positions: Vec<Position>,
    /// By a position's index. It is 0 for one that the side lacks.
    places: Vec<usize>,
    /// Row 21·place + roll holds the places of the results, ascending.
    plays: Sparse<()>,
    /// The most rolls that any of them can take, however they are played.
    pub(super) max_rolls: usize,
}

/// Every position that `start` can lead to, by its index.
pub(super) fn reachable_from(start: Position, context: &Context) -> Result<Vec<Position>> {
    let mut waiting = BTreeMap::from([(start.index(), start)]);
    let mut found = Vec::new();
    // A play lowers the index, so the highest that waits will not come up again.
    while let Some((_, position)) = waiting.pop_last() {
        context.poll()?;
        found.push(position);
        if position.is_finished() {
            break;
        }
        for roll in Roll::all() {
            for result in position.results(roll) {
                waiting.insert(result.index(), result);
            }
        }
    }
    found.reverse();
    Ok(found)
}

impl Side {
    /// `positions` are in the order of their indices, and hold every result of their plays.
    pub(super) fn new(positions: Vec<Position>, context: &Context) -> Result<Self> {
        let mut places = vec![0; positions.last().map_or(0, |last| last.index()) + 1];
        for (place, position) in positions.iter().enumerate() {
            places[position.index()] = place;
        }
        let mut plays = Sparse::new();
        let mut max_rolls = vec![0; positions.len()];
        for (place, position) in positions.iter().enumerate() {
            context.poll()?;
            let mut max_left = 0;
            for roll in Roll::all() {
                let results = position.results(roll);
                plays.push_row(results.iter().map(|result| (places[result.index()], ())));
                for &result in plays.columns(plays.rows() - 1) {
                    max_left = max_left.max(max_rolls[result as usize]);
                }
            }
            if !position.is_finished() {
                max_rolls[place] = 1 + max_left;
            }
        }
        Ok(Self {
            positions,
            places,
            plays,
            max_rolls: max_rolls.into_iter().max().unwrap_or(0),
        })
    }

    /// The places that a roll, by its number in [`Roll::all`], can be played to.
    pub(super) fn results(&self, place: usize, roll: usize) -> &[u32] {
        self.plays.columns(Roll::COUNT * place + roll)
    }

    /// The place of a position that is not finished, if this side has it.
    pub(super) fn place(&self, position: Position) -> Option<usize> {
        let place = self.places.get(position.index());
        place.copied().filter(|&place| place > 0)
    }
}

/// The side to roll, 0 or 1, and the places of the two sides' positions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Turn {
    pub(super) roller: usize,
    pub(super) places: [usize; 2],
}

impl Turn {
    pub(super) fn of_first_side(places: [usize; 2]) -> Self {
        Self { roller: 0, places }
    }

    pub(super) fn is_over(self) -> bool {
        self.places.contains(&0)
    }

    /// The other side's turn, once the roller has played to the place `result`.
    pub(super) fn after(mut self, result: u32) -> Self {
        self.places[self.roller] = result as usize;
        self.roller = 1 - self.roller;
        self
    }
}
