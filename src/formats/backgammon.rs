//! The public way to open a match equity table.

use std::path::Path;

use super::match_table;
use crate::games::backgammon::MatchTable;
use crate::runtime::error::Result;
use crate::runtime::{Context, Notice};

impl MatchTable {
    /// Reads an explicit table in GNU Backgammon's XML, or a square table of numbers. That may have
    /// the scores above and beside it, and a row called `post-crawford`. The notices tell of any
    /// line that was skipped.
    ///
    /// # Errors
    /// If the file cannot be read, or is not such a table.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<(Self, Vec<Notice>)> {
        match_table::open(path.as_ref(), context)
    }
}
