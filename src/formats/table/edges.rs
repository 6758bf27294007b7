//! Edge lists: a row for each move.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::grid::is_text;
use super::{Body, matrix};
use crate::formats::draft::{Custom, Draft};
use crate::formats::text::count;
use crate::runtime::error::{Result, quoted};

const FROM: [&str; 9] =
    ["from", "source", "src", "origin", "start", "current", "fromstate", "sourcestate", "currentstate"];
const TO: [&str; 10] =
    ["to", "target", "dst", "dest", "destination", "end", "next", "tostate", "targetstate", "nextstate"];
const VALUE: [&str; 9] = ["probability", "prob", "p", "weight", "value", "count", "n", "freq", "reward"];

pub(super) struct Columns {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) value: usize,
    /// The table can be no matrix.
    pub(super) are_certain: bool,
    /// If it is no matrix, it is more like a list than like a broken matrix.
    pub(super) are_likely: bool,
}

impl Columns {
    pub(super) fn find(body: Body) -> Option<Self> {
        let mut used = body.used_columns();
        if let Some(header) = body.header.filter(|header| !matrix::names_both_axes(header, body.rows)) {
            // R's write.table has no heading above the row numbers.
            let shift = usize::from(header.cells.len() + 1 == used.len());
            let key = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
            let headed = |spellings: &[&str]| {
                spellings
                    .iter()
                    .find_map(|spelling| header.filled().find(|(_, cell)| key(cell) == *spelling))
                    .map(|(column, _)| column + shift)
            };
            if let (Some(from), Some(to)) = (headed(&FROM), headed(&TO)) {
                let others: Vec<usize> = header
                    .filled()
                    .map(|(column, _)| column + shift)
                    .filter(|column| ![from, to].contains(column))
                    .collect();
                if let Some(value) = headed(&VALUE).or(others.first().copied().filter(|_| others.len() == 1)) {
                    return Some(Self { from, to, value, are_certain: true, are_likely: true });
                }
            }
            // A column of row numbers has no heading.
            if used.len() == 4 && body.is_named(used[2]) {
                used.remove(0);
            }
        }
        let &[from, to, value] = &used[..] else { return None };
        let is_state = |cell: &str| count(cell).is_some() || is_text(cell);
        let listed = body.rows.iter().filter(|row| is_state(row.cell(from)) && is_state(row.cell(to))).count();
        let is_matrix = body.header.is_some_and(|header| matrix::names_both_axes(header, body.rows));
        Some(Self {
            from,
            to,
            value,
            are_certain: body.is_named(to) && !body.is_named(value),
            are_likely: 2 * listed > body.rows.len() && !is_matrix,
        })
    }

    /// With the names as they are; then, if some differ only in letter case, with those merged.
    pub(super) fn read(&self, body: Body) -> Result<Vec<Draft>> {
        let mut names: IndexSet<Box<str>, RandomState> = IndexSet::default();
        for (column, row) in
            [self.from, self.to].into_iter().flat_map(|column| body.rows.iter().map(move |row| (column, row)))
        {
            if [self.from, self.to, self.value].iter().any(|&column| row.cell(column).is_empty()) {
                return Err(row
                    .place
                    .mistake(format!("expected from, to and a probability, but found {}", row.shown())));
            }
            if !names.contains(row.cell(column)) {
                names.insert(row.name(column));
            }
        }
        if names.iter().all(|name| count(name).is_some()) {
            names.sort_by_key(|name| count(name));
        }
        let mut spellings: IndexMap<String, &str, RandomState> = IndexMap::default();
        let mut clash = None;
        for name in &names {
            let first = *spellings.entry(name.to_lowercase()).or_insert(name);
            clash = clash.or((first != &**name).then_some((first, name)));
        }
        let mut drafts = vec![self.draft(body, names.iter().cloned(), |name| name)?];
        if let Some((one, other)) = clash {
            let mut merged = self.draft(body, spellings.values().map(|&name| name.into()), |name| {
                spellings[&name.to_lowercase()].into()
            })?;
            let example = format!("{} and {}", quoted(one), quoted(other));
            merged
                .notices
                .push(format!("names that differ only in letter case, such as {example}, are taken as one state"));
            drafts[0].notices.push(format!("{example} are different states"));
            drafts.push(merged);
        }
        Ok(drafts)
    }

    fn draft(
        &self,
        body: Body,
        names: impl Iterator<Item = Box<str>>,
        spell: impl Fn(Box<str>) -> Box<str>,
    ) -> Result<Draft> {
        let mut draft = Draft::new(body.rows[0].place.file, Custom::List);
        draft.name_states(names);
        for row in body.rows {
            let state = |column: usize| draft.state(&spell(row.name(column)), row.place);
            let (from, to) = (state(self.from)?, state(self.to)?);
            draft.push(from, to, &body.grid.number(row.cell(self.value)), row.place)?;
        }
        Ok(draft)
    }
}
