//! Turning an answer into the outputs that the options ask for.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::export;
use super::options::Options;
use super::output::{self, PendingFile};
use crate::certificate::Certificate;
use crate::commands::{appendix, flag};
use crate::formats::write;
use crate::number::Value;
use crate::report::{Answer, Format, Layout, Part, Report, Status, USUAL_DIGITS, Wanted, prose};
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

pub(super) fn answer(answer: &dyn Answer, options: &Options, context: &Context) -> Result<Status> {
    // Whatever can be refused is refused before the work.
    let digits = options.digits()?;
    options
        .get
        .iter()
        .try_for_each(|name| answer.require_name(name))?;
    let is_dash = |path: &Option<PathBuf>| path.as_deref() == Some(Path::new("-"));
    let dashes = [&options.output, &options.certificate, &options.plot].map(is_dash);
    if dashes.iter().filter(|&&is_dash| is_dash).count() > 1 {
        return Err(Error::Input(
            "two outputs go to standard output; give one a file".into(),
        ));
    }
    // A certificate or a figure on standard output is for a program, and stands there alone.
    let is_displaced = options.output.is_none() && dashes.contains(&true);
    let mut output = options
        .output
        .as_deref()
        .filter(|path| path.as_os_str() != "-")
        .map(|name| PendingFile::create(name, context))
        .transpose()?;
    let mut proof = options
        .certificate
        .as_deref()
        .map(|name| PendingFile::create(name, context))
        .transpose()?;
    if let Some(name) = options.plot.as_deref().filter(|name| {
        name.extension()
            .is_some_and(|end| !end.eq_ignore_ascii_case("svg"))
    }) {
        return Err(Error::Input(format!(
            "--plot draws SVG, so it cannot write {}; end the name with .svg",
            name.display()
        )));
    }
    let mut plot = options
        .plot
        .as_deref()
        .map(|name| PendingFile::create(name, context))
        .transpose()?;
    let mut exported = match &options.export {
        Some(path) => export::draft(
            write::Format::suggested_by(path)?,
            &answer.model()?,
            path,
            context,
        )?,
        None => Vec::new(),
    };
    output::require_distinct(
        [&output, &proof, &plot]
            .into_iter()
            .flatten()
            .chain(&exported),
    )?;
    let notices: Vec<String> = answer
        .notices()
        .iter()
        .map(|notice| notice.message(flag))
        .collect();
    notices
        .iter()
        .for_each(|notice| super::tell("note", notice));

    let lines = options
        .get
        .iter()
        .map(|name| line(name, &answer.value(name)?, digits))
        .collect::<Result<Vec<_>>>()?;
    let wanted = Wanted {
        table: options.table.as_deref(),
        format: Some(layout(options, digits, false).format),
    };
    let mut report = (lines.is_empty() && !is_displaced)
        .then(|| answer.report_of(wanted))
        .transpose()?;
    if context.is_interrupted() {
        super::tell(
            "note",
            "interrupted; what was finished goes to standard output, and no file is written",
        );
        (output, proof, plot, exported) = (None, None, None, Vec::new());
    }
    let layout = layout(options, digits, output.is_none());
    if let Some(report) = &mut report {
        report.put_under(context);
        if let Some(name) = &options.table {
            report.keep_only(name)?;
        }
        if digits.is_some() {
            report.drop_own_rounding();
        }
        // On a terminal they stand just above already.
        if !(output.is_none()
            && layout.format == Format::Text
            && io::stdout().is_terminal()
            && io::stderr().is_terminal())
        {
            report.parts.splice(
                0..0,
                notices
                    .iter()
                    .map(|notice| Part::Paragraph(prose!("Note: {}.", notice))),
            );
        }
    }
    if let Some(file) = &mut proof {
        let certificate = certificate(answer, report.as_ref(), &options.get)?;
        file.write(|out| certificate.write(out))?;
    }
    if let Some(file) = &mut plot {
        let drawing = answer.figure()?.svg();
        file.write(|out| out.write_all(drawing.as_bytes()))?;
    }
    let status = answer.status()?;

    let write = |out: &mut dyn Write| match &report {
        Some(report) => report.write(layout, out),
        None => lines.iter().try_for_each(|line| writeln!(out, "{line}")),
    };
    match &mut output {
        Some(file) => file.write(write)?,
        None if is_displaced && !lines.is_empty() => {
            super::tell(
                "note",
                "standard output is taken, so the values are not printed; -o FILE keeps them",
            );
        }
        None => output::to_standard_output(write)?,
    }
    output::commit(
        [output, proof, plot]
            .into_iter()
            .flatten()
            .chain(exported)
            .collect(),
        context,
    )?;
    Ok(status)
}

/// The proofs of the report and of the values `names`. It tells of any that it leaves out.
fn certificate(
    answer: &dyn Answer,
    shown: Option<&Report>,
    names: &[String],
) -> Result<Certificate> {
    let mut certificate = Certificate::new();
    let mut left_out =
        IndexSet::<String>::from_iter(answer.certify_report(shown, &mut certificate)?);
    for name in names {
        if answer.certify_value(name, &mut certificate)?.is_none() {
            left_out.insert(name.clone());
        }
    }
    if certificate.is_empty() {
        return Err(Error::Undecided(
            "nothing was decided, so there is nothing to certify; leave out --certificate".into(),
        ));
    }
    if !left_out.is_empty() {
        let names = Vec::from_iter(left_out).join(", ");
        super::tell("note", &format!("the certificate does not cover {names}"));
    }
    Ok(certificate)
}

pub(super) fn appendix(
    arguments: &appendix::Arguments,
    options: &Options,
    context: &Context,
) -> Result<Status> {
    let folder = options
        .output
        .as_deref()
        .ok_or_else(|| Error::Input("appendix needs a folder; add -o DIR".into()))?;
    if options.need_a_report() || options.format.is_some_and(|format| format != Format::Latex) {
        return Err(Error::Input(
            "appendix writes its own tables, figures and certificates; give it only -o and --digits".into(),
        ));
    }
    if folder.exists() && !folder.is_dir() {
        return Err(Error::Input(format!(
            "{} is a file; give -o a folder",
            folder.display()
        )));
    }
    let (files, status) = arguments.build(options.digits()?.unwrap_or(USUAL_DIGITS), context)?;
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
    let draft = |(name, contents): &(String, Vec<u8>)| {
        let mut file = PendingFile::create(&folder.join(name), context)?;
        file.write(|out| out.write_all(contents)).map(|()| file)
    };
    output::commit(files.iter().map(draft).collect::<Result<_>>()?, context)?;
    super::tell(
        "note",
        &format!(
            "wrote {} files; in {}, run pdflatex appendix twice",
            files.len(),
            folder.display()
        ),
    );
    if status != Status::Holds {
        super::tell(
            "note",
            "not every claim came out as expected; claims.tex has the verdicts",
        );
    }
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
    let extension = options
        .output
        .as_deref()
        .and_then(|path| path.extension()?.to_str());
    let terminal = terminal_size::terminal_size_of(io::stdout()).filter(|_| to_screen);
    Layout {
        format: options
            .format
            .unwrap_or_else(|| Format::suggested_by(extension.unwrap_or_default())),
        digits: digits.unwrap_or(USUAL_DIGITS),
        width: terminal.map_or(80, |(width, _)| usize::from(width.0).clamp(40, 120)),
    }
}
