//! One file a command: arguments in, an [`Answer`] out. No mathematics, and no printing.
//! `answer/command.rs` tells how to write one.

pub(crate) mod appendix;
mod backgammon;
mod cases;
pub(crate) mod chains;
mod check;
mod guess;
mod ladders;
mod moment;
mod monopoly;
mod prove;
mod question;
mod solver;
mod table;
mod timing;
mod verify;
mod words;

use std::path::Path;

use crate::answer::{Answer, describe};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Remedy};

pub use prove::Passage;
#[cfg(fuzzing)]
pub(crate) use words::read_for_claim;
pub use words::run;
pub(crate) use words::usage_error;

// Every command that has an answer, with its arguments.
#[derive(clap::Subcommand)]
pub(crate) enum Request {
    /// Monopoly: shares of the time on each square and region
    #[command(subcommand)]
    Monopoly(monopoly::Monopoly),
    /// Chutes and Ladders: lengths, limits, races and the best use of a coin
    #[command(subcommand)]
    Ladders(ladders::Ladders),
    /// Backgammon: exact bear-offs, cube decisions, hypergammon, and estimates with contact
    #[command(subcommand)]
    Backgammon(backgammon::Backgammon),
    /// Test a formula for the limit of the upper half's share
    ///
    /// With no arguments this tests the paper's conjecture on its whole table. The verdict is
    /// proved (exit 0), refuted (exit 1), or outside the theorem (exit 3).
    Conjecture(monopoly::conjecture::Arguments),
    /// Any model: probabilities, rewards and best strategies, asked in PRISM's language of
    /// properties
    ///
    /// With no property, it reports the model's size.
    Ask(chains::ask::Arguments),
    /// Any chain: its classes, their periods, and reversibility
    Classify(chains::classify::Arguments),
    /// Any chain: a stationary distribution for each closed class, or the long run from a start
    Stationary(chains::stationary::Arguments),
    /// Any chain: the probability of reaching a target, the time that it takes, and the reward
    Reach(chains::reach::Arguments),
    /// Any chain: the distribution after some steps
    ///
    /// Each step lengthens the fractions, so the time grows with the square of the steps.
    After(chains::after::Arguments),
    /// Tabulate properties of a model, or the values of commands, over ranges
    #[command(long_about = table::HELP)]
    Table(table::Arguments),
    /// Guess a formula, a recurrence and a limit from the first terms of a sequence
    #[command(long_about = guess::HELP)]
    Guess(guess::Arguments),
    /// Prove a formula or a limit for every size of a model in PRISM's language
    #[command(long_about = prove::HELP)]
    Prove(prove::Arguments),
    /// Try a claim on every case of its ranges, or all the claims of a file
    #[command(long_about = verify::HELP)]
    Verify(verify::Arguments),
    /// Check a certificate, and say what it proves
    Check(check::Arguments),
}

impl Request {
    /// Validates the arguments, and reads any file from `folder`. The work is left to the answer.
    pub(crate) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        Ok(match self {
            Self::Monopoly(command) => command.read(folder, context)?,
            Self::Conjecture(arguments) => arguments.read(context)?,
            Self::Ask(arguments) => arguments.read(folder, context)?,
            Self::Classify(arguments) => arguments.read(folder, context)?,
            Self::Stationary(arguments) => arguments.read(folder, context)?,
            Self::Reach(arguments) => arguments.read(folder, context)?,
            Self::Backgammon(command) => command.read(folder, context)?,
            Self::Ladders(command) => command.read(folder, context)?,
            Self::After(arguments) => arguments.read(folder, context)?,
            Self::Table(arguments) => arguments.read(folder, context)?,
            Self::Guess(arguments) => arguments.read(folder, context)?,
            Self::Prove(arguments) => arguments.read(folder, context)?,
            Self::Verify(arguments) => arguments.read(context)?,
            Self::Check(arguments) => arguments.read(context),
        })
    }
}

/// Adds each command's values to its help.
pub(crate) fn with_values(mut line: clap::Command) -> clap::Command {
    backgammon::describe_values(&mut line);
    chains::describe_values(&mut line);
    monopoly::describe_values(&mut line);
    ladders::describe_values(&mut line);
    describe::<guess::Guessing>(&mut line);
    describe::<prove::Proving>(&mut line);
    describe::<verify::Verification>(&mut line);
    describe::<check::Check>(&mut line);
    line
}

/// The refusal of a certificate that could not hold what it is for.
fn not_covered(name: &str) -> Error {
    Error::input(format!("certificates do not cover {name}")).with(Remedy::leave_out("certificate"))
}
