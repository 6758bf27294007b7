//! Corner boards as the command line names them.

use clap::ValueEnum;
use rug::Integer;

use crate::games::monopoly::CornerBoard;
use crate::number::decimal::in_brief;
use crate::number::range::Range;
use crate::report::{Prose, prose};
use crate::runtime::error::{Error, Result, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Edition {
    /// 32 squares, 1d6
    Fortnite,
    /// 36 squares, 2d6
    Empire,
    /// 40 squares, 2d6
    Classic,
    /// 52 squares, 3d6
    Mega,
}

impl Edition {
    pub(super) fn board(self) -> Result<CornerBoard> {
        let (squares, dice) = match self {
            Self::Fortnite => (32, "1d6"),
            Self::Empire => (36, "2d6"),
            Self::Classic => (40, "2d6"),
            Self::Mega => (52, "3d6"),
        };
        CornerBoard::new(squares, dice.parse()?)
    }
}

/// The sizes that `40`, `2^14`, `2^6..2^14` or `40..400` stands for.
pub(super) fn sizes(text: &str) -> Result<Vec<Integer>> {
    let values = Range::parse(text, &[])
        .and_then(|range| range.values(4, &|name| Err(Error::Input(name.into()))));
    let mistake = |why: String| {
        Error::Input(format!(
            "--squares: {why}; sizes look like 40, 2^14, 2^6..2^14 or 40..400"
        ))
    };
    let values = values.map_err(|error| match error {
        Error::Input(why) => mistake(why.replace("; write a number", "")),
        other => other,
    })?;
    if let Some(fraction) = values.iter().find(|value| !value.is_integer()) {
        return Err(mistake(format!(
            "{} is not a whole number",
            in_brief(fraction)
        )));
    }
    // A range that starts below 4 means every valid size from there.
    let is_plain_range = text.contains("..") && !text.contains([':', '^']);
    let sizes = values
        .into_iter()
        .filter(|value| !is_plain_range || value.is_positive());
    let sizes: Vec<Integer> = sizes.map(|value| value.into_numer_denom().0).collect();
    if sizes.is_empty() {
        return Err(mistake(format!(
            "there is no multiple of 4 in {}",
            quoted(text)
        )));
    }
    Ok(sizes)
}

/// Where the boards leave the ground that the paper covers.
pub(super) fn notices<'a>(boards: impl Iterator<Item = &'a CornerBoard> + Clone) -> Vec<String> {
    let about = |is_affected: fn(&CornerBoard) -> bool, what: &str| {
        let mut affected = boards.clone().filter(|board| is_affected(board));
        let first = affected.next()?;
        let others = match affected.count() {
            0 => String::new(),
            1 => " (and one other board)".into(),
            more => format!(" (and {more} other boards)"),
        };
        Some(format!(
            "on {} squares with {}{others} {what}",
            first.squares(),
            first.dice()
        ))
    };
    let notices = [
        about(
            |board| !board.meets_papers_condition(),
            "a roll can pass half the board, which the paper excludes (12w ≤ n)",
        ),
        about(
            CornerBoard::has_several_classes,
            "the chain has several closed classes; the shares are those from Go",
        ),
    ];
    notices.into_iter().flatten().collect()
}

pub(super) fn model_in_words() -> Prose {
    prose!(
        "On a ring of $n$ squares, a token that lands on Go To Jail ($3n/4$) moves to the jail ($n/4$). \
         Upper is the squares between the two, and lower is all others but the jail."
    )
}
