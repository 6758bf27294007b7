//! The command line, driven as a user drives it.

mod appendix;
mod certificates;
mod conjecture;
mod errors;
mod files;
mod formats;
mod known_values;
mod monopoly;
mod plots;
mod support;
mod verify;
