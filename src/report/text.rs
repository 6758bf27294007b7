//! Text for a terminal: decimals beside fractions, which are shortened until the table fits.

use std::io::{self, Write};

use textwrap::core::display_width;

use super::prose::Kind;
use super::strings::{abbreviated, decimal_or_undecided, on_one_line};
use super::{Column, Layout, Part, Prose, Report, Row, Style, Table};
use crate::number::Value;
use crate::number::decimal::Outline;

/// The digits kept at the start and the end of a long number, and the unit after their count.
type Shortening = (usize, usize, &'static str);
/// From the longest to the shortest, which leaves the unit to the heading.
const SHORTENINGS: [Shortening; 4] = [
    (199, 0, " digits"),
    (10, 6, " digits"),
    (4, 4, " digits"),
    (4, 0, ""),
];
const GAP: &str = "  ";
const MOST_FUNCTION_CHARACTERS: usize = 56;

pub(super) fn write(report: &Report, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    write_prose(&report.title, layout, out)?;
    for part in report.parts_for_readers() {
        writeln!(out)?;
        match part {
            Part::Paragraph(prose) => write_prose(prose, layout, out)?,
            Part::Table(table) => write_table(table, layout, out)?,
        }
    }
    Ok(())
}

fn write_prose(prose: &Prose, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    // A short formula stays on one line: its spaces are hidden from the wrapping.
    const JOINER: &str = "\u{a0}";
    let spans = prose
        .spans
        .iter()
        .map(|span| match on_one_line(&span.to_string()) {
            text if span.kind == Kind::Math && display_width(&text) < layout.width / 2 => {
                text.replace(' ', JOINER)
            }
            text => text,
        });
    writeln!(
        out,
        "{}",
        wrapped(&spans.collect::<String>(), layout.width)
            .join("\n")
            .replace(JOINER, " ")
    )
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
    Fraction(Outline, Option<Outline>),
}

impl Cell {
    fn exact(value: &Value, has_decimal: bool) -> Self {
        match value {
            Value::Exact(exact) => Self::Fraction(
                Outline::of(exact.numer()),
                (!exact.is_integer()).then(|| Outline::of(exact.denom())),
            ),
            Value::Enclosed(near) if has_decimal => {
                Self::Plain(format!("enclosed, ± 1e{}", near.radius_exponent))
            }
            Value::Function(function, _) => Self::Plain(match value.to_string() {
                whole if whole.len() <= MOST_FUNCTION_CHARACTERS => whole,
                _ => format!(
                    "degree {} over degree {}; --get prints it",
                    function.top().degree(),
                    function.bottom().degree()
                ),
            }),
            Value::Text(_) if has_decimal => Self::Plain(String::new()),
            _ => Self::Plain(on_one_line(&value.to_string())),
        }
    }

    fn shown(&self, (head, tail, unit): Shortening) -> String {
        let parts: Vec<&Outline> = match self {
            Self::Plain(text) => return text.clone(),
            Self::Fraction(top, bottom) => [top].into_iter().chain(bottom).collect(),
        };
        let joined = |piece: &dyn Fn(&Outline) -> String| {
            parts
                .iter()
                .map(|part| piece(part))
                .collect::<Vec<_>>()
                .join("/")
        };
        let short = format!(
            "{} ({}{unit})",
            joined(&|part| part.shortened(head, tail)),
            joined(&|part| part.digits.to_string())
        );
        let whole: Option<Vec<&str>> = parts.iter().map(|part| part.whole()).collect();
        whole
            .map(|parts| parts.join("/"))
            .filter(|whole| whole.len() <= display_width(&short))
            .unwrap_or(short)
    }
}

fn cells(columns: &[Column], row: &Row, digits: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (column, value) in columns.iter().zip(row) {
        if column.style.has_decimal() {
            let is_vast = matches!(value, Value::Exact(exact) if exact.numer().significant_digits::<bool>() > exact.denom().significant_digits::<bool>() + 100);
            let short = is_vast
                .then(|| abbreviated(Style::Scientific, value))
                .flatten();
            cells.push(Cell::Plain(short.unwrap_or_else(|| {
                on_one_line(&decimal_or_undecided(value, column.style.decimals(digits)))
            })));
        }
        match abbreviated(column.style, value) {
            Some(text) => cells.push(Cell::Plain(text)),
            None if matches!(
                column.style,
                Style::Decimal | Style::Estimate | Style::Rounded(_)
            ) => {}
            None => cells.push(Cell::exact(value, column.style.has_decimal())),
        }
    }
    cells
}

/// A table's headings and rows as text, with `None` where rows are left out.
struct Grid {
    headings: Vec<String>,
    is_right_aligned: Vec<bool>,
    rows: Vec<Option<Vec<String>>>,
}

fn write_table(table: &Table, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    write_prose(&table.title, layout, out)?;
    let mut grid = Grid {
        headings: Vec::new(),
        is_right_aligned: Vec::new(),
        rows: Vec::new(),
    };
    for column in &table.columns {
        grid.headings.push(on_one_line(&column.heading.to_string()));
        grid.is_right_aligned
            .push(column.style == Style::Count || column.style.has_decimal());
        if column.style == Style::Number {
            grid.headings.push("exact".into());
            grid.is_right_aligned.push(false);
        }
    }
    let (mut rows, mut next): (Vec<Option<Vec<Cell>>>, _) = (Vec::new(), 0);
    let (columns, all) = (&table.columns, 0..table.length);
    for range in table
        .highlights
        .as_deref()
        .unwrap_or(std::slice::from_ref(&all))
    {
        rows.extend((range.start > next).then_some(None));
        next = range.end;
        let keep = |row| {
            rows.push(Some(row));
            Ok(())
        };
        table.stream(
            range.clone(),
            |row| cells(columns, row, layout.digits),
            keep,
        )?;
    }
    let shortened = |level| {
        rows.iter()
            .map(|row| {
                row.as_ref()
                    .map(|cells| cells.iter().map(|cell| cell.shown(level)).collect())
            })
            .collect()
    };
    let headings = grid.headings.clone();
    let fits = SHORTENINGS.into_iter().any(|level| {
        grid.rows = shortened(level);
        for (column, heading) in grid
            .headings
            .iter_mut()
            .enumerate()
            .filter(|_| level.2.is_empty())
        {
            let is_shortened = |row: &Vec<Cell>| {
                matches!(row[column], Cell::Fraction(..)) && row[column].shown(level).ends_with(')')
            };
            if rows.iter().flatten().any(is_shortened) {
                *heading += " (digits)";
            }
        }
        grid.widths()
            .iter()
            .map(|width| GAP.len() + width)
            .sum::<usize>()
            <= layout.width
    });
    if fits {
        grid.write_columns(out)?;
    } else {
        (grid.headings, grid.rows) = (headings, shortened(SHORTENINGS[1]));
        grid.write_records(layout.width, out)?;
    }
    if table.highlights.is_some() {
        let shown = rows.iter().flatten().count();
        writeln!(
            out,
            "{GAP}({shown} of {} rows; --table {} shows all)",
            table.length, table.name
        )?;
    }
    Ok(())
}

impl Grid {
    fn widths(&self) -> Vec<usize> {
        let all = || self.rows.iter().flatten().chain([&self.headings]);
        (0..self.headings.len())
            .map(|column| {
                all()
                    .map(|row| display_width(&row[column]))
                    .max()
                    .unwrap_or(0)
            })
            .collect()
    }

    fn write_columns(&self, out: &mut dyn Write) -> io::Result<()> {
        let widths = self.widths();
        for row in [Some(&self.headings)]
            .into_iter()
            .chain(self.rows.iter().map(Option::as_ref))
        {
            let mut line = String::new();
            for (column, cell) in row.unwrap_or(&vec!["…".into()]).iter().enumerate() {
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
        let label_width = self
            .headings
            .iter()
            .map(|heading| display_width(heading))
            .max()
            .unwrap_or(0);
        for (index, row) in self.rows.iter().enumerate() {
            write!(out, "{}", if index == 0 { "" } else { "\n" })?;
            let Some(row) = row else {
                writeln!(out, "{GAP}…")?;
                continue;
            };
            for (heading, cell) in self
                .headings
                .iter()
                .zip(row)
                .filter(|(_, cell)| !cell.is_empty())
            {
                let lines = wrapped(cell, width.saturating_sub(label_width + 2 * GAP.len()));
                for (label, line) in std::iter::once(heading.as_str())
                    .chain(std::iter::repeat(""))
                    .zip(lines)
                {
                    writeln!(out, "{GAP}{label:label_width$}{GAP}{line}")?;
                }
            }
        }
        Ok(())
    }
}
