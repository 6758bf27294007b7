//! The answer of a command, which is computed on demand.

use std::fmt;

use indexmap::IndexSet;

use super::{Catalogue, Command, Page, Report, Values};
use crate::certificate::{Certificate, Citation};
use crate::model::{Accuracy, Model};
use crate::number::{MAX_DIGITS, Value};
use crate::report::{self, Format, Part};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice, Remedy};

/// How a claim came out, or all the claims of an answer. It displays as `holds`, `undecided` or
/// `refuted`, and the command line's exit status is 0, 3 or 1. The greater of two is that of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The claim is true on every case tried. For an answer, all is as expected.
    Holds,
    /// Nothing is refuted, but a case is past a limit, outside a theorem or too close to call.
    Undecided,
    /// The claim is false. For an answer, also that an erratum is true or a certificate rejected.
    Refuted,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Holds => "holds",
            Self::Undecided => "undecided",
            Self::Refuted => "refuted",
        })
    }
}

/// What a command answers. It computes on demand, and keeps what it has computed.
///
/// Any method that computes can fail with a stop from the context, and can then be called again.
pub struct Answer {
    pub(crate) command: Box<dyn Command>,
    pub(crate) values: Catalogue,
    notices: Vec<Notice>,
    pub(super) digits: Option<usize>,
    context: Context,
}

impl Answer {
    pub(crate) fn new<C: Command>(command: C, context: &Context) -> Self {
        let mut values = Values::of_command();
        command.further_values(&mut values);
        Self {
            command: Box::new(command),
            values: values.about,
            notices: Vec::new(),
            digits: None,
            context: context.clone(),
        }
    }

    /// With the notices that are known before any work.
    pub(crate) fn noting(self, notices: Vec<Notice>) -> Self {
        Self { notices, ..self }
    }

    /// Gives reports this many decimals, and aims to make each enclosure narrow enough to settle
    /// them. Call it before anything is computed.
    ///
    /// # Errors
    /// More than ten million decimals.
    pub fn with_digits(mut self, digits: usize) -> Result<Self> {
        if digits > MAX_DIGITS {
            return Err(Error::too_large(format!(
                "{digits} decimals are past the limit; ask for at most {MAX_DIGITS}"
            )));
        }
        self.command.aim_for_digits(digits);
        self.digits = Some(digits);
        Ok(self)
    }

    /// Allows enclosures in place of fractions, where the command has them. Call it before anything
    /// is computed.
    #[must_use]
    pub fn with_accuracy(mut self, accuracy: Accuracy) -> Self {
        self.command.aim_for(accuracy);
        self
    }

    /// The names of its values, without their indices: `pi` stands for `pi[10]` too.
    pub fn names(&self) -> Vec<String> {
        self.values.stems(&*self.command)
    }

    /// Checks, without solving anything, that there is a value `name`.
    ///
    /// # Errors
    /// There is none. The message says what to write instead.
    pub fn require(&self, name: &str) -> Result<()> {
        self.values.key(&*self.command, name).map(drop)
    }

    /// The value `name`, such as `mean` or `pi[10]`. The command's help lists the names.
    ///
    /// # Errors
    /// There is no such value, or it is past a limit or outside a theorem.
    pub fn value(&self, name: &str) -> Result<Value> {
        let key = self.values.key(&*self.command, name)?;
        self.context.poll()?;
        key.value()
    }

    /// What whoever relies on the answer should know, such as that decimals were repaired.
    pub fn notices(&self) -> Vec<Notice> {
        [self.notices.clone(), self.command.notices()].concat()
    }

    /// How the command's claims came out, if it makes any.
    ///
    /// # Errors
    /// Those of the work that decides them.
    pub fn status(&self) -> Result<Status> {
        self.command.status()
    }

    /// The report, with only the parts computed that `format` shows.
    ///
    /// # Errors
    /// Those of its values.
    pub fn report(&self, format: Format) -> Result<Report<'_>> {
        Report::new(self, format, None)
    }

    /// The report with only its table `name`, which has all its rows in any format.
    ///
    /// # Errors
    /// There is no such table, or those of its values.
    pub fn table(&self, name: &str, format: Format) -> Result<Report<'_>> {
        Report::new(self, format, Some(name))
    }

    /// What a report holds. Without a `format`, it holds what any would print.
    pub(crate) fn contents(
        &self,
        format: Option<Format>,
        only_table: Option<&str>,
    ) -> Result<report::Report<'_>> {
        self.context.poll()?;
        let mut page = Page::new(self, format, only_table);
        self.command.report(&mut page)?;
        let mut contents = page.finish()?;
        if matches!(format, None | Some(Format::Json)) {
            contents.values = self.named_values(self.command.headline()?)?;
        }
        for table in contents.tables_mut() {
            table.context = self.context.clone();
        }
        Ok(contents)
    }

    pub(super) fn named_values(&self, names: Vec<String>) -> Result<Vec<(String, Value)>> {
        let named = |name: String| self.value(&name).map(|value| (name, value));
        names.into_iter().map(named).collect()
    }

    /// The report's figure, as an SVG document.
    ///
    /// # Errors
    /// The command has no figure, or those of its values.
    pub fn figure(&self) -> Result<String> {
        self.context.poll()?;
        Ok(self.command.figure()?.svg())
    }

    /// Its main values as a theorem of Lean 4, with the proof, in one file that needs no library.
    ///
    /// # Errors
    /// The command writes no such file, or its answer has no translation.
    pub fn lean(&self) -> Result<String> {
        self.context.poll()?;
        self.command.lean()
    }

    /// As [`Report::certify`], for the report in JSON, which has every table.
    ///
    /// # Errors
    /// The command has no certificate, or a value or a proof is past a limit.
    pub fn certify(&self, certificate: &mut Certificate) -> Result<Vec<String>> {
        self.report(Format::Json)?.certify(certificate)
    }

    /// Adds a proof of the value `name`. `None` if certificates do not hold that value.
    ///
    /// # Errors
    /// Those of [`Answer::value`], or the proof is past a limit.
    pub fn certify_value(
        &self,
        name: &str,
        certificate: &mut Certificate,
    ) -> Result<Option<Citation>> {
        let key = self.values.key(&*self.command, name)?;
        self.context.poll()?;
        key.certify(certificate)
    }

    /// Fails if the command has no certificate.
    pub(crate) fn require_certificate(&self) -> Result<()> {
        let refusal = || Error::input("this command has no certificate");
        match self.values.certifies {
            true => Ok(()),
            false => Err(refusal().with(Remedy::leave_out("certificate"))),
        }
    }

    /// Proves the main values and the tables. It returns the names that are left out: of main
    /// values, and of those that are the keys of columns in the parts `shown`.
    pub(crate) fn certify_shown(
        &self,
        shown: &[Part],
        certificate: &mut Certificate,
    ) -> Result<Vec<String>> {
        self.require_certificate()?;
        let mut left_out = IndexSet::new();
        for name in self.command.headline()? {
            if self.certify_value(&name, certificate)?.is_none() {
                let stem = self.values.split(&name).stem;
                let is_by_stem =
                    self.values.has_many_values || self.values.is_never_certified(stem);
                left_out.insert(if is_by_stem { stem } else { &name }.to_owned());
            }
        }
        self.command.certify_tables(certificate)?;
        for part in shown {
            let Part::Table(table) = part else { continue };
            let keys = table.columns.iter().map(|column| &*column.key);
            let uncertified = keys.filter(|key| self.values.is_never_certified(key));
            left_out.extend(uncertified.map(String::from));
        }
        Ok(left_out.into_iter().collect())
    }

    /// The chain that the command is about, as `--export` would write it.
    ///
    /// # Errors
    /// The command is not about one chain, or that is past a limit.
    pub fn chain(&self) -> Result<Model> {
        self.command.model().map(Model::of_labelled)
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Answer")
            .field("names", &self.names())
            .finish_non_exhaustive()
    }
}
