//! Backgammon's bear-off, and the rules of thumb that players learn. `docs/backgammon.md` has the rules.

mod audit;
mod board;
mod counts;
mod match_equity;
mod match_id;
mod one_sided;
mod position;
mod scaled;
mod take;
#[cfg(test)]
mod tests;
mod two_sided;
mod variance;

pub(crate) use audit::Audit;
pub(crate) use board::{Board, legal_positions};
pub(crate) use counts::{Decision, Rule};
pub(crate) use match_equity::{MatchTable, Shortcut};
pub(crate) use one_sided::OneSided;
pub(crate) use position::{MOST_CHECKERS, Position, Roll};
pub(crate) use take::{Gammons, Score, TakePoints};
pub(crate) use two_sided::{Cube, Equities, TwoSided};
