//! The options that choose a match equity table.

use std::path::{Path, PathBuf};

use rug::Rational;

use super::reading;
use crate::games::backgammon::{MAX_POINTS, MatchTable};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice};

/// The points that an argument may name.
pub(super) const POINTS: std::ops::RangeInclusive<i64> = 1..=MAX_POINTS as i64;

#[derive(clap::Args)]
#[command(next_help_heading = "The match equity table")]
pub(super) struct TableOptions {
    /// A table in GNU Backgammon's XML, or as CSV [default: the model]
    #[arg(long, value_name = "FILE")]
    met: Option<PathBuf>,
    /// In the model, the share of games that end in a gammon
    #[arg(long, value_name = "SHARE", default_value = "1/4", value_parser = reading::share, conflicts_with = "met")]
    gammon_rate: Rational,
    /// In the model, the share of games before the Crawford game that are played for twice the
    /// stake [default: 0, but 3/4 in play, evaluate and rate]
    #[arg(long, value_name = "SHARE", value_parser = reading::share, conflicts_with = "met")]
    doubled: Option<Rational>,
}

impl TableOptions {
    pub(super) fn is_model(&self) -> bool {
        self.met.is_none()
    }

    /// For a game for money.
    pub(super) fn refuse_file(&self) -> Result<()> {
        match self.met {
            Some(_) => Err(Error::input("--met is for a match; add --score")),
            None => Ok(()),
        }
    }

    /// `length` is that of the model.
    pub(super) fn read(
        &self,
        folder: &Path,
        length: usize,
        context: &Context,
    ) -> Result<(MatchTable, Vec<Notice>)> {
        self.read_with(Rational::ZERO, folder, length, context)
    }

    /// The same for real play, in which many games are doubled.
    pub(super) fn for_play(
        &self,
        folder: &Path,
        length: usize,
        context: &Context,
    ) -> Result<(MatchTable, Vec<Notice>)> {
        let (table, mut notices) = self.read_with(&(3, 4).into(), folder, length, context)?;
        notices.extend(self.notice_of_model());
        Ok((table, notices))
    }

    pub(super) fn notice_of_model(&self) -> Option<Notice> {
        let crude = "the match equities are those of a crude model; --met takes a table from play";
        self.is_model().then(|| crude.into())
    }

    fn read_with(
        &self,
        usual_doubled: &Rational,
        folder: &Path,
        length: usize,
        context: &Context,
    ) -> Result<(MatchTable, Vec<Notice>)> {
        if let Some(path) = &self.met {
            return MatchTable::open(folder.join(path), context);
        }
        let doubled = self.doubled.as_ref().unwrap_or(usual_doubled);
        let table = MatchTable::of_model(length, &self.gammon_rate, doubled, context)?;
        Ok((table, Vec::new()))
    }
}
