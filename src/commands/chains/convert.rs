//! `convert`

use std::path::Path;

use super::Input;
use crate::formats::ChainFile;
use crate::formats::write::Format;
use crate::runtime::error::Result;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The format to write, if not the one that the extension of -o suggests
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub(crate) to: Option<Format>,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(crate) fn read(&self) -> Result<ChainFile> {
        self.input.read(Path::new(""))
    }
}
