//! One file a command: arguments in, an [`Answer`] out. No mathematics, and no printing.

mod boards;
mod check;
mod conjecture;
mod grid;
mod regions;
mod squares;

use clap::Subcommand;

use crate::report::Answer;
use crate::runtime::error::{Error, Result};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Monopoly: shares of the time on each square and region
    #[command(subcommand)]
    Monopoly(Monopoly),
    /// Test a formula for the limit of the upper half's share
    ///
    /// With no arguments this tests the paper's conjecture on its whole table. The verdict is
    /// proved (exit 0), refuted (exit 1), or outside the theorem (exit 3).
    ///
    /// Values: limit, slope, predicted, verdict; for a board also upper, error, bound-exponent.
    /// With several dice or boards, add an index: `limit[2d6]`, `bound-exponent[1024,2d6]`.
    Conjecture(conjecture::Arguments),
    /// Check a certificate, and say what it proves
    Check(check::Arguments),
}

#[derive(Subcommand)]
pub(crate) enum Monopoly {
    /// Every square's long-run share in the corner model
    ///
    /// Time and memory grow with the square of the board: 16384 squares with 3d6 take about a
    /// second and 200 MB, and their fractions fill 626 MB of CSV.
    ///
    /// Values: `pi[i]`, upper, jail, lower; with --after also `p[t,i]`, and `p[i]` at the last step.
    Stationary(squares::Arguments),
    /// The shares of upper, jail and lower, over many sizes and dice
    ///
    /// Exact up to 2^22 squares; past that, a proved enclosure. Time grows about in step with the
    /// board: a million squares take seconds.
    ///
    /// Values: upper, jail, lower; with several boards `upper[1024,2d6]` and so on.
    Regions(regions::Arguments),
}

impl Command {
    /// Validates the arguments. The work is left to the answer.
    pub(crate) fn read(self) -> Result<Box<dyn Answer>> {
        Ok(match self {
            Self::Monopoly(Monopoly::Stationary(arguments)) => Box::new(arguments.read()?),
            Self::Monopoly(Monopoly::Regions(arguments)) => Box::new(arguments.read()?),
            Self::Conjecture(arguments) => Box::new(arguments.read()?),
            Self::Check(arguments) => Box::new(arguments.read()?),
        })
    }
}

/// clap's complaint and its tip, on one line.
pub(crate) fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let paragraphs = text.split("\n\n").filter(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let sentences: Vec<String> = paragraphs.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    Error::Input(format!("{}; see --help", sentences.join("; ").trim_start_matches("error: ")))
}
