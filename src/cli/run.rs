//! Turning an answer into the outputs that the options ask for.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indexmap::IndexSet;

use super::destinations::{Destinations, is_standard_output_taken};
use super::messages::{note, note_each};
use super::options::Options;
use super::output;
use crate::answer::{Answer, Format, Report, Status, Value};
use crate::certificate::Certificate;
use crate::model::Accuracy;
use crate::number::Estimate;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{Context, visible};

pub(super) fn answer(mut answer: Answer, options: &Options, context: &Context) -> Result<Status> {
    // 1. Refuse whatever can be refused before the work.
    let digits = options.digits()?;
    if let Some(digits) = digits {
        answer = answer.with_digits(digits)?;
    }
    answer = answer.with_accuracy(match digits {
        _ if options.get.is_empty() => Accuracy::ExactIfCheap,
        Some(_) => Accuracy::Decimals,
        None => Accuracy::Exact,
    });
    for name in &options.get {
        answer.require(name)?;
    }
    let mut files = Destinations::open(&answer, options, context)?;
    // A command learns of some notices only as it works, so it is asked after each step.
    let mut told = HashSet::new();
    let mut tell_notices = || {
        let mut notices = answer.notices();
        notices.retain(|notice| told.insert(notice.clone()));
        note_each(&notices);
    };
    tell_notices();

    // 2. Compute the values that were asked for, or else the report.
    let lines = || {
        let names = options.get.iter();
        (names.map(|name| line(name, &answer.value(name)?, digits))).collect::<Result<Vec<_>>>()
    };
    let lines =
        match digits.is_none() && !options.get.is_empty() && answer.command.is_worth_enclosing() {
            true => advising_decimals(lines)?,
            false => lines()?,
        };
    let is_displaced = is_standard_output_taken(options);
    let format = options.report_format();
    let mut report = match &options.table {
        _ if !lines.is_empty() || is_displaced => None,
        Some(name) => Some(answer.table(name, format)?),
        None => Some(answer.report(format)?),
    };
    tell_notices();
    if context.is_interrupted() {
        note("interrupted; what was finished goes to standard output, and no file is written");
        files = Destinations::default();
    }
    if files.output.is_none() {
        report = report.map(|report| fitted_to_terminal(report, format));
    }

    // 3. Draft the other files. Nothing is printed until all that can fail is done.
    if let Some(file) = &mut files.certificate {
        match certificate(&answer, report.as_ref(), &options.get)? {
            Some(certificate) => file.write(|out| certificate.write(out))?,
            // The report still says why.
            None if answer.status()? == Status::Undecided => {
                note("nothing was decided, so no certificate is written");
                files.certificate = None;
            }
            None => {
                let why = "none of this has a certificate; leave out --certificate";
                return Err(Error::undecided(why));
            }
        }
    }
    if let Some(file) = &mut files.lean {
        let proof = answer.lean()?;
        file.write(|out| out.write_all(proof.as_bytes()))?;
    }
    if let Some(file) = &mut files.plot {
        let figure = answer.figure()?;
        file.write(|out| out.write_all(figure.as_bytes()))?;
    }
    if let Some(file) = &mut files.side_file {
        file.write(|out| answer.command.write_side_file(&answer, out))?;
    }
    let status = answer.status()?;
    tell_notices();

    // 4. Print.
    let print = |out: &mut dyn Write| match &report {
        Some(report) => report.write(out),
        None => lines.iter().try_for_each(|line| writeln!(out, "{line}")),
    };
    match &mut files.output {
        Some(file) => file.write(print)?,
        None if is_displaced && !lines.is_empty() => {
            note("standard output is taken, so the values are not printed; -o FILE keeps them");
        }
        None => output::to_standard_output(print)?,
    }
    files.commit(context)?;
    // The process ends now, which frees millions of numbers at once.
    drop(report);
    std::mem::forget(answer);
    Ok(status)
}

/// No cheap test tells how long a fraction will be, so `work` goes on while this says what is faster.
fn advising_decimals<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    const PATIENCE: Duration = Duration::from_secs(1);
    const ADVICE: &str =
        "the fraction may be too long to find; --digits K gives proved decimals much sooner";
    let (sender, receiver) = mpsc::channel::<()>();
    let adviser = std::thread::Builder::new().spawn(move || {
        if receiver.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Disconnected) {
            note(ADVICE);
        }
    });
    let outcome = work();
    if outcome
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::Memory)
    {
        let _ = sender.send(());
    }
    drop(sender);
    let _ = adviser.map(|thread| thread.join());
    outcome
}

/// What `--get name` prints.
fn line(name: &str, value: &Value, digits: Option<usize>) -> Result<String> {
    // Programs read this, so an estimate is a bare decimal, and a notice says what it is.
    let digits = digits.or(matches!(value, Value::Estimated(_)).then_some(Estimate::DECIMALS));
    if let Some(decimal) = digits.and_then(|digits| value.decimal(digits)) {
        return Ok(visible(&decimal).into());
    }
    let Value::Enclosed(enclosure) = value else {
        return Ok(visible(&value.to_string()).into());
    };
    let mend = match digits {
        Some(_) => "that does not settle its rounding, so try other --digits",
        None => "add --digits K for its decimals",
    };
    Err(Error::undecided(format!(
        "{name} is only enclosed, to within 10^{}; {mend}",
        enclosure.radius_exponent()
    )))
}

/// The same report, if standard output is no terminal.
fn fitted_to_terminal(mut report: Report, format: Format) -> Report {
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
        report = report.with_width(width.0.into());
    }
    // On a terminal the notices stand just above already.
    if format == Format::Text && io::stdout().is_terminal() && io::stderr().is_terminal() {
        report = report.without_notices();
    }
    report
}

/// The proofs of the report and of the values `names`. It tells of any that it leaves out, and is
/// `None` if that is all.
fn certificate(
    answer: &Answer,
    shown: Option<&Report>,
    names: &[String],
) -> Result<Option<Certificate>> {
    let mut certificate = Certificate::new();
    let of_report = match shown {
        Some(report) => report.certify(&mut certificate)?,
        None if !names.is_empty() && answer.values.has_separate_values => Vec::new(),
        None => answer.certify_shown(&[], &mut certificate)?,
    };
    let mut left_out = IndexSet::new();
    // Whoever names values is told only of those.
    if names.is_empty() {
        left_out.extend(of_report);
    }
    for name in names {
        if answer.certify_value(name, &mut certificate)?.is_none() {
            left_out.insert(name.clone());
        }
    }
    if certificate.is_empty() {
        return Ok(None);
    }
    if !left_out.is_empty() {
        let names = Vec::from_iter(left_out).join(", ");
        note(&format!("the certificate does not cover {names}"));
    }
    Ok(Some(certificate))
}
