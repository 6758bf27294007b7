//! The commands on Chutes and Ladders.

mod length;
mod limit;
mod paradoxes;
mod played;
mod race;
mod setup;
mod simulate;
mod strategies;

use std::path::Path;

use crate::report::Answer;
use crate::runtime::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Ladders {
    /// The length of a game in turns: its mean, variance, quantiles and whole distribution
    ///
    /// Values: mean, variance, probability (of ending), `mean[SQUARE]`, median, mode, shortest,
    /// `quantile[0.9]`, `within[T]`, `exactly[T]`, flips.
    Length(length::Arguments),
    /// The mean length as one face's chance p tends to 1, and the loops that make it diverge
    ///
    /// Values: limit, order, coefficient, at-one, function, `feeders[SQUARE]`; for several faces
    /// `limit[3]`, `feeders[3,53]` and so on.
    Limit(limit::Arguments),
    /// Each player's chance of winning, to any number of certified digits
    ///
    /// The chances are enclosures, so --get needs --digits. Values: `win[1]` to `win[K]`.
    Race(race::Arguments),
    /// Compare the ways to use the coin, the best of all among them
    ///
    /// Values: `mean[never]`, `variance[optimal]`, and so on for each strategy of --coin.
    Strategies(strategies::Arguments),
    /// Every added chute that shortens the game, and every added ladder that lengthens it
    ///
    /// Values: chutes and ladders (how many), mean, and `mean[FROM:TO]` with any one jump added.
    Paradoxes(paradoxes::Arguments),
    /// Play many games from a seed, beside the exact mean
    ///
    /// Values: estimate, low and high (a 95% confidence interval), mean.
    Simulate(simulate::Arguments),
}

impl Ladders {
    pub(super) fn read(self, folder: &Path) -> Result<Box<dyn Answer>> {
        Ok(match self {
            Self::Length(arguments) => Box::new(arguments.read(folder)?),
            Self::Limit(arguments) => Box::new(arguments.read(folder)?),
            Self::Race(arguments) => Box::new(arguments.read(folder)?),
            Self::Strategies(arguments) => Box::new(arguments.read(folder)?),
            Self::Paradoxes(arguments) => Box::new(arguments.read(folder)?),
            Self::Simulate(arguments) => Box::new(arguments.read(folder)?),
        })
    }
}
