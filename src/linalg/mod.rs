//! Exact sparse linear systems. Nothing here knows of probability.

pub(crate) mod components;
pub(crate) mod cut;
mod elimination;
mod expansion;
pub(crate) mod fraction;
mod lifting;
mod markowitz;
pub(crate) mod modular;
mod reconstruct;
mod solution;
mod solve;
pub(crate) mod sparse;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use solution::{Solution, Witness};
pub use solve::Method;
pub(crate) use solve::solve;
pub(crate) use system::System;
