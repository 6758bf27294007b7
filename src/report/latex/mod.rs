//! LaTeX, with booktabs and longtable.

mod cell;
pub(crate) mod escape;
mod table;

use std::io::{self, Write};

use super::{Part, Report};

/// The packages that the output needs.
pub(crate) const PACKAGES: &str = r"\usepackage[T1]{fontenc}
\usepackage{booktabs,longtable}";

/// Prints a character if the engine knows it, and its code point if not.
pub(crate) const DEFINITIONS: &str = r"\providecommand{\markovqchar}[2]{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}";

/// One file that compiles alone, and can also be `\input` into a document.
pub(super) fn write(report: &Report, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        r"% Compile this file alone, or \input it into a document that loads the same packages.
\expandafter\ifx\csname @nodocument\endcsname\relax
\def\markovqend{{}}
\else
\documentclass{{article}}
{PACKAGES}
\begin{{document}}
\def\markovqend{{\end{{document}}}}
\fi
{DEFINITIONS}
\subsection*{{\raggedright {}}}",
        escape::prose(&report.title)
    )?;
    write_parts(report, digits, out)?;
    writeln!(out, r"\markovqend")
}

pub(crate) fn write_parts(report: &Report, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    for part in report.parts_for_readers() {
        match part {
            Part::Paragraph(prose) => writeln!(
                out,
                "\n\\begin{{sloppypar}}\\noindent\n{}\n\\end{{sloppypar}}\\smallskip",
                escape::prose(prose)
            )?,
            Part::Table(table) => table::write(table, digits, out)?,
        }
    }
    Ok(())
}
