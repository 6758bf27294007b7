//! A chain that the certificate writes out, with the names of its states, its labels and rewards.

use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational;

use super::certified::{CertifiedChain, Origin};
use super::document::{self, Listing};
use super::kernel::chain::Chain;
use super::kernel::distribution::Distribution;
use super::kernel::model::{Model, Names};
use super::limits::Budget;
use super::notation::{fraction, list, set};
use super::rejection::{Result, quoted, refuted, require, within_limit};
use super::statement::{Statement, Subject};
use super::symbolic::family::{Family, read_point};
use super::symbolic::polynomial::Function;

pub fn check(listing: &Listing, proof: usize, budget: &Budget) -> Result<Statement> {
    let (model, family, sample) = match &listing.parameter {
        None => (of_numbers(listing, proof, budget)?, None, None),
        Some(parameter) => {
            let (family, support, sample) = of_polynomials(listing, parameter, budget)?;
            (
                named(support, listing, proof, budget)?,
                Some(family),
                Some(sample),
            )
        }
    };
    let mut outside_rewards = BTreeSet::new();
    for reward in listing.rewards.iter().filter(|reward| reward.outside) {
        outside_rewards.insert(reward.name.clone());
    }
    let origin = Origin::Listing {
        reading: listing.reading.clone(),
        outside_rewards,
    };
    let statement = Statement::new(Subject::Listing { sample }, Vec::new());
    Ok(statement.with_chain(CertifiedChain {
        model,
        family,
        origin,
    }))
}

fn of_numbers(listing: &Listing, proof: usize, budget: &Budget) -> Result<Model> {
    require!(listing.sample.is_none(), "a sample needs a parameter");
    let states = listing.rows.len();
    let chain = Chain::new(states, states, budget, |state| {
        let chances = list(&listing.rows[state], states, fraction, budget)?;
        Distribution::of_chances(&chances, format_args!("row {state}"), budget)
    })?;
    let mut model = named(chain, listing, proof, budget)?;
    model.rewards = rewards(listing, fraction, budget)?;
    Ok(model)
}

/// The family, a chain with the same moves, and the sample.
fn of_polynomials(
    listing: &Listing,
    parameter: &str,
    budget: &Budget,
) -> Result<(Family, Chain, BigRational)> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_name = !parameter.is_empty() && parameter.chars().all(is_letter);
    require!(is_name, "{} is no name for a parameter", quoted(parameter));
    let states = listing.rows.len();
    let (mut family, support) = Family::new(parameter, states, budget, |state| {
        list(&listing.rows[state], states, Function::read, budget)
    })?;
    family.rewards = rewards(listing, Function::read, budget)?;

    // Without a point where every probability is positive, every statement would be empty.
    let sample = read_point(listing.sample.as_deref().unwrap_or_default())?;
    let is_positive = family.is_positive_at(&sample, budget)?;
    require!(is_positive, "a probability is not positive at {sample}");
    Ok((family, support, sample))
}

/// `chain` with the listing's names and labels.
fn named(chain: Chain, listing: &Listing, proof: usize, budget: &Budget) -> Result<Model> {
    let states = chain.states();
    let names = match &listing.names {
        document::Names::NumberedFrom(first) => Names::NumberedFrom(usize::from(*first)),
        document::Names::Given(names) => {
            let letters: usize = names.iter().map(String::len).sum();
            budget.make_room(2 * letters as u128 + 160 * names.len() as u128)?;
            Names::given(names.clone(), states)?
        }
    };
    let (mut model, mut members) = (Model::new(proof, chain, names), 0);
    for label in &listing.labels {
        let labelled = set(&label.states, states, budget)?;
        members += labelled.len() as u128;
        within_limit(members, 28, "the number of states in all the labels")?;
        let is_new = model.labels.insert(label.name.clone(), labelled).is_none();
        require!(is_new, "two labels are named {}", quoted(&label.name));
    }
    Ok(model)
}

fn rewards<T>(
    listing: &Listing,
    read: fn(&str) -> Result<T>,
    budget: &Budget,
) -> Result<BTreeMap<String, Vec<(usize, T)>>> {
    let mut rewards = BTreeMap::new();
    for reward in &listing.rewards {
        let values = list(&reward.values, listing.rows.len(), read, budget)?;
        let is_new = rewards.insert(reward.name.clone(), values).is_none();
        require!(is_new, "two rewards are named {}", quoted(&reward.name));
    }
    Ok(rewards)
}
