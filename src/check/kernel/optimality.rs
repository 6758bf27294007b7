//! That no strategy of a decision process is better than a given one, from any state.
//!
//! Let v be the given strategy's values, and say that they are to be least. If no single choice
//! improves on them, v(s) ≤ reward + Σ P(s, t)·v(t) for every choice. So under any strategy, with
//! memory and chance or without, v(s) is at most the mean of what is gained in n steps plus v at
//! the state after them. That tends to the strategy's own value, provided that what never arrives
//! is valued rightly, which is a matter of the graph. For the greatest values, turn the sign.

use num_traits::Signed;

use super::choices::{Choice, Process};
use super::fraction::Extended::{self, Finite, Infinite};
use super::fraction::Fraction;
use super::hitting::Values;
use super::limits::Budget;
use super::partition::{Part, partition};
use super::rejection::{Result, refuted, require};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective {
    /// The chance to reach the target.
    #[cfg_attr(not(test), expect(dead_code, reason = "no game's proof asks for it"))]
    Probability,
    /// The expected reward until the target; infinite if the target may be missed.
    Reward,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Min,
    #[cfg_attr(not(test), expect(dead_code, reason = "no game's proof asks for it"))]
    Max,
}

pub struct Goal<'a> {
    pub direction: Direction,
    pub objective: Objective,
    pub target: &'a [usize],
}

#[must_use]
#[derive(Debug, PartialEq)]
pub enum Finding {
    /// The values are the strategy's, and no strategy has a better one in any state.
    Optimal,
    /// The value of this state is not the strategy's.
    WrongValue(usize),
    /// The graph shows a strategy that does better from this state.
    BetterStrategy(usize),
    /// Another choice in this state does better.
    BetterChoice(usize),
}

pub fn check(
    process: &Process,
    goal: &Goal,
    strategy: &[usize],
    values: &Values,
    budget: &Budget,
) -> Result<Finding> {
    use {Direction::*, Objective::*};
    let (states, v) = (0..process.states(), &values.scaled);
    require!(v.len() == states.len(), "each state needs one value");
    require!(values.scale.is_positive(), "the scale is not positive");
    let (zero, one) = (Fraction::zero(), Fraction::whole(values.scale.clone()));
    let (zero, one) = (Finite(zero), Finite(one));

    // 1. The values are the strategy's own: the graph of its chain fixes some, and the others
    //    solve equations that have one solution.
    let parts = partition(
        &process.under(strategy, budget)?,
        states.clone(),
        goal.target,
    );
    for state in states.clone() {
        let is_own = match (goal.objective, parts[state]) {
            (Probability, Part::Target | Part::Surely) => v[state] == one,
            (Probability, Part::Never) | (Reward, Part::Target) => v[state] == zero,
            (Reward, Part::Never | Part::Maybe) => v[state] == Infinite,
            _ => {
                let own = &process.choices(state)[strategy[state]];
                v[state] != Infinite && v[state] == value_of(own, goal, values, budget)?
            }
        };
        if !is_own {
            return Ok(Finding::WrongValue(state));
        }
    }

    // 2. What never arrives is valued rightly.
    let misvalued = match (goal.direction, goal.objective) {
        // It counts as 0, and no value is less.
        (Max, Probability) => None,
        // Outside the states that can avoid the target, no strategy stays for ever.
        (Min, Probability) => {
            let can_avoid = process.can_surely_avoid(goal.target, budget)?;
            states.clone().find(|&s| can_avoid[s] && v[s] != zero)
        }
        // By step 3 no choice leaves the finite values, so from those every strategy arrives.
        (Max, Reward) => {
            let can_avoid = process.can_surely_avoid(goal.target, budget)?;
            states.clone().find(|&s| can_avoid[s] && v[s] != Infinite)
        }
        // A strategy with a finite value surely arrives, and keeps to the states that can.
        (Min, Reward) => {
            let can_arrive = process.can_surely_reach(goal.target, budget)?;
            states.clone().find(|&s| can_arrive[s] && v[s] == Infinite)
        }
    };
    if let Some(state) = misvalued {
        return Ok(Finding::BetterStrategy(state));
    }

    // 3. No single choice improves on the values.
    for state in states.filter(|&state| parts[state] != Part::Target) {
        for (place, choice) in process.choices(state).iter().enumerate() {
            if place == strategy[state] {
                continue;
            }
            let other = value_of(choice, goal, values, budget)?;
            let is_better = match goal.direction {
                Min => other < v[state],
                Max => other > v[state],
            };
            if is_better {
                return Ok(Finding::BetterChoice(state));
            }
        }
    }
    Ok(Finding::Optimal)
}

/// reward + Σ P(s, t)·v(t), times the scale.
fn value_of(choice: &Choice, goal: &Goal, values: &Values, budget: &Budget) -> Result<Extended> {
    let mut value = values.scaled_mean(&choice.next, budget)?;
    if let (Finite(mean), Objective::Reward) = (&mut value, goal.objective) {
        mean.add_product(&values.scale, &choice.reward, budget)?;
    }
    Ok(value)
}
