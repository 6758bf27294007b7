//! Building a chain from the lines of a draft: its rows, or its columns.

use std::borrow::Cow;

use rug::Rational;

use crate::chain::{Chain, Family};
use crate::formats::Options;
use crate::formats::draft::{Custom, Draft, Move};
use crate::formats::entries::refusal;
use crate::formats::options::Axis;
use crate::number::{Ratio, Whole};
use crate::runtime::error::{Error, Result, quoted};

/// A file may name this many states that are on none of its lines. More are a mistyped number.
const MOST_UNMENTIONED_STATES: usize = 1 << 16;

/// How a chain differs from its file as written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub(crate) by_columns: bool,
    /// Each rounded decimal, and the fraction that it became.
    pub(crate) repairs: Vec<(String, Ratio)>,
    pub(crate) is_normalized: bool,
    /// The states that had no move, and now stay where they are.
    pub(crate) absorbing: Vec<usize>,
}

/// A reading that makes a chain.
pub(super) struct Fit {
    pub(super) chain: Chain,
    pub(super) family: Option<Family>,
    pub(super) reading: Reading,
    pub(super) values: Vec<Ratio>,
}

impl Fit {
    pub(super) fn axis(&self) -> Axis {
        if self.reading.by_columns {
            Axis::Columns
        } else {
            Axis::Rows
        }
    }
}

pub(super) fn require_sound(draft: &Draft) -> Result<()> {
    let Draft {
        file,
        states,
        moves,
        ..
    } = draft;
    if *states == 0 {
        return Err(Error::Input(format!("{file} is empty: it has no states")));
    }
    if *states > 2 * moves.len() + MOST_UNMENTIONED_STATES {
        return Err(Error::Input(format!(
            "{file} has {states} states but only {} moves; look for a mistyped number",
            moves.len()
        )));
    }
    let Some(negative) = moves
        .iter()
        .find(|one| draft.entries.value(one.entry).top.is_negative())
    else {
        return Ok(());
    };
    let sums_to_zero = |axis: Axis| {
        let line = moves
            .iter()
            .filter(|one| one.start(axis) == negative.start(axis));
        line.map(|one| draft.weight(one)).sum::<Rational>() == 0
    };
    let why = match [Axis::Rows, Axis::Columns]
        .into_iter()
        .find(|&axis| sums_to_zero(axis))
    {
        Some(axis) if negative.from == negative.to => {
            format!(
                "its {} sums to 0, so {}",
                axis.line(),
                refusal("a continuous-time chain")
            )
        }
        _ => "a probability is from 0 to 1".into(),
    };
    let text = quoted(draft.entries.text(negative.entry));
    Err(draft
        .at(negative.line)
        .mistake(format!("{text} is negative; {why}")))
}

/// The moves, with those out of each state together.
pub(super) fn sorted(draft: &Draft, axis: Axis) -> Cow<'_, [Move]> {
    let mut moves = Cow::Borrowed(&draft.moves[..]);
    if !moves.is_sorted_by_key(|one| one.start(axis)) {
        moves.to_mut().sort_by_key(|one| one.start(axis));
    }
    moves
}

/// Whether a state without a move stays where it is.
pub(super) fn may_stay(draft: &Draft, options: &Options) -> bool {
    options.absorbing || (draft.custom == Custom::Explicit && !options.strict)
}

/// The chain in which the entries have `values`, if every line then sums to 1.
pub(super) fn exact(draft: &Draft, values: &[Ratio], axis: Axis, options: &Options) -> Option<Fit> {
    build(draft, values, axis, may_stay(draft, options), false)
}

/// The chain in which each line as written is divided by its sum, unless that is 0.
pub(super) fn divided(draft: &Draft, axis: Axis, options: &Options) -> Option<Fit> {
    build(
        draft,
        &draft.entries.values(),
        axis,
        may_stay(draft, options),
        true,
    )
}

fn build(
    draft: &Draft,
    values: &[Ratio],
    axis: Axis,
    may_stay: bool,
    may_divide: bool,
) -> Option<Fit> {
    let moves = sorted(draft, axis);
    let mut chain = Chain::builder();
    let mut reading = Reading {
        by_columns: axis == Axis::Columns,
        ..Reading::default()
    };
    let (mut rest, mut scratch) = (&moves[..], Vec::new());
    for state in 0..draft.states {
        let line;
        (line, rest) = rest.split_at(
            rest.iter()
                .take_while(|one| one.start(axis) == state)
                .count(),
        );
        let line = line
            .iter()
            .map(|one| (one.end(axis), &values[one.entry.index()]));
        if may_stay && line.clone().all(|(_, value)| value.is_zero()) {
            chain.push_state(Whole::ONE, [(state, Whole::ONE)]);
            reading.absorbing.push(state);
            continue;
        }
        match chain.push_proportions(line, &mut scratch) {
            sum if sum == Ratio::ONE => {}
            sum if may_divide && !sum.is_zero() => reading.is_normalized = true,
            _ => return None,
        }
    }
    Some(Fit {
        chain: chain.finish(),
        family: None,
        reading,
        values: values.into(),
    })
}

/// Two moves between the same states.
pub(super) fn first_repeat(moves: &[Move]) -> Option<(Move, Move)> {
    let pair = |one: &Move| (one.from, one.to);
    if moves.is_sorted_by(|one, next| pair(one) < pair(next)) {
        return None;
    }
    let mut sorted = moves.to_vec();
    sorted.sort_by_key(pair);
    let repeat = sorted
        .windows(2)
        .find(|two| pair(&two[0]) == pair(&two[1]))?;
    Some((repeat[0], repeat[1]))
}
