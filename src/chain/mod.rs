//! Finite Markov chains, and the questions that they answer.

mod after;
mod classes;
mod distribution;
mod long_run;
mod matrix;
mod model;
mod reach;
mod reversible;
mod start;
mod stationary;
mod time;
mod visits;

use after::Walk;
pub(crate) use classes::Classes;
pub use distribution::Distribution;
pub(crate) use long_run::LongRun;
pub use matrix::Chain;
pub(crate) use model::{Model, Names, Reward, Variables};
pub(crate) use reach::{Quantity, Reach};
pub(crate) use start::Start;
pub(crate) use time::{Clock, Effort};
pub(crate) use visits::Visits;
