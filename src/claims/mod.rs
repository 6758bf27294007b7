//! Statements about the values of commands, and their verdicts.

mod claim;
mod file;
mod parameters;
mod runs;
mod sweep;
mod template;

pub(crate) use claim::{Claim, Sourced, Statement};
pub(crate) use file::read as read_file;
pub(crate) use runs::Runs;
pub(crate) use sweep::{Finding, Sweep};
