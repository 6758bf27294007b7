//! Edge lists: a row for each move.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::Body;
use super::grid::is_text;
use crate::formats::draft::{Custom, Draft};
use crate::formats::text::count;
use crate::runtime::error::{Result, quoted};

pub(super) const FROM: [&str; 9] = [
    "from",
    "source",
    "src",
    "origin",
    "start",
    "current",
    "fromstate",
    "sourcestate",
    "currentstate",
];
pub(super) const TO: [&str; 10] = [
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "end",
    "next",
    "tostate",
    "targetstate",
    "nextstate",
];
const VALUE: [&str; 9] = [
    "probability",
    "prob",
    "p",
    "weight",
    "value",
    "count",
    "n",
    "freq",
    "reward",
];

pub(super) struct Columns<'a> {
    pub(super) body: Body<'a>,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) value: usize,
}

impl<'a> Columns<'a> {
    /// By the words of the header, in any order and among any other columns.
    pub(super) fn headed(body: Body<'a>) -> Option<Self> {
        let header = body.header?;
        // R's write.table has no heading above the row numbers.
        let shift = usize::from(body.rows[0].width() == header.cells.len() + 1);
        let headed = |words: &[&str]| Some(body.headed(words)? + shift);
        let (from, to) = (headed(&FROM)?, headed(&TO)?);
        let others: Vec<usize> = header
            .filled()
            .map(|(column, _)| column + shift)
            .filter(|column| ![from, to].contains(column))
            .collect();
        let value = headed(&VALUE).or(others.first().copied().filter(|_| others.len() == 1))?;
        // States may be called "start" and "end". Then this is a first row, or a matrix's header.
        let is_state = |column: usize| {
            body.rows.iter().any(|row| {
                [from, to]
                    .iter()
                    .any(|&end| row.cell(end) == header.cell(column - shift))
            })
        };
        let is_matrix = body.rows.len() == header.width()
            && !body.is_named(from)
            && [from, to]
                .iter()
                .any(|&end| body.rows.iter().any(|row| count(row.cell(end)).is_none()));
        let is_header = !header.has_number()
            && !is_matrix
            && (headed(&VALUE).is_some() || !(is_state(from) || is_state(to)));
        is_header.then_some(Self {
            body,
            from,
            to,
            value,
        })
    }

    /// The table's three columns in order, after any column of row numbers that has no heading.
    pub(super) fn three(mut body: Body<'a>) -> Option<Self> {
        let mut used = body.used_columns();
        if used.len() == 4
            && body.header.is_some_and(|header| header.width() == 3)
            && body.is_named(used[2])
        {
            used.remove(0);
        }
        let &[from, to, value] = &used[..] else {
            return None;
        };
        // What looks like a header is a broken first row if it starts with a state.
        let is_state = |name: &str| {
            body.rows
                .iter()
                .any(|row| [from, to].iter().any(|&end| row.cell(end) == name))
        };
        if body
            .header
            .is_some_and(|header| is_state(header.cell(from)) || is_state(header.cell(to)))
        {
            body = body.headless();
        }
        Some(Self {
            body,
            from,
            to,
            value,
        })
    }

    /// Whether the table is more like a list than like a broken matrix.
    pub(super) fn hold_states(&self) -> bool {
        let is_state = |cell: &str| count(cell).is_some() || is_text(cell);
        2 * self
            .body
            .rows
            .iter()
            .filter(|row| is_state(row.cell(self.from)) && is_state(row.cell(self.to)))
            .count()
            > self.body.rows.len()
    }

    /// With the names as they are; then, if some differ only in letter case, with those merged.
    pub(super) fn read(&self) -> Result<Vec<Draft>> {
        let body = self.body;
        let mut names: IndexSet<Box<str>, RandomState> = IndexSet::default();
        for (column, row) in [self.from, self.to]
            .into_iter()
            .flat_map(|column| body.rows.iter().map(move |row| (column, row)))
        {
            if [self.from, self.to, self.value]
                .iter()
                .any(|&column| row.cell(column).is_empty())
            {
                return Err(row.place.mistake(format!(
                    "expected from, to and a probability, but found {}",
                    row.shown()
                )));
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
        let mut drafts = vec![self.draft(names.iter().cloned(), |name| name)?];
        if let Some((one, other)) = clash {
            let mut merged = self.draft(spellings.values().map(|&name| name.into()), |name| {
                spellings[&name.to_lowercase()].into()
            })?;
            let example = format!("{} and {}", quoted(one), quoted(other));
            merged.notices.push(format!(
                "names that differ only in letter case, such as {example}, are taken as one state"
            ));
            drafts[0]
                .notices
                .push(format!("{example} are different states"));
            drafts.push(merged);
        }
        Ok(drafts)
    }

    fn draft(
        &self,
        names: impl Iterator<Item = Box<str>>,
        spell: impl Fn(Box<str>) -> Box<str>,
    ) -> Result<Draft> {
        let body = self.body;
        let mut draft = Draft {
            custom: Custom::List,
            ..body.draft()
        };
        draft.name_states(names);
        for row in body.rows {
            let state = |column: usize| draft.state(&spell(row.name(column)), row.place);
            let (from, to) = (state(self.from)?, state(self.to)?);
            draft.push(from, to, &body.grid.number(row.cell(self.value)), row.place)?;
        }
        Ok(draft)
    }
}
