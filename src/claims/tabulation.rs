//! A table's values.

use std::sync::Arc;

use indexmap::IndexSet;

use super::case::Case;
use super::columns::Row;
use super::sweep::Sweep;
use super::table::Table;
use super::threads::with_stack_for;
use crate::certificate::{Certificate, Citation};
use crate::guess::{Sequence, Terms};
use crate::number::Value;
use crate::runtime::Notice;
use crate::runtime::error::{Error, ErrorKind, Result, quoted};

/// A table that has been computed.
///
/// ```
/// use markovq::claims::{Outline, Table, Tabulation};
/// use markovq::{Context, guess::Guess};
///
/// let outline = Outline::new()
///     .parameter("n", "8..32:4")
///     .command("monopoly regions --squares {n} --dice 1d2")
///     .column("jail");
/// let context = Context::new();
/// let tabulation = Tabulation::run(&Table::new(outline, &context)?)?;
/// let (case, values) = tabulation.rows().next().unwrap();
/// assert_eq!(format!("{case}: {}", values[0].as_ref().unwrap()), "n = 8: 1/4");
///
/// let guess = Guess::find(&tabulation.sequence("jail")?, &context)?;
/// assert_eq!(guess.formula(), Some("2/n"));
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Debug)]
pub struct Tabulation {
    pub(crate) table: Table,
    pub(crate) sweep: Sweep<Row>,
}

impl Tabulation {
    /// Computes every row, on as many threads as the current rayon pool has. A value that alone is
    /// past a limit or outside a theorem is left undecided. Bad input in any case is an error.
    pub fn run(table: &Table) -> Result<Self> {
        let (table, columns) = (table.clone(), Arc::clone(&table.columns));
        let row = move |case: Case, notices: &mut _| {
            let row = columns.row(case, notices);
            row.map_err(|error| case.locate(error))
        };
        let sweep = Sweep::run(&table.parameters, &table.columns.scope, row, |_| false)?;
        Ok(Self { table, sweep })
    }

    /// Each case in order, with a value for each column or the reason why that is undecided.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (Case<'_>, Vec<Result<Value>>)> {
        self.sweep
            .finished()
            .map(|(case, cells)| (case, cells.to_vec()))
    }

    /// Each value with its case and the name of its column.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Case<'_>, &str, &Result<Value>)> {
        self.sweep.finished().flat_map(|(case, cells)| {
            let named = self.table.names().zip(cells);
            named.map(move |(name, cell)| (case, name, cell))
        })
    }

    fn row(&self, case: usize) -> Result<&Row> {
        let interrupted = || Error::undecided("the table was interrupted before its end");
        Ok(&self.sweep.findings.get(&case).ok_or_else(interrupted)?.0)
    }

    /// The value with these numbers of its case and its column.
    pub(crate) fn cell(&self, case: usize, column: usize) -> Result<Value> {
        let cell = self.row(case)?[column].clone();
        cell.map_err(|reason| self.table.parameters.case(case).locate(reason))
    }

    /// Each value that is undecided: its case, its column and the reason.
    pub(crate) fn undecided(&self) -> impl Iterator<Item = (Case<'_>, &str, &Error)> {
        let cells = self.cells();
        cells.filter_map(|(case, name, cell)| Some((case, name, cell.as_ref().err()?)))
    }

    /// The notices of the commands in all cases, each once. Tell them to whoever relies on the
    /// table.
    pub fn notices(&self) -> Vec<Notice> {
        self.sweep.notices()
    }

    /// The column `name` as a sequence to [guess](crate::guess) from. The table must have just one
    /// parameter, and the values must be exact numbers.
    pub fn sequence(&self, name: &str) -> Result<Sequence> {
        let why = "a sequence has just one parameter, and no term that is a function";
        self.terms(name)?
            .sequence()
            .ok_or_else(|| Error::input(why))
    }

    /// The column `name`, with the parameters for its indices. The values must be exact.
    pub fn terms(&self, name: &str) -> Result<Terms> {
        let column = self.table.columns.place(name);
        let column = column
            .ok_or_else(|| Error::input(format!("the table has no column {}", quoted(name))))?;
        let mut terms = Vec::new();
        for (number, case) in self.table.parameters.cases().enumerate() {
            let index = |(name, value): (&str, &Value)| {
                let why = || Error::input(format!("the values of {name} must be numbers"));
                value.fraction().cloned().ok_or_else(why)
            };
            let (indices, term) = (
                case.settings().map(index).collect::<Result<_>>()?,
                self.cell(number, column)?,
            );
            let (kind, what) = match term {
                Value::Exact(_) | Value::Function(..) => {
                    terms.push((indices, term));
                    continue;
                }
                Value::Enclosed(_) => (ErrorKind::Undecided, "only enclosed"),
                Value::Estimated(_) => (ErrorKind::Undecided, "only an estimate"),
                Value::Infinite { .. } => (ErrorKind::Input, "infinite"),
                Value::Text(_) => (ErrorKind::Input, "a word"),
            };
            let why = format!("{name} is {what}, and a guess needs exact numbers");
            return Err(case.locate(Error::new(kind, why)));
        }
        Terms::new(&self.table.parameters.names, terms)
    }

    /// Adds a proof of each value. It returns the names of the columns that it does not wholly
    /// cover; tell these to whoever relies on the certificate.
    pub fn certify(&self, certificate: &mut Certificate) -> Result<Vec<String>> {
        let context = &self.table.columns.scope.runs.context;
        let task = context.task("cases certified", Some(self.sweep.findings.len()));
        let mut left_out = IndexSet::new();
        for &case in self.sweep.findings.keys() {
            for (column, name) in self.table.names().enumerate() {
                if self.certify_cell(case, column, certificate)?.is_none() {
                    left_out.insert(name.to_owned());
                }
            }
            task.advance(1)?;
        }
        Ok(left_out.into_iter().collect())
    }

    pub(crate) fn certify_cell(
        &self,
        case: usize,
        column: usize,
        certificate: &mut Certificate,
    ) -> Result<Option<Citation>> {
        let (table, row) = (&self.table, self.row(case)?);
        let case = table.parameters.case(case);
        let certify = || table.columns.certify(case, row, column, certificate);
        Ok(with_stack_for(table.outline.parts(), certify)?.ok())
    }
}
