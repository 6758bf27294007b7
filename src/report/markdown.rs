//! Markdown, with pipe tables.

use std::io::{self, Write};

use super::prose::{Kind, Span};
use super::strings::{Printer, abbreviated, decimal_or_undecided};
use super::{Part, Prose, Report, Row, Style, Table};
use crate::number::Value;
use crate::runtime::visible;

pub(super) fn write(report: &Report, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {}", sentence(&report.title))?;
    for part in report.parts_for_readers().filter(|part| !part.is_picture()) {
        match part {
            Part::Paragraph(prose) => writeln!(out, "\n{}", sentence(prose))?,
            Part::Table(table) => write_table(table, digits, out)?,
        }
    }
    Ok(())
}

fn write_table(table: &Table, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let (mut headings, mut rules) = (Vec::new(), Vec::new());
    for column in &table.columns {
        headings.push(sentence(&column.heading));
        let is_label = column.style == Style::Label;
        rules.push(if is_label { "---" } else { "--:" }.into());
        if column.style.has_fraction_for_readers() {
            headings.push("exact".into());
            rules.push("---".into());
        }
    }
    writeln!(
        out,
        "\n## {}\n\n{}\n{}",
        sentence(&table.title),
        line(headings),
        line(rules)
    )?;
    let (columns, printer) = (&table.columns, Printer::default());
    let convert = |row: &Row| {
        let mut cells = Vec::new();
        for (column, value) in columns.iter().zip(row) {
            if column.style.has_decimal() {
                cells.push(escaped(&decimal_or_undecided(
                    value,
                    column.style.decimals(digits),
                )));
            }
            if matches!(column.style, Style::Estimate | Style::Rounded(_)) {
                continue;
            }
            cells.push(match value {
                Value::Estimated(_) if column.style.has_decimal() => "estimate".into(),
                Value::Text(_) if column.style.has_decimal() => String::new(),
                Value::Text(_) | Value::Function(..) => escaped(&value.to_string()),
                _ => abbreviated(column.style, value).unwrap_or_else(|| printer.exact(value)),
            });
        }
        line(cells)
    };
    table.stream(0..table.length, convert, |row| writeln!(out, "{row}"))
}

fn sentence(prose: &Prose) -> String {
    let marked = |span: &Span| match escaped(&span.to_string()) {
        text if span.kind == Kind::Strong => format!("**{text}**"),
        text => text,
    };
    prose.spans.iter().map(marked).collect()
}

/// With its mathematics between dollar signs, in the part of LaTeX that MathJax knows.
pub(crate) fn with_mathematics(prose: &Prose) -> String {
    let plain = [
        (r"\allowbreak\hskip0pt plus1pt\relax ", ""),
        (r"\allowbreak{}", ""),
        (r"\allowbreak", ""),
        (r"\mbox{\textup{", r"{\text{"),
    ];
    let known = |latex: &str| {
        plain.iter().fold(latex.to_owned(), |latex, (ours, its)| {
            latex.replace(ours, its)
        })
    };
    let marked = |span: &Span| {
        let alone = Prose {
            spans: vec![span.clone()],
        };
        match &span.kind {
            Kind::Display(latex) => format!("\n\n$${}$$\n\n", known(latex)),
            Kind::Math if !span.text.is_empty() => {
                known(&super::latex::escape::prose(&alone)).replace(" $", "$")
            }
            Kind::Structure if !span.text.is_empty() => format!("**{}** ", span.text.trim()),
            _ => sentence(&alone),
        }
    };
    String::from_iter(prose.spans.iter().map(marked))
        .trim()
        .into()
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in visible(text).chars() {
        if "\\`*_[]<>|#$&~!".contains(character) {
            safe.push('\\');
        }
        safe.push(character);
    }
    safe
}
