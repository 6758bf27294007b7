//! Playing many games with a seeded generator. It follows the rules, and does not use the chain.

use rayon::prelude::*;
use rug::{Integer, Rational};

use super::Game;
use crate::number::Value;
use crate::number::decimal::power_of_ten;
use crate::runtime::Remedy;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;

const MOST_TURNS: u64 = 100_000_000_000;
/// Each batch has its own seed, so the result does not depend on the number of threads.
const BATCH: u64 = 1000;

/// The lengths of at least two games.
pub(crate) struct Sample {
    games: u64,
    sum: u128,
    sum_of_squares: u128,
}

impl Sample {
    pub(crate) fn play(game: &Game, games: u64, seed: u64) -> Result<Self> {
        let Value::Exact(mean) = game.mean()? else {
            return Err(Error::Input(
                "a game on this board may never end, so it cannot be played out; 'ladders length' shows the trap"
                    .into(),
            ));
        };
        if mean * games > MOST_TURNS {
            return Err(Error::Limit(format!(
                "{games} games would take over {MOST_TURNS} turns, which is the limit"
            ))
            .with(Remedy::new("lower {}", "games")));
        }
        // A roll is the first whose share of the 2^64 words covers the word drawn.
        let (board, law) = (&game.board, game.board.dice.law());
        let covered = law.weights.iter().scan(Integer::new(), |sum, (_, weight)| {
            *sum += weight;
            Some(((sum.clone() << 64u32) / &law.total).to_u128_wrapping())
        });
        let covered: Vec<u128> = covered.collect();
        let rests: Vec<(usize, bool)> = (0..=board.last)
            .map(|square| (board.resting(square), game.flips.contains(&square)))
            .collect();
        let play = |random: &mut fastrand::Rng| {
            let (mut square, mut turns) = (0, 0u128);
            while square != board.last {
                let word = u128::from(random.u64(..));
                square = match board.landing(
                    square,
                    law.weights[covered.partition_point(|&end| end <= word)].0,
                ) {
                    Some(landing) if rests[landing].1 => {
                        rests[if random.bool() {
                            landing + 1
                        } else {
                            landing - 1
                        }]
                        .0
                    }
                    Some(landing) => rests[landing].0,
                    None => square,
                };
                turns += 1;
            }
            turns
        };
        let (task, first_seed) = (
            Task::start("games", usize::try_from(games).ok()),
            fastrand::Rng::with_seed(seed).u64(..),
        );
        let batch = |index: u64| {
            let (mut random, count) = (
                fastrand::Rng::with_seed(first_seed.wrapping_add(index)).fork(),
                BATCH.min(games - index * BATCH),
            );
            let sums = (0..count)
                .map(|_| play(&mut random))
                .fold((0, 0), |(sum, squares), turns| {
                    (sum + turns, squares + turns * turns)
                });
            task.advance(count as usize).ok();
            sums
        };
        let (sum, sum_of_squares) = (0..games.div_ceil(BATCH))
            .into_par_iter()
            .map(batch)
            .reduce(|| (0, 0), |one, other| (one.0 + other.0, one.1 + other.1));
        Ok(Self {
            games,
            sum,
            sum_of_squares,
        })
    }

    pub(crate) fn mean(&self) -> Rational {
        Rational::from((self.sum, self.games))
    }

    /// The mean ± 1.96 standard errors, widened to six decimals.
    pub(crate) fn interval(&self) -> [Rational; 2] {
        let variance =
            (Rational::from(self.sum_of_squares) - self.mean() * self.sum) / (self.games - 1);
        let scale = power_of_ten(6);
        let square = variance / self.games * (Rational::from((196, 100)) * &scale).square();
        let (root, rest) = square.ceil().into_numer_denom().0.sqrt_rem(Integer::new());
        let (centre, radius) = (self.mean() * &scale, root + u32::from(!rest.is_zero()));
        [
            (centre.clone() - &radius).floor() / &scale,
            (centre + radius).ceil() / &scale,
        ]
    }
}
