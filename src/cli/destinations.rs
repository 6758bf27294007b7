//! The files that a command's options name, opened before any work is done.

use std::path::{Path, PathBuf};

use super::export;
use super::options::Options;
use super::output::{self, PendingFile};
use crate::answer::Answer;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

#[derive(Default)]
pub(super) struct Destinations {
    /// For the report or the values. Without it they go to standard output.
    pub(super) output: Option<PendingFile>,
    pub(super) certificate: Option<PendingFile>,
    pub(super) lean: Option<PendingFile>,
    pub(super) plot: Option<PendingFile>,
    /// For what a command's own arguments name, such as a strategy.
    pub(super) side_file: Option<PendingFile>,
    /// These are written already.
    exported: Vec<PendingFile>,
}

fn is_dash(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

/// A certificate, a proof or a figure on standard output is for a program, and stands there alone.
pub(super) fn is_standard_output_taken(options: &Options) -> bool {
    options.output.is_none()
        && [&options.certificate, &options.lean, &options.plot]
            .into_iter()
            .any(is_dash)
}

impl Destinations {
    pub(super) fn open(answer: &Answer, options: &Options, context: &Context) -> Result<Self> {
        let named = [
            &options.output,
            &options.certificate,
            &options.lean,
            &options.plot,
        ];
        if named.into_iter().filter(|path| is_dash(path)).count() > 1 {
            let why = "two outputs go to standard output; give one a file";
            return Err(Error::input(why));
        }
        let mut files = Self::default();
        if let Some(path) = options.output_file() {
            files.output = Some(PendingFile::create(path, context)?);
        }
        if let Some(path) = &options.certificate {
            answer.require_certificate()?;
            files.certificate = Some(PendingFile::create(path, context)?);
        }
        if let Some(path) = &options.lean {
            files.lean = Some(PendingFile::create(path, context)?);
        }
        if let Some(path) = &options.plot {
            require_svg(path)?;
            files.plot = Some(PendingFile::create(path, context)?);
        }
        if let Some((refusal, path)) = answer.command.side_file() {
            if path.as_os_str() == "-" {
                return Err(Error::input(refusal));
            }
            files.side_file = Some(PendingFile::create(path, context)?);
        }
        if let Some(path) = &options.export {
            files.exported = export::of_answer(answer, path, context)?;
        }
        let single = [
            &files.output,
            &files.certificate,
            &files.lean,
            &files.plot,
            &files.side_file,
        ];
        output::require_distinct(single.into_iter().flatten().chain(&files.exported))?;
        Ok(files)
    }

    /// Puts each file in its place.
    pub(super) fn commit(self, context: &Context) -> Result<()> {
        let single = [
            self.output,
            self.certificate,
            self.lean,
            self.plot,
            self.side_file,
        ];
        let files = single.into_iter().flatten().chain(self.exported);
        output::commit(files.collect(), context)
    }
}

fn require_svg(path: &Path) -> Result<()> {
    match path.extension() {
        Some(end) if !end.eq_ignore_ascii_case("svg") => Err(Error::input(format!(
            "--plot draws SVG, so it cannot write {}; end the name with .svg",
            path.display()
        ))),
        _ => Ok(()),
    }
}
