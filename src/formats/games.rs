//! The public ways to open a game's board.

use std::path::Path;

use super::monopoly;
use crate::games::dice::Dice;
use crate::games::monopoly::classic;
use crate::runtime::Context;
use crate::runtime::error::Result;

impl classic::Board {
    /// The United States edition.
    pub fn us() -> Self {
        let opened = monopoly::open("us", Path::new(""));
        opened.expect("the built-in board is valid").0
    }

    /// Reads a board in TOML, as `docs/classic.md` describes it, and its dice if it names any.
    ///
    /// # Errors
    /// If the file cannot be read, or is not such a board.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<(Self, Option<Dice>)> {
        let (folder, name) = split(path.as_ref());
        context.record_input(path.as_ref());
        monopoly::open(&name, folder)
    }
}

/// A folder and a name in it, which is never taken for that of a built-in board.
fn split(path: &Path) -> (&Path, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (path.parent().unwrap_or(path), format!("./{name}"))
}
