//! Text for a terminal: decimals beside fractions, which are shortened until the table fits.

use std::io::{self, Write};

use textwrap::core::display_width;

use super::prose::Kind;
use super::strings::{abbreviated, decimal_or_undecided, is_huge};
use super::{Column, Layout, Part, Prose, Report, Row, Style, Table};
use crate::number::Value;
use crate::number::decimal::FractionOutline;
use crate::runtime::visible;

/// How a long number is shown: its first and last digits, and then the count of all of them.
#[derive(Clone, Copy)]
struct Shortening {
    head: usize,
    tail: usize,
    /// The heading says that the count is of digits, so the cells need not.
    is_unit_in_heading: bool,
}

/// From the longest to the shortest.
const SHORTENINGS: [Shortening; 4] = [
    Shortening::new(199, 0, false),
    Shortening::new(10, 6, false),
    Shortening::new(4, 4, false),
    Shortening::new(4, 0, true),
];

impl Shortening {
    const fn new(head: usize, tail: usize, is_unit_in_heading: bool) -> Self {
        Self {
            head,
            tail,
            is_unit_in_heading,
        }
    }
}

const GAP: &str = "  ";
const MAX_FUNCTION_CHARACTERS: usize = 56;

pub(super) fn write(report: &Report, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    write_prose(&report.title, layout, out)?;
    for part in report.parts_for_readers().filter(|part| !part.is_picture()) {
        writeln!(out)?;
        match part {
            Part::Paragraph(prose) => write_prose(prose, layout, out)?,
            Part::Table(table) => write_table(table, layout, out)?,
        }
    }
    Ok(())
}

fn write_prose(prose: &Prose, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", paragraph(prose, layout.width))
}

pub(crate) fn paragraph(prose: &Prose, width: usize) -> String {
    // A short formula stays on one line: its spaces are hidden from the wrapping.
    const JOINER: &str = "\u{a0}";
    const INDENT: &str = "    ";
    let (mut lines, mut text) = (Vec::new(), String::new());
    for span in &prose.spans {
        let words = visible(&span.to_string()).into_owned();
        match span.kind {
            Kind::Math if display_width(&words) < width / 2 => text += &words.replace(' ', JOINER),
            Kind::Display(_) => {
                lines.extend(wrapped(std::mem::take(&mut text).trim(), width));
                let rows = span
                    .text
                    .lines()
                    .flat_map(|row| wrapped(&visible(row), width - INDENT.len()));
                lines.extend(rows.map(|row| format!("{INDENT}{row}")));
            }
            _ => text += &words,
        }
    }
    lines.extend(wrapped(
        if lines.is_empty() { &text } else { text.trim() },
        width,
    ));
    lines.retain(|line| !line.is_empty());
    lines.join("\n").replace(JOINER, " ")
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options)
        .into_iter()
        .map(String::from)
        .collect()
}

enum Cell {
    Plain(String),
    Fraction(FractionOutline),
}

impl Cell {
    fn exact(value: &Value, has_decimal: bool) -> Self {
        match value {
            Value::Exact(exact) => Self::Fraction(FractionOutline::of(exact)),
            Value::Enclosed(near) if has_decimal => {
                Self::Plain(format!("enclosed, ± 1e{}", near.radius_exponent))
            }
            Value::Estimated(_) if has_decimal => Self::Plain("estimate".into()),
            Value::Function(function, _) => Self::Plain(match value.to_string() {
                whole if whole.len() <= MAX_FUNCTION_CHARACTERS => whole,
                _ => format!(
                    "degree {} over degree {}; --get prints it",
                    function.numer().degree(),
                    function.denom().degree()
                ),
            }),
            Value::Text(_) if has_decimal => Self::Plain(String::new()),
            _ => Self::Plain(visible(&value.to_string()).into()),
        }
    }

    fn decimal(value: &Value, digits: usize) -> Self {
        if let Value::Exact(exact) = value
            && is_huge(exact)
            && let Some(short) = abbreviated(Style::Scientific, value)
        {
            return Self::Plain(short);
        }
        Self::Plain(visible(&decimal_or_undecided(value, digits)).into())
    }

    /// A fraction stays whole unless shortening it saves room.
    fn shown(&self, shortening: Shortening) -> String {
        let outline = match self {
            Self::Plain(text) => return text.clone(),
            Self::Fraction(outline) => outline,
        };
        let (ends, lengths) = outline.ends_and_lengths(shortening.head, shortening.tail);
        let unit = if shortening.is_unit_in_heading {
            ""
        } else {
            " digits"
        };
        let short = format!("{ends} ({lengths}{unit})");
        match outline.whole() {
            Some(whole) if whole.len() <= display_width(&short) => whole,
            _ => short,
        }
    }
}

fn cells(columns: &[Column], row: &Row, digits: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (Column { style, .. }, value) in columns.iter().zip(row) {
        if *style == Style::Number && matches!(value, Value::Function(..)) {
            // It stands in the exact column, which may cut it.
            cells.push(Cell::Plain(String::new()));
        } else if style.has_decimal() {
            cells.push(Cell::decimal(value, style.decimals(digits)));
        }
        if let Some(text) = abbreviated(*style, value) {
            cells.push(Cell::Plain(text));
        } else if !style.has_decimal() || *style == Style::Number {
            cells.push(Cell::exact(value, style.has_decimal()));
        }
    }
    cells
}

/// The rows that the screen shows of `table`, with `None` where some are left out.
fn shown_rows(table: &Table, digits: usize) -> io::Result<Vec<Option<Vec<Cell>>>> {
    let (columns, all) = (&table.columns, 0..table.length);
    let ranges = table.highlights.as_deref();
    let (mut rows, mut next) = (Vec::new(), 0);
    for range in ranges.unwrap_or(std::slice::from_ref(&all)) {
        if range.start > next {
            rows.push(None);
        }
        next = range.end;
        let keep = |row| {
            rows.push(Some(row));
            Ok(())
        };
        table.stream(range.clone(), |row| cells(columns, row, digits), keep)?;
    }
    Ok(rows)
}

fn write_table(table: &Table, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    write_prose(&table.title, layout, out)?;
    let rows = shown_rows(table, layout.digits)?;
    let grid = |shortening| Grid::new(&table.columns, &rows, shortening);
    match SHORTENINGS
        .into_iter()
        .map(grid)
        .find(|grid| grid.width() <= layout.width)
    {
        Some(grid) => grid.write_columns(out)?,
        None => grid(SHORTENINGS[1]).write_records(layout.width, out)?,
    }
    if table.highlights.is_some() {
        let (shown, all, name) = (rows.iter().flatten().count(), table.length, table.name);
        writeln!(
            out,
            "{GAP}({shown} of {all} rows; --table {name} shows all)"
        )?;
    }
    Ok(())
}

/// A table's headings and rows as text, with `None` where rows are left out.
struct Grid {
    headings: Vec<String>,
    is_right_aligned: Vec<bool>,
    rows: Vec<Option<Vec<String>>>,
}

impl Grid {
    fn new(columns: &[Column], rows: &[Option<Vec<Cell>>], shortening: Shortening) -> Self {
        let (mut headings, mut is_right_aligned) = (Vec::new(), Vec::new());
        for column in columns {
            headings.push(visible(&column.heading.to_string()).into_owned());
            is_right_aligned.push(column.style == Style::Count || column.style.has_decimal());
            if column.style == Style::Number {
                headings.push("exact".into());
                is_right_aligned.push(false);
            }
        }
        if shortening.is_unit_in_heading {
            let is_shortened = |cell: &Cell| {
                matches!(cell, Cell::Fraction(..)) && cell.shown(shortening).ends_with(')')
            };
            for (column, heading) in headings.iter_mut().enumerate() {
                if rows.iter().flatten().any(|row| is_shortened(&row[column])) {
                    *heading += " (digits)";
                }
            }
        }
        let shown = |cells: &[Cell]| cells.iter().map(|cell| cell.shown(shortening)).collect();
        Self {
            headings,
            is_right_aligned,
            rows: rows.iter().map(|row| row.as_deref().map(shown)).collect(),
        }
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths = Vec::from_iter(self.headings.iter().map(|heading| display_width(heading)));
        for row in self.rows.iter().flatten() {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = display_width(cell).max(*width);
            }
        }
        widths
    }

    fn width(&self) -> usize {
        self.widths().iter().map(|width| GAP.len() + width).sum()
    }

    fn write_columns(&self, out: &mut dyn Write) -> io::Result<()> {
        let (widths, ellipsis) = (self.widths(), vec!["…".into()]);
        let rows = self
            .rows
            .iter()
            .map(|row| row.as_ref().unwrap_or(&ellipsis));
        for row in std::iter::once(&self.headings).chain(rows) {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column].saturating_sub(display_width(cell)));
                line += &if self.is_right_aligned[column] {
                    format!("{GAP}{padding}{cell}")
                } else {
                    format!("{GAP}{cell}{padding}")
                };
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    /// One line for each cell, for a table that is too wide for columns.
    fn write_records(&self, width: usize, out: &mut dyn Write) -> io::Result<()> {
        let label_widths = self.headings.iter().map(|heading| display_width(heading));
        let label_width = label_widths.max().unwrap_or(0);
        let cell_width = width.saturating_sub(label_width + 2 * GAP.len());
        for (index, row) in self.rows.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            let Some(row) = row else {
                writeln!(out, "{GAP}…")?;
                continue;
            };
            for (heading, cell) in self.headings.iter().zip(row) {
                if cell.is_empty() {
                    continue;
                }
                let mut label = heading.as_str();
                for line in wrapped(cell, cell_width) {
                    writeln!(out, "{GAP}{label:label_width$}{GAP}{line}")?;
                    label = "";
                }
            }
        }
        Ok(())
    }
}
