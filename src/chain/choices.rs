//! Decision processes, and the strategy that reaches a target at the least expected cost.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rug::Rational;

use super::matrix::Chain;
use super::reach::{Quantity, Reach};
use crate::linalg::Method;
use crate::linalg::fraction::{Denominators, Fraction};
use crate::linalg::sparse::Sparse;
use crate::number::{Extended, Whole};
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

/// A Markov decision process: in each state there are choices, each with a cost and a distribution
/// over the next state. States, and each state's choices, are numbered from 0.
///
/// ```
/// use markovq::model::DecisionProcess;
/// use markovq::{Context, Rational};
///
/// let (one, half) = (Rational::from(1), Rational::from((1, 2)));
/// let walk = (Rational::from(3), vec![(1, one.clone())]);
/// let hitch = (one.clone(), vec![(0, half.clone()), (1, half)]);
/// let stay = (Rational::new(), vec![(1, one)]);
/// let process = DecisionProcess::from_choices([vec![walk, hitch], vec![stay]])?;
/// let best = process.least_cost(&[1], &Context::new())?;
/// assert_eq!((best.strategy()[0], best.costs()[0].to_string()), (1, "2".into()));
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DecisionProcess {
    /// A row for each choice, as a chain has one for each state: positive weights by successor.
    weights: Sparse<Whole>,
    /// For each row. None is negative.
    costs: Vec<Rational>,
    /// State s has the rows from `first_rows[s]` to `first_rows[s + 1]`, and at least one.
    first_rows: Vec<usize>,
}

/// The least expected costs of a [`DecisionProcess`], and how to attain them.
#[derive(Debug)]
pub struct Optimum {
    /// `None` for infinity.
    costs: Vec<Option<Fraction>>,
    strategy: Vec<usize>,
    best_choices: Vec<Vec<usize>>,
}

impl Optimum {
    /// The least expected cost from each state.
    pub fn costs(&self) -> Vec<Extended> {
        let extended = |cost: &Option<Fraction>| {
            cost.as_ref()
                .map_or(Extended::Infinite, |cost| cost.to_rational().into())
        };
        self.costs.iter().map(extended).collect()
    }

    /// A choice for each state. Together they attain every least cost.
    pub fn strategy(&self) -> &[usize] {
        &self.strategy
    }

    /// For each state, all the choices that are as good as the strategy's. Where the cost is
    /// infinite, they all are.
    pub fn best_choices(&self) -> &[Vec<usize>] {
        &self.best_choices
    }
}

impl DecisionProcess {
    /// Builds it from each state's choices: a cost, and `(successor, probability)` pairs.
    ///
    /// # Errors
    /// If a state has no choice, a cost or a probability is negative, a successor is no state, or
    /// the probabilities of a choice do not sum to 1.
    pub fn from_choices(
        states: impl IntoIterator<Item = Vec<(Rational, Vec<(usize, Rational)>)>>,
    ) -> Result<Self> {
        let (states, mut process) = (Vec::from_iter(states), Self::empty());
        for (state, choices) in states.iter().enumerate() {
            let mistake = |why: &str| Err(Error::Input(format!("state {state} has {why}")));
            if choices.is_empty() {
                return mistake("no choice");
            }
            for (cost, moves) in choices {
                if cost.is_negative()
                    || moves
                        .iter()
                        .any(|(to, chance)| *to >= states.len() || chance.is_negative())
                {
                    return mistake("a negative cost or probability, or a move to no state");
                }
                if moves.iter().map(|(_, chance)| chance).sum::<Rational>() != 1 {
                    return mistake("a choice whose probabilities do not sum to 1");
                }
                let common = moves
                    .iter()
                    .fold(rug::Integer::from(1), |common, (_, chance)| {
                        common.lcm(chance.denom())
                    });
                let weight = |chance: &Rational| {
                    Rational::from(chance * &common).into_numer_denom().0.into()
                };
                let positive = moves.iter().filter(|(_, chance)| chance.is_positive());
                process.push_choice(
                    cost.clone(),
                    positive.map(|(to, chance)| (*to, weight(chance))),
                );
            }
            process.end_state();
        }
        Ok(process)
    }

    pub(crate) fn empty() -> Self {
        Self {
            weights: Sparse::new(),
            costs: Vec::new(),
            first_rows: vec![0],
        }
    }

    /// Adds a choice to the state under way, unchecked. `moves` have positive weights.
    pub(crate) fn push_choice(
        &mut self,
        cost: Rational,
        moves: impl IntoIterator<Item = (usize, Whole)>,
    ) {
        self.weights.push_row(moves);
        self.costs.push(cost);
    }

    pub(crate) fn end_state(&mut self) {
        self.first_rows.push(self.costs.len());
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.first_rows.len() - 1
    }

    fn rows(&self, state: usize) -> Range<usize> {
        self.first_rows[state]..self.first_rows[state + 1]
    }

    /// The least expected cost until `target`, by policy iteration in exact arithmetic. A strategy
    /// that may miss the target costs infinity.
    ///
    /// # Errors
    /// If `target` holds a number that is no state.
    pub fn least_cost(&self, target: &[usize], context: &Context) -> Result<Optimum> {
        if let Some(state) = target.iter().find(|&&state| state >= self.states()) {
            return Err(Error::Input(format!("there is no state {state}")));
        }
        let mut strategy = self.safe_strategy(target, context)?;
        let task = context.task("strategies tried", None);
        loop {
            let costs = self.costs_of(&strategy, target, context)?;
            let (mut denominators, mut best_choices) = (Denominators::new(), Vec::new());
            for state in 0..self.states() {
                context.poll()?;
                best_choices.push(self.best_at(state, &costs, &mut denominators));
            }
            // Changing only for a strict gain keeps the strategy certain to arrive, and ends the
            // search.
            let mut is_improved = false;
            for (chosen, best) in strategy.iter_mut().zip(&best_choices) {
                if !best.contains(chosen) {
                    (*chosen, is_improved) = (best[0], true);
                }
            }
            if !is_improved {
                return Ok(Optimum {
                    costs,
                    strategy,
                    best_choices,
                });
            }
            task.advance(1)?;
        }
    }

    /// The choices of `state` that cost the least, if `costs` are those from the next state on.
    fn best_at(
        &self,
        state: usize,
        costs: &[Option<Fraction>],
        denominators: &mut Denominators,
    ) -> Vec<usize> {
        let outcomes: Vec<Option<Fraction>> = self
            .rows(state)
            .map(|row| self.cost_of_row(row, costs, denominators))
            .collect();
        let Some(least) = outcomes
            .iter()
            .flatten()
            .min_by(|one, other| one.compare(other))
        else {
            return (0..outcomes.len()).collect();
        };
        let is_least = |&choice: &usize| {
            outcomes[choice]
                .as_ref()
                .is_some_and(|cost| cost.compare(least).is_eq())
        };
        (0..outcomes.len()).filter(is_least).collect()
    }

    /// cost(row) + Σ P(row, t)·costs(t)
    fn cost_of_row(
        &self,
        row: usize,
        costs: &[Option<Fraction>],
        denominators: &mut Denominators,
    ) -> Option<Fraction> {
        let (mut total, mut terms) = (Whole::ZERO, Vec::new());
        for (to, weight) in self.weights.row(row) {
            total = total.plus(weight);
            terms.push((weight, costs[to].as_ref()?));
        }
        let own = self.costs[row].clone().into();
        let sum = denominators.combine(&Whole::ZERO, terms.into_iter().chain([(&total, &own)]));
        Some(denominators.fraction(sum.numerator, total.to_integer() * &*sum.denominator))
    }

    /// A strategy that is certain to arrive from every state from which any is.
    fn safe_strategy(&self, target: &[usize], context: &Context) -> Result<Vec<usize>> {
        let mut all_moves = Sparse::new();
        for state in 0..self.states() {
            let moves_of = |(choice, row): (usize, usize)| {
                self.weights.row(row).map(move |(to, _)| (to, choice))
            };
            all_moves.push_row(self.rows(state).enumerate().flat_map(moves_of));
        }
        let incoming = all_moves.transposed(0, |&choice: &usize| choice);
        let mut is_safe = vec![true; self.states()];
        loop {
            // The states that may arrive by choices that stay among the safe states.
            let (mut strategy, mut is_found) = (vec![0; self.states()], vec![false; self.states()]);
            let mut frontier = VecDeque::from_iter(target.iter().copied());
            for &state in target {
                is_found[state] = true;
            }
            while let Some(state) = frontier.pop_front() {
                for (from, &choice) in incoming.row(state) {
                    let mut moves = self.weights.row(self.first_rows[from] + choice);
                    if is_safe[from] && !is_found[from] && moves.all(|(to, _)| is_safe[to]) {
                        (strategy[from], is_found[from]) = (choice, true);
                        frontier.push_back(from);
                    }
                }
            }
            if is_found == is_safe {
                return Ok(strategy);
            }
            is_safe = is_found;
            context.poll()?;
        }
    }

    /// The expected cost of `strategy` from each state; `None` for infinity.
    fn costs_of(
        &self,
        strategy: &[usize],
        target: &[usize],
        context: &Context,
    ) -> Result<Vec<Option<Fraction>>> {
        let (mut chain, mut costs, mut moves) = (Chain::builder(), Vec::new(), Vec::new());
        for (state, choice) in strategy.iter().enumerate() {
            let row = self.first_rows[state] + choice;
            moves.extend(
                self.weights
                    .row(row)
                    .map(|(to, weight)| (to, weight.clone())),
            );
            chain.push_weights(&mut moves);
            costs.push((state, self.costs[row].clone()));
        }
        let states = 0..self.states();
        let reach = Reach::new(
            Arc::new(chain.finish()),
            target,
            states.clone(),
            Method::Auto,
            context,
        )
        .with_rewards(costs);
        states
            .map(|state| reach.unknown(Quantity::Reward, state))
            .collect()
    }
}
