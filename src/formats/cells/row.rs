//! A row of cells, each known to be empty, a number, a formula or text.

use super::numerals::is_number;
use crate::formats::source::Place;
use crate::formats::text::tidy;
use crate::number::Literal;
use crate::number::formula::Formula;
use crate::runtime::error::quoted;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::formats) enum Cell {
    Empty,
    Number,
    /// An expression in the parameters, such as `1-p`.
    Formula,
    Text,
}

impl Cell {
    /// Whether it can be a probability or a weight.
    pub(in crate::formats) fn is_entry(self) -> bool {
        matches!(self, Self::Number | Self::Formula)
    }
}

#[derive(Clone)]
pub(in crate::formats) struct Row<'a> {
    pub(in crate::formats) place: Place<'a>,
    /// The cells' texts, one after the other.
    text: String,
    /// Where each ends in `text`. A file has at most 2 GiB.
    cells: Vec<(u32, Cell)>,
}

/// A cell without what surrounds it: spaces, and a spreadsheet's mark for text.
fn bare(cell: &str) -> &str {
    let cell = cell.trim_matches(is_blank);
    let is_marked = |rest: &&str| {
        rest.starts_with(['=', '+', '-', '@', '\'', '#']) || Literal::is_spelt_by(rest)
    };
    cell.strip_prefix('\'').filter(is_marked).unwrap_or(cell)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

impl<'a> Row<'a> {
    pub(super) fn new<'t>(place: Place<'a>, cells: impl IntoIterator<Item = &'t str>) -> Self {
        let mut row = Self {
            place,
            text: String::new(),
            cells: Vec::new(),
        };
        for cell in cells {
            let cell = bare(cell);
            let kind = match cell {
                "" => Cell::Empty,
                _ if is_number(cell) => Cell::Number,
                _ => Cell::Text,
            };
            row.push(cell, kind);
        }
        row
    }

    fn push(&mut self, text: &str, kind: Cell) {
        self.text.push_str(text);
        self.cells.push((self.text.len() as u32, kind));
    }

    /// Appends a cell of `other`.
    pub(super) fn copy(&mut self, other: &Self, column: usize) {
        self.push(other.text(column), other.cell(column));
    }

    pub(super) fn pop(&mut self) {
        self.cells.pop();
        self.text
            .truncate(self.cells.last().map_or(0, |&(end, _)| end as usize));
    }

    pub(super) fn find_formulas(&mut self, parameters: &[String]) {
        // In `from,to,p` the p is a heading.
        let is_from = |text: &str| {
            ["from", "source"]
                .iter()
                .any(|word| text.eq_ignore_ascii_case(word))
        };
        if parameters.is_empty() || self.texts().any(is_from) {
            return;
        }
        for column in 0..self.len() {
            if self.cell(column) == Cell::Text
                && Formula::number(self.text(column), parameters).is_ok()
            {
                self.cells[column].1 = Cell::Formula;
            }
        }
    }

    /// The number of cells, empty ones included.
    pub(in crate::formats) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells that are not empty.
    pub(in crate::formats) fn width(&self) -> usize {
        self.cells
            .iter()
            .filter(|(_, cell)| *cell != Cell::Empty)
            .count()
    }

    /// A cell past the row's end is empty.
    pub(in crate::formats) fn cell(&self, column: usize) -> Cell {
        self.cells
            .get(column)
            .map_or(Cell::Empty, |&(_, cell)| cell)
    }

    pub(in crate::formats) fn text(&self, column: usize) -> &str {
        let Some(&(end, _)) = self.cells.get(column) else {
            return "";
        };
        let start = column
            .checked_sub(1)
            .map_or(0, |before| self.cells[before].0);
        &self.text[start as usize..end as usize]
    }

    /// A cell's text as the name of a state.
    pub(in crate::formats) fn name(&self, column: usize) -> Box<str> {
        tidy(self.text(column))
    }

    pub(in crate::formats) fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.text(column))
    }

    /// The cells that are not empty, with their columns.
    pub(in crate::formats) fn filled(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, &str)> + Clone {
        let cells = (0..self.len()).map(|column| (column, self.text(column)));
        cells.filter(|(_, text)| !text.is_empty())
    }

    pub(in crate::formats) fn has_entry(&self) -> bool {
        self.cells.iter().any(|(_, cell)| cell.is_entry())
    }

    pub(in crate::formats) fn has_text(&self) -> bool {
        self.cells.iter().any(|(_, cell)| *cell == Cell::Text)
    }

    pub(in crate::formats) fn starts_with_text(&self) -> bool {
        self.filled()
            .next()
            .is_some_and(|(column, _)| self.cell(column) == Cell::Text)
    }

    pub(in crate::formats) fn ends_with_entry(&self) -> bool {
        self.filled()
            .next_back()
            .is_some_and(|(column, _)| self.cell(column).is_entry())
    }

    /// Whether the cells that are not empty are `first`, `first + 1` and so on.
    pub(in crate::formats) fn counts_from(&self, first: usize) -> bool {
        self.filled()
            .zip(first..)
            .all(|((_, text), number)| text == number.to_string())
    }

    /// The row for a message.
    pub(in crate::formats) fn shown(&self) -> String {
        let texts: Vec<&str> = self.filled().map(|(_, text)| text).take(60).collect();
        quoted(&texts.join(" "))
    }

    /// Says that the row is skipped, as `what`.
    pub(in crate::formats) fn skipped(&self, what: &str) -> String {
        let Place { file, line } = self.place;
        format!(
            "line {line} of {file} is skipped as {what}: {}",
            self.shown()
        )
    }
}
