//! Tables as people save them: a matrix or an edge list, under any delimiter, title and header.
//!
//! A header that names the rows, or that says from and to, fixes where the table starts. Only
//! without one is that judged by where the numbers start. A line of several cells is never skipped
//! without a notice.

mod edges;
mod grid;
mod named;
mod pairs;
mod positional;

use super::draft::Draft;
use super::rewards::{DraftReward, Item};
use super::source::{Place, Source};
use super::{Layout, Options, Parameter};
use crate::runtime::error::Result;
use edges::Columns;
use grid::{Grid, Row, folded, is_text};
pub(super) use pairs::read_pairs;

/// A header is looked for in this many rows.
const MOST_TITLE_ROWS: usize = 50;

/// A table within its grid. It has at least one row.
#[derive(Clone, Copy)]
struct Body<'a> {
    grid: &'a Grid<'a>,
    above: &'a [Row<'a>],
    header: Option<&'a Row<'a>>,
    rows: &'a [Row<'a>],
    below: &'a [Row<'a>],
}

impl<'a> Body<'a> {
    /// The table whose rows start at `first`, without the one-cell notes under it.
    fn starting_at(grid: &'a Grid<'a>, first: usize, has_header: bool) -> Self {
        let (above, rest) = grid.rows.split_at(first);
        let header = above.last().filter(|_| has_header);
        let is_note = |row: &&Row| {
            row.width() == 1
                && row.filled().all(|(_, cell)| {
                    is_text(cell)
                        && header.is_none_or(|header| header.cells.iter().all(|name| name != cell))
                })
        };
        let (rows, below) =
            rest.split_at(rest.len() - rest[1..].iter().rev().take_while(is_note).count());
        Self {
            grid,
            above: &above[..first - usize::from(has_header)],
            header,
            rows,
            below,
        }
    }

    /// Each table that has a header, from the top. Rows of numbers alone are never above one.
    fn with_headers(grid: &'a Grid<'a>) -> impl Iterator<Item = Self> {
        let titles = grid
            .rows
            .iter()
            .take(MOST_TITLE_ROWS)
            .take_while(|row| row.filled().next().is_some_and(|(_, cell)| is_text(cell)))
            .count();
        (1..grid.rows.len().min(titles + 2)).map(move |first| Self::starting_at(grid, first, true))
    }

    /// The table that starts with its numbers, or with a header as wide as it.
    fn by_numbers(grid: &'a Grid<'a>, source: &Source) -> Result<Self> {
        let rows = &grid.rows;
        let none = || {
            rows.last().map_or(source.mistake("is empty"), |last| {
                last.place.mistake(format!(
                    "there is no number here or above: {}",
                    last.shown()
                ))
            })
        };
        let last = rows.iter().rposition(Row::has_number).ok_or_else(none)?;
        // "Table 1" has a number, but is not as long as the rows.
        let is_title = |row: &Row| {
            row.filled().next().is_some_and(|(_, cell)| is_text(cell))
                && row.cells.len() != rows[last].cells.len()
        };
        let first = rows
            .iter()
            .position(|row| row.has_number() && !is_title(row))
            .unwrap_or(last);
        // Of several rows as long as the table's, the top one is the header; the rest are broken rows.
        let is_as_long = |row: &&Row| {
            row.width() > 1
                && (0..=1).contains(&(rows[last].cells.len() as isize - row.cells.len() as isize))
        };
        let full = rows[..first]
            .iter()
            .rev()
            .take_while(|row| is_as_long(row) && row.cells.len() == rows[last].cells.len())
            .count();
        Ok(match (full, rows[..first].last().filter(is_as_long)) {
            (0, header) => Self::starting_at(grid, first, header.is_some()),
            _ => Self::starting_at(grid, first + 1 - full, true),
        })
    }

    /// The same table with its header as its first row.
    fn headless(self) -> Self {
        Self::starting_at(self.grid, self.above.len(), false)
    }

    fn notices(&self) -> Vec<String> {
        self.above
            .iter()
            .filter(|row| row.width() > 1)
            .chain(self.below)
            .map(Row::skipped)
            .collect()
    }

    /// The columns in which some row has something.
    fn used_columns(&self) -> Vec<usize> {
        let mut is_used = vec![
            false;
            self.rows
                .iter()
                .map(|row| row.cells.len())
                .max()
                .unwrap_or(0)
        ];
        self.rows
            .iter()
            .flat_map(Row::filled)
            .for_each(|(column, _)| is_used[column] = true);
        (0..is_used.len())
            .filter(|&column| is_used[column])
            .collect()
    }

    /// The column whose heading is the earliest of `words`.
    fn headed(self, words: &[&str]) -> Option<usize> {
        let header = self.header?;
        words
            .iter()
            .find_map(|word| header.filled().find(|(_, cell)| folded(cell) == *word))
            .map(|(column, _)| column)
    }

    /// Whether a column holds names. One odd cell among numbers is a mistake, not a name.
    fn is_named(&self, column: usize) -> bool {
        2 * self
            .rows
            .iter()
            .filter(|row| is_text(row.cell(column)))
            .count()
            > self.rows.len()
    }
}

/// The ways to read the table, the likeliest first. There is at least one.
pub(super) fn read(
    source: &Source,
    options: &Options,
    parameter: Option<&Parameter>,
) -> Result<Vec<Draft>> {
    let grid = Grid::new(source, options.decimal, parameter)?;
    let mut drafts = drafts(&grid, source, options.layout)?;
    // Any of them could be divided by its sums, so none is a second chance.
    if options.normalize {
        drafts.truncate(1);
    }
    Ok(drafts)
}

fn drafts(grid: &Grid, source: &Source, layout: Option<Layout>) -> Result<Vec<Draft>> {
    for body in Body::with_headers(grid) {
        if let Some(axes) = named::Axes::find(body).filter(|_| layout != Some(Layout::Edges)) {
            // Under an empty corner, numbers may be names or entries. At most one reading is a chain.
            let plain = (!axes.has_text())
                .then(|| positional::read(body.headless()).ok())
                .flatten();
            return match (axes.read(), plain) {
                (Err(_), Some(plain)) => Ok(vec![plain]),
                (named, plain) => Ok([named?].into_iter().chain(plain).collect()),
            };
        }
        if let Some(columns) = Columns::headed(body).filter(|_| layout != Some(Layout::Matrix)) {
            return columns.read();
        }
    }
    let body = Body::by_numbers(grid, source)?;
    match (layout, Columns::three(body)) {
        (Some(Layout::Matrix), _) | (None, None) => Ok(vec![positional::read(body)?]),
        (Some(Layout::Edges), None) => Err(body.rows[0]
            .place
            .mistake("an edge list has three columns, or a header with from, to and probability")),
        (Some(Layout::Edges), Some(columns)) => columns.read(),
        (None, Some(columns)) => match positional::read(body) {
            Err(_) if columns.hold_states() => columns.read(),
            matrix => {
                // A mistyped matrix of zeros and ones would often pass for a list, but lists leave zeros out.
                let has_no_zero = |list: &Draft| {
                    list.moves
                        .iter()
                        .all(|one| !list.entries.value(one.entry).is_zero())
                };
                let mut drafts = vec![matrix?];
                for mut list in columns
                    .read()
                    .unwrap_or_default()
                    .into_iter()
                    .filter(has_no_zero)
                {
                    list.notices.push(format!(
                        "{} is no chain as a matrix, and is read as a list of from, to and probability",
                        source.name
                    ));
                    drafts.push(list);
                }
                Ok(drafts)
            }
        },
    }
}

/// Each row's cells that are not empty, with numbers in one spelling.
pub(super) fn read_cells(source: &Source) -> Result<Vec<(Place<'_>, Vec<String>)>> {
    let grid = Grid::new(source, None, None)?;
    Ok(grid
        .rows
        .iter()
        .map(|row| {
            (
                row.place,
                row.filled()
                    .map(|(_, cell)| grid.number(cell).into())
                    .collect(),
            )
        })
        .collect())
}

/// Rows of `state, reward` or of `from, to, reward`.
pub(super) fn read_reward(
    source: &Source,
    options: &Options,
    reward: &mut DraftReward,
    draft: &mut Draft,
) -> Result<()> {
    let grid = Grid::new(source, options.decimal, draft.entries.parameter.as_ref())?;
    let body = Body::by_numbers(&grid, source)?;
    let headed = |body| {
        let column = |words: &[&str]| Body::headed(body, words);
        Some((
            body,
            column(&["state"])?,
            None,
            column(&["reward", "value"])?,
        ))
    };
    let of_moves = |Columns {
                        body,
                        from,
                        to,
                        value,
                    }| (body, from, Some(to), value);
    let found = Body::with_headers(&grid)
        .find_map(|body| Columns::headed(body).map(of_moves).or(headed(body)));
    let (mut body, from, to, value) = match (
        found.or(Columns::three(body).map(of_moves)),
        &body.used_columns()[..],
    ) {
        (Some(found), _) => found,
        (None, &[state, value]) => (body, state, None, value),
        _ => {
            return Err(body.rows[0]
                .place
                .mistake("rewards are rows of 'state, reward' or of 'from, to, reward'"));
        }
    };
    // No sum would show that a broken first row was lost.
    if let Some(row) = body
        .above
        .iter()
        .chain(body.header)
        .position(|row| draft.state(row.cell(from), row.place).is_ok())
    {
        body = Body::starting_at(&grid, row, false);
    }
    draft.notices.extend(body.notices());
    let values: Vec<_> = body
        .rows
        .iter()
        .map(|row| grid.number(row.cell(value)))
        .collect();
    let items = body.rows.iter().zip(&values).map(|(row, value)| Item {
        place: row.place,
        from: row.cell(from),
        to: to.map(|to| row.cell(to)),
        value,
        action: None,
    });
    reward.add(&items.collect::<Vec<_>>(), draft)
}
