//! Estimates for the full game. Nothing here is proved, and nothing exact depends on it.
//!
//! | file | holds |
//! |---|---|
//! | `inputs`, `network`, `weights`, `train` | The neural networks, and their training by self-play |
//! | `outcomes`, `tables`, `search` | The probabilities of a position, by looking ahead |
//! | `stakes`, `match_equities` | The score and the cube |
//! | `analysis`, `rollout`, `rating` | The questions |

mod analysis;
mod inputs;
mod match_equities;
mod network;
mod outcomes;
mod rating;
mod rollout;
mod search;
mod stakes;
mod tables;
#[cfg(test)]
mod tests;
mod train;
mod weights;

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

pub use analysis::{Evaluation, Probabilities, RankedPlay};
pub use rating::{Mistake, Rating};
pub use rollout::{Rollout, RolloutOptions};
pub use stakes::Stakes;
use tables::Tables;
pub use weights::Weights;

use super::board::Board;
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, locked};

/// Each ply takes 21 times as long as the one before.
pub(crate) const MAX_PLY: usize = 3;

/// Estimates any position by neural networks, and by the exact tables once both sides are home.
///
/// A ply is one roll ahead, so 0-ply is the networks' own view. Its methods fail if the game is
/// over, if the ply is above 3, or if the context stops the work.
///
/// ```
/// use markovq::backgammon::{Board, Cube, Engine, Stakes};
///
/// let engine = Engine::new(&markovq::Context::new());
/// let cubeless = Stakes::money(Cube::Absent);
/// let plays = engine.plays(&Board::opening(), "3-1".parse()?, 0, &cubeless)?;
/// assert_eq!(plays[0].play.to_string(), "8/5 6/5");
/// assert!(plays[0].equity.value() > 0.1);
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    weights: Cow<'static, Weights>,
    /// The latest, which also serve the rest of their game.
    tables: Mutex<Arc<Tables>>,
    context: Context,
}

impl Engine {
    /// With the weights that are built in.
    pub fn new(context: &Context) -> Self {
        Self {
            weights: Cow::Borrowed(&weights::BUILT_IN),
            tables: Mutex::default(),
            context: context.clone(),
        }
    }

    /// With other weights.
    #[must_use]
    pub fn with_weights(mut self, weights: Weights) -> Self {
        self.weights = Cow::Owned(weights);
        self
    }

    /// Checks a question, and gives the tables for it.
    fn prepare(&self, board: &Board, ply: usize) -> Result<Arc<Tables>> {
        board.require_play()?;
        if ply > MAX_PLY {
            let why = format!("a search looks at most {MAX_PLY} plies ahead, not {ply}");
            return Err(Error::too_large(why));
        }
        self.context.poll()?;
        let mut tables = Arc::clone(&locked(&self.tables));
        if !tables.is_two_sided(&board.sides) {
            tables = Arc::new(Tables::of(&board.sides, &self.context)?);
            *locked(&self.tables) = Arc::clone(&tables);
        }
        Ok(tables)
    }
}
