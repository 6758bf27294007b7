//! From a draft to a chain: the first reading in which every state's probabilities sum to 1.

use std::borrow::Cow;

use rug::Rational;

use super::draft::{Custom, Draft, Move};
use super::entries::refusal;
use super::{Axis, Options};
use crate::chain::Chain;
use crate::number::decimal::{in_brief, scientific};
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

pub(super) struct Settled {
    pub(super) chain: Chain,
    pub(super) reading: Reading,
    /// For each entry, what it was taken to be.
    pub(super) values: Vec<Ratio>,
}

/// The first state whose probabilities do not sum to 1.
struct Fault {
    state: usize,
    sum: Ratio,
}

/// The first of `outcomes` that succeeds; if none does, the first fault. There is at least one.
pub(super) fn first_success<T, Fault>(
    mut outcomes: impl Iterator<Item = std::result::Result<T, Fault>>,
) -> std::result::Result<T, Fault> {
    let first = outcomes.next().expect("there is something to try");
    first.or_else(|fault| outcomes.find_map(std::result::Result::ok).ok_or(fault))
}

/// Whether to read by columns, for each reading to try.
pub(super) fn axes(draft: &Draft, options: &Options) -> Result<&'static [bool]> {
    match (draft.custom, options.by) {
        (_, Some(Axis::Columns)) if draft.custom != Custom::Matrix => Err(Error::Input(format!(
            "{} says where each move starts; leave out --by",
            draft.file
        ))),
        (_, Some(Axis::Columns)) => Ok(&[true]),
        (Custom::Matrix, None) if !options.normalize => Ok(&[false, true]),
        _ => Ok(&[false]),
    }
}

pub(super) fn settle(draft: &Draft, options: &Options) -> Result<Settled> {
    require_sound(draft)?;
    let (axes, written) = (axes(draft, options)?, draft.entries.values());
    let first_of = |values: &[Ratio]| {
        first_success(
            axes.iter()
                .map(|&by_columns| build(draft, values, by_columns, options)),
        )
    };
    let fault = match first_of(&written) {
        Ok((chain, reading)) => {
            return Ok(Settled {
                chain,
                reading,
                values: written,
            });
        }
        Err(fault) => fault,
    };
    let (mut values, mut repairs, mut is_tried) = (
        written.clone(),
        Vec::new(),
        vec![options.normalize; written.len()],
    );
    for entry in draft
        .moves
        .iter()
        .map(|one| one.entry)
        .filter(|entry| !std::mem::replace(&mut is_tried[entry.0 as usize], true))
    {
        if let Some(repaired) = draft.entries.literal(entry).repaired() {
            repairs.push((draft.entries.text(entry).to_string(), repaired.clone()));
            values[entry.0 as usize] = repaired;
        }
    }
    match (!repairs.is_empty()).then(|| first_of(&values)) {
        Some(Ok(_)) if options.strict => Err(complaint(
            draft,
            &fault,
            axes[0],
            Some("without --strict the rounded decimals are repaired"),
        )),
        Some(Ok((chain, reading))) => Ok(Settled {
            chain,
            reading: Reading { repairs, ..reading },
            values,
        }),
        // The row to name is one that a repair does not mend, and its sum is the one in the file.
        Some(Err(Fault { state, .. })) => {
            let moves = draft
                .moves
                .iter()
                .filter(|one| source(one, axes[0]) == state);
            let sum: Rational = moves
                .map(|one| draft.entries.value(one.entry).to_rational())
                .sum();
            Err(complaint(
                draft,
                &if sum == 1 {
                    fault
                } else {
                    Fault {
                        state,
                        sum: sum.into(),
                    }
                },
                axes[0],
                None,
            ))
        }
        None => Err(complaint(draft, &fault, axes[0], None)),
    }
}

pub(super) fn source(one: &Move, by_columns: bool) -> usize {
    if by_columns {
        one.to as usize
    } else {
        one.from as usize
    }
}

pub(super) fn require_sound(draft: &Draft) -> Result<()> {
    if draft.states == 0 {
        return Err(Error::Input(format!(
            "{} is empty: it has no states",
            draft.file
        )));
    }
    if draft.states > 2 * draft.moves.len() + MOST_UNMENTIONED_STATES {
        return Err(Error::Input(format!(
            "{} has {} states but only {} moves; look for a mistyped number",
            draft.file,
            draft.states,
            draft.moves.len()
        )));
    }
    let is_negative = |one: &&Move| draft.entries.value(one.entry).top.is_negative();
    let Some(negative) = draft.moves.iter().find(is_negative) else {
        return Ok(());
    };
    let row = draft.moves.iter().filter(|one| one.from == negative.from);
    let is_generator = negative.from == negative.to
        && row
            .map(|one| draft.entries.value(one.entry).to_rational())
            .sum::<Rational>()
            == 0;
    let why = if is_generator {
        format!(
            "its row sums to 0, so {}",
            refusal("a continuous-time chain")
        )
    } else {
        "a probability is from 0 to 1".into()
    };
    Err(draft.at(negative.line).mistake(format!(
        "{} is negative; {why}",
        quoted(draft.entries.text(negative.entry))
    )))
}

fn build(
    draft: &Draft,
    values: &[Ratio],
    by_columns: bool,
    options: &Options,
) -> std::result::Result<(Chain, Reading), Fault> {
    let mut moves = Cow::Borrowed(&draft.moves[..]);
    if !moves.is_sorted_by_key(|one| source(one, by_columns)) {
        moves.to_mut().sort_by_key(|one| source(one, by_columns));
    }
    let may_stay = options.absorbing || (draft.custom == Custom::Explicit && !options.strict);
    let (mut chain, mut reading) = (
        Chain::empty(),
        Reading {
            by_columns,
            ..Reading::default()
        },
    );
    let (mut rest, mut scratch) = (&moves[..], Vec::new());
    for state in 0..draft.states {
        let row;
        (row, rest) = rest.split_at(
            rest.iter()
                .take_while(|one| source(one, by_columns) == state)
                .count(),
        );
        let row = row
            .iter()
            .map(|one| (source(one, !by_columns), &values[one.entry.0 as usize]));
        if may_stay && row.clone().all(|(_, value)| value.is_zero()) {
            chain.push_state(Whole::ONE, [(state, Whole::ONE)]);
            reading.absorbing.push(state);
            continue;
        }
        match chain.push_proportions(row, &mut scratch) {
            sum if sum == Ratio::ONE => {}
            sum if options.normalize && !sum.is_zero() => reading.is_normalized = true,
            sum => return Err(Fault { state, sum }),
        }
    }
    Ok((chain, reading))
}

fn complaint(draft: &Draft, fault: &Fault, by_columns: bool, mend: Option<&str>) -> Error {
    let (name, sum) = (
        quoted(&draft.names.of(fault.state)),
        fault.sum.to_rational(),
    );
    let row: Vec<Move> = draft
        .moves
        .iter()
        .filter(|one| source(one, by_columns) == fault.state)
        .copied()
        .collect();
    let axis = if by_columns { "column" } else { "row" };
    let why = if sum == 0 {
        format!(
            "the {axis} of state {name} sums to 0, so it has no move; with --absorbing it stays where it is"
        )
    } else {
        let gap = scientific(&(sum.clone() - 1u32)).filter(|(_, exponent)| *exponent < -6);
        let gap = gap
            .map(|(mantissa, exponent)| format!(", which is off by {mantissa}e{exponent}"))
            .unwrap_or_default();
        let repeat = first_repeat(&row).map(|(one, other)| {
            format!("; lines {} and {} give the same move", one.line, other.line)
        });
        let rates = (draft.custom == Custom::Explicit && sum > 1 && repeat.is_none()).then(|| {
            format!(
                "; if they are rates, {}",
                refusal("a continuous-time chain")
            )
        });
        let mend = mend.map_or_else(
            || format!("--normalize divides each {axis} by its sum"),
            String::from,
        );
        format!(
            "the {axis} of state {name} sums to {}{gap}, not to 1{}; {mend}{}",
            in_brief(&sum),
            repeat.unwrap_or_default(),
            rates.unwrap_or_default()
        )
    };
    // A state without a row is on the line of a move into it.
    match row
        .first()
        .or_else(|| {
            draft
                .moves
                .iter()
                .find(|one| one.to as usize == fault.state)
        })
        .filter(|_| !by_columns)
    {
        Some(first) => draft.at(first.line).mistake(why),
        None => Error::Input(why).within(&draft.file),
    }
}

/// Two moves between the same states.
fn first_repeat(moves: &[Move]) -> Option<(Move, Move)> {
    let pair = |one: &Move| (one.from, one.to);
    if moves.is_sorted_by(|one, next| pair(one) < pair(next)) {
        return None;
    }
    let mut sorted = moves.to_vec();
    sorted.sort_by_key(pair);
    sorted
        .windows(2)
        .find(|two| pair(&two[0]) == pair(&two[1]))
        .map(|two| (two[0], two[1]))
}

impl Reading {
    pub(super) fn notices(&self, draft: &Draft) -> Vec<String> {
        let file = &draft.file;
        let some_of = |items: &mut dyn ExactSizeIterator<Item = String>| {
            let more = items
                .len()
                .checked_sub(3)
                .filter(|&more| more > 0)
                .map(|more| format!(", and {more} more"));
            items.take(3).collect::<Vec<_>>().join(", ") + &more.unwrap_or_default()
        };
        let axis = if self.by_columns { "column" } else { "row" };
        let repair = |(written, value): &(String, Ratio)| {
            format!("{} as {}", quoted(written), in_brief(&value.to_rational()))
        };
        let repeat = if draft.expects_repeats {
            None
        } else {
            first_repeat(&draft.moves)
        };
        let notices = [
            self.by_columns.then(|| {
                format!("{file} is read by columns: each column holds the moves out of a state")
            }),
            (!self.repairs.is_empty()).then(|| {
                format!(
                    "rounded decimals in {file} are repaired: {}; --strict refuses that",
                    some_of(&mut self.repairs.iter().map(repair))
                )
            }),
            self.is_normalized
                .then(|| format!("each {axis} of {file} is divided by its sum")),
            (!self.absorbing.is_empty()).then(|| {
                format!(
                    "in {file}, states without a move stay where they are: {}",
                    some_of(
                        &mut self
                            .absorbing
                            .iter()
                            .map(|&state| draft.names.of(state).into())
                    )
                )
            }),
            repeat.map(|(one, other)| {
                format!(
                    "in {file}, repeats of a move are added, as on lines {} and {}",
                    one.line, other.line
                )
            }),
        ];
        notices.into_iter().flatten().collect()
    }
}
