//! The ways to play a roll, and their ranking.

use std::collections::BTreeMap;
use std::fmt;

use super::position::Position;
use super::roll::Roll;

/// A way to play a roll, with what it is worth. It prints as players write it: `6/off 5/4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play<Worth> {
    moves: Vec<Move>,
    result: Position,
    worth: Worth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Move {
    point: usize,
    die: usize,
}

impl<Worth> Play<Worth> {
    /// The position that it leaves.
    pub fn result(&self) -> Position {
        self.result
    }

    /// What it is worth. The method that ranked it says in what sense.
    pub fn worth(&self) -> &Worth {
        &self.worth
    }
}

impl<Worth> fmt::Display for Play<Worth> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for &Move { point, die } in &self.moves {
            if point > die {
                write!(out, "{gap}{point}/{}", point - die)?;
            } else {
                write!(out, "{gap}{point}/off")?;
            }
            gap = " ";
        }
        Ok(())
    }
}

/// The plays of a roll from the best down, one for each result. Ties go by the result's index.
pub(super) struct Ranking<Worth> {
    plays: Vec<Play<Worth>>,
    /// How many tie for the first place.
    best: usize,
}

impl<Worth> Ranking<Worth> {
    /// `worth` values a result, and the play with the least `cost` is best.
    pub(super) fn new<Cost: Ord>(
        position: Position,
        roll: Roll,
        worth: impl Fn(Position) -> Worth,
        cost: impl Fn(&Worth) -> Cost,
    ) -> Self {
        let mut found = BTreeMap::new();
        for dice in roll.orders() {
            search(position, &dice, &mut Vec::new(), &mut found);
        }
        let mut plays = Vec::new();
        for (result, moves) in found.into_values() {
            plays.push(Play {
                moves,
                result,
                worth: worth(result),
            });
        }
        plays.sort_by_cached_key(|play| cost(&play.worth));
        let least = cost(&plays[0].worth);
        let best = plays.partition_point(|play| cost(&play.worth) == least);
        Self { plays, best }
    }

    pub(super) fn all(self) -> Vec<Play<Worth>> {
        self.plays
    }

    pub(super) fn best(mut self) -> Vec<Play<Worth>> {
        self.plays.truncate(self.best);
        self.plays
    }
}

/// Plays `dice` in every way, from the highest points first. For each result, by its index, `found`
/// keeps the first of the shortest ways.
fn search(
    position: Position,
    dice: &[usize],
    moves: &mut Vec<Move>,
    found: &mut BTreeMap<usize, (Position, Vec<Move>)>,
) {
    if dice.is_empty() || position.is_finished() {
        let known = found.get(&position.index());
        if known.is_none_or(|(_, known)| moves.len() < known.len()) {
            found.insert(position.index(), (position, moves.clone()));
        }
        return;
    }
    let die = dice[0];
    for point in position.sources(die).rev() {
        moves.push(Move { point, die });
        search(position.moved(point, die), &dice[1..], moves, found);
        moves.pop();
    }
}
