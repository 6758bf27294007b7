//! The arguments and the indices that several of these commands read.

use rug::Rational;

use crate::answer::Name;
use crate::formats::text::rational;
use crate::games::backgammon::{Board, MAX_CHECKERS, Player, Position, Roll};
use crate::runtime::error::{Error, Result};

pub(super) fn checkers(text: &str) -> Result<usize> {
    match text.trim().parse() {
        Ok(checkers @ 1..=MAX_CHECKERS) => Ok(checkers),
        _ => Err(Error::input(format!(
            "a side has 1 to {MAX_CHECKERS} checkers"
        ))),
    }
}

pub(super) fn share(text: &str) -> Result<Rational> {
    const MAX_BITS: usize = 256;
    let share = rational(text.trim())?;
    if (0..=1).contains(&share) && share.denom().significant_digits::<bool>() <= MAX_BITS {
        return Ok(share);
    }
    Err(Error::input(format!(
        "give a share from 0 to 1, such as 1/4 or 25%, of at most {MAX_BITS} bits"
    )))
}

/// The counts of both sides, or those of one, or a Position ID.
pub(super) fn board(first: &str, second: Option<&str>) -> Result<Board> {
    match second {
        Some(second) => Board::from_counts(first, second),
        None => first.parse(),
    }
}

/// The same, where one side's counts are not enough.
pub(super) fn both_sides(first: &str, second: Option<&str>) -> Result<Board> {
    if second.is_none() && first.contains(',') {
        let why = "this needs the opponent's checkers too, or one Position ID";
        return Err(Error::input(why));
    }
    board(first, second)
}

pub(super) fn bearing_off(board: &Board, player: Player) -> Result<Position> {
    let advise = |why: &str| {
        format!("{why}; 'backgammon facts' gives its counts, and 'backgammon evaluate' an estimate")
    };
    board
        .position(player)
        .map_err(|error| error.reworded(advise))
}

/// The one of `choices` that `word` names, in any case.
pub(super) fn one_of<T: Copy>(
    choices: &[T],
    name_of: fn(T) -> &'static str,
    word: &str,
    name: Name,
) -> Result<T> {
    for &choice in choices {
        if name_of(choice).eq_ignore_ascii_case(word.trim()) {
            return Ok(choice);
        }
    }
    let names = Vec::from_iter(choices.iter().copied().map(name_of));
    Err(name.unknown(format!("the brackets need one of {}", names.join(", "))))
}

pub(super) const ROLL_HELP: &str = "Two dice, such as 6-1. Without brackets, those of --roll";

/// The roll in the brackets, or else the one that was `given` as an argument.
pub(super) fn roll(name: Name, given: Option<Roll>) -> Result<Roll> {
    match name.index {
        Some(index) => index.parse(),
        None => given.ok_or_else(|| name.unknown("write a roll in brackets, as in play[6-1]")),
    }
}
