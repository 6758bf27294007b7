//! The options that choose a match equity table.

use std::path::{Path, PathBuf};

use rug::Rational;

use super::reading;
use crate::games::backgammon::{MAX_POINTS, MatchTable};
use crate::runtime::error::Result;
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
    /// stake
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = reading::share, conflicts_with = "met")]
    doubled: Rational,
}

impl TableOptions {
    pub(super) fn is_model(&self) -> bool {
        self.met.is_none()
    }

    /// `length` is that of the model.
    pub(super) fn read(
        &self,
        folder: &Path,
        length: usize,
        context: &Context,
    ) -> Result<(MatchTable, Vec<Notice>)> {
        if let Some(path) = &self.met {
            return MatchTable::open(folder.join(path), context);
        }
        let table = MatchTable::of_model(length, &self.gammon_rate, &self.doubled, context)?;
        Ok((table, Vec::new()))
    }
}
