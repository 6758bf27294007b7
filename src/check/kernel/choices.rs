//! A Markov decision process, and what its graph alone says of the strategies.

use super::chain::Chain;
use super::distribution::Distribution;
use super::fraction::Fraction;
use super::graph::search;
use super::limits::Budget;
use super::rejection::{Result, refuted, require};

pub struct Choice {
    /// What is gained by making this choice.
    pub reward: Fraction,
    pub next: Distribution,
}

/// The choices in each state. There is at least one, and they lead only to states of the process.
pub struct Process(Vec<Vec<Choice>>);

impl Process {
    pub fn new(choices: Vec<Vec<Choice>>) -> Result<Self> {
        for (state, own) in choices.iter().enumerate() {
            require!(!own.is_empty(), "state {state} has no choice");
            for last in own.iter().map(|choice| choice.next.largest()) {
                require!(last < choices.len(), "there is no state {last}");
            }
        }
        Ok(Self(choices))
    }

    pub fn states(&self) -> usize {
        self.0.len()
    }

    pub fn choices(&self, state: usize) -> &[Choice] {
        &self.0[state]
    }

    /// The chain of a strategy that always makes the choice `strategy[s]` in state s.
    pub fn under(&self, strategy: &[usize], budget: &Budget) -> Result<Chain> {
        let states = self.states();
        require!(
            strategy.len() == states,
            "a strategy needs a choice for each state"
        );
        Chain::new(states, states, budget, |state| {
            match self.0[state].get(strategy[state]) {
                Some(choice) => Ok(choice.next.clone()),
                None => Err(refuted(format!(
                    "state {state} has no choice {}",
                    strategy[state]
                ))),
            }
        })
    }

    /// The choices of `state` that surely stay within a set.
    fn choices_within(&self, state: usize, is_inside: &[bool]) -> impl Iterator<Item = &Choice> {
        let stays = |choice: &&Choice| choice.next.outcomes().all(|next| is_inside[next]);
        self.0[state].iter().filter(stays)
    }

    /// For each state, whether some strategy surely reaches the target from there. That is the
    /// greatest set whose states all lead to the target by choices that stay within it.
    pub fn can_surely_reach(&self, target: &[usize], budget: &Budget) -> Result<Vec<bool>> {
        let mut is_kept = vec![true; self.states()];
        loop {
            let mut sources = vec![Vec::new(); self.states()];
            for state in (0..self.states()).filter(|&state| is_kept[state]) {
                for choice in self.choices_within(state, &is_kept) {
                    budget.spend(choice.next.weights().len() as u64)?;
                    for next in choice.next.outcomes() {
                        sources[next].push(state);
                    }
                }
            }
            let backwards = |state: usize| sources[state].iter().copied();
            let leads_there = search(self.states(), target.iter().copied(), backwards);
            if leads_there == is_kept {
                return Ok(is_kept);
            }
            is_kept = leads_there;
        }
    }

    /// For each state, whether some strategy surely avoids the target for ever. That is the
    /// greatest set outside the target whose states each have a choice that stays within it.
    pub fn can_surely_avoid(&self, target: &[usize], budget: &Budget) -> Result<Vec<bool>> {
        let mut is_kept = vec![true; self.states()];
        for &state in target {
            is_kept[state] = false;
        }
        let mut has_shrunk = true;
        while has_shrunk {
            has_shrunk = false;
            for state in 0..self.states() {
                budget.spend(self.0[state].len() as u64)?;
                if is_kept[state] && self.choices_within(state, &is_kept).next().is_none() {
                    (is_kept[state], has_shrunk) = (false, true);
                }
            }
        }
        Ok(is_kept)
    }
}
