//! Finite Markov chains, and the questions that they answer.

mod after;
mod choices;
mod classes;
mod distribution;
mod family;
mod family_reach;
mod long_run;
mod matrix;
mod model;
mod race;
mod reach;
mod reversible;
mod start;
mod stationary;
mod time;
mod visits;

use after::Walk;
pub(crate) use choices::{Choice, Process};
pub(crate) use classes::Classes;
pub use distribution::Distribution;
pub(crate) use family::{Family, Shares};
pub(crate) use family_reach::FamilyReach;
pub(crate) use long_run::LongRun;
pub use matrix::Chain;
pub(crate) use model::{Model, Names, Reward, Variables};
pub(crate) use reach::{Quantity, Reach};
pub(crate) use start::Start;
pub(crate) use time::{Clock, Effort};
pub(crate) use visits::Visits;
