//! Lists of pairs of whole numbers, such as the jumps of a board.

use super::Body;
use super::edges::{FROM, TO};
use super::grid::{Grid, Row};
use crate::formats::source::Source;
use crate::number::Literal;
use crate::runtime::error::{Result, quoted};

/// A line, and its two numbers.
type Pair = (u32, usize, usize);

/// The pairs under the headings from and to, or in the only two columns; and any notices.
pub(in crate::formats) fn read_pairs(source: &Source) -> Result<(Vec<Pair>, Vec<String>)> {
    let grid = Grid::new(source, None, None)?;
    let headed = |body| {
        // R's write.table has no heading above the row numbers.
        let shift = usize::from(
            Body::headed(body, &FROM).is_some()
                && body.rows[0].width() == body.header?.cells.len() + 1,
        );
        Some((body, body.headed(&FROM)? + shift, body.headed(&TO)? + shift))
    };
    let (body, from, to) = match Body::with_headers(&grid).find_map(headed) {
        Some(found) => found,
        None => {
            // Nothing would show that a broken first row was lost.
            let body = Body::by_numbers(&grid, source)?;
            let body = if body.header.is_some_and(Row::has_number) {
                body.headless()
            } else {
                body
            };
            let &[from, to] = &body.used_columns()[..] else {
                return Err(body.rows[0]
                    .place
                    .mistake("give two columns of squares, or head two of them from and to"));
            };
            (body, from, to)
        }
    };
    let pair = |row: &Row| {
        let whole = |column: usize| {
            let number = Literal::read(&grid.number(row.cell(column)))
                .ok()
                .map(|number| number.value.to_rational());
            let unknown = || {
                row.place.mistake(format!(
                    "{} is not the number of a square",
                    quoted(row.cell(column))
                ))
            };
            number
                .filter(|number| number.is_integer())
                .and_then(|number| number.numer().to_usize())
                .ok_or_else(unknown)
        };
        Ok((row.place.line, whole(from)?, whole(to)?))
    };
    let guessed = body.header.filter(|_| body.headed(&FROM).is_none());
    let guessed = guessed.map(|header| {
        format!(
            "in {}, the columns {} are taken as from and to",
            source.name,
            header.shown()
        )
    });
    Ok((
        body.rows.iter().map(pair).collect::<Result<_>>()?,
        body.notices().into_iter().chain(guessed).collect(),
    ))
}
