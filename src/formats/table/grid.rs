//! A table's cells: split at the delimiter that the file uses, and with one spelling of numbers.

use std::borrow::Cow;

use csv::StringRecord;

use crate::formats::source::{Place, Source};
use crate::formats::text::{tidy, words};
use crate::formats::{Mark, Parameter};
use crate::number::Literal;
use crate::number::formula::Formula;
use crate::runtime::error::{Result, quoted};

/// `None` stands for runs of spaces.
const DELIMITERS: [Option<u8>; 5] = [Some(b'\t'), Some(b';'), Some(b','), Some(b'|'), None];
/// The delimiter is chosen on about this much of the file.
const SAMPLE_BYTES: usize = 1 << 16;

/// Stands before each cell that is a polynomial in the parameter, so that it counts as a number.
/// It is the word joiner, which shows as nothing in a message.
const FORMULA: char = '\u{2060}';

/// A row with something in it.
pub(super) struct Row<'a> {
    pub(super) place: Place<'a>,
    pub(super) cells: StringRecord,
}

pub(super) struct Grid<'a> {
    pub(super) rows: Vec<Row<'a>>,
    /// The last comment above the numbers, which is where NumPy puts a header.
    pub(super) comment: Option<Row<'a>>,
    pub(super) parameter: Option<Parameter>,
    /// `None` if a cell may use either mark, because none could be grouping thousands.
    mark: Option<Mark>,
}

/// Whether `cell` is a number, with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    Literal::is_spelt_by(cell)
        || cell.starts_with(FORMULA)
        || (cell.contains([',', '.'])
            && [Mark::Comma, Mark::Point]
                .iter()
                .any(|&mark| Literal::is_spelt_by(&respelt(cell, mark))))
}

/// A name without its letter case, spaces and punctuation: R writes `light rain` as `light.rain`.
pub(super) fn folded(name: &str) -> String {
    let lower = tidy(name).to_lowercase();
    Some(lower.replace(|c: char| !c.is_alphanumeric(), ""))
        .filter(|bare| !bare.is_empty() && !is_number(name))
        .unwrap_or(lower)
}

pub(super) fn is_text(cell: &str) -> bool {
    !cell.is_empty() && !is_number(cell)
}

/// Whether `text` is like `1,234` or `12,345,678`, with `separator` for the comma.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')
    });
    leads && text.contains(separator) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// `cell` with a decimal point and no grouping, if `mark` is its decimal mark.
fn respelt(cell: &str, mark: Mark) -> Cow<'_, str> {
    let (decimal, grouping) = if mark == Mark::Comma {
        (',', '.')
    } else {
        ('.', ',')
    };
    let whole = cell.split(decimal).next().unwrap_or(cell);
    match (cell.contains(grouping), cell.contains(',')) {
        (true, _) if is_grouped(whole, grouping) => {
            (whole.replace(grouping, "") + &cell[whole.len()..].replace(',', ".")).into()
        }
        (false, true) => cell.replace(',', ".").into(),
        _ => cell.into(),
    }
}

/// A cell without what surrounds it: spaces, stray quotes, and a spreadsheet's mark for text.
fn bare(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | FORMULA)
    });
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@', '\'']) || Literal::is_spelt_by(rest))
        .unwrap_or(cell)
}

fn split<'a>(source: &'a Source, text: &str, delimiter: Option<u8>) -> Vec<Row<'a>> {
    let Some(delimiter) = delimiter else {
        let row = |(line, text): (u32, &str)| Row {
            place: source.at(line),
            cells: words(text).map(bare).collect(),
        };
        return (1..)
            .zip(text.lines())
            .map(row)
            .filter(|row| row.filled().next().is_some())
            .collect();
    };
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), StringRecord::new());
    // Text in memory with rows of any length cannot fail to be read.
    while reader.read_record(&mut record).unwrap_or(false) {
        let (line, start) = record.position().map_or((0, 0), |position| {
            (position.line() as usize, position.byte() as usize)
        });
        // The position is that of the blank lines before the row.
        let blank = text.as_bytes()[start..]
            .iter()
            .take_while(|&&byte| byte == b'\n')
            .count();
        // After a space, the csv crate leaves quotes in the cell.
        let unquoted = |cell| match str::strip_prefix(cell, ' ')
            .and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'))
        {
            Some(inside) => bare(inside),
            None => bare(cell),
        };
        let row = Row {
            place: source.at((line + blank) as u32),
            cells: record.iter().map(unquoted).collect(),
        };
        rows.extend(Some(row).filter(|row| row.filled().next().is_some()));
    }
    rows
}

impl Row<'_> {
    fn mark_formulas(&mut self, parameter: &Parameter) {
        // In `from,to,p` it is a heading.
        if self.cells.iter().any(|cell| {
            ["from", "source"]
                .iter()
                .any(|word| cell.eq_ignore_ascii_case(word))
        }) {
            return;
        }
        let is_formula = |cell: &str| {
            is_text(cell) && Formula::number(cell, std::slice::from_ref(&parameter.name)).is_ok()
        };
        self.cells = self
            .cells
            .iter()
            .map(|cell| {
                if is_formula(cell) {
                    format!("{FORMULA}{cell}")
                } else {
                    cell.into()
                }
            })
            .collect();
    }

    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub(super) fn name(&self, column: usize) -> Box<str> {
        tidy(self.cell(column).trim_start_matches(FORMULA))
    }

    /// The cells that are not empty, with their columns.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }

    pub(super) fn has_number(&self) -> bool {
        self.cells.iter().any(is_number)
    }

    pub(super) fn width(&self) -> usize {
        self.filled().count()
    }

    pub(super) fn skipped(&self) -> String {
        format!(
            "line {} of {} is skipped as a title or a note: {}",
            self.place.line,
            self.place.file,
            self.shown()
        )
    }

    pub(super) fn shown(&self) -> String {
        quoted(
            &self
                .filled()
                .map(|(_, cell)| cell)
                .take(60)
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

impl<'a> Grid<'a> {
    pub(super) fn new(
        source: &'a Source,
        mark: Option<Mark>,
        parameter: Option<&Parameter>,
    ) -> Result<Self> {
        let text = &source.text;
        let split = |text: &str, delimiter: Option<u8>| {
            let mut rows = split(source, text, delimiter);
            parameter
                .into_iter()
                .for_each(|parameter| rows.iter_mut().for_each(|row| row.mark_formulas(parameter)));
            rows
        };
        let sample = &text[..text
            .bytes()
            .skip(SAMPLE_BYTES)
            .position(|byte| byte == b'\n')
            .map_or(text.len(), |end| SAMPLE_BYTES + end)];
        // The right delimiter leaves the most digits inside numbers. "0,1" is two cells before one.
        let score = |delimiter: &Option<u8>| {
            let rows = split(sample, *delimiter);
            let numbers = rows
                .iter()
                .flat_map(|row| &row.cells)
                .filter(|cell| is_number(cell));
            let (digits, count) = numbers.fold((0, 0), |(digits, count), cell| {
                (
                    digits + cell.bytes().filter(u8::is_ascii_digit).count(),
                    count + 1,
                )
            });
            (digits, count)
        };
        // Digits in names can favour spaces, which therefore win only where no other delimiter is on every row of numbers.
        let is_throughout = |delimiter: &Option<u8>| {
            let rows = split(sample, *delimiter);
            let numeric = rows.iter().filter(|row| {
                row.cells.len() > 1
                    && row
                        .cells
                        .iter()
                        .rev()
                        .find(|cell| !cell.is_empty())
                        .is_some_and(is_number)
            });
            let is_clean = |row: &&Row| {
                row.cells.iter().all(|cell| {
                    is_number(cell) || cell.is_empty() || cell.contains(char::is_alphabetic)
                })
            };
            delimiter.is_some() && 2 * numeric.filter(is_clean).count() >= rows.len().max(1)
        };
        let delimiter = DELIMITERS
            .into_iter()
            .rev()
            .max_by_key(|delimiter| (is_throughout(delimiter), score(delimiter)))
            .flatten();
        let mut rows = split(text, delimiter);
        let is_comment = |row: &Row| {
            row.cell(0) == "#"
                || row.cell(0).starts_with("# ")
                || (row.cell(0).starts_with('#') && !row.has_number() && row.filled().count() == 1)
        };
        let comment = rows
            .iter()
            .take_while(|row| is_comment(row))
            .last()
            .map(|row| {
                let cells = row.cells.iter().enumerate().map(|(column, cell)| {
                    if column == 0 { bare(&cell[1..]) } else { cell }
                });
                Row {
                    place: row.place,
                    cells: cells.filter(|cell| !cell.is_empty()).collect(),
                }
            });
        rows.retain(|row| !is_comment(row));
        let mark = if mark.is_some() {
            mark
        } else {
            decimal_mark(&rows, delimiter == Some(b';'))?
        };
        Ok(Self {
            rows,
            comment,
            parameter: parameter.cloned(),
            mark,
        })
    }

    /// `cell` as [`Literal`] or the parameter reads it.
    pub(super) fn number<'c>(&self, cell: &'c str) -> Cow<'c, str> {
        Some(respelt(
            cell,
            self.mark.unwrap_or(if cell.contains(',') {
                Mark::Comma
            } else {
                Mark::Point
            }),
        ))
        .filter(|text| Literal::is_spelt_by(text))
        .unwrap_or(cell.trim_start_matches(FORMULA).into())
    }
}

/// 1,234 may be a thousand or about one. Other cells must tell, or else the user.
fn decimal_mark(rows: &[Row], expects_commas: bool) -> Result<Option<Mark>> {
    let (mut doubtful, mut has_comma, mut has_point) = (None, false, false);
    for (row, cell) in rows
        .iter()
        .flat_map(|row| row.cells.iter().map(move |cell| (row, cell)))
        .filter(|(_, cell)| cell.contains([',', '.']))
    {
        if is_grouped(cell, ',') || is_grouped(cell, '.') {
            // Outside the files of comma countries, a point is a decimal point unless a cell says otherwise.
            if doubtful.is_none_or(|(_, known): (_, &str)| !known.contains(',')) {
                doubtful = Some((row.place, cell));
            }
        } else if is_number(cell) {
            let is_comma = cell.rfind(',') > cell.rfind('.');
            (has_comma, has_point) = (has_comma || is_comma, has_point || !is_comma);
        }
    }
    match (doubtful, has_comma, has_point) {
        (None, ..) => Ok(None),
        (_, true, false) => Ok(Some(Mark::Comma)),
        (_, false, true) => Ok(Some(Mark::Point)),
        (Some((_, cell)), false, false) if !cell.contains(',') && !expects_commas => Ok(Some(Mark::Point)),
        (Some((place, cell)), ..) => Err(place.mistake(format!("the mark in {} may be a decimal mark or may group thousands; say which with --decimal point or --decimal comma", quoted(cell)))),
    }
}
