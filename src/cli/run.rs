//! Turning an answer into the outputs that the options ask for.

use std::io::{self, IsTerminal, Write};

use super::options::Options;
use super::output::{self, PendingFile};
use crate::certificate::Certificate;
use crate::number::Value;
use crate::report::{Answer, Format, Layout, Part, Status, USUAL_DIGITS, prose};
use crate::runtime::error::{Error, Result};

pub(super) fn answer(answer: &dyn Answer, options: &Options) -> Result<Status> {
    // Whatever can be refused is refused before the work.
    let digits = options.digits()?;
    options.get.iter().try_for_each(|name| answer.require_name(name))?;
    let mut output =
        options.output.as_deref().filter(|path| path.as_os_str() != "-").map(PendingFile::create).transpose()?;
    let mut proof = options.certificate.as_deref().map(PendingFile::create).transpose()?;
    output::require_distinct([&output, &proof].into_iter().flatten())?;
    let notices = answer.notices();
    notices.iter().for_each(|notice| super::tell("note", notice));

    let lines = options.get.iter().map(|name| line(name, &answer.value(name)?, digits)).collect::<Result<Vec<_>>>()?;
    let layout = layout(options, digits, output.is_none());
    let mut report = lines.is_empty().then(|| answer.report()).transpose()?;
    if let Some(report) = &mut report {
        if let Some(name) = &options.table {
            report.keep_only(name)?;
        }
        // On a terminal they stand just above already.
        if !(output.is_none()
            && layout.format == Format::Text
            && io::stdout().is_terminal()
            && io::stderr().is_terminal())
        {
            report.parts.splice(0..0, notices.iter().map(|notice| Part::Paragraph(prose!("Note: {}.", notice))));
        }
    }
    if let Some(file) = &mut proof {
        let mut certificate = Certificate::default();
        answer.certify(&mut certificate)?;
        options.get.iter().try_for_each(|name| answer.certify_value(name, &mut certificate).map(drop))?;
        file.write(|out| certificate.write(out))?;
    }
    let status = answer.status()?;

    let write = |out: &mut dyn Write| match &report {
        Some(report) => report.write(layout, out),
        None => lines.iter().try_for_each(|line| writeln!(out, "{line}")),
    };
    match &mut output {
        Some(file) => file.write(write)?,
        None => output::to_standard_output(write)?,
    }
    [output, proof].into_iter().flatten().try_for_each(PendingFile::commit)?;
    Ok(status)
}

/// What `--get name` prints.
fn line(name: &str, value: &Value, digits: Option<usize>) -> Result<String> {
    match (value, digits.and_then(|digits| value.decimal(digits))) {
        (_, Some(decimal)) => Ok(decimal),
        (Value::Enclosed(near), None) => Err(Error::Undecided(format!(
            "{name} is only enclosed, to within 10^{}; {}",
            near.radius_exponent,
            if digits.is_some() {
                "that does not settle its rounding, so try other --digits"
            } else {
                "add --digits K for its decimals"
            }
        ))),
        _ => Ok(value.to_string()),
    }
}

fn layout(options: &Options, digits: Option<usize>, to_screen: bool) -> Layout {
    let extension = options.output.as_deref().and_then(|path| path.extension()?.to_str());
    let terminal = terminal_size::terminal_size_of(io::stdout()).filter(|_| to_screen);
    Layout {
        format: options.format.unwrap_or_else(|| Format::suggested_by(extension.unwrap_or_default())),
        digits: digits.unwrap_or(USUAL_DIGITS),
        width: terminal.map_or(80, |(width, _)| usize::from(width.0).clamp(40, 120)),
    }
}
