//! Dense matrices, with names on both axes, on one, or on neither.

use foldhash::{HashMap, HashSet};

use super::grid::{Row, is_text};
use super::{Body, skipping};
use crate::formats::draft::{Custom, Draft};
use crate::number::Literal;
use crate::runtime::error::{Error, Result, quoted};

/// A name without its letter case, spaces and punctuation: R writes `light rain` as `light.rain`.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn is_total(name: &str) -> bool {
    ["total", "totals", "sum", "rowsum", "grandtotal", "check"].contains(&folded(name).as_str())
}

/// Whether the first cell of every row is one of the last cells of `header`, each a different one.
pub(super) fn names_both_axes(header: &Row, rows: &[Row]) -> bool {
    let firsts = rows.iter().filter_map(|row| row.filled().next()).map(|(_, name)| name).filter(|name| !is_total(name));
    let mut headings: Vec<&str> = header.filled().map(|(_, name)| name).filter(|name| !is_total(name)).collect();
    let count = firsts.clone().count();
    if count == 0 || !(count..=count + 1).contains(&headings.len()) {
        return false;
    }
    headings.drain(..headings.len() - count);
    let [mut left, mut top] =
        [firsts.map(str::to_lowercase).collect::<Vec<_>>(), headings.iter().map(|name| name.to_lowercase()).collect()];
    left.sort_unstable();
    top.sort_unstable();
    left == top && headings.iter().collect::<HashSet<_>>().len() == count
}

/// The ways to read the matrix, the likeliest first. There is at least one.
pub(super) fn read(body: Body) -> Result<Vec<Draft>> {
    let (top, rest) = (&body.rows[0], &body.rows[1..]);
    let under_top = Body { header: Some(top), rows: rest, ..body };
    let left = body.used_columns()[0];
    // A header with numbers for names looks like a row of the matrix.
    if !rest.is_empty() && rest.iter().all(|row| !row.cell(left).is_empty()) && names_both_axes(top, rest) {
        let is_shifted = top.cells.len() + 1 == rest[0].cells.len();
        if is_shifted || top.cells.iter().any(is_text) {
            return Ok(vec![with_header(under_top, top)?]);
        }
        // Only with an empty corner can it be a header. At most one of the two is a chain.
        if top.cell(left).is_empty() && body.header.is_none() {
            let drafts: Vec<Draft> =
                [with_header(under_top, top), without_header(body)].into_iter().flatten().collect();
            if !drafts.is_empty() {
                return Ok(drafts);
            }
        }
    }
    let counts_from = |first: usize| top.filled().zip(first..).all(|((_, cell), number)| cell == number.to_string());
    let is_square_below = top.filled().count() == rest.len()
        && under_top.used_columns().iter().all(|&column| !top.cell(column).is_empty());
    if body.header.is_none()
        && rest.len() > 1
        && is_square_below
        && (counts_from(0) || counts_from(1) || top.cells.iter().any(is_text))
        && !under_top.is_named(left)
    {
        let mut draft = with_header(under_top, top)?;
        draft
            .notices
            .push(format!("line {} of {} is taken as the names of the states", top.place.line, top.place.file));
        return Ok(vec![draft]);
    }
    let Some(header) = body.header else {
        return Ok(vec![without_header(body)?]);
    };
    // What does not fit as a header, and names no row, is a title.
    let row_names: HashSet<String> = body.rows.iter().map(|row| folded(row.cell(left))).collect();
    let fits = (body.rows.len()..=body.rows.len() + 1).contains(&header.filled().count());
    if fits || header.filled().any(|(_, name)| row_names.contains(&folded(name))) {
        return Ok(vec![with_header(body, header)?]);
    }
    let mut draft = without_header(body).or_else(|_| with_header(body, header))?;
    draft.notices.extend((!body.grid.is_spaced).then(|| skipping(header)));
    Ok(vec![draft])
}

fn not_square(body: Body, columns: usize) -> Error {
    let rows = body.rows.len();
    let usual = body.rows[0].cells.len();
    match body.rows.iter().find(|row| row.cells.len() != usual) {
        Some(odd) => odd.place.mistake(format!(
            "this row has {} cells and the first has {usual}; a chain's matrix is square",
            odd.cells.len()
        )),
        None => body.rows[0].place.mistake(format!(
            "the matrix that starts here has {rows} rows and {columns} columns, but a chain's is square"
        )),
    }
}

fn without_header(body: Body) -> Result<Draft> {
    let (used, size) = (body.used_columns(), body.rows.len());
    let width = body.rows.iter().map(|row| row.cells.len()).min().unwrap_or(0);
    let is_named = body.is_named(used[0]);
    let (first, used) = if is_named { (used[0] + 1, &used[1..]) } else { (0, &used[..]) };
    if used.len() > size || first + size > width || used.last().is_some_and(|&last| last >= width) {
        return Err(not_square(body, used.len().max(width.saturating_sub(first))));
    }
    // An empty column is a state that nothing enters, or is no part of the matrix. Which is which
    // makes no difference while all the empty ones stand together.
    let (mut columns, mut empty): (Vec<usize>, Vec<usize>) =
        (first..width).partition(|column| used.binary_search(column).is_ok());
    let needed = size - columns.len();
    if needed > 0 && needed < empty.len() && empty[empty.len() - 1] - empty[0] >= empty.len() {
        return Err(body.rows[0]
            .place
            .mistake("several columns are empty, and only some belong to the matrix; write 0 in those"));
    }
    columns.extend(empty.drain(..needed));
    columns.sort_unstable();

    let mut draft = Draft::new(body.rows[0].place.file, Custom::Matrix);
    draft.states = size;
    if is_named {
        name_states(&mut draft, body.rows.iter().map(|row| (row, first - 1)))?;
    } else if let Some(comment) = body.grid.comment.as_ref().filter(|comment| size > 1 && comment.cells.len() == size) {
        // A remark can have as many words as there are states, so these only label the numbers.
        (0..size).for_each(|state| draft.label(comment.cell(state)).push(state));
    }
    fill(draft, body.rows.iter(), body, columns.into_iter().zip(0..).collect())
}

fn with_header(body: Body, header: &Row) -> Result<Draft> {
    let mut draft = Draft::new(header.place.file, Custom::Matrix);
    let used = body.used_columns();
    let in_header = |column: usize| {
        body.rows
            .iter()
            .filter(|row| {
                header.cells.iter().any(|name| !name.is_empty() && name.eq_ignore_ascii_case(row.cell(column)))
            })
            .take(2)
            .count()
    };
    // A column of row numbers may come before the names.
    let left = used
        .get(1)
        .copied()
        .filter(|&second| body.is_named(second) && !body.is_named(used[0]) && in_header(second) > 0)
        .unwrap_or(used[0]);

    let total_row = body.rows.last().filter(|row| is_total(row.cell(left)));
    let total_column = header.filled().last().filter(|(_, name)| is_total(name));
    // A state may be called "total". Then it is on both axes, and they meet in a probability.
    let meeting = total_row
        .zip(total_column)
        .and_then(|(row, (column, _))| Literal::read(&body.grid.number(row.cell(column))).ok());
    let is_state = meeting.is_some_and(|meeting| meeting.value.to_rational() <= 1);
    let rows = &body.rows[..body.rows.len() - usize::from(total_row.is_some() && !is_state)];
    let mut headings: Vec<usize> = header.filled().map(|(column, _)| column).collect();
    headings.truncate(headings.len() - usize::from(total_column.is_some() && !is_state));
    if rows.len() < body.rows.len() || headings.len() < header.filled().count() {
        draft.notices.push(format!("the totals in {} are skipped", draft.file));
    }
    let body = Body { rows, ..body };

    // Without a cell for the corner, each heading stands one place to the left of its column.
    let is_shifted = headings.len() == rows.len()
        && headings.first() == Some(&left)
        && rows.iter().all(|row| !row.cell(left).is_empty())
        && (body.is_named(left)
            || (header.cells.len() + 1 == rows[0].cells.len() && used.last() == Some(&header.cells.len())));
    let has_row_names = is_shifted
        || headings.first() != Some(&left) && headings.first() > Some(&left)
        || headings.len() > rows.len() && headings[0] == left
        || body.is_named(left);
    headings.retain(|&column| is_shifted || !has_row_names || column > left);
    let last = header.filled().last().map_or(0, |(column, _)| column) + usize::from(is_shifted);
    if let Some((row, (_, cell))) = rows.iter().find_map(|row| {
        Some((
            row,
            row.filled().find(|&(column, _)| {
                column > last || (column > left && header.cell(column - usize::from(is_shifted)).is_empty())
            })?,
        ))
    }) {
        return Err(row.place.mistake(format!(
            "{} is in a column that has no name in line {}",
            quoted(cell),
            header.place.line
        )));
    }
    if headings.len() != rows.len() {
        let named: HashSet<String> = rows.iter().map(|row| folded(row.cell(left))).collect();
        let lacking = headings
            .iter()
            .map(|&column| header.cell(column))
            .find(|name| has_row_names && !named.contains(&folded(name)));
        let lacking = lacking.map(|name| format!(", and none for {}", quoted(name))).unwrap_or_default();
        return Err(header.place.mistake(format!(
            "the header names {} states, but there are {} rows{lacking}",
            headings.len(),
            rows.len()
        )));
    }
    name_states(&mut draft, headings.iter().map(|&column| (header, column)))?;
    let mut states: Vec<usize> = (0..rows.len()).collect();
    if has_row_names {
        name_states(&mut draft, rows.iter().map(|row| (row, left)))?;
        states = match_axes(&mut draft, header, &headings)?;
    }
    fill(
        draft,
        rows.iter(),
        body,
        headings.into_iter().map(|column| column + usize::from(is_shifted)).zip(states).collect(),
    )
}

/// The state of each heading. The draft has the names of the rows.
fn match_axes(draft: &mut Draft, header: &Row, headings: &[usize]) -> Result<Vec<usize>> {
    let mut unmatched = None;
    let spellings: [fn(&str) -> String; 3] = [|name| name.into(), str::to_lowercase, folded];
    for spell in spellings {
        let mut rows: HashMap<String, usize> =
            (0..draft.states).map(|state| (spell(&draft.names.of(state)), state)).collect();
        let states: Vec<Option<usize>> =
            headings.iter().map(|&column| rows.remove(&spell(&header.name(column)))).collect();
        match states.iter().position(Option::is_none) {
            None => return Ok(states.into_iter().flatten().collect()),
            Some(place) if states.iter().any(Option::is_some) => unmatched = Some(headings[place]),
            Some(_) => {}
        }
    }
    if let Some(column) = unmatched {
        return Err(header.place.mistake(format!(
            "the column {} has no row of that name; spell each state the same on both axes",
            quoted(header.cell(column))
        )));
    }
    // R calls unnamed columns V1, V2 and so on.
    if !headings.iter().zip(1..).all(|(&column, number)| header.cell(column) == format!("V{number}")) {
        draft.notices.push(format!(
            "the columns of {} have other names than its rows, and are taken to be in the same order",
            draft.file
        ));
    }
    Ok((0..draft.states).collect())
}

fn name_states<'a>(draft: &mut Draft, cells: impl Iterator<Item = (&'a Row<'a>, usize)> + Clone) -> Result<()> {
    let mut seen = HashSet::default();
    if let Some((row, column)) =
        cells.clone().find(|(row, column)| row.name(*column).is_empty() || !seen.insert(row.name(*column)))
    {
        return Err(row
            .place
            .mistake(format!("the name {} is empty or repeated; give each state its own", quoted(row.cell(column)))));
    }
    draft.name_states(cells.map(|(row, column)| row.name(column)));
    Ok(())
}

/// `columns` pairs each column of the table with its state.
fn fill<'a>(
    mut draft: Draft,
    rows: impl Iterator<Item = &'a Row<'a>>,
    body: Body,
    columns: Vec<(usize, usize)>,
) -> Result<Draft> {
    for (from, row) in rows.enumerate() {
        for &(column, to) in &columns {
            let short = || {
                row.place.mistake(format!(
                    "this row ends after {} cells; the matrix needs {}",
                    row.cells.len(),
                    columns[columns.len() - 1].0 + 1
                ))
            };
            draft.push_cell(from, to, &body.grid.number(row.cells.get(column).ok_or_else(short)?), row.place)?;
        }
    }
    Ok(draft)
}
