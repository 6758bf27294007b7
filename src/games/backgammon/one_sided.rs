//! Bearing off in the fewest rolls on average.
//!
//! The mean rolls of a position are 1 + Σ P(roll) · min mean(result), over the results of each
//! roll. Every result has a lower index, so the positions are solved in the order of their indices.

use rug::ops::Pow;
use rug::{Integer, Rational};
use ruint::aliases::U192;

use super::checkers::Sides;
use super::play::{self, Play};
use super::position::{POINTS, Position, require_checkers};
use super::roll::Roll;
use super::scaled::{Thirtysixths, integer};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Cached, Context};

/// No position takes more under best play. Each division checks that.
const MAX_ROLLS: usize = 33;

/// Every position of up to some number of checkers, played for the fewest rolls on average.
///
/// Of plays that tie, the one whose result has the lowest [index](Position::index) is made. The
/// means do not depend on that, but the distributions do. A question about a position that it
/// does not hold is an error.
#[derive(Debug)]
pub struct OneSidedDatabase {
    positions: Vec<Position>,
    /// Times `scale`.
    means: Vec<U192>,
    scale: Integer,
    /// For each roll, the index of the result of the best play.
    best: Vec<[u32; Roll::COUNT]>,
    /// Entry t is the probability of t rolls, times 36^t.
    distributions: Cached<Vec<Vec<U192>>>,
    context: Context,
}

/// The positions that are solved so far. The best play of a roll is its first move followed by the
/// best use of the other dice, so the plays need never be listed.
struct Minima {
    means: Vec<U192>,
    /// By position and die: the best result of playing the die once, twice and three times.
    after_die: Vec<[[u32; 3]; 6]>,
}

/// The indices of the results of playing one die.
#[derive(Default)]
struct FirstMoves {
    results: [u32; POINTS],
    count: usize,
}

impl FirstMoves {
    fn new(sides: &Sides, die: usize) -> Self {
        let mut moves = Self::default();
        for (_, next) in sides.steps(die) {
            moves.results[moves.count] = next.roller.home_board().index() as u32;
            moves.count += 1;
        }
        moves
    }

    fn results(&self) -> impl Iterator<Item = u32> {
        self.results[..self.count].iter().copied()
    }
}

impl Minima {
    fn best(&self, results: impl IntoIterator<Item = u32>) -> u32 {
        let rank = |&result: &u32| (self.means[result as usize], result);
        let best = results.into_iter().min_by_key(rank);
        best.expect("a position with a checker can play any die")
    }

    /// The best result of one of the `first` moves, and then of `die` so many `times`.
    fn best_after(&self, first: &FirstMoves, die: usize, times: usize) -> u32 {
        let go_on = |result: u32| self.after_die[result as usize][die - 1][times - 1];
        self.best(first.results().map(go_on))
    }

    /// The best result of `roll`. `first` has the moves of each die.
    fn best_of_roll(&self, first: &[FirstMoves; 6], roll: Roll) -> u32 {
        let (high, low) = (roll.high, roll.low);
        if roll.is_double() {
            return self.best_after(&first[high - 1], high, 3);
        }
        self.best([
            self.best_after(&first[high - 1], low, 1),
            self.best_after(&first[low - 1], high, 1),
        ])
    }

    /// A position's entry in `after_die`.
    fn best_of_each_die(&self, first: &[FirstMoves; 6]) -> [[u32; 3]; 6] {
        std::array::from_fn(|place| {
            let (moves, die) = (&first[place], place + 1);
            [
                self.best(moves.results()),
                self.best_after(moves, die, 1),
                self.best_after(moves, die, 2),
            ]
        })
    }
}

impl OneSidedDatabase {
    /// Solves every position of at most this many `checkers`. There are 54,264 for all fifteen. It
    /// fails if a side cannot have so many checkers, or the context stops the work.
    pub fn solve(checkers: usize, context: &Context) -> Result<Self> {
        require_checkers(checkers)?;
        let positions = Position::all(checkers);
        let one = U192::from(36).pow(U192::from(MAX_ROLLS));
        let thirtysixths = Thirtysixths::new();
        let mut minima = Minima {
            means: vec![U192::ZERO],
            after_die: vec![[[0; 3]; 6]],
        };
        let mut best = vec![[0; Roll::COUNT]];
        for &position in &positions[1..] {
            context.poll()?;
            let sides = position.alone();
            let first = std::array::from_fn(|place| FirstMoves::new(&sides, place + 1));
            let (mut results, mut sum) = ([0; Roll::COUNT], U192::ZERO);
            for (result, roll) in results.iter_mut().zip(Roll::all()) {
                *result = minima.best_of_roll(&first, roll);
                for _ in 0..roll.ways() {
                    sum += minima.means[*result as usize];
                }
            }
            minima.after_die.push(minima.best_of_each_die(&first));
            minima.means.push(one + thirtysixths.of(sum));
            best.push(results);
        }
        Ok(Self {
            positions,
            means: minima.means,
            scale: integer(one),
            best,
            distributions: Cached::default(),
            context: context.clone(),
        })
    }

    /// Its positions, by their indices. The first has no checker.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    fn index(&self, position: Position) -> Result<usize> {
        let index = position.index();
        if index < self.positions.len() {
            return Ok(index);
        }
        let why = format!("{position} has more checkers than this database holds");
        Err(Error::input(why))
    }

    fn mean_at(&self, index: usize) -> Rational {
        (integer(self.means[index]), &self.scale).into()
    }

    /// The rolls that `position` needs on average.
    pub fn mean(&self, position: Position) -> Result<Rational> {
        Ok(self.mean_at(self.index(position)?))
    }

    /// The sum of the means of all its positions.
    pub fn sum_of_means(&self) -> Rational {
        let sum: Integer = self.means.iter().copied().map(integer).sum();
        (sum, &self.scale).into()
    }

    /// The pips of the rolls that are needed on average, beyond the pip count.
    pub fn wastage(&self, position: Position) -> Result<Rational> {
        Ok(self.mean(position)? * Roll::mean_pips() - position.pips())
    }

    /// The plays of `roll`, each with the mean rolls that are then left.
    pub(super) fn plays(&self, position: Position, roll: Roll) -> Result<Vec<Play<Rational>>> {
        self.index(position)?;
        let mean = |result: Position| self.mean_at(result.index());
        Ok(play::ranked(position, roll, mean, Rational::clone))
    }

    /// Entry t is the number of ways in which t throws bear off `position` with the last.
    fn ways(&self, position: Position) -> Result<&[U192]> {
        let index = self.index(position)?;
        Ok(&self.distributions.get(|| self.count_ways())?[index])
    }

    fn count_ways(&self) -> Result<Vec<Vec<U192>>> {
        let mut all = vec![vec![U192::from(1)]];
        for results in &self.best[1..] {
            self.context.poll()?;
            let lengths = results.iter().map(|&result| all[result as usize].len());
            let mut by_rolls = vec![U192::ZERO; 1 + lengths.max().unwrap_or(0)];
            for (&result, roll) in results.iter().zip(Roll::all()) {
                for (sum, &ways) in by_rolls[1..].iter_mut().zip(&all[result as usize]) {
                    *sum += if roll.is_double() { ways } else { ways + ways };
                }
            }
            all.push(by_rolls);
        }
        Ok(all)
    }

    /// For each position, the probabilities of more than 0, 1, 2, … rolls, in floating point.
    pub(super) fn unfinished<const ROLLS: usize>(&self) -> Vec<[f32; ROLLS]> {
        let mut all = vec![[0.; ROLLS]];
        for results in &self.best[1..] {
            let mut throws = [0.; ROLLS];
            throws[0] = 36.;
            for (&result, roll) in results.iter().zip(Roll::all()) {
                for (sum, later) in throws[1..].iter_mut().zip(&all[result as usize]) {
                    *sum += roll.ways() as f32 * later;
                }
            }
            all.push(throws.map(|sum: f32| sum / 36.));
        }
        all
    }

    /// The numbers of rolls that `position` can take, ascending.
    pub fn possible_rolls(&self, position: Position) -> Result<Vec<usize>> {
        let ways = self.ways(position)?;
        let is_possible = |&rolls: &usize| !ways[rolls].is_zero();
        Ok((0..ways.len()).filter(is_possible).collect())
    }

    /// The probability that `position` takes exactly so many `rolls`.
    pub fn exactly(&self, position: Position, rolls: usize) -> Result<Rational> {
        Ok(match self.ways(position)?.get(rolls) {
            Some(&ways) => (integer(ways), Integer::from(36).pow(rolls as u32)).into(),
            None => Rational::new(),
        })
    }

    /// The probability that `roller` finishes first, if both play for the fewest rolls.
    pub(super) fn win(&self, roller: Position, opponent: Position) -> Result<Rational> {
        let (mut win, mut opponent_unfinished) = (Rational::new(), Rational::from(1));
        for rolls in 0..=MAX_ROLLS {
            win += self.exactly(roller, rolls)? * &opponent_unfinished;
            opponent_unfinished -= self.exactly(opponent, rolls)?;
        }
        Ok(win)
    }
}
