//! The commands on backgammon.

mod audit;
mod database;
mod estimating;
mod evaluate;
mod facts;
mod hyper;
mod match_equity;
mod play;
mod race;
mod rate;
mod reading;
mod rollout;
mod rolls;
mod table_options;
mod take;
mod train;

use std::path::Path;

use crate::answer::{Answer, describe};
use crate::runtime::Context;
use crate::runtime::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Backgammon {
    /// The number of positions, the opening pip count and the mean roll; or the counts of any
    /// position
    Facts(facts::Arguments),
    /// The rolls that one side needs to bear off, with best play
    Rolls(rolls::Arguments),
    /// Two bear-offs for money: the winning chance, the equities and the cube action
    ///
    /// Time and memory grow with the product of the sides' positions: six checkers each take a
    /// second.
    Race(race::Arguments),
    /// The whole one-sided or two-sided table; write it with -o FILE.csv or FILE.json
    Database(database::Arguments),
    /// Thorp's count, Keith's count and the 8-9-12 rule against the exact cube action
    Audit(audit::Arguments),
    /// Take points, double points and gammon prices, for money or at a match score
    Take(take::Arguments),
    /// A match equity table from a file or a model, beside Janowski's formulas and Neil's numbers
    Match(match_equity::Arguments),
    /// Hypergammon, with up to three checkers a side: proved equities and best plays
    ///
    /// Only one checker has a certificate. Two take under a second, and three take up to 3
    /// minutes and 4 GB.
    Hyper(hyper::Arguments),
    /// Any position: the legal plays of a roll, and an estimate of the best
    Play(play::Arguments),
    /// Any position: estimates of the outcomes and of the cube action, for money or in a match
    Evaluate(estimating::QuestionArguments),
    /// Any position: estimates from playing it out many times, with standard errors
    Rollout(rollout::Arguments),
    /// A recorded match: estimates of each player's performance rating and worst errors
    Rate(rate::Arguments),
    /// Train the neural networks anew, by self-play
    Train(train::Arguments),
}

impl Backgammon {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        match self {
            Self::Facts(arguments) => arguments.read(context),
            Self::Rolls(arguments) => arguments.read(context),
            Self::Race(arguments) => arguments.read(context),
            Self::Database(arguments) => Ok(arguments.read(context)),
            Self::Audit(arguments) => Ok(arguments.read(context)),
            Self::Take(arguments) => arguments.read(folder, context),
            Self::Match(arguments) => arguments.read(folder, context),
            Self::Hyper(arguments) => arguments.read(context),
            Self::Play(arguments) => arguments.read(folder, context),
            Self::Evaluate(arguments) => evaluate::Evaluating::read(&arguments, folder, context),
            Self::Rollout(arguments) => arguments.read(folder, context),
            Self::Rate(arguments) => arguments.read(folder, context),
            Self::Train(arguments) => Ok(arguments.read(context)),
        }
    }
}

/// Adds each command's values to its help.
pub(super) fn describe_values(line: &mut clap::Command) {
    describe::<facts::Facts>(line);
    describe::<rolls::Rolls>(line);
    describe::<race::Racing>(line);
    describe::<database::OneSided>(line);
    describe::<database::TwoSided>(line);
    describe::<audit::Auditing>(line);
    describe::<take::Take>(line);
    describe::<match_equity::Match>(line);
    describe::<hyper::Hyper>(line);
    describe::<play::Playing>(line);
    describe::<evaluate::Evaluating>(line);
    describe::<rollout::RollingOut>(line);
    describe::<rate::Rate>(line);
    describe::<train::Training>(line);
}
