//! The command line, driven as a user drives it.

mod certificates;
mod conjecture;
mod errors;
mod files;
mod formats;
mod known_values;
mod monopoly;
mod support;
