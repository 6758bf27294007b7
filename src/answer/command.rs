//! How a command is written.
//!
//! A command is three things; `commands/monopoly/regions.rs` is a short example.
//!
//! 1. **Its arguments**: a clap struct whose `read` checks them and builds the library's lazy
//!    answer. It solves nothing. It returns the `Answer` of a type that implements [`Command`].
//! 2. **Its table of values**, in [`Command::values`]. A row has a name, an `Index` if it takes
//!    one, a line of help, the call that computes the value and the call that certifies it.
//! 3. **Its report**: [`Command::headline`] names the main values, and [`Command::report`] fills a
//!    [`Page`], which computes only the parts that will be printed.
//!
//! From the table come `--get`, the names in claims, the errors for unknown names, the citations,
//! the values in `--help`, and the notice of what a certificate leaves out. So a new value is one
//! row. A new command is also a variant of the clap enum, and a line in `commands::with_values`.
//!
//! Quantities are defined in the library. A command only names and arranges them.

use std::any::Any;
use std::io::{self, Write};
use std::path::Path;

use super::{Answer, Page, Status, Values};
use crate::certificate::Certificate;
use crate::chain::Labelled;
use crate::model::Accuracy;
use crate::report::figure::Drawing;
use crate::runtime::error::{Error, Result};
use crate::runtime::{Notice, Remedy};

/// A command whose arguments have been read.
pub(crate) trait Command: Any + Send + Sync {
    /// Names the command in `values.about`, and adds a row for each value in the order of the help.
    fn values(values: &mut Values<Self>)
    where
        Self: Sized;

    /// Adds the rows that the arguments name, which the help cannot list.
    fn further_values(&self, _values: &mut Values<Self>)
    where
        Self: Sized,
    {
    }

    /// The names of the main values. JSON holds them, and every certificate proves them.
    fn headline(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()>;

    /// Adds the proofs of what the report shows beyond the headline.
    fn certify_tables(&self, _certificate: &mut Certificate) -> Result<()> {
        Ok(())
    }

    /// What the user should know, beyond the notices that the answer was given at the start.
    fn notices(&self) -> Vec<Notice> {
        Vec::new()
    }

    /// The symbolic parameter, of which values may be functions. A claim's formula may name it.
    fn variable(&self) -> Option<String> {
        None
    }

    fn status(&self) -> Result<Status> {
        Ok(Status::Holds)
    }

    fn figure(&self) -> Result<Drawing> {
        Err(no_figure())
    }

    /// Its main values as a theorem of Lean, with the proof.
    fn lean(&self) -> Result<String> {
        let why = "only prove, ask, reach and stationary write a file for Lean";
        Err(Error::input(why).with(Remedy::leave_out("lean")))
    }

    /// The chain that the command is about, for `--export`.
    fn model(&self) -> Result<Labelled> {
        Err(Error::input("this command builds no one chain").with(Remedy::leave_out("export")))
    }

    /// That chain in PRISM's language, if it can be described so.
    fn program(&self) -> Option<String> {
        None
    }

    /// A file of its own that the arguments name, after the error for `-` in place of that file.
    fn side_file(&self) -> Option<(&'static str, &Path)> {
        None
    }

    /// Its contents. `answer` is that of this command.
    fn write_side_file(&self, _answer: &Answer, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Told before any work, so that an enclosure can be made narrow enough for its decimals.
    fn aim_for_digits(&mut self, _digits: usize) {}

    /// Told before any work, if the caller can do without fractions.
    fn aim_for(&mut self, _accuracy: Accuracy) {}

    /// Whether that may save much time.
    fn is_worth_enclosing(&self) -> bool {
        false
    }
}

pub(crate) fn no_figure() -> Error {
    Error::input("this command has no figure").with(Remedy::leave_out("plot"))
}
