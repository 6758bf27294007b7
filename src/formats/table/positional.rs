//! A matrix whose columns are in the order of its rows: with names on one axis, or on neither.

use foldhash::HashSet;

use super::Body;
use super::grid::{Row, is_text};
use crate::formats::draft::{Custom, Draft};
use crate::runtime::error::{Error, Result, quoted};

impl Body<'_> {
    pub(super) fn draft(&self) -> Draft {
        Draft {
            notices: self.notices(),
            ..Draft::new(self.rows[0].place.file, Custom::Matrix)
                .with_parameter(self.grid.parameter.as_ref())
        }
    }
}

pub(super) fn read(body: Body) -> Result<Draft> {
    let (top, size) = (&body.rows[0], body.rows.len());
    // Without row names, pandas' header 0,1,2 looks like a row, but is one too many.
    let counts_from = |first: usize| {
        top.filled()
            .zip(first..)
            .all(|((_, cell), number)| cell == number.to_string())
    };
    let is_top_a_header = size > 2
        && top.width() + 1 == size
        && (counts_from(0) || counts_from(1) || top.cells.iter().any(is_text));
    match body.header {
        Some(header) if (size..=size + 1).contains(&header.width()) => with_header(body, header),
        Some(header) => without_header(Body::starting_at(body.grid, body.above.len() + 1, false))
            .map_err(|_| {
                header.place.mistake(format!(
                    "the header has {} names, but {size} rows follow; a chain's matrix is square",
                    header.width()
                ))
            }),
        None if is_top_a_header && !body.is_named(body.used_columns()[0]) => {
            let mut draft = with_header(
                Body::starting_at(body.grid, body.above.len() + 1, true),
                top,
            )?;
            draft.notices.push(format!(
                "line {} of {} is taken as the names of the states",
                top.place.line, top.place.file
            ));
            Ok(draft)
        }
        None => without_header(body),
    }
}

fn not_square(body: Body, columns: usize) -> Error {
    let (rows, usual) = (body.rows.len(), body.rows[0].cells.len());
    match body.rows.iter().find(|row| row.cells.len() != usual) {
        Some(odd) => odd.place.mistake(format!(
            "the first row has {usual} cells, and this one {}; a chain's matrix is square",
            odd.cells.len()
        )),
        None => body.rows[0].place.mistake(format!(
            "the matrix that starts here is {rows} by {columns}, but a chain's is square"
        )),
    }
}

fn without_header(body: Body) -> Result<Draft> {
    let (used, size) = (body.used_columns(), body.rows.len());
    let width = body
        .rows
        .iter()
        .map(|row| row.cells.len())
        .min()
        .unwrap_or(0);
    let is_named = body.is_named(used[0]);
    let (first, used) = if is_named {
        (used[0] + 1, &used[1..])
    } else {
        (0, &used[..])
    };
    if used.len() > size || first + size > width || used.last().is_some_and(|&last| last >= width) {
        return Err(not_square(
            body,
            used.len().max(width.saturating_sub(first)),
        ));
    }
    // An empty column is a state that nothing enters, or is no part of the matrix. Which is which
    // makes no difference while all the empty ones stand together.
    let (mut columns, empty): (Vec<usize>, Vec<usize>) =
        (first..width).partition(|column| used.binary_search(column).is_ok());
    let needed = size - columns.len();
    if needed > 0 && needed < empty.len() && empty[empty.len() - 1] - empty[0] >= empty.len() {
        return Err(body.rows[0].place.mistake(
            "several columns are empty, and only some belong to the matrix; write 0 in those",
        ));
    }
    columns.extend(&empty[..needed]);
    columns.sort_unstable();

    let mut draft = Draft {
        states: size,
        ..body.draft()
    };
    if is_named {
        name_states(&mut draft, body.rows.iter().map(|row| (row, first - 1)))?;
    } else if let Some(comment) = body
        .grid
        .comment
        .as_ref()
        .filter(|comment| size > 1 && comment.cells.len() == size)
    {
        // A remark can have as many words as there are states, so these only label the numbers.
        (0..size).for_each(|state| draft.label(comment.cell(state)).push(state));
    }
    fill(draft, body, &columns)
}

/// The header has a cell for each row, and perhaps one for the corner.
fn with_header(body: Body, header: &Row) -> Result<Draft> {
    let (used, size, mut draft) = (body.used_columns(), body.rows.len(), body.draft());
    let mut headings: Vec<usize> = header.filled().map(|(column, _)| column).collect();
    let has_corner = headings.len() > size || headings[0] > used[0];
    headings.drain(..headings.len().saturating_sub(size));
    // Without a cell for the corner, each heading stands one place to the left of its column.
    let is_shifted = !has_corner
        && used.last() > headings.last()
        && header.cells.len() + 1 == body.rows[0].cells.len();
    let columns: Vec<usize> = headings
        .iter()
        .map(|column| column + usize::from(is_shifted))
        .collect();
    let names = Some(used[0]).filter(|&left| (has_corner || is_shifted) && left < columns[0]);
    let is_stray =
        |column: &usize| Some(*column) != names && columns.binary_search(column).is_err();
    if let Some((row, cell)) = body
        .rows
        .iter()
        .find_map(|row| Some((row, row.filled().find(|(column, _)| is_stray(column))?.1)))
    {
        return Err(row.place.mistake(format!(
            "{} is in a column that has no name in line {}",
            quoted(cell),
            header.place.line
        )));
    }
    if columns.len() != size || (has_corner && names.is_none()) {
        return Err(not_square(body, header.width()));
    }
    name_states(&mut draft, headings.iter().map(|&column| (header, column)))?;
    if let Some(names) = names {
        name_states(&mut draft, body.rows.iter().map(|row| (row, names)))?;
        if let Some(row) = body.rows.iter().zip(&headings).find(|(row, column)| {
            row.cell(names) != header.cell(**column)
                && headings
                    .iter()
                    .any(|&other| header.cell(other) == row.cell(names))
        }) {
            return Err(row.0.place.mistake(format!("{} is in another place in the header, whose other names differ; spell each state the same on both axes", quoted(row.0.cell(names)))));
        }
        // R calls unnamed columns V1, V2 and so on.
        if !headings
            .iter()
            .zip(1..)
            .all(|(&column, number)| header.cell(column) == format!("V{number}"))
        {
            draft.notices.push(format!(
                "the columns of {} have other names than its rows, and are taken to be in the same order",
                draft.file
            ));
        }
    }
    fill(draft, body, &columns)
}

pub(super) fn name_states<'a>(
    draft: &mut Draft,
    cells: impl Iterator<Item = (&'a Row<'a>, usize)> + Clone,
) -> Result<()> {
    let mut seen = HashSet::default();
    if let Some((row, column)) = cells
        .clone()
        .find(|(row, column)| row.name(*column).is_empty() || !seen.insert(row.name(*column)))
    {
        return Err(row.place.mistake(format!(
            "the name {} is empty or repeated; give each state its own",
            quoted(row.cell(column))
        )));
    }
    draft.name_states(cells.map(|(row, column)| row.name(column)));
    Ok(())
}

/// `columns` has the column of each state.
pub(super) fn fill(mut draft: Draft, body: Body, columns: &[usize]) -> Result<Draft> {
    for (from, row) in body.rows.iter().enumerate() {
        for (to, &column) in columns.iter().enumerate() {
            let short = || {
                row.place.mistake(format!(
                    "this row has no cell for the column of {}; write 0, or leave the cell empty",
                    quoted(&draft.names.of(to))
                ))
            };
            let cell = row.cells.get(column).ok_or_else(short)?;
            draft.push_cell(from, to, &body.grid.number(cell), row.place)?;
        }
    }
    Ok(draft)
}
