//! Exact answers about finite Markov chains, with certificates that anyone can check.
//!
//! `model` answers questions about any chain, which is built as a `Chain` or read from a file.
//! `monopoly`, `ladders` and `backgammon` do so for those games, `claims` tries a statement or
//! fills a table on many cases, `guess` finds a formula for a sequence, and `prove` proves one for
//! every size of a model.
//! All work within the limits of a `Context`, and prove their answers in a
//! `Certificate`. `run` gives the report of a whole command. [`check`] verifies certificates; it is
//! all that remains without the default feature `solver`, and then the crate needs no GMP.
//!
//! ```
//! # #[cfg(feature = "solver")] {
//! use markovq::monopoly::CornerBoard;
//! use markovq::Rational;
//!
//! let chain = CornerBoard::new(40, "2d6".parse()?)?.chain()?;
//! assert_eq!(chain.stationary()?.probability(10), Rational::from((1, 20)));
//! assert_eq!(chain.after(0, 1)?.probability(7), Rational::from((1, 6)));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Numbers are rug's `Integer` and `Rational`, re-exported here. Parallel work runs on the
//! current rayon pool, and its results do not depend on the number of threads.

pub mod check;

#[cfg(all(doctest, feature = "solver"))]
#[doc = include_str!("../docs/library.md")]
struct Guide;

#[cfg(feature = "solver")]
pub mod answer;
#[cfg(feature = "solver")]
pub mod claims;
#[cfg(feature = "solver")]
pub mod guess;

#[cfg(feature = "solver")]
mod certificate;
#[cfg(feature = "solver")]
mod chain;
#[cfg(feature = "solver")]
mod checking;
#[cfg(feature = "solver")]
mod cli;
#[cfg(feature = "solver")]
mod commands;
#[cfg(feature = "solver")]
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "solver")]
mod games;
#[cfg(feature = "solver")]
mod language;
#[cfg(feature = "solver")]
mod lean;
#[cfg(feature = "solver")]
mod linalg;
#[cfg(feature = "solver")]
pub mod model;
#[cfg(feature = "solver")]
mod number;
#[cfg(feature = "solver")]
pub mod prove;
#[cfg(feature = "solver")]
mod report;
#[cfg(feature = "solver")]
mod runtime;
#[cfg(feature = "solver")]
mod symbolic;
#[cfg(all(test, feature = "solver"))]
mod testing;

#[cfg(feature = "solver")]
pub use {
    certificate::{Certificate, Citation},
    chain::{Chain, Distribution},
    checking::{Checked, Checker},
    cli::{CommandLineAllocator, run_command_line, run_command_line_with, write_file},
    commands::run,
    formats::{Assignment, Axis, ColumnNames, Layout, Mark, Options as ReadOptions},
    games::{backgammon, dice::Dice, ladders, monopoly},
    language::Constant,
    linalg::Method,
    number::formula::public::{Formula, FormulaPart},
    number::{Enclosure, Estimate, Extended, Function, Numeral, Symbols},
    rug::{Integer, Rational},
    runtime::error::{Error, ErrorKind, Place, Result},
    runtime::{Context, Notice, Remedy, progress::Progress, visible},
};
