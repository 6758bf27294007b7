//! Edge lists: a row for each move.

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use rug::Rational;

use super::columns::{Basis, Columns};
use crate::formats::draft::{Custom, Direction, Draft};
use crate::formats::entries::refusal;
use crate::formats::headings::Role;
use crate::formats::parameter::Parameters;
use crate::formats::reading::sums::Tolerance;
use crate::formats::text::{count, look_alikes};
use crate::runtime::error::{Error, Result, quoted};
use crate::runtime::{Notice, Remedy};

/// With the names as they are; then, if some differ only in letter case, with those merged.
pub(super) fn read(columns: Columns, parameters: &Parameters) -> Result<Vec<Draft>> {
    let names = names(columns)?;
    let mut spellings: IndexMap<String, &str, RandomState> = IndexMap::default();
    let mut clash = None;
    for name in &names {
        let first = *spellings.entry(name.to_lowercase()).or_insert(name);
        if first != &**name {
            clash.get_or_insert(format!("{} and {}", quoted(first), quoted(name)));
        }
    }
    let mut drafts = vec![draft(columns, parameters, names.iter().cloned(), |name| {
        name
    })?];
    drafts[0]
        .notices
        .extend(look_alikes(names.iter().map(|name| &**name)).map(Notice::from));
    if let Some(example) = clash {
        let distinct = spellings.values().map(|&name| name.into());
        let mut merged = draft(columns, parameters, distinct, |name| {
            spellings[&name.to_lowercase()].into()
        })?;
        let said = format!(
            "names that differ only in letter case, such as {example}, are taken as one state"
        );
        merged.notices.push(said.into());

        drafts.push(merged);
    }
    Ok(drafts)
}

/// The states, with those that have a move first. Whole numbers are in their order.
fn names(columns: Columns) -> Result<IndexSet<Box<str>, RandomState>> {
    let rows = columns.body.rows;
    if let Some(row) = rows.iter().find(|row| {
        columns
            .all()
            .iter()
            .any(|&column| row.text(column).is_empty())
    }) {
        return Err(row.place.mistake(format!(
            "expected from, to and a probability, but found {}",
            row.shown()
        )));
    }
    let mut names: IndexSet<Box<str>, RandomState> = IndexSet::default();
    for column in [columns.from, columns.to] {
        for row in rows {
            if !names.contains(row.text(column)) {
                names.insert(row.name(column));
            }
        }
    }
    if names.iter().all(|name| count(name).is_some()) {
        names.sort_by_key(|name| count(name));
    }
    Ok(names)
}

fn draft(
    columns: Columns,
    parameters: &Parameters,
    names: impl Iterator<Item = Box<str>>,
    spell: impl Fn(Box<str>) -> Box<str>,
) -> Result<Draft> {
    let body = columns.body;
    let mut draft = Draft::new(body.grid.source, Custom::List).with_parameters(parameters);
    draft.name_states(names);
    for row in body.rows {
        let state = |column: usize| draft.state(&spell(row.name(column)), row.place);
        let (from, to) = (state(columns.from)?, state(columns.to)?);
        draft.push(from, to, &body.grid.number(row, columns.value)?, row.place)?;
    }
    draft.notices = body.notices();
    draft.notices.extend(body.skipped_columns(&columns.all()));
    draft.notices.extend(of_headings(columns));
    if columns.basis == Basis::Position {
        draft.doubts.direction = Direction::Positional(columns.swapped());
    }
    draft.doubts.refusal = choices(columns, &draft)
        .or_else(|| rates(columns))
        .or_else(|| observations(columns, &draft));
    Ok(draft)
}

/// Says which columns were taken for what, where their headings do not say it.
fn of_headings(columns: Columns) -> Option<Notice> {
    let (file, weight) = (
        &columns.body.grid.source.name,
        columns.body.heading(columns.value),
    );
    if let Some(headings) = columns.unknown_headings() {
        let [from, to, weight] = headings.map(|heading| quoted(&heading));
        let said = format!(
            "in {file}, each move is taken to go from {from} to {to}, with the weight {weight}"
        );
        return Some(
            Notice::from(said)
                .with(Remedy::new("{} names other columns", "columns").valued("FROM,TO,WEIGHT")),
        );
    }
    let is_guessed = columns.basis == Basis::Headings
        && (!Role::Weight.fits(&weight) || Role::Rate.fits(&weight));
    is_guessed.then(|| {
        format!(
            "the column {} of {file} is taken as the probability",
            quoted(&weight)
        )
        .into()
    })
}

/// The refusal of a list with a further column that splits a state's moves into alternatives: it
/// is headed as an action, or each of its values has a whole distribution.
fn choices(columns: Columns, draft: &Draft) -> Option<Error> {
    let body = columns.body;
    let splits = |&column: &usize| {
        let mut sums: HashMap<(u32, &str), (Rational, usize)> = HashMap::default();
        for (row, one) in body.rows.iter().zip(&draft.moves) {
            let (sum, terms) = sums.entry((one.from, row.text(column))).or_default();
            *sum += draft.weight(one);
            *terms += 1;
        }
        let states: HashSet<u32> = sums.keys().map(|(state, _)| *state).collect();
        let tolerance = Tolerance::of(draft);
        let all_sum_to = |unit: u32| {
            sums.values()
                .all(|(sum, terms)| tolerance.allows(sum, *terms, &unit.into()))
        };
        // A list of single observations has the weight 1 in each row.
        let are_distributions =
            all_sum_to(100) || (all_sum_to(1) && !draft.has_only_whole_numbers());
        states.len() < sums.len() && (Role::Action.fits(&body.heading(column)) || are_distributions)
    };
    let column = body
        .other_columns(&columns.all())
        .into_iter()
        .find(splits)?;
    Some(body.header.unwrap_or(&body.rows[0]).place.mistake(format!(
        "the column {} gives a state several sets of moves, so {}; keep one set for each state",
        quoted(&body.heading(column)),
        refusal("a decision model, or several chains")
    )))
}

fn rates(columns: Columns) -> Option<Error> {
    let heading = columns.body.heading(columns.value);
    let header = columns.body.header.filter(|_| Role::Rate.fits(&heading))?;
    Some(header.place.mistake(format!(
        "the column {} holds rates, so {}; for just the chain of its jumps, head that column 'weight'",
        quoted(&heading),
        refusal("a continuous-time chain")
    )))
}

/// The refusal of three columns whose unknown headings may be those of anything, such as who was
/// in which state when.
fn observations(columns: Columns, draft: &Draft) -> Option<Error> {
    let [from, to, weight] = columns.unknown_headings()?;
    let starts: HashSet<u32> = draft.moves.iter().map(|one| one.from).collect();
    let goes_on = 2 * draft
        .moves
        .iter()
        .filter(|one| starts.contains(&one.to))
        .count()
        >= draft.moves.len();
    let is_observed = [&from, &to]
        .iter()
        .any(|heading| Role::Observation.fits(heading))
        || Role::Current.fits(&weight);
    if goes_on && !is_observed && (Role::Weight.fits(&weight) || !may_be_panel(columns, draft)) {
        return None;
    }
    let (place, headings) = (
        columns.body.header?.place,
        [from, to, weight]
            .map(|heading| quoted(&heading))
            .join(", "),
    );
    let why = format!("the columns {headings} do not say from, to and a weight");
    Some(match is_observed {
        true => place.mistake(format!("{why}; if each line is one observation, rewrite the file with a line for each path, as sequences")),
        false => place.mistake(why).with(Remedy::new("if each line is a move, name its columns with {}", "columns").valued("FROM,TO,WEIGHT")),
    })
}

/// Whether the rows are like those of a panel: each subject is seen at successive times, in one of
/// a few states.
fn may_be_panel(columns: Columns, draft: &Draft) -> bool {
    let mut pairs: Vec<(u32, u32)> = draft.moves.iter().map(|one| (one.from, one.to)).collect();
    pairs.sort_unstable();
    let are_successive = pairs
        .windows(2)
        .all(|two| two[0].0 != two[1].0 || two[0].1 + 1 == two[1].1);
    are_successive
        && !columns.body.is_named(columns.to)
        && 2 * draft.weights().count() <= pairs.len()
}
