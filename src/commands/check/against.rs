//! Tying a certificate's chains to the user's files.

use std::path::{Path, PathBuf};

use clap::Parser;
use num_bigint::{BigInt, Sign};
use rug::Integer;
use rug::integer::Order;

use crate::check::{self, Described, Verdict};
use crate::commands::flag;
use crate::formats::{ChainFile, Opened, Options};
use crate::number::decimal::in_brief;
use crate::number::{Function, Polynomial};
use crate::runtime::error::ErrorKind;
use crate::runtime::error::{Error, Result, quoted};

/// A finding, or the reason why the certificate is not about the file.
type Outcome<T> = std::result::Result<T, String>;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Recorded {
    #[command(flatten)]
    options: Options,
}

/// A sentence for each certified chain. Every one of them must be in one of `files`.
pub(super) fn compare(verdict: &Verdict, files: &[PathBuf]) -> Result<Outcome<Vec<String>>> {
    let chains: Vec<(usize, &Described)> = verdict
        .chains
        .iter()
        .enumerate()
        .filter_map(|(proof, chain)| Some((proof, chain.as_deref()?)))
        .collect();
    if files.is_empty() {
        return Ok(Ok(Vec::new()));
    }
    if chains.is_empty() {
        return Err(Error::Input(
            "the certificate builds no chain to compare with a file; leave out --against".into(),
        ));
    }
    let (mut ties, mut is_used) = (Vec::new(), vec![false; files.len()]);
    let mut opened: Vec<(&Path, &[String], Result<Opened>)> = Vec::new();
    for (proof, certified) in chains {
        let words = certified
            .reading
            .as_ref()
            .map_or(&[][..], |reading| &reading.options);
        let unknown = |_| {
            Error::Input(format!(
                "the certificate's options {} are not known",
                quoted(&words.join(" "))
            ))
        };
        let options = Recorded::try_parse_from(words).map_err(unknown)?.options;
        let mut reasons = Vec::new();
        for (path, is_used) in files.iter().zip(&mut is_used) {
            // Standard input can be read only once.
            let place = opened
                .iter()
                .position(|(known, with, _)| known == path && *with == words)
                .unwrap_or_else(|| {
                    opened.push((path, words, Opened::open(path, &options, None, None)));
                    opened.len() - 1
                });
            match opened[place]
                .2
                .as_ref()
                .map(|opened| (opened.parts().0, agree(certified, opened)))
            {
                Ok((file, Ok(()))) => {
                    *is_used = true;
                    ties.push(tie(proof, certified, file));
                }
                Ok((file, Err(difference))) => reasons.push(format!("{}: {difference}", file.name)),
                Err(unreadable) if unreadable.kind() == ErrorKind::Input && files.len() > 1 => {
                    reasons.push(unreadable.message(flag))
                }
                Err(error) => return Err(error.clone()),
            }
        }
        if reasons.len() == files.len() {
            return Ok(Err(format!(
                "The chain of proof {proof} is not the one in {}.",
                reasons.join("; nor in ")
            )));
        }
    }
    let unused = files.iter().zip(is_used).find(|(_, is_used)| !is_used);
    Ok(unused.map_or(Ok(ties), |(file, _)| {
        Err(format!(
            "No certified chain is the one in {}.",
            file.display()
        ))
    }))
}

fn tie(proof: usize, certified: &Described, file: &ChainFile) -> String {
    let notices: String = file
        .notices()
        .iter()
        .map(|notice| format!(" Note: {notice}."))
        .collect();
    let outside = certified
        .rewards
        .iter()
        .filter(|(_, reward)| reward.is_outside);
    let outside: String = outside
        .map(|(name, _)| {
            format!(
                " Its reward {} is not from that file, and was not compared.",
                quoted(name)
            )
        })
        .collect();
    format!(
        "The chain of proof {proof} is the one in {}.{notices}{outside}",
        file.name
    )
}

fn integer(number: &BigInt) -> Integer {
    let (sign, words) = number.to_u64_digits();
    Integer::from_digits(&words, Order::Lsf) * if sign == Sign::Minus { -1 } else { 1 }
}

fn polynomial(certified: &check::Polynomial) -> Polynomial {
    Polynomial::new(certified.0.iter().map(integer).collect())
}

fn certified_moves(certified: &Described, state: usize) -> Vec<(usize, Function)> {
    let Some(family) = &certified.family else {
        let total = integer(&certified.chain.totals[state]);
        let chance = |weight: &BigInt| Function::constant(&(integer(weight), &total).into());
        return certified.chain.outgoing[state]
            .iter()
            .map(|(to, weight)| (*to, chance(weight)))
            .collect();
    };
    let total = Polynomial::constant(integer(&family.totals[state]));
    family.rows[state]
        .iter()
        .map(|(to, weight)| (*to, Function::new(&polynomial(weight), &total)))
        .collect()
}

fn agree(certified: &Described, opened: &Opened) -> Outcome<()> {
    let (file, family) = opened.parts();
    let (model, chain, variable) = (
        &file.model,
        &certified.chain,
        family.map_or("", |family| &family.parameter),
    );
    let require = |holds: bool, difference: &dyn Fn() -> String| {
        if holds { Ok(()) } else { Err(difference()) }
    };
    require(model.states() == chain.totals.len(), &|| {
        format!(
            "that has {} states, and the certificate {}",
            model.states(),
            chain.totals.len()
        )
    })?;
    let name = |state: usize| quoted(&model.names.of(state));
    require(
        certified
            .family
            .as_ref()
            .map_or("", |family| &family.parameter)
            == variable,
        &|| "they do not have the same parameter".into(),
    )?;
    for state in 0..model.states() {
        let ours = certified_moves(certified, state);
        let theirs: Vec<(usize, Function)> = match family {
            Some(family) => family.moves(state).collect(),
            None => model
                .chain
                .moves(state)
                .map(|(to, chance)| (to, Function::constant(&chance.to_rational())))
                .collect(),
        };
        let shown = |chance: &Function| {
            chance.as_constant().map_or_else(
                || quoted(&chance.typed(variable)),
                |number| in_brief(&number),
            )
        };
        if let Some(place) =
            (0..ours.len().min(theirs.len())).find(|&place| ours[place] != theirs[place])
        {
            let to = ours[place].0.min(theirs[place].0);
            let [here, there] = [&ours[place], &theirs[place]].map(|(end, chance)| {
                if *end == to {
                    shown(chance)
                } else {
                    "0".into()
                }
            });
            return Err(format!(
                "the move from {} to {} has the probability {there} there, and {here} in the certificate",
                name(state),
                name(to)
            ));
        }
    }
    // A game's chain has no names, labels or reading of its own.
    let Some(reading) = &certified.reading else {
        return Ok(());
    };
    for (state, claimed) in certified.names.iter().enumerate() {
        require(model.names.of(state) == **claimed, &|| {
            format!(
                "its state {} is called {} in the certificate",
                name(state),
                quoted(claimed)
            )
        })?;
    }
    for (label, states) in &certified.labels {
        require(model.label(label) == Some(states), &|| {
            format!("the label {} has other states there", quoted(label))
        })?;
    }
    for (name, reward) in certified
        .rewards
        .iter()
        .filter(|(_, reward)| !reward.is_outside)
    {
        let ours = reward
            .values
            .iter()
            .map(|(state, value)| {
                (
                    *state,
                    Function::new(&polynomial(&value.top), &polynomial(&value.bottom)),
                )
            })
            .collect();
        let theirs =
            model
                .rewards
                .iter()
                .find(|known| known.name == *name)
                .map(|known| match family {
                    Some(family) => family.per_step(known),
                    None => known
                        .per_step(&model.chain)
                        .iter()
                        .map(|(state, value)| (*state, Function::constant(value)))
                        .collect(),
                });
        require(theirs == Some(ours), &|| {
            format!("the reward {} has other values there", quoted(name))
        })?;
    }
    // The same chain saved exactly is still that chain. But a change must not be kept quiet.
    let actual = &file.reading;
    let is_stated = (reading.by_columns || !actual.by_columns)
        && (reading.normalized || !actual.is_normalized)
        && (reading.absorbing > 0 || actual.absorbing.is_empty())
        && (!reading.repairs.is_empty() || actual.repairs.is_empty());
    require(is_stated, &|| {
        "that is this chain only after a change which the certificate does not state".into()
    })
}
