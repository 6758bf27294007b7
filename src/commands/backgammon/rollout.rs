//! `backgammon rollout`

use std::path::Path;

use super::estimating::{
    BoardArguments, NOTICE, WeightsOption, add_probabilities, after_probabilities,
};
use super::facts::diagram;
use crate::answer::{Answer, Command, Page, Values};
use crate::games::backgammon::{Board, Engine, Rollout, RolloutOptions};
use crate::report::figure::Drawing;
use crate::report::prose;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// The games to play. Four times as many halve the standard errors
    #[arg(long, value_name = "N", default_value_t = RolloutOptions::default().games as u32, value_parser = clap::value_parser!(u32).range(2..))]
    games: u32,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, value_name = "S", default_value_t = RolloutOptions::default().seed)]
    seed: u64,
    /// Reduce the variance by a mean over all the rolls in one turn of K. With 1 each game is
    /// slowest and tells most; 0 takes the results as they fall
    #[arg(long, value_name = "K", default_value_t = RolloutOptions::default().lookahead, value_parser = clap::value_parser!(u32).range(..=36))]
    lookahead: u32,
    #[command(flatten)]
    weights: WeightsOption,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        let board = self.board.read()?;
        let rolling = RollingOut {
            board,
            options: RolloutOptions {
                games: self.games as usize,
                seed: self.seed,
                lookahead: self.lookahead,
            },
            engine: self.weights.engine(folder, context)?,
            rollout: Cached::default(),
        };
        let notices = [vec![NOTICE.into()], board.notices()].concat();
        Ok(Answer::new(rolling, context).noting(notices))
    }
}

pub(super) struct RollingOut {
    board: Board,
    options: RolloutOptions,
    engine: Engine,
    rollout: Cached<Rollout>,
}

impl RollingOut {
    fn rollout(&self) -> Result<&Rollout> {
        self.rollout
            .get(|| self.engine.rollout(&self.board, self.options))
    }
}

impl Command for RollingOut {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon rollout";
        values.about.certifies = false;
        add_probabilities(values, |this| Ok(this.rollout()?.probabilities));
        values.plain("win-error", "The standard error of win", |this| {
            this.rollout().map(|rollout| rollout.win_error)
        });
        values.plain("cubeless-error", "The standard error of cubeless", |this| {
            this.rollout().map(|rollout| rollout.cubeless_error)
        });
        let help = "The standard deviation of the points won in one game";
        values.plain("deviation", help, |this| {
            this.rollout().map(|rollout| rollout.deviation)
        });
    }

    fn headline(&self) -> Result<Vec<String>> {
        Ok(after_probabilities(&[
            "win-error",
            "cubeless-error",
            "deviation",
        ]))
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let RolloutOptions {
            games,
            seed,
            lookahead,
        } = self.options;
        page.begin(prose!("A rollout of {}", self.board), "summary");
        page.parameter("position", self.board);
        page.parameter("games", games);
        page.parameter("seed", seed);
        page.parameter("lookahead", lookahead);
        page.paragraph(prose!(
            "The networks played {} games to their end at 0-ply, without a cube, from the seed {}. \
             The standard errors are those of sampling, and leave out what the networks' own \
             mistakes may cost either side.",
            games,
            seed
        ));
        page.summary(|| self.headline())
    }

    fn figure(&self) -> Result<Drawing> {
        let equity = self.rollout()?.probabilities.cubeless.value();
        Ok(diagram(
            &self.board,
            &format!("Estimated cubeless equity: {equity:.3}"),
        ))
    }
}
