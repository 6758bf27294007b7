//! The equities of every race between two sides, with best play and best use of the cube by both.
//!
//! With no double in this turn, the roller's equity is −Σ P(roll) · min V(result), where V is the
//! opponent's value when it then rolls. A player who may double has the value max(E, min(2E′, 1)):
//! E is the equity with no double, and E′ that once the opponent owns the cube.

use std::fmt::Debug;

use rayon::prelude::*;
use rug::Integer;
use ruint::Uint;

use super::cube::{Cube, Equities};
use super::position::Position;
use super::roll::Roll;
use super::scaled::{Thirtysixths, integer};
use super::side::{Side, Turn};
use crate::runtime::Context;
use crate::runtime::error::Result;

/// A solved table, whatever the width of its numbers.
pub(super) trait RaceTable: Debug + Send + Sync {
    fn sides(&self) -> &[Side; 2];

    /// The denominator of every equity.
    fn scale(&self) -> Integer;

    /// The roller's equities with no double in this turn.
    fn equities(&self, turn: Turn) -> Equities;

    /// The numerator of the roller's equity with the best use of the cube in this turn too.
    fn value(&self, turn: Turn, cube: Cube) -> Integer;

    /// The roller's equity without a cube, rounded to floating point.
    fn cubeless(&self, turn: Turn) -> f64;

    /// The turn after the best play of a roll. Of several results, it has the lowest index.
    fn after_best_play(&self, turn: Turn, roll: usize, cube: Cube) -> Turn;

    /// The first side's turn, in two positions that the sides have.
    fn turn(&self, first: Position, second: Position) -> Turn {
        let [one, other] = self.sides();
        Turn::of_first_side([one.place(first), other.place(second)].map(|place| place.unwrap_or(0)))
    }
}

/// Solves the races of each of the `first` positions against each of the `second`, which are as
/// [`Side::new`] needs them.
pub(super) fn solve(
    first: Vec<Position>,
    second: Vec<Position>,
    context: &Context,
) -> Result<Box<dyn RaceTable>> {
    let pairs = first.len() as u128 * second.len() as u128;
    // A pair has a number of 8-byte words for each of two rollers and four cubes.
    let require_room = |words: usize| {
        let work = || format!("a table of {pairs} pairs of positions");
        context.require_memory(pairs * 64 * words as u128, work)
    };
    require_room(2)?;
    let (first, second) = rayon::join(|| Side::new(first, context), || Side::new(second, context));
    let sides = [first?, second?];

    // A game ends within so many rolls, whoever starts.
    let [one, other] = [sides[0].max_rolls, sides[1].max_rolls];
    let rolls = (one + other).saturating_sub(1).min(2 * one.min(other));
    let greatest_sum = Integer::from(Integer::u_pow_u(36, rolls as u32)) * 72u32;
    let words = greatest_sum.significant_digits::<u64>();
    require_room(words)?;
    Ok(match words {
        ..=2 => Box::new(Table::<128, 2>::solve(sides, rolls, context)?),
        3 => Box::new(Table::<192, 3>::solve(sides, rolls, context)?),
        4 => Box::new(Table::<256, 4>::solve(sides, rolls, context)?),
        _ => Box::new(Table::<384, 6>::solve(sides, rolls, context)?),
    })
}

/// For each [`Cube`], 1 + an equity, times the scale. Adding 1 leaves no number negative.
type Entry<const BITS: usize, const WORDS: usize> = [Uint<BITS, WORDS>; 4];

#[derive(Debug)]
struct Table<const BITS: usize, const WORDS: usize> {
    sides: [Side; 2],
    /// By the roller and the two places. They include the choice to double now.
    values: [Vec<Vec<Entry<BITS, WORDS>>>; 2],
    /// The scale.
    one: Uint<BITS, WORDS>,
    thirtysixths: Thirtysixths<BITS, WORDS>,
}

impl<const BITS: usize, const WORDS: usize> Table<BITS, WORDS> {
    fn solve(sides: [Side; 2], rolls: usize, context: &Context) -> Result<Self> {
        let [rows, columns] = sides.each_ref().map(|side| side.positions.len());
        let mut table = Self {
            sides,
            values: Default::default(),
            one: Uint::from(36).pow(Uint::from(rolls)),
            thirtysixths: Thirtysixths::new(),
        };
        let task = context.task("positions", Some(rows));
        for first in 0..rows {
            // Side 0's rolls lead to earlier rows, and side 1's into the row just found.
            for roller in 0..2 {
                let value = |second| {
                    let places = [first, second];
                    table.with_doubling(table.without_doubling(Turn { roller, places }))
                };
                let seconds = (0..columns).into_par_iter().with_min_len(64);
                let row = seconds.map(value).collect();
                table.values[roller].push(row);
            }
            task.advance(1)?;
        }
        Ok(table)
    }

    #[inline]
    fn stored(&self, Turn { roller, places }: Turn) -> &Entry<BITS, WORDS> {
        &self.values[roller][places[0]][places[1]]
    }

    fn without_doubling(&self, turn: Turn) -> Entry<BITS, WORDS> {
        let (place, two) = (turn.places[turn.roller], self.one + self.one);
        if turn.is_over() {
            return [if place == 0 { two } else { Uint::ZERO }; 4];
        }
        let mut sums = [Uint::ZERO; 4];
        for (number, roll) in Roll::all().enumerate() {
            // The best play leaves the opponent least, and may differ from cube to cube.
            let mut least = [two; 4];
            for &result in self.sides[turn.roller].results(place, number) {
                for (least, value) in least.iter_mut().zip(self.stored(turn.after(result))) {
                    *least = *value.min(least);
                }
            }
            for _ in 0..roll.ways() {
                for (sum, least) in sums.iter_mut().zip(least) {
                    *sum += least;
                }
            }
        }
        Cube::ALL.map(|cube| two - self.thirtysixths.of(sums[cube.turned() as usize]))
    }

    fn with_doubling(&self, entry: Entry<BITS, WORDS>) -> Entry<BITS, WORDS> {
        let [cubeless, owned, centred, opponents] = entry;
        // 1 + 2E′ = 2(1 + E′) − 1. Where that is negative, no double is better anyway.
        let taken = (opponents + opponents).saturating_sub(self.one);
        let doubled = taken.min(self.one + self.one);
        [
            cubeless,
            owned.max(doubled),
            centred.max(doubled),
            opponents,
        ]
    }
}

impl<const BITS: usize, const WORDS: usize> RaceTable for Table<BITS, WORDS> {
    fn sides(&self) -> &[Side; 2] {
        &self.sides
    }

    fn scale(&self) -> Integer {
        integer(self.one)
    }

    fn equities(&self, turn: Turn) -> Equities {
        let (scale, entry) = (self.scale(), self.without_doubling(turn));
        Equities {
            numerators: entry.map(|value| integer(value) - &scale),
            scale,
        }
    }

    fn value(&self, turn: Turn, cube: Cube) -> Integer {
        integer(self.stored(turn)[cube as usize]) - self.scale()
    }

    fn cubeless(&self, turn: Turn) -> f64 {
        f64::from(&self.stored(turn)[Cube::Absent as usize]) / f64::from(&self.one) - 1.
    }

    fn after_best_play(&self, turn: Turn, roll: usize, cube: Cube) -> Turn {
        let results = self.sides[turn.roller].results(turn.places[turn.roller], roll);
        let turns = results.iter().map(|&result| turn.after(result));
        let best = turns.min_by_key(|&next| self.stored(next)[cube.turned() as usize]);
        best.expect("every roll has a result")
    }
}
