//! Finite Markov chains, and the questions that they answer.

mod after;
mod classes;
mod distribution;
mod matrix;
mod stationary;

pub use distribution::Distribution;
pub use matrix::Chain;
