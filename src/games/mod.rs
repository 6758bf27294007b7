//! Dice, and a folder for each game: rules in, a chain or an answer out.

pub mod backgammon;

pub(crate) mod dice;
pub mod ladders;
pub mod monopoly;
