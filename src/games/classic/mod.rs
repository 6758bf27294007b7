//! Monopoly with its cards, its doubles and its jail. `docs/classic.md` has the rules.

mod board;
mod cards;
mod game;
mod returns;

pub(crate) use board::{Board, Kind, Property, Square};
pub(crate) use cards::{Card, Deck, Effect, Rent};
pub(crate) use game::{Game, Rules};
pub(crate) use returns::{Holding, Returns};
