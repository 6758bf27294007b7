//! The commands on any chain from a file.

pub(super) mod after;
pub(super) mod classify;
pub(crate) mod convert;
mod display;
mod naming;
pub(super) mod reach;
pub(super) mod stationary;
pub(super) mod symbolic;

use std::path::{Path, PathBuf};

use crate::formats::{ChainFile, Opened, Options};
use crate::runtime::error::Result;

#[derive(clap::Args)]
struct Input {
    /// CSV, a workbook, a pasted matrix, JSON, Matrix Market, PRISM or Storm; also compressed, or - for standard input
    #[arg(value_name = "FILE", help_heading = None)]
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Input {
    fn read(&self, folder: &Path) -> Result<ChainFile> {
        self.open(folder, None, None)?.plain()
    }

    /// `reward` is a reward's name, or else a file of rewards.
    fn open(
        &self,
        folder: &Path,
        reward: Option<&str>,
        limit: Option<&symbolic::Limit>,
    ) -> Result<Opened> {
        let (reward_file, parameter) = (
            reward.map(|name| folder.join(name)),
            limit.map(|limit| &*limit.parameter.name),
        );
        Opened::open(
            &folder.join(&self.file),
            &self.options,
            reward.zip(reward_file.as_deref()),
            parameter,
        )
    }
}
