//! A matrix with the same names on both axes, in any order.

use foldhash::{HashMap, HashSet};

use super::Body;
use super::grid::{Row, folded, is_number, is_text};
use super::positional::{fill, name_states};
use crate::formats::draft::Draft;
use crate::number::Literal;
use crate::runtime::error::{Result, quoted};

pub(super) struct Axes<'a> {
    body: Body<'a>,
    header: &'a Row<'a>,
    /// The column that names the rows.
    names: usize,
    /// 1 if the header has no cell for the corner, as R's write.table leaves it.
    shift: usize,
}

fn is_total(name: &str) -> bool {
    ["total", "totals", "sum", "rowsum", "grandtotal"].contains(&folded(name).as_str())
}

impl<'a> Axes<'a> {
    /// If most cells of some column are different headings.
    pub(super) fn find(body: Body<'a>) -> Option<Self> {
        let (header, first) = (body.header?, &body.rows[0]);
        // A matrix has about as many rows as headings. This keeps a long list from being searched.
        if body.rows.len() > 2 * header.width() + 2 {
            return None;
        }
        let in_words = first.filled().filter(|(_, cell)| is_text(cell)).take(3);
        first
            .filled()
            .take(1)
            .chain(in_words)
            .find_map(|(names, _)| {
                let shift = usize::from(
                    names == 0
                        && !header.cell(0).is_empty()
                        && header.cells.len() + 1 == first.cells.len()
                        && header.width() <= body.rows.len(),
                );
                let axes = Self {
                    body,
                    header,
                    names,
                    shift,
                };
                let headings: HashSet<String> =
                    axes.headings().map(|(_, name)| folded(name)).collect();
                let rows: Vec<String> = body
                    .rows
                    .iter()
                    .map(|row| folded(row.cell(names)))
                    .collect();
                let (matched, distinct) = (
                    rows.iter().filter(|name| headings.contains(*name)).count(),
                    rows.iter().collect::<HashSet<_>>().len(),
                );
                // Numbers agree by chance, so they must all agree, and have no number in the corner.
                let is_convincing = match axes.headings().all(|(_, name)| is_text(name)) {
                    true => 2 * matched >= rows.len() && (matched > 1 || rows.len() <= 2),
                    false => {
                        distinct == rows.len()
                            && matched == rows.len()
                            && headings.len() == matched
                            && (shift == 1 || !is_number(header.cell(names)))
                    }
                };
                // In an edge list, the columns of states are as full of names as this one.
                let is_list = axes
                    .headings()
                    .any(|(column, name)| body.is_named(column) && rows.contains(&folded(name)));
                (is_convincing && !is_list).then_some(axes)
            })
    }

    /// Each heading, with the column that it stands for.
    fn headings(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.header
            .filled()
            .map(|(column, name)| (column + self.shift, name))
            .filter(|(column, _)| *column != self.names)
    }

    pub(super) fn has_text(&self) -> bool {
        self.header.cells.iter().any(is_text) || self.shift == 1
    }

    pub(super) fn read(&self) -> Result<Draft> {
        let Self { body, names, .. } = *self;
        let mut draft = body.draft();
        // A state may be called "total". Then it is on both axes, and they meet in a probability.
        let is_sum = |row: &&Row| {
            let meeting = self
                .headings()
                .find(|(_, name)| *name == row.cell(names))
                .and_then(|(column, _)| Literal::read(&body.grid.number(row.cell(column))).ok());
            is_total(row.cell(names))
                && meeting.is_none_or(|meeting| meeting.value.to_rational() > 1)
        };
        let totals = body.rows[1..].last().filter(is_sum);
        draft.notices.extend(totals.map(Row::skipped));
        let rows = &body.rows[..body.rows.len() - usize::from(totals.is_some())];
        name_states(&mut draft, rows.iter().map(|row| (row, names)))?;

        // As written first, because genotypes such as AA and aa differ only in case.
        let mut columns: Vec<Option<usize>> = vec![None; rows.len()];
        let mut spare: Vec<(usize, &str)> = self.headings().collect();
        let spellings: [fn(&str) -> String; 2] =
            [|name| crate::formats::text::tidy(name).into(), folded];
        for spell in spellings {
            let mut open: HashMap<String, Vec<usize>> = HashMap::default();
            (0..rows.len())
                .filter(|&state| columns[state].is_none())
                .for_each(|state| {
                    open.entry(spell(rows[state].cell(names)))
                        .or_default()
                        .push(state)
                });
            spare.retain(
                |&(column, name)| match open.remove(&spell(name)).as_deref() {
                    Some(&[state]) => columns[state].replace(column).is_some(),
                    _ => true,
                },
            );
        }
        let has_numbers = |&(column, name): &(usize, &str)| {
            !is_total(name)
                && rows.iter().any(|row| is_number(row.cell(column)))
                && !counts_rows(rows, column, names)
        };
        let stray = spare
            .iter()
            .copied()
            .find(has_numbers)
            .map(|(_, name)| quoted(name));
        if let Some(row) = columns
            .iter()
            .position(Option::is_none)
            .map(|state| &rows[state])
        {
            let other = stray
                .map(|name| format!(", and the column {name} has no row"))
                .unwrap_or_default();
            return Err(row.place.mistake(format!(
                "the row {} has no column{other}; spell each state the same on both axes",
                quoted(row.cell(names))
            )));
        }
        if let Some(name) = stray {
            return Err(self.header.place.mistake(format!(
                "the column {name} has no row of its own; a chain's matrix is square"
            )));
        }
        draft.notices.extend(spare.iter().map(|(_, name)| {
            format!(
                "the column {} of {} is no state, and is skipped",
                quoted(name),
                draft.file
            )
        }));
        let is_headless = |column: usize| {
            column != names
                && self.header.cell(column.wrapping_sub(self.shift)).is_empty()
                && !counts_rows(rows, column, names)
        };
        if let Some((row, cell)) = rows.iter().find_map(|row| {
            Some((
                row,
                row.filled().find(|&(column, _)| is_headless(column))?.1,
            ))
        }) {
            return Err(row.place.mistake(format!(
                "{} is in a column that has no name in line {}",
                quoted(cell),
                self.header.place.line
            )));
        }
        fill(
            draft,
            Body { rows, ..body },
            &columns.into_iter().flatten().collect::<Vec<_>>(),
        )
    }
}

/// Whether `column` stands left of the names and numbers the rows, as an index from pandas or R does.
fn counts_rows(rows: &[Row], column: usize, names: usize) -> bool {
    column < names
        && [0, 1].into_iter().any(|first| {
            rows.iter()
                .zip(first..)
                .all(|(row, number)| row.cell(column) == number.to_string())
        })
}
