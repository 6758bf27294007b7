//! A match as it was played, checked against the rules turn by turn.

use super::board::Board;
use super::checkers::Sides;
use super::cube::Cube;
use super::moves::Played;
use super::notation;
use super::roll::Roll;
use crate::runtime::error::{Error, Result};

/// A match or a session for money, in which every move is legal. [`MatchRecord::open`] reads one.
#[derive(Clone, Debug, Default)]
pub struct MatchRecord {
    pub(crate) players: [String; 2],
    /// It is 0 for money.
    pub(crate) length: u32,
    /// For money: gammons count only once the cube is turned.
    pub(crate) has_jacoby_rule: bool,
    pub(crate) games: Vec<GameRecord>,
}

impl MatchRecord {
    /// The names of the two players.
    pub fn players(&self) -> &[String; 2] {
        &self.players
    }

    /// The points that win the match, or 0 for money.
    pub fn length(&self) -> u32 {
        self.length
    }
}

/// What a player does, as the record has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Act<'a> {
    /// With the words of its play.
    Roll(Roll, &'a [&'a str]),
    /// With the number that the cube is to show, if that is given.
    Double(Option<u32>),
    Take,
    Pass,
}

/// What came of a player's turn.
#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    /// The play is unknown if the game was given up after the roll.
    Rolled(Roll, Option<Played>),
    Doubled,
    /// Whether the other player took the double.
    Answered(bool),
}

/// The state before an [`Event`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    /// The place in [`MatchRecord::players`] of the one who is to roll.
    pub(super) roller: usize,
    pub(super) sides: Sides,
    pub(super) stake: u32,
    pub(super) cube: Cube,
}

#[derive(Clone, Debug)]
pub(crate) struct GameRecord {
    pub(crate) number: u32,
    /// The points that each player has before it.
    pub(crate) score: [u32; 2],
    pub(crate) is_crawford: bool,
    /// Each with its line in the file.
    pub(super) events: Vec<(u32, Turn, Event)>,
    next: Turn,
}

impl GameRecord {
    pub(crate) fn new(number: u32, score: [u32; 2]) -> Self {
        let next = Turn {
            roller: 0,
            sides: Sides::opening(),
            stake: 1,
            cube: Cube::Centred,
        };
        Self {
            number,
            score,
            is_crawford: false,
            events: Vec::new(),
            next,
        }
    }

    fn last(&self) -> Option<Event> {
        self.events.last().map(|&(.., event)| event)
    }

    pub(crate) fn has_double(&self) -> bool {
        self.events
            .iter()
            .any(|(.., event)| matches!(event, Event::Doubled))
    }

    pub(crate) fn awaits_answer(&self) -> bool {
        matches!(self.last(), Some(Event::Doubled))
    }

    /// Whether it has been played to the last checker, or a double has been passed.
    pub(crate) fn is_over(&self) -> bool {
        self.next.sides.points_lost().is_some()
            || matches!(self.last(), Some(Event::Answered(false)))
    }

    /// Adds what `player` does on a `line`, if the rules allow it. Where the record does not show
    /// who acts, it is whoever has the turn. Only the game's last roll may lack its play.
    pub(crate) fn add(
        &mut self,
        line: u32,
        player: Option<usize>,
        act: Act,
        is_last: bool,
    ) -> Result<()> {
        let refuse = |why: &str| Err(Error::input(why));
        if self.events.is_empty() {
            self.next.roller = player.unwrap_or(0);
        }
        let (last, before) = (self.last(), self.next);
        let is_offered = self.awaits_answer();
        let event = match act {
            _ if self.is_over() => return refuse("the game is over before this"),
            _ if player.is_some_and(|player| (player != before.roller) != is_offered) => {
                return refuse(
                    "this is in the column of the player who is not to act; is a turn missing?",
                );
            }
            Act::Take if is_offered => {
                (self.next.stake, self.next.cube) =
                    (before.stake.saturating_mul(2), Cube::Opponents);
                Event::Answered(true)
            }
            Act::Pass if is_offered => Event::Answered(false),
            _ if is_offered => return refuse("the double before this has no answer"),
            Act::Take | Act::Pass => return refuse("there is no double to answer"),
            Act::Double(_) if last.is_none() => {
                return refuse("no one may double before the first roll");
            }
            Act::Double(_) if before.cube == Cube::Opponents => {
                return refuse("the other player owns the cube");
            }
            Act::Double(Some(stake)) if before.stake.checked_mul(2) != Some(stake) => {
                return refuse(&format!(
                    "the cube is on {}, so it cannot go to {stake}",
                    before.stake
                ));
            }
            Act::Double(_) => Event::Doubled,
            Act::Roll(roll, _) if last.is_none() && roll.is_double() => {
                return refuse("a game's first roll cannot be a double");
            }
            Act::Roll(roll, words) => {
                let play = match notation::read(&before.sides, roll, words) {
                    Err(_) if is_last && words.is_empty() => None,
                    read => Some(read.map_err(|error| {
                        error.reworded(|why| {
                            format!("{why}, in the position {}", Board::from(before.sides))
                        })
                    })?),
                };
                self.next = Turn {
                    roller: 1 - before.roller,
                    sides: play.map_or(before.sides.turned(), |play| play.after),
                    cube: before.cube.turned(),
                    ..before
                };
                Event::Rolled(roll, play)
            }
        };
        self.events.push((line, before, event));
        Ok(())
    }
}
