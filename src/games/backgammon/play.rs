//! The ways to play a roll in a bear-off, and their ranking.

use std::collections::BTreeMap;
use std::fmt;

use super::checkers::Sides;
use super::position::Position;
use super::roll::Roll;
use crate::number::Value;

/// A way to play a roll, with what it is worth. It prints as players write it: `6/off 5/4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play<Worth> {
    moves: Vec<Move>,
    /// The position that it leaves.
    pub result: Position,
    worth: Worth,
    /// Whether no play is better.
    pub is_best: bool,
}

/// The point that a checker leaves, and the die.
type Move = (usize, usize);

impl<Worth> Play<Worth> {
    /// What it is worth. The method that ranked it says in what sense.
    pub fn worth(&self) -> &Worth {
        &self.worth
    }
}

impl<Worth> fmt::Display for Play<Worth> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.moves.iter().map(|&(point, die)| match point > die {
            true => format!("{point}/{}", point - die),
            false => format!("{point}/off"),
        });
        out.write_str(&Vec::from_iter(written).join(" "))
    }
}

/// The plays of `roll` from the best down, one for each result. `worth` values a result, and the
/// play with the least `cost` is best. Ties go by the result's index.
pub(super) fn ranked<Worth, Cost: Ord>(
    position: Position,
    roll: Roll,
    worth: impl Fn(Position) -> Worth,
    cost: impl Fn(&Worth) -> Cost,
) -> Vec<Play<Worth>> {
    let mut found = BTreeMap::new();
    for dice in roll.orders() {
        search(&position.alone(), &dice, &mut Vec::new(), &mut found);
    }
    let valued = |(result, moves)| (worth(result), result, moves);
    let mut plays = Vec::from_iter(found.into_values().map(valued));
    plays.sort_by_cached_key(|(worth, ..)| cost(worth));
    let least = cost(&plays[0].0);
    let play = |(worth, result, moves)| Play {
        is_best: cost(&worth) == least,
        moves,
        result,
        worth,
    };
    plays.into_iter().map(play).collect()
}

/// The plays that tie for the best, as one value.
pub(super) fn alternatives<Worth>(plays: Vec<Play<Worth>>) -> Value {
    let best = plays.iter().filter(|play| play.is_best);
    Value::text(Vec::from_iter(best.map(Play::to_string)).join(" or "))
}

/// Plays `dice` in every way, from the highest points first. For each result, by its index, `found`
/// keeps the first of the shortest ways.
fn search(
    sides: &Sides,
    dice: &[usize],
    moves: &mut Vec<Move>,
    found: &mut BTreeMap<usize, (Position, Vec<Move>)>,
) {
    let position = sides.roller.home_board();
    if dice.is_empty() || position.is_finished() {
        let known = found.get(&position.index());
        if known.is_none_or(|(_, known)| moves.len() < known.len()) {
            found.insert(position.index(), (position, moves.clone()));
        }
        return;
    }
    let die = dice[0];
    for (point, next) in sides.steps(die) {
        moves.push((point, die));
        search(&next, &dice[1..], moves, found);
        moves.pop();
    }
}
