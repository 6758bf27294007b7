//! Finite Markov chains, and the questions that they answer.

mod absorption;
mod after;
mod choices;
mod classes;
mod distribution;
mod family;
mod family_reach;
mod matrix;
mod measure;
mod model;
mod race;
mod reach;
mod reversible;
mod start;
mod stationary;
mod time;
mod variables;
mod visits;

pub(crate) use absorption::Absorption;
use after::Walk;
pub use choices::{DecisionProcess, Optimum};
pub(crate) use classes::Classes;
pub use distribution::Distribution;
pub(crate) use family::{Family, Shares};
pub(crate) use family_reach::FamilyReach;
pub use matrix::Chain;
pub use measure::Measure;
pub(crate) use measure::{HittingTime, Outline};
pub(crate) use model::{Model, Names, Reward};
pub use reach::Quantity;
pub(crate) use reach::Reach;
pub use start::Start;
pub(crate) use time::{Clock, Effort};
pub(crate) use variables::Variables;
pub(crate) use visits::Visits;
