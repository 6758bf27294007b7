//! Chutes and Ladders. `docs/ladders.md` has the rules.

mod board;
mod coin;
mod fixed_die;
mod game;
mod paradoxes;
mod simulation;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, Jump, Overshoot};
pub(crate) use coin::Strategy;
pub(crate) use fixed_die::{FixedDie, Loop};
pub(crate) use game::Game;
pub(crate) use paradoxes::{Paradox, paradoxes};
pub(crate) use simulation::Sample;
