//! Stationary distributions of every closed class, the long run from a start, and convergence.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::Signed;

use super::chain::{Chain, search};
use super::claims::{INFINITE, Known, Proved, split};
use super::classes::Classes;
use super::document::{Claim, Solution, Start};
use super::equations::{Equation, Solved, exactly};
use super::fraction::Fraction;
use super::model::{Cited, Weights};
use super::visits::Visits;
use super::{Result, require};

/// The stationary distribution of each closed class.
pub(super) struct Shares<'a> {
    chain: &'a Chain,
    pub(super) classes: Classes,
    /// The recurrent states, ascending.
    states: Vec<usize>,
    /// For each, a multiple of its share over its total. Each class has its own multiple.
    units: Solved,
    masses: BTreeMap<usize, Fraction>,
}

impl<'a> Shares<'a> {
    pub(super) fn new(chain: &'a Chain, witness: &Solution) -> Result<Self> {
        // A closed class's balance equations have one solution up to a factor, and the sum fixes that.
        let classes = Classes::new(chain, |_| true);
        let states: Vec<usize> = (0..chain.states())
            .filter(|&state| classes.is_recurrent(state))
            .collect();
        let equation = |&state: &usize| {
            let links = chain.incoming[state]
                .iter()
                .filter_map(|(from, weight)| Some((states.binary_search(from).ok()?, weight)));
            Equation {
                total: &chain.totals[state],
                constant: Fraction::whole(0),
                links: links.collect(),
            }
        };
        let units = Solved::new(
            &states.iter().map(equation).collect::<Vec<_>>(),
            &1.into(),
            witness,
        )?;
        let mut shares = Self {
            chain,
            classes,
            states,
            units,
            masses: BTreeMap::new(),
        };
        shares.masses = shares
            .classes
            .closed()
            .map(|class| (class, shares.mass(&shares.classes.members[class])))
            .collect();
        require(
            shares.masses.values().all(|mass| mass.top.is_positive()),
            || "a class's shares do not have a positive sum".into(),
        )?;
        Ok(shares)
    }

    fn mass(&self, states: &[usize]) -> Fraction {
        self.units.sum(states.iter().filter_map(|state| {
            Some((
                self.states.binary_search(state).ok()?,
                &self.chain.totals[*state],
            ))
        }))
    }

    /// The share of `states`, where each class counts with its `chance`.
    pub(super) fn of(
        &self,
        states: &[usize],
        chance: impl Fn(usize) -> Fraction,
    ) -> Result<Fraction> {
        let mut by_class: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        states
            .iter()
            .filter(|&&state| self.classes.is_recurrent(state))
            .for_each(|&state| {
                by_class
                    .entry(self.classes.class_of[state])
                    .or_default()
                    .push(state)
            });
        by_class
            .into_iter()
            .try_fold(Fraction::whole(0), |sum, (class, members)| {
                Ok(&sum + &(&self.mass(&members).over(&self.masses[&class])? * &chance(class)))
            })
    }
}

/// The closed classes that `start` leads to.
fn reached(chain: &Chain, classes: &Classes, start: &Weights) -> Vec<usize> {
    let found = search(
        chain.states(),
        start.iter().map(|(state, _)| *state),
        |state| chain.successors(state),
    );
    classes
        .closed()
        .filter(|&class| found[classes.members[class][0]])
        .collect()
}

pub(super) fn shares(
    Cited { index, model }: Cited,
    from: Option<&Start>,
    witness: &[Solution],
    claims: &[Claim],
) -> Result<Proved> {
    let (chain, start) = (
        &model.chain,
        from.map(|from| model.start(from)).transpose()?,
    );
    let (first, rest) = witness.split_at(witness.len().min(1));
    let shares = Shares::new(chain, &exactly::<1>(first)?[0])?;
    let classes = &shares.classes;
    let absorption: BTreeMap<usize, Fraction> = match start
        .as_ref()
        .map(|(start, _)| (start, reached(chain, classes, start)))
    {
        Some((start, ends)) if ends.len() > 1 => {
            let visits = Visits::new(
                chain,
                start,
                |state| !classes.is_recurrent(state),
                1,
                &exactly::<1>(rest)?[0],
            )?;
            visits.exits(|(state, _)| {
                classes
                    .is_recurrent(state)
                    .then_some(classes.class_of[state])
            })
        }
        // Each class that counts at all counts in full.
        other => {
            exactly::<0>(rest)?;
            other
                .map_or_else(|| classes.closed().collect(), |(_, ends)| ends)
                .into_iter()
                .map(|class| (class, Fraction::whole(1)))
                .collect()
        }
    };
    let chance = |class: usize| {
        absorption
            .get(&class)
            .cloned()
            .unwrap_or(Fraction::whole(0))
    };
    let (subject, meaning) = match &start {
        Some((_, words)) => (format!("chain {index}, {words}"), "the long-run share"),
        None => (
            format!("chain {index}"),
            "a state's stationary share within its closed class",
        ),
    };
    let opening = format!("In {subject}, the witness gives every value of pi, which is {meaning}:");
    Proved::from_claims(opening, subject, claims, |name| {
        let (stem, index) = split(name);
        Ok(Some(match (stem, index.map(|index| model.states(index))) {
            ("classes", None) => Known::whole(classes.closed().count()),
            ("pi", Some(Some(states))) => Known::Exact(shares.of(states, chance)?),
            ("return", Some(Some(&[state]))) if !classes.is_recurrent(state) => INFINITE,
            ("return", Some(Some(&[state]))) => Known::Exact(
                Fraction::whole(1).over(&shares.of(&[state], |_| Fraction::whole(1))?)?,
            ),
            ("absorption", Some(Some(&[state]))) if start.is_some() => {
                Known::Exact(chance(classes.class_of[state]))
            }
            _ => return Ok(None),
        }))
    })
}

/// In a class of period d, time + distance stays the same modulo d. So p(t) converges exactly if,
/// in each class that is reached, all d values of that sum are equally likely on arrival.
pub(super) fn convergence(
    Cited { index, model }: Cited,
    from: &Start,
    witness: &[Solution],
    claims: &[Claim],
) -> Result<Proved> {
    let (chain, (start, words)) = (&model.chain, model.start(from)?);
    let classes = Classes::new(chain, |_| true);
    let periods: BTreeSet<usize> = reached(chain, &classes, &start)
        .into_iter()
        .map(|class| classes.periods[class])
        .filter(|&period| period > 1)
        .collect();
    require(witness.len() == periods.len(), || {
        format!("the witness must hold {} solutions", periods.len())
    })?;
    let mut converges = true;
    for (period, solution) in periods.into_iter().zip(witness) {
        let exits = Visits::new(
            chain,
            &start,
            |state| !classes.is_recurrent(state),
            period,
            solution,
        )?
        .exits(|(state, time)| {
            let class = classes.class_of[state];
            (classes.is_closed[class] && classes.periods[class] == period)
                .then(|| (class, (time + classes.distances[state]) % period))
        });
        converges &= exits.iter().all(|(&(class, offset), chance)| {
            exits.get(&(class, (offset + 1) % period)) == Some(chance)
        });
    }
    let opening = format!(
        "In chain {index}, {words}, p(t) {}:",
        if converges {
            "converges"
        } else {
            "does not converge"
        }
    );
    Proved::from_claims(opening, format!("chain {index}, {words}"), claims, |name| {
        Ok((name == "converges").then(|| Known::whole(u8::from(converges))))
    })
}
