//! `backgammon train`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::estimating::{NOTICE, add_probabilities, after_probabilities};
use crate::answer::{Answer, Command, Page, Values};
use crate::games::backgammon::{Board, Cube, Engine, Stakes, Weights};
use crate::report::prose;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Where to write the weights, for the option --weights of the other commands
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The games of self-play. Two cores play about 280 a second
    #[arg(long, value_name = "N", default_value = "900000", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The same seed gives the same weights, on any number of threads
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Answer {
        let training = Training {
            arguments: self,
            weights: Cached::default(),
            context: context.clone(),
        };
        Answer::new(training, context).noting(vec![NOTICE.into()])
    }
}

pub(super) struct Training {
    arguments: Arguments,
    weights: Cached<Weights>,
    context: Context,
}

impl Training {
    fn weights(&self) -> Result<&Weights> {
        let Arguments { games, seed, .. } = self.arguments;
        self.weights
            .get(|| Weights::train(games as usize, seed, &self.context))
    }
}

impl Command for Training {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon train";
        values.about.heading = "Values, of the opening position by the new networks";
        values.about.certifies = false;
        add_probabilities(values, |this| {
            let engine = Engine::new(&this.context).with_weights(this.weights()?.clone());
            let opening = engine.evaluate(&Board::opening(), 0, &Stakes::money(Cube::Absent))?;
            Ok(opening.probabilities)
        });
    }

    fn headline(&self) -> Result<Vec<String>> {
        Ok(after_probabilities(&[]))
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let Arguments { games, seed, .. } = self.arguments;
        page.begin(
            prose!("The opening position after {} games of self-play", games),
            "summary",
        );
        page.parameter("games", games);
        page.parameter("seed", seed);
        page.summary(|| self.headline())
    }

    fn side_file(&self) -> Option<(&'static str, &Path)> {
        Some(("the weights need a file", &self.arguments.file))
    }

    fn write_side_file(&self, _: &Answer, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.weights().map_err(io::Error::other)?.to_bytes())
    }
}
