//! The command line, driven as a user drives it.

mod appendix;
mod backgammon;
mod certificates;
mod chain_certificates;
mod classic;
mod conjecture;
mod convert;
mod errors;
mod files;
mod formal_proof;
mod formats;
mod known_values;
mod ladders;
mod limits;
mod monopoly;
mod parameters;
mod plots;
mod questions;
mod random_chains;
mod readers;
mod support;
mod tables;
mod verdicts;
mod verify;
