//! Tables as people save them: a matrix or an edge list, under any delimiter, title and header.

mod edges;
mod grid;
mod matrix;

use super::draft::Draft;
use super::rewards::{DraftReward, Item};
use super::source::Source;
use super::{Layout, Options};
use crate::runtime::error::{Error, Result};
use grid::{Grid, Row, is_text};

/// The rows of numbers, and the row above them if that has no number.
#[derive(Clone, Copy)]
struct Body<'a> {
    grid: &'a Grid<'a>,
    header: Option<&'a Row<'a>>,
    rows: &'a [Row<'a>],
}

fn skipping(row: &Row) -> String {
    format!("line {} of {} is skipped as a title or a note: {}", row.place.line, row.place.file, row.shown())
}

impl<'a> Body<'a> {
    /// Also a notice for each skipped line that could have been part of the table.
    fn find(grid: &'a Grid<'a>, source: &Source) -> Result<(Self, Vec<String>)> {
        let rows = &grid.rows[..];
        let none = || match rows.last() {
            Some(last) => last.place.mistake(format!("there is no number here or above: {}", last.shown())),
            None => source.mistake("is empty"),
        };
        let last = rows.iter().rposition(Row::has_number).ok_or_else(none)?;
        // "Table 1" has a number, but is shorter than the table or stands above its header.
        let is_title = |index: usize| {
            let (row, is_above_header) =
                (&rows[index], || !rows[index + 1].has_number() && rows[index + 1].filled().count() > 1);
            let is_worded = row.filled().next().is_some_and(|(_, cell)| is_text(cell));
            index < last
                && is_worded
                && (row.cells.len() + 1 < rows[last].cells.len()
                    || is_above_header()
                    || (index == 0
                        && row.cells.len() != rows[last].cells.len()
                        && !matrix::names_both_axes(row, &rows[1..=last])))
        };
        let first = (0..=last).find(|&index| rows[index].has_number() && !is_title(index)).unwrap_or(last);
        // A row that has a name from the header, and otherwise empty cells, is neither title nor note.
        let header =
            rows[..first].iter().rposition(|row| row.filled().count() > 1).filter(|&above| !rows[above].has_number());
        let is_note = |row: &&Row| {
            let is_heading = |(_, name): (usize, &str)| {
                header.is_some_and(|header| rows[header].cells.iter().any(|cell| cell == name))
            };
            row.filled().count() == 1 && !row.filled().any(is_heading)
        };
        let first = first
            - rows[header.map_or(first, |header| header + 1)..first]
                .iter()
                .rev()
                .take_while(|row| !is_note(row))
                .count();
        let end = rows.len() - rows[last + 1..].iter().rev().take_while(is_note).count();
        let header = header.filter(|header| header + 1 == first).map(|header| &rows[header]);
        let skipped = rows[..first].iter().filter(|row| row.has_number()).chain(&rows[end..]);
        Ok((Self { grid, header, rows: &rows[first..end] }, skipped.map(skipping).collect()))
    }

    /// The columns in which some row has something.
    fn used_columns(&self) -> Vec<usize> {
        let mut is_used = vec![false; self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        self.rows.iter().flat_map(Row::filled).for_each(|(column, _)| is_used[column] = true);
        (0..is_used.len()).filter(|&column| is_used[column]).collect()
    }

    /// Whether a column holds names. One odd cell among numbers is a mistake, not a name.
    fn is_named(&self, column: usize) -> bool {
        2 * self.rows.iter().filter(|row| is_text(row.cell(column))).count() > self.rows.len()
    }
}

/// The ways to read the table, the likeliest first. There is at least one.
pub(super) fn read(source: &Source, options: &Options) -> Result<Vec<Draft>> {
    let grid = Grid::new(source, options.decimal)?;
    let (body, notices) = Body::find(&grid, source)?;
    let mut drafts = match (options.layout, edges::Columns::find(body)) {
        (Some(Layout::Matrix), _) | (None, None) => matrix::read(body)?,
        (Some(Layout::Edges), None) => {
            return Err(body.rows[0]
                .place
                .mistake("an edge list has three columns, or a header with from, to and probability"));
        }
        (Some(Layout::Edges), Some(columns)) => columns.read(body)?,
        (None, Some(columns)) if columns.are_certain => columns.read(body)?,
        (None, Some(columns)) => match matrix::read(body) {
            Err(Error::Input(_)) if columns.are_likely => columns.read(body)?,
            Err(error) => return Err(error),
            Ok(mut drafts) => {
                // A mistyped matrix of zeros and ones would often pass for a list, but lists leave zeros out.
                let has_no_zero = |list: &Draft| list.moves.iter().all(|one| !list.entries.value(one.entry).is_zero());
                for mut list in columns.read(body).unwrap_or_default().into_iter().filter(has_no_zero) {
                    list.notices.push(format!(
                        "{} is no chain as a matrix, and is read as a list of from, to and probability",
                        source.name
                    ));
                    drafts.push(list);
                }
                drafts
            }
        },
    };
    drafts.iter_mut().for_each(|draft| drop(draft.notices.splice(0..0, notices.clone())));
    if options.normalize {
        drafts.truncate(1);
    }
    Ok(drafts)
}

/// Rows of `state, reward` or of `from, to, reward`.
pub(super) fn read_reward(
    source: &Source,
    options: &Options,
    reward: &mut DraftReward,
    draft: &mut Draft,
) -> Result<()> {
    let grid = Grid::new(source, options.decimal)?;
    let (body, notices) = Body::find(&grid, source)?;
    draft.notices.extend(notices);
    let (from, to, value) = match (edges::Columns::find(body), &body.used_columns()[..]) {
        (_, &[state, value]) => (state, None, value),
        (Some(edges::Columns { from, to, value, .. }), _) => (from, Some(to), value),
        _ => return Err(body.rows[0].place.mistake("rewards are rows of 'state, reward' or of 'from, to, reward'")),
    };
    let values: Vec<_> = body.rows.iter().map(|row| grid.number(row.cell(value))).collect();
    let items = body.rows.iter().zip(&values).map(|(row, value)| Item {
        place: row.place,
        from: row.cell(from),
        to: to.map(|to| row.cell(to)),
        value,
        action: None,
    });
    reward.add(&items.collect::<Vec<_>>(), draft)
}
