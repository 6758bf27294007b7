//! A chain that the certificate writes out, with the names of its states, its labels and rewards.

use std::collections::{BTreeMap, HashMap};

use num_traits::Signed;

use super::chain::Chain;
use super::claims::Proved;
use super::dice::Law;
use super::document::{Listing, Names, Reading, Start};
use super::family::Family;
use super::fraction::Fraction;
use super::polynomial::Function;
use super::{Rejection, Result, quoted, require, safe, within_limit};

#[derive(Debug)]
pub(crate) struct Described {
    /// If there is a `family`, this has its moves but not their probabilities.
    pub(crate) chain: Chain,
    pub(crate) family: Option<Family>,
    pub(crate) names: Vec<String>,
    pub(super) by_name: HashMap<String, usize>,
    pub(crate) labels: BTreeMap<String, Vec<usize>>,
    pub(crate) rewards: BTreeMap<String, Rewards>,
    /// `None` for a game.
    pub(crate) reading: Option<Reading>,
}

#[derive(Debug)]
pub(crate) struct Rewards {
    /// The expected reward of a step from each state that has one. It is a constant but in a family.
    pub(crate) values: Vec<(usize, Function)>,
    #[cfg_attr(
        not(feature = "solver"),
        expect(dead_code, reason = "only the solver reads files to compare")
    )]
    pub(crate) is_outside: bool,
}

/// The chain of an earlier proof.
#[derive(Clone, Copy)]
pub(super) struct Cited<'a> {
    pub(super) index: usize,
    pub(super) model: &'a Described,
}

/// States in ascending order, with positive probabilities that sum to 1.
pub(super) type Weights = Vec<(usize, Fraction)>;

pub(super) fn state_number(text: &str, states: usize) -> Result<usize> {
    let number = text
        .parse()
        .map_err(|_| Rejection::Malformed(format!("{} is not a state's number", quoted(text))))?;
    require(number < states, || format!("there is no state {number}")).map(|()| number)
}

/// Reads `3:1/2`, where the number is below `bound`.
pub(super) fn entry<T>(
    text: &str,
    bound: usize,
    read: impl Fn(&str) -> Result<T>,
) -> Result<(usize, T)> {
    let (number, value) = text.split_once(':').unwrap_or((text, ""));
    Ok((state_number(number, bound)?, read(value)?))
}

/// Reads `0:1/2 3:1/2`, in ascending order.
pub(super) fn pairs<T>(
    text: &str,
    states: usize,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Vec<(usize, T)>> {
    let pairs = text
        .split_ascii_whitespace()
        .map(|text| entry(text, states, &read))
        .collect::<Result<Vec<_>>>()?;
    require(pairs.is_sorted_by(|one, next| one.0 < next.0), || {
        "a list of states is not ascending".into()
    })
    .map(|()| pairs)
}

/// Reads `0 3-5`, in ascending order.
pub(super) fn set(text: &str, states: usize) -> Result<Vec<usize>> {
    let mut members: Vec<usize> = Vec::new();
    for run in text.split_ascii_whitespace() {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last) = (state_number(first, states)?, state_number(last, states)?);
        require(first <= last && members.last() < Some(&first), || {
            "a set of states is not ascending".into()
        })?;
        members.extend(first..=last);
    }
    Ok(members)
}

/// The weights over one denominator, if they are positive and sum to 1.
fn distribution(weights: &[(usize, Fraction)], what: impl Fn() -> String) -> Result<Law> {
    let mut sum = Fraction::whole(0);
    weights
        .iter()
        .for_each(|(_, weight)| sum.add_product(&1.into(), weight));
    require(
        weights.iter().all(|(_, weight)| weight.top.is_positive()),
        || format!("{} has a probability that is not positive", what()),
    )?;
    require(sum.top == sum.bottom, || {
        format!("{} sums to {sum}", what())
    })?;
    Ok(Law::new(weights.iter().map(|(state, weight)| {
        (*state, &weight.top * (&sum.bottom / &weight.bottom))
    })))
}

pub(super) fn check(listing: &Listing, index: usize) -> Result<Proved> {
    let states = listing.rows.len();
    require(listing.sample.is_none(), || {
        "a sample needs a parameter".into()
    })?;
    let row = |state: usize| {
        distribution(
            &pairs(&listing.rows[state], states, Fraction::read)?,
            || format!("row {state}"),
        )
    };
    describe(listing, Chain::new(states, row)?, index)
        .map(|(model, words)| Proved::saying(words).about(model))
}

/// `chain` with all else that `listing` says of it, and a sentence on it.
pub(super) fn describe(
    listing: &Listing,
    chain: Chain,
    index: usize,
) -> Result<(Described, String)> {
    let states = chain.states();
    require(states > 0, || "the chain has no state".into())?;
    let read = |text: &str| match listing.parameter {
        Some(_) => Function::read(text),
        None => Fraction::read(text).map(|value| Function::constant(&value)),
    };
    let names = match &listing.names {
        Names::NumberedFrom(first) => (usize::from(*first)..)
            .take(states)
            .map(|number| number.to_string())
            .collect(),
        Names::Given(names) => names.clone(),
    };
    let mut model = Described::named(chain, names);
    require(
        model.names.len() == states && model.by_name.len() == states,
        || "each state must have its own name".into(),
    )?;
    let mut members = 0;
    for label in &listing.labels {
        let labelled = set(&label.states, states)?;
        members += labelled.len() as u128;
        within_limit(members, 28, "the number of states in all the labels")?;
        let is_new = model.labels.insert(label.name.clone(), labelled).is_none();
        require(is_new, || {
            format!("two labels are named {}", quoted(&label.name))
        })?;
    }
    for reward in &listing.rewards {
        let rewards = Rewards {
            values: pairs(&reward.values, states, read)?,
            is_outside: reward.outside,
        };
        require(
            model.rewards.insert(reward.name.clone(), rewards).is_none(),
            || format!("two rewards are named {}", quoted(&reward.name)),
        )?;
    }

    let Reading {
        by_columns,
        repairs,
        normalized,
        absorbing,
        ..
    } = &listing.reading;
    let changes = [
        by_columns.then(|| "it was read by columns".into()),
        (!repairs.is_empty()).then(|| {
            format!(
                "rounded decimals were repaired ({} of them, such as {} to {})",
                repairs.len(),
                safe(&repairs[0][0]),
                safe(&repairs[0][1])
            )
        }),
        normalized.then(|| "each state's weights were divided by their sum".into()),
        (*absorbing > 0)
            .then(|| format!("states without a move were made to stay ({absorbing} of them)")),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    let origin = if changes.is_empty() {
        String::new()
    } else {
        format!(
            " Of its file, the certificate says that {}.",
            changes.join(", and that ")
        )
    };
    let moves: usize = model.chain.outgoing.iter().map(Vec::len).sum();
    model.reading = Some(listing.reading.clone());
    Ok((
        model,
        format!(
            "Chain {index} is written out in the certificate, with {states} states and {moves} moves, and each row sums to 1.{origin}"
        ),
    ))
}

impl Described {
    pub(super) fn numbered(chain: Chain) -> Self {
        let names = (0..chain.states()).map(|state| state.to_string()).collect();
        Self::named(chain, names)
    }

    pub(super) fn named(chain: Chain, names: Vec<String>) -> Self {
        let by_name = names.iter().cloned().zip(0..).collect();
        Self {
            chain,
            family: None,
            names,
            by_name,
            labels: BTreeMap::new(),
            rewards: BTreeMap::new(),
            reading: None,
        }
    }

    /// The state with this name, or else the states with this label.
    pub(super) fn states(&self, index: &str) -> Option<&[usize]> {
        self.by_name
            .get(index)
            .map(std::slice::from_ref)
            .or_else(|| self.labels.get(index).map(Vec::as_slice))
    }

    pub(super) fn state(&self, index: &str) -> Option<usize> {
        self.states(index)
            .filter(|states| states.len() == 1)
            .map(|states| states[0])
    }

    /// The first few of `states`, by name.
    pub(super) fn listed(&self, states: &[usize]) -> String {
        let first: Vec<String> = states
            .iter()
            .take(6)
            .map(|&state| safe(&self.names[state]))
            .collect();
        let more = if states.len() > 6 {
            format!(" and {} more", states.len() - 6)
        } else {
            String::new()
        };
        if states.len() == 1 {
            format!("state {}", first[0])
        } else {
            format!("the states {{{}{more}}}", first.join(", "))
        }
    }

    /// The start's weights, and the start in words.
    pub(super) fn start(&self, start: &Start) -> Result<(Weights, String)> {
        let states = set(&start.states, self.chain.states())?;
        require(!states.is_empty(), || "the start has no state".into())?;
        let Some(given) = &start.weights else {
            let weight = Fraction::new(1, states.len())?;
            let words = format!(
                "from {}{}",
                self.listed(&states),
                if states.len() > 1 {
                    ", each as likely"
                } else {
                    ""
                }
            );
            return Ok((
                states
                    .into_iter()
                    .map(|state| (state, weight.clone()))
                    .collect(),
                words,
            ));
        };
        require(given.len() == states.len(), || {
            "the start needs one weight for each state".into()
        })?;
        let weights = states
            .iter()
            .zip(given)
            .map(|(&state, weight)| Ok((state, Fraction::read(weight)?)))
            .collect::<Result<Weights>>()?;
        distribution(&weights, || "the start".into())?;
        let shown: Vec<String> = weights
            .iter()
            .take(6)
            .map(|(_, weight)| weight.to_string())
            .chain((states.len() > 6).then(|| "…".into()))
            .collect();
        Ok((
            weights,
            format!(
                "from {} with the chances {}",
                self.listed(&states),
                shown.join(", ")
            ),
        ))
    }
}
