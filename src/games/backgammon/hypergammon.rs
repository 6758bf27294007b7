//! Hypergammon: backgammon with one, two or three checkers a side, and no cube.
//!
//! The equities solve x(s) = Σ P(roll) · max −x(result). Hits make cycles, so they are a fixed
//! point. Its right side falls as x rises, so it turns upper bounds into lower bounds and the
//! reverse. Interval iteration starts from ±3 and rounds outwards in integers, and so every round
//! encloses the equities. A play whose upper bound is below another's lower bound is dropped.

use rayon::prelude::*;
use rug::{Integer, Rational};

use super::board::{Board, LegalPlay};
use super::checkers::{BAR, Checkers, Sides, mirrored, places};
use super::roll::Roll;
use crate::number::{Enclosure, Value};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Cached, Context};

const MAX_CHECKERS: usize = 3;
/// Bounds are in units of 2^−BITS, so that a sum over 36 throws fits in a word.
const BITS: u32 = 56;
/// The iteration stops at this width, which rounding would soon keep it from passing.
const WIDTH: i64 = 1 << 9;
/// The positions of one task.
const BLOCK: usize = 512;
/// Marks a roll's last play in a list of results.
const LAST: u32 = 1 << 31;

/// A lower and an upper bound.
type Bounds = [i64; 2];

/// A position of hypergammon, with best play by both sides. Gammons count 2 and backgammons 3.
///
/// The first question solves the game: with three checkers that takes up to 3 minutes and 4 GB.
/// Equities are enclosed to about 13 decimals.
///
/// ```
/// use markovq::backgammon::Hypergammon;
///
/// let game = Hypergammon::new(1, None, &markovq::Context::new())?;
/// assert_eq!(game.opening()?.decimal(9).unwrap(), "0.314256339");
/// # Ok::<(), markovq::Error>(())
/// ```
pub struct Hypergammon {
    pub(crate) checkers: usize,
    sides: Sides,
    /// By [`Hypergammon::index`].
    table: Cached<Vec<Bounds>>,
    /// The decimals that the equity with one checker should settle.
    pub(crate) digits: usize,
    pub(crate) context: Context,
}

/// A side's rank among those of so many checkers: Σ C(pₖ + k − 1, k), over its places in ascending
/// order.
#[inline]
fn rank(side: &Checkers, checkers: usize) -> usize {
    let (mut rank, mut k) = (0, checkers);
    for place in places(side.held) {
        for _ in 0..side.on(place) {
            rank += [
                place,
                place * (place + 1) / 2,
                place * (place + 1) * (place + 2) / 6,
            ][k - 1];
            k -= 1;
        }
    }
    rank
}

/// Every side of so many checkers, by its rank.
fn all_sides(checkers: usize) -> Vec<Checkers> {
    let mut all = vec![Checkers::default()];
    for _ in 0..checkers {
        for before in std::mem::take(&mut all) {
            for place in before.rearmost()..=BAR {
                let mut side = before;
                side.put(place);
                all.push(side);
            }
        }
    }
    all.sort_by_cached_key(|side| rank(side, checkers));
    all
}

/// Some positions with the same total of pips, and the results of the plays that may be best.
struct Block {
    positions: Vec<u32>,
    results: Vec<u32>,
}

impl Block {
    /// New bounds for its positions, from those of the `table`.
    fn improve(&mut self, table: &[Bounds]) -> Vec<Bounds> {
        let worth = |result: u32| {
            let [low, high] = table[(result & !LAST) as usize];
            [-high, -low]
        };
        let (mut read, mut kept) = (0, 0);
        let mut improved = Vec::with_capacity(self.positions.len());
        for _ in &self.positions {
            let mut sums = [0; 2];
            for ways in WAYS {
                let (first, mut best) = (read, worth(self.results[read]));
                while self.results[read] & LAST == 0 {
                    read += 1;
                    let [low, high] = worth(self.results[read]);
                    best = [best[0].max(low), best[1].max(high)];
                }
                read += 1;
                for place in first..read {
                    let result = self.results[place];
                    self.results[kept] = result & !LAST;
                    kept += usize::from(worth(result)[1] >= best[0]);
                }
                self.results[kept - 1] |= LAST;
                sums = [sums[0] + ways * best[0], sums[1] + ways * best[1]];
            }
            improved.push(outward(sums, 36));
        }
        self.results.truncate(kept);
        improved
    }
}

/// [`Roll::ways`] of each of [`Roll::all`].
const WAYS: [i64; Roll::COUNT] = [
    1, 2, 1, 2, 2, 1, 2, 2, 2, 1, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 1,
];

fn outward([low, high]: Bounds, divisor: i64) -> Bounds {
    [low.div_euclid(divisor), -(-high).div_euclid(divisor)]
}

fn value(bounds: Bounds) -> Value {
    let [low, high] = bounds.map(|end| Rational::from((end, Integer::from(1) << BITS)));
    match low == high {
        true => Value::Exact(low),
        false => Value::Enclosed(Enclosure::between([low, high], true)),
    }
}

impl Hypergammon {
    /// The game with so many `checkers` a side, from `board` or else from its start on the points
    /// 24, 23 and 22. Checkers that the board lacks are borne off. It solves nothing yet. It fails
    /// unless there are 1 to 3 checkers, and each side has from one to that many on the board.
    pub fn new(checkers: usize, board: Option<Board>, context: &Context) -> Result<Self> {
        if !(1..=MAX_CHECKERS).contains(&checkers) {
            let why = format!("hypergammon has 1 to {MAX_CHECKERS} checkers, not {checkers}");
            return Err(Error::input(why));
        }
        let start = Sides::starting(&[(24, 1), (23, 1), (22, 1)][..checkers]);
        let board = board.unwrap_or(start.into());
        let Sides { roller, opponent } = board.sides;
        let most = roller.left().max(opponent.left());
        if most > checkers {
            let why = format!(
                "a side has {most} checkers in this position, and only {checkers} in this game"
            );
            return Err(Error::input(why));
        }
        board.require_play()?;
        let [roller, opponent] =
            [roller, opponent].map(|side| Checkers::new(&side.counts(), checkers));
        Ok(Self {
            checkers,
            sides: Sides { roller, opponent },
            table: Cached::default(),
            digits: 13,
            context: context.clone(),
        })
    }

    /// The position.
    pub fn board(&self) -> Board {
        self.sides.into()
    }

    /// The results of a position's plays mostly share the opponent, and so lie close together.
    fn index(&self, sides: &Sides) -> usize {
        let count = [26, 351, 3276][self.checkers - 1];
        rank(&sides.roller, self.checkers) * count + rank(&sides.opponent, self.checkers)
    }

    fn solve(&self) -> Result<Vec<Bounds>> {
        let all = all_sides(self.checkers);
        let mut table = vec![[-3 << BITS, 3 << BITS]; all.len() * all.len()];
        let pips = Vec::from_iter(all.iter().map(Checkers::pips));
        let most_pips = self.sides.roller.pips() + self.sides.opponent.pips();
        let can_follow = |sides: &Sides, pips: usize| {
            self.sides.has_contact() || (!sides.has_contact() && pips <= most_pips)
        };
        // By their pips, since every play but a hit or a dance lowers those.
        let mut layers = vec![Vec::new(); 2 * BAR * self.checkers + 1];
        for (column, &opponent) in all.iter().enumerate() {
            for (row, &roller) in all.iter().enumerate().skip(1) {
                let (sides, index) = (Sides { roller, opponent }, row * all.len() + column);
                if let Some(points) = sides.points_lost() {
                    table[index] = [-(points as i64) << BITS; 2];
                } else if roller.held & mirrored(opponent.held) == 0
                    && can_follow(&sides, pips[row] + pips[column])
                {
                    layers[pips[row] + pips[column]].push(index as u32);
                }
            }
        }
        let positions: usize = layers.iter().map(Vec::len).sum();
        // A roll has nearly 2 plays for each checker, at 4 bytes each.
        let bytes = positions * Roll::COUNT * 7 * self.checkers;
        let work = || format!("a table of {positions} positions");
        self.context.require_memory(bytes as u128, work)?;
        let task = self.context.task("positions", Some(positions));
        let list = |positions: &[u32]| {
            task.advance(positions.len())?;
            Ok(self.block(&all, positions))
        };
        let list = |layer: &Vec<u32>| layer.par_chunks(BLOCK).map(list).collect();
        let mut layers: Vec<Vec<Block>> = layers.iter().map(list).collect::<Result<_>>()?;
        drop(task);

        let task = self.context.task("rounds", None);
        loop {
            let (mut widest, mut has_changed) = (0, false);
            for layer in &mut layers {
                self.context.poll()?;
                let improved: Vec<_> = layer
                    .par_iter_mut()
                    .map(|block| block.improve(&table))
                    .collect();
                let positions = layer.iter().flat_map(|block| &block.positions);
                for (&index, bounds) in positions.zip(improved.into_iter().flatten()) {
                    has_changed |= std::mem::replace(&mut table[index as usize], bounds) != bounds;
                    widest = widest.max(bounds[1] - bounds[0]);
                }
            }
            task.advance(1)?;
            if widest <= WIDTH || !has_changed {
                return Ok(table);
            }
        }
    }

    fn block(&self, all: &[Checkers], positions: &[u32]) -> Block {
        let (mut results, mut plays) = (Vec::new(), Vec::new());
        for &index in positions {
            let sides = Sides {
                roller: all[index as usize / all.len()],
                opponent: all[index as usize % all.len()],
            };
            for roll in Roll::all() {
                sides.play(roll, &mut plays);
                results.extend(plays.iter().map(|play| self.index(&play.after) as u32));
                *results.last_mut().expect("a roll has a result") |= LAST;
            }
        }
        results.shrink_to_fit();
        Block {
            positions: positions.to_vec(),
            results,
        }
    }

    /// The plays of `roll`, with bounds on their equities.
    fn bounded_plays(&self, roll: Roll) -> Result<Vec<(LegalPlay, Bounds)>> {
        let table = self.table.get(|| self.solve())?;
        let bounded = |play| {
            let play = LegalPlay::new(&self.sides, &play);
            let [low, high] = table[self.index(&play.after.sides)];
            (play, [-high, -low])
        };
        let mut plays = Vec::from_iter(self.sides.plays(roll).into_iter().map(bounded));
        plays.sort_by_key(|(_, [low, _])| -low);
        Ok(plays)
    }

    /// Each play of `roll` from the best, with its equity, and whether it may be best: several
    /// may, if their enclosures overlap.
    pub fn plays(&self, roll: Roll) -> Result<Vec<(LegalPlay, Value, bool)>> {
        let plays = self.bounded_plays(roll)?;
        let assured = plays[0].1[0];
        let valued = |(play, bounds): (_, Bounds)| (play, value(bounds), bounds[1] >= assured);
        Ok(plays.into_iter().map(valued).collect())
    }

    /// The roller's equity if the roll is no double, as a game's first is not.
    pub fn opening(&self) -> Result<Value> {
        let mut sums = [0; 2];
        for roll in Roll::all().filter(|roll| !roll.is_double()) {
            let plays = self.bounded_plays(roll)?;
            for (end, sum) in sums.iter_mut().enumerate() {
                *sum += plays
                    .iter()
                    .fold(i64::MIN, |best, (_, bounds)| best.max(bounds[end]));
            }
        }
        Ok(value(outward(sums, 15)))
    }

    /// The table's bounds on the roller's equity, with any roll.
    pub(crate) fn tabulated(&self) -> Result<Value> {
        let table = self.table.get(|| self.solve())?;
        Ok(value(table[self.index(&self.sides)]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The model shares neither the move generator nor the solver with the table.
    #[test]
    fn the_table_for_one_checker_encloses_the_values_of_the_model() {
        let context = Context::new();
        let start = Hypergammon::new(1, None, &context).unwrap();
        let (table, inquiry) = (start.solve().unwrap(), start.inquiry().unwrap());
        let mut compared = 0;
        for state in 0..inquiry.model.states() {
            let name = inquiry.model.state_name(state).unwrap();
            let digits = name.split(|symbol: char| !symbol.is_ascii_digit());
            let numbers = Vec::from_iter(digits.filter_map(|word| word.parse::<usize>().ok()));
            if let [1, mover, other @ 1..=BAR, 0, 0] = numbers[..] {
                let [roller, opponent] = [mover, other].map(|place| all_sides(1)[place]);
                let [low, high] = table[start.index(&Sides { roller, opponent })];
                let found = Value::from(inquiry.value_in(state).unwrap());
                let units = (found.number().unwrap().clone() << BITS).round();
                assert!(low - 4 <= units && units <= high + 4, "{name}");
                assert!(high - low <= WIDTH);
                compared += 1;
            }
        }
        assert!(compared > 400, "{compared}");
    }

    #[test]
    fn ranks_number_the_sides_and_ways_are_those_of_the_rolls() {
        for (checkers, count) in [(1, 26), (2, 351), (3, 3276)] {
            let all = all_sides(checkers);
            assert!(all.iter().map(|side| rank(side, checkers)).eq(0..count));
        }
        assert!(Roll::all().map(|roll| roll.ways() as i64).eq(WAYS));
    }
}
