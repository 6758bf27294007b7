//! The library's error type.

use std::path::Path;

/// Why a question has no answer. Each message is one line that names the value and the mend.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or the question does not apply to it.
    #[error("{0}")]
    Input(String),
    /// The work is past a stated limit, or does not fit in memory.
    #[error("{0}")]
    Limit(String),
    /// The question is sound, but the available methods do not settle it.
    #[error("{0}")]
    Undecided(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Io(String),
    /// A computed result failed its exact check, and was withheld.
    #[error("{0}, so no answer is given; this is a bug in markovq, please report it")]
    FailedCheck(String),
}

/// The result of anything in this library that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The same error, said to have arisen at `place`.
    pub(crate) fn within(mut self, place: &str) -> Self {
        let (Self::Input(why)
        | Self::Limit(why)
        | Self::Undecided(why)
        | Self::Io(why)
        | Self::FailedCheck(why)) = &mut self;
        *why = format!("{place}: {why}");
        self
    }

    /// `action` completes "cannot ...", as in "read".
    pub(crate) fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::Io(format!("cannot {action} {}: {cause}", path.display()))
    }
}

/// Users' text for an error message: quoted, on one line, and cut if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let mut shown = String::from("'");
    for character in text.chars().take(MOST_CHARACTERS) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().count() > MOST_CHARACTERS {
        shown.push('…');
    }
    shown + "'"
}
