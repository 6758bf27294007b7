//! Rollouts: the mean result of many games that the networks play out without a cube.
//!
//! With V the value at 0-ply, a game's result is V at its start plus the change of V in each turn.
//! That change is luck, whose mean over the rolls is 0, plus the amount by which V at 1-ply exceeds
//! V. To leave out the luck keeps the mean and removes most of the variance. The rest takes all 21
//! rolls to find, so it is found in one turn of every k from a random start, and counted k times.
//! The mean is still that of the results, however wrong V is.

use std::array::from_fn;

use fastrand::Rng;
use rayon::prelude::*;

use super::Engine;
use super::analysis::Probabilities;
use super::outcomes::{OUTCOMES, Outcomes, Payoff};
use super::search::{Search, mean, throw};
use crate::games::backgammon::board::Board;
use crate::games::backgammon::checkers::Sides;
use crate::number::Estimate;
use crate::runtime::error::{Error, Result};

/// The games whose seeds are drawn together. They are added up in the order of their seeds.
const BATCH: usize = 4096;
/// Single precision leaves an error of about this size, which no number of games removes.
const ROUNDING: f64 = 1e-6;

/// How a position is rolled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RolloutOptions {
    /// At least 2, and by default 5184.
    pub games: usize,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
    /// The variance is reduced by a mean over all the rolls in one turn of so many, by default 12.
    /// With 1 a game has the least variance and takes longest, and with 0 the results are used as
    /// they fall.
    pub lookahead: u32,
}

impl Default for RolloutOptions {
    fn default() -> Self {
        Self {
            games: 5184,
            seed: 1,
            lookahead: 12,
        }
    }
}

/// What a rollout found. Its errors are those of sampling: it estimates the value of the position
/// as the networks play it, which may differ from that with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rollout {
    /// The roller's.
    pub probabilities: Probabilities,
    /// The standard error of the probability of winning.
    pub win_error: Estimate,
    /// The standard error of the cubeless equity.
    pub cubeless_error: Estimate,
    /// The standard deviation of the points won in one game.
    pub deviation: Estimate,
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Default)]
struct Sample {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Sample {
    fn add(&mut self, value: f32) {
        let difference = f64::from(value) - self.mean;
        self.count += 1.;
        self.mean += difference / self.count;
        self.squares += difference * (f64::from(value) - self.mean);
    }

    fn deviation(&self) -> f64 {
        (self.squares / (self.count - 1.)).sqrt()
    }

    fn standard_error(&self) -> Estimate {
        Estimate::new((self.deviation() / self.count.sqrt()).max(ROUNDING))
    }
}

/// One game's estimate of the first roller's probabilities, and its result.
fn play_out(search: &mut Search, mut sides: Sides, lookahead: u32, seed: u64) -> [Outcomes; 2] {
    let mut random = Rng::with_seed(seed);
    let mut wait = random.u32(..lookahead.max(1));
    // Both are for whoever is to roll.
    let mut value = search.evaluate(&sides);
    let (mut estimate, mut is_turned) = (value, false);
    while sides.points_lost().is_none() {
        let (roll, number) = throw(&mut random);
        let (after, outcomes) = if wait == 0 && lookahead > 0 {
            let choices = search.choices(&sides, Payoff::MONEY);
            estimate = estimate.plus(lookahead as f32, mean(&choices).plus(-1., value));
            wait = lookahead;
            choices[number]
        } else {
            search.choose(&sides, roll, Payoff::MONEY)
        };
        (sides, value, estimate) = (after, outcomes.turned(), estimate.turned());
        (wait, is_turned) = (wait.saturating_sub(1), !is_turned);
    }
    let both = [if lookahead > 0 { estimate } else { value }, value];
    both.map(|outcomes| {
        if is_turned {
            outcomes.turned()
        } else {
            outcomes
        }
    })
}

impl Engine {
    /// Plays `board` to its end many times at 0-ply, on all cores. It also fails with fewer than
    /// two games.
    pub fn rollout(&self, board: &Board, options: RolloutOptions) -> Result<Rollout> {
        let RolloutOptions {
            games,
            seed,
            lookahead,
        } = options;
        if games < 2 {
            return Err(Error::input("a standard error needs at least 2 games"));
        }
        let tables = self.prepare(board, 0)?;
        let (mut random, task) = (
            Rng::with_seed(seed),
            self.context.task("games", Some(games)),
        );
        let mut outcomes = [Sample::default(); OUTCOMES];
        let (mut equity, mut points) = (Sample::default(), Sample::default());
        for played in (0..games).step_by(BATCH) {
            let seeds = Vec::from_iter((0..BATCH.min(games - played)).map(|_| random.u64(..)));
            let play = |search: &mut Search, seed: u64| {
                task.advance(1)?;
                Ok(play_out(search, board.sides, lookahead, seed))
            };
            let seeds = seeds.into_par_iter().with_max_len(32);
            let results = seeds.map_init(|| Search::new(&self.weights, &tables), play);
            for [estimate, result] in results.collect::<Result<Vec<_>>>()? {
                outcomes
                    .iter_mut()
                    .zip(estimate.0)
                    .for_each(|(sample, value)| sample.add(value));
                equity.add(Payoff::MONEY.equity(estimate));
                points.add(Payoff::MONEY.equity(result));
            }
        }
        let means = Outcomes(from_fn(|index| outcomes[index].mean as f32));
        Ok(Rollout {
            // To bring the probabilities into their order would bias the equity.
            probabilities: Probabilities {
                cubeless: Estimate::new(equity.mean),
                ..Probabilities::new(means)
            },
            win_error: outcomes[0].standard_error(),
            cubeless_error: equity.standard_error(),
            deviation: Estimate::new(points.deviation()),
        })
    }
}
