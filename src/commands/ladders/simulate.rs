//! `ladders simulate`

use std::path::Path;

use super::played::{Coin, Played};
use super::setup::{BoardOptions, Setup};
use crate::certificate::{Certificate, Citation};
use crate::chain::{Model, Quantity};
use crate::games::ladders::Sample;
use crate::linalg::Method;
use crate::number::Value;
use crate::report::{Answer, Part, Report, Table, prose, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

const STEMS: [&str; 4] = ["estimate", "low", "high", "mean"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many games to play
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100_000,
        allow_negative_numbers = true
    )]
    games: u64,
    /// The same seed plays the same games
    #[arg(long, default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    coin: Coin,
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path) -> Result<Simulation> {
        if self.games < 2 {
            return Err(Error::Input(
                "a confidence interval needs at least 2 games; raise --games".into(),
            ));
        }
        let setup = self.board.read(folder)?;
        let played = Played::new(&setup.board, self.coin.read(&setup.board)?, Method::Auto);
        Ok(Simulation {
            setup,
            played,
            coin: self.coin.coin,
            games: self.games,
            seed: self.seed,
            sample: Cached::default(),
        })
    }
}

pub(super) struct Simulation {
    setup: Setup,
    played: Played,
    coin: String,
    games: u64,
    seed: u64,
    sample: Cached<Sample>,
}

impl Simulation {
    fn sample(&self) -> Result<&Sample> {
        self.sample
            .get(|| Sample::play(self.played.game()?, self.games, self.seed))
    }
}

impl Answer for Simulation {
    fn stems(&self) -> Vec<String> {
        STEMS.map(String::from).into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        if STEMS.contains(&name) {
            Ok(())
        } else {
            Err(unknown_name(name, &self.stems()))
        }
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.require_name(name)?;
        Ok(match name {
            "mean" => self.played.value(Quantity::Steps)?,
            "estimate" => self.sample()?.mean().into(),
            end => self.sample()?.interval()[usize::from(end == "high")]
                .clone()
                .into(),
        })
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = self.setup.report(
            "ladders simulate",
            prose!("{} games from the seed {}", self.games, self.seed),
            "summary",
        );
        report.parameters.extend([
            ("coin", self.coin.clone()),
            ("games", self.games.to_string()),
            ("seed", self.seed.to_string()),
        ]);
        report.values = STEMS
            .into_iter()
            .map(|name| Ok((name.into(), self.value(name)?)))
            .collect::<Result<_>>()?;
        let [low, high] = self.sample()?.interval();
        let is_inside =
            matches!(self.value("mean")?, Value::Exact(mean) if low <= mean && mean <= high);
        report
            .parts
            .extend(self.played.describe()?.map(Part::Paragraph));
        report
            .parts
            .push(Part::Table(Table::summary(&report.values)));
        report.parts.push(Part::Paragraph(prose!(
            "The exact mean lies {} the 95% confidence interval from low to high, which is the estimate ± 1.96 standard errors. Such an interval proves nothing, and misses for about one seed in twenty.",
            if is_inside { "inside" } else { "outside" }
        )));
        Ok(report)
    }

    fn model(&self) -> Result<Model> {
        Ok(self.played.game()?.model())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.certify_value("mean", certificate).map(drop)
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        (name == "mean")
            .then(|| self.played.claim_from_start(certificate, Quantity::Steps))
            .transpose()
    }
}
