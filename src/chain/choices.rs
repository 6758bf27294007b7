//! Chains with choices, and the strategy that reaches a target at the least expected cost.

use std::sync::Arc;

use rug::{Integer, Rational};

use super::{Chain, Quantity, Reach};
use crate::linalg::Method;
use crate::linalg::fraction::{Denominators, Fraction};
use crate::linalg::sparse::Sparse;
use crate::number::Whole;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// One thing to do at a state.
pub(crate) struct Choice {
    /// Not negative.
    pub(crate) cost: Rational,
    /// Successors, with positive weights.
    pub(crate) moves: Vec<(usize, Whole)>,
}

/// A decision process. Each state has at least one choice.
pub(crate) struct Process {
    pub(crate) choices: Vec<Vec<Choice>>,
}

impl Process {
    /// For each state, the choices that attain its least expected cost, by policy iteration. A
    /// strategy that may miss the target costs infinity, so where all may, all choices tie.
    ///
    /// If every cycle has a positive cost, then any pick of these is a best strategy.
    pub(crate) fn best_choices(
        &self,
        target: &[usize],
        context: &Context,
    ) -> Result<Vec<Vec<usize>>> {
        let (mut policy, task) = (
            self.safe_policy(target, context)?,
            context.task("strategies tried", None),
        );
        loop {
            let values = self.costs(&policy, target, context)?;
            let mut denominators = Denominators::new();
            let mut best_at = |state: usize| {
                let costs: Vec<Option<Fraction>> = self.choices[state]
                    .iter()
                    .map(|choice| choice.expected_cost(&values, &mut denominators))
                    .collect();
                let least = costs
                    .iter()
                    .flatten()
                    .min_by(|one, other| one.compare(other));
                let is_least = |cost: &Option<Fraction>| {
                    least.is_none_or(|least| {
                        cost.as_ref()
                            .is_some_and(|cost| cost.compare(least).is_eq())
                    })
                };
                (0..costs.len())
                    .filter(|&choice| is_least(&costs[choice]))
                    .collect::<Vec<usize>>()
            };
            let mut best = Vec::with_capacity(self.choices.len());
            for state in 0..self.choices.len() {
                context.poll()?;
                best.push(best_at(state));
            }
            // Changing only for a strict gain keeps the strategy certain to arrive, and ends the search.
            let mut is_improved = false;
            for (chosen, best) in policy
                .iter_mut()
                .zip(&best)
                .filter(|(chosen, best)| !best.contains(chosen))
            {
                (*chosen, is_improved) = (best[0], true);
            }
            if !is_improved {
                return Ok(best);
            }
            task.advance(1)?;
        }
    }

    /// A strategy that is certain to arrive from every state from which any is.
    fn safe_policy(&self, target: &[usize], context: &Context) -> Result<Vec<usize>> {
        let mut all_moves = Sparse::new();
        for choices in &self.choices {
            all_moves.push_row(
                choices.iter().zip(0..).flat_map(|(choice, index)| {
                    choice.moves.iter().map(move |(to, _)| (*to, index))
                }),
            );
        }
        let (incoming, mut is_safe) = (
            all_moves.transposed(0, |&index: &usize| index),
            vec![true; self.choices.len()],
        );
        loop {
            // The states that may arrive by choices that stay among the safe states.
            let (mut policy, mut is_found) = (vec![0; is_safe.len()], vec![false; is_safe.len()]);
            let mut frontier = std::collections::VecDeque::from_iter(target.iter().copied());
            target.iter().for_each(|&state| is_found[state] = true);
            while let Some(state) = frontier.pop_front() {
                for (from, &index) in incoming.row(state) {
                    if is_safe[from]
                        && !is_found[from]
                        && self.choices[from][index]
                            .moves
                            .iter()
                            .all(|(to, _)| is_safe[*to])
                    {
                        (policy[from], is_found[from]) = (index, true);
                        frontier.push_back(from);
                    }
                }
            }
            if is_found == is_safe {
                return Ok(policy);
            }
            is_safe = is_found;
            context.poll()?;
        }
    }

    /// The expected cost from each state; `None` for infinity.
    fn costs(
        &self,
        policy: &[usize],
        target: &[usize],
        context: &Context,
    ) -> Result<Vec<Option<Fraction>>> {
        let chosen = || {
            self.choices
                .iter()
                .zip(policy)
                .map(|(choices, &index)| &choices[index])
        };
        let mut chain = Chain::builder();
        for choice in chosen() {
            chain.push_weights(&mut choice.moves.clone());
        }
        let chain = chain.finish();
        let costs = chosen()
            .map(|choice| choice.cost.clone())
            .enumerate()
            .collect();
        let reach = Reach::new(
            Arc::new(chain),
            target,
            0..policy.len(),
            Method::Auto,
            context,
        )
        .with_rewards(costs);
        (0..policy.len())
            .map(|state| reach.unknown(Quantity::Reward, state))
            .collect()
    }
}

impl Choice {
    fn expected_cost(
        &self,
        values: &[Option<Fraction>],
        denominators: &mut Denominators,
    ) -> Option<Fraction> {
        let total = self
            .moves
            .iter()
            .fold(Whole::ZERO, |total, (_, weight)| total.plus(weight));
        let (cost, mut terms) = (self.cost.clone().into(), Vec::new());
        for (to, weight) in &self.moves {
            terms.push((weight, values[*to].as_ref()?));
        }
        let sum = denominators.combine(&Whole::ZERO, terms.into_iter().chain([(&total, &cost)]));
        let denominator: Integer = total.to_integer() * &*sum.denominator;
        Some(denominators.fraction(sum.numerator, denominator))
    }
}
