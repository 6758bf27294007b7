//! Reaching a target: the chance, the steps and their variance, the reward and the visits.

use num_bigint::BigInt;

use super::chain::{Chain, search};
use super::claims::{INFINITE, Known, Proved, split};
use super::classes::Classes;
use super::document::{Journey, Quantity, Solution};
use super::equations::{Equation, Solved, exactly};
use super::fraction::Fraction;
use super::model::{Cited, Weights, set};
use super::polynomial::Function;
use super::visits::Visits;
use super::{Rejection, Result, quoted, require, safe, time};

/// What the graph alone says of a state's chance to reach the target.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Arrived,
    /// The start does not lead here before the target.
    Unseen,
    Hopeless,
    Open,
    Certain,
}

pub(super) struct Reach<'a> {
    pub(super) chain: &'a Chain,
    pub(super) fates: Vec<Fate>,
}

/// A solution over the states of one fate. Each of them can leave that set, so it is the only one.
pub(super) struct Values {
    states: Vec<usize>,
    solved: Solved,
}

impl<'a> Reach<'a> {
    pub(super) fn new(chain: &'a Chain, start: &Weights, target: &[usize]) -> Self {
        let (states, is_target) = (chain.states(), |state: usize| {
            target.binary_search(&state).is_ok()
        });
        let is_seen = search(states, start.iter().map(|(state, _)| *state), |state| {
            chain.successors(state).filter(move |_| !is_target(state))
        });
        let may_arrive = search(states, target.iter().copied(), |state| chain.sources(state));
        let may_miss = search(
            states,
            (0..states).filter(|&state| !may_arrive[state]),
            |state| chain.sources(state).filter(|&from| !is_target(from)),
        );
        let fate = |state: usize| match (
            is_target(state),
            is_seen[state],
            may_arrive[state],
            may_miss[state],
        ) {
            (true, ..) => Fate::Arrived,
            (_, false, ..) => Fate::Unseen,
            (_, _, false, _) => Fate::Hopeless,
            (.., true) => Fate::Open,
            (.., false) => Fate::Certain,
        };
        Self {
            chain,
            fates: (0..states).map(fate).collect(),
        }
    }

    /// total(s)·x(s) = constant(s)/unit + Σ weight(s, t)·x(t). `constant` gets the unknown's number too.
    fn solve(
        &self,
        fate: Fate,
        constant: impl Fn(usize, usize) -> Fraction,
        unit: &BigInt,
        witness: &Solution,
    ) -> Result<Values> {
        let states: Vec<usize> = (0..self.chain.states())
            .filter(|&state| self.fates[state] == fate)
            .collect();
        let equation = |(unknown, &state): (usize, &usize)| {
            let links = self.chain.outgoing[state]
                .iter()
                .filter_map(|(to, weight)| Some((states.binary_search(to).ok()?, weight)));
            Equation {
                total: &self.chain.totals[state],
                constant: constant(state, unknown),
                links: links.collect(),
            }
        };
        let solved = Solved::new(
            &states.iter().enumerate().map(equation).collect::<Vec<_>>(),
            unit,
            witness,
        )?;
        Ok(Values { states, solved })
    }

    fn total(&self, state: usize) -> Fraction {
        Fraction::whole(self.chain.totals[state].clone())
    }

    pub(super) fn probabilities(&self, witness: &Solution) -> Result<Values> {
        let is_sure =
            |(to, _): &&(usize, BigInt)| matches!(self.fates[*to], Fate::Arrived | Fate::Certain);
        let sure = |state: usize, _| {
            Fraction::whole(
                self.chain.outgoing[state]
                    .iter()
                    .filter(is_sure)
                    .map(|(_, weight)| weight)
                    .sum::<BigInt>(),
            )
        };
        self.solve(Fate::Open, sure, &1.into(), witness)
    }

    pub(super) fn steps(&self, witness: &Solution) -> Result<Values> {
        self.solve(
            Fate::Certain,
            |state, _| self.total(state),
            &1.into(),
            witness,
        )
    }

    /// E[T²](s) = 2·E[T](s) − 1 + Σ P(s, t)·E[T²](t)
    fn mean_squares(&self, steps: &Values, witness: &Solution) -> Result<Values> {
        let Solved { scaled, scale } = &steps.solved;
        let gain = |state: usize, unknown: usize| {
            &self.total(state)
                * &(&(&Fraction::whole(2) * &scaled[unknown]) - &Fraction::whole(scale.clone()))
        };
        self.solve(Fate::Certain, gain, scale, witness)
    }

    /// The mean of a solution over `start`; `None` if it is infinite. No state of `start` is unseen.
    pub(super) fn mean(
        &self,
        values: &Values,
        is_probability: bool,
        start: &[(usize, Fraction)],
    ) -> Option<Fraction> {
        let mut mean = Fraction::whole(0);
        for (state, weight) in start {
            let value = match (
                values.states.binary_search(state),
                self.fates[*state],
                is_probability,
            ) {
                (Ok(unknown), ..) => values.solved.value(unknown),
                (_, Fate::Arrived | Fate::Certain, true) => Fraction::whole(1),
                (_, Fate::Hopeless, true) | (_, Fate::Arrived, false) => continue,
                _ => return None,
            };
            mean.add_product(&1.into(), &(&value * weight));
        }
        Some(mean)
    }
}

/// What a journey's keys say, once they are checked.
pub(super) struct Route<'a> {
    pub(super) start: Weights,
    pub(super) reach: Reach<'a>,
    pub(super) rewards: &'a [(usize, Function)],
    pub(super) subject: String,
}

impl<'a> Route<'a> {
    pub(super) fn new(Cited { index, model }: Cited<'a>, journey: &Journey) -> Result<Self> {
        let Journey {
            from,
            target,
            label,
            quantity,
            reward,
            ..
        } = journey;
        let ((start, from), target) = (model.start(from)?, set(target, model.chain.states())?);
        require(
            label
                .iter()
                .all(|label| model.labels.get(label) == Some(&target)),
            || "the target is not the states of its label".into(),
        )?;
        require(reward.is_some() == (*quantity == Quantity::Reward), || {
            "a reward is named exactly when it is the quantity".into()
        })?;
        let find = |name: &String| {
            model
                .rewards
                .get(name)
                .ok_or_else(|| Rejection::Refuted(format!("there is no reward {}", quoted(name))))
        };
        let rewards = reward
            .as_ref()
            .map(find)
            .transpose()?
            .map_or(&[][..], |reward| &reward.values);
        let until = label.as_ref().map_or_else(
            || model.listed(&target),
            |label| format!("the label {}", safe(label)),
        );
        let paid = reward
            .as_ref()
            .map(|name| format!(", with the reward {}", safe(name)))
            .unwrap_or_default();
        let subject = format!("chain {index}, {from}, until {until}{paid}");
        Ok(Self {
            reach: Reach::new(&model.chain, &start, &target),
            start,
            rewards,
            subject,
        })
    }
}

pub(super) fn check(cited: Cited, journey: &Journey) -> Result<Proved> {
    let (
        Journey {
            quantity,
            witness,
            claims,
            ..
        },
        model,
    ) = (journey, cited.model);
    let Route {
        start,
        reach,
        rewards,
        subject,
    } = Route::new(cited, journey)?;
    let (chain, opening) = (&model.chain, format!("In {subject}:"));

    let (stem, values, squares) = match quantity {
        Quantity::Probability => (
            "probability",
            reach.probabilities(&exactly::<1>(witness)?[0])?,
            None,
        ),
        Quantity::Steps => ("steps", reach.steps(&exactly::<1>(witness)?[0])?, None),
        Quantity::Variance => {
            let [first, second] = exactly(witness)?;
            let steps = reach.steps(first)?;
            let squares = reach.mean_squares(&steps, second)?;
            ("variance", steps, Some(squares))
        }
        Quantity::Reward => {
            let gain = |state: usize, _| {
                let reward = rewards
                    .binary_search_by_key(&state, |(state, _)| *state)
                    .ok()
                    .map(|place| &rewards[place].1);
                let parts =
                    reward.and_then(|reward| reward.top.0.first().zip(reward.bottom.0.first()));
                parts.map_or(Fraction::whole(0), |(top, bottom)| Fraction {
                    top: top * &chain.totals[state],
                    bottom: bottom.clone(),
                })
            };
            (
                "reward",
                reach.solve(Fate::Certain, gain, &1.into(), &exactly::<1>(witness)?[0])?,
                None,
            )
        }
        Quantity::Time => {
            let probability = reach
                .mean(
                    &reach.probabilities(&exactly::<1>(witness)?[0])?,
                    true,
                    &start,
                )
                .unwrap_or(Fraction::whole(0));
            let derived = time::derive(&reach, &start, &probability, claims)?;
            return Proved::from_claims(opening, subject, claims, |name| {
                Ok(derived.get(name).cloned())
            });
        }
        Quantity::Visits => {
            // A closed class without a target is visited for ever. Every other state is left in the end.
            let classes = Classes::new(chain, |_| true);
            let is_trap =
                |state: usize| reach.fates[state] == Fate::Hopeless && classes.is_recurrent(state);
            let visits = Visits::new(
                chain,
                &start,
                |state| reach.fates[state] != Fate::Arrived && !is_trap(state),
                1,
                &exactly::<1>(witness)?[0],
            )?;
            return Proved::from_claims(opening, subject, claims, |name| {
                let ("visits", Some(index)) = split(name) else {
                    return Ok(None);
                };
                Ok(model.states(index).map(|states| {
                    if states.iter().copied().any(is_trap) {
                        INFINITE
                    } else {
                        Known::Exact(visits.to(states))
                    }
                }))
            });
        }
    };
    let value = |start: &[(usize, Fraction)]| {
        let mean = reach.mean(&values, *quantity == Quantity::Probability, start)?;
        squares.as_ref().map_or(Some(mean.clone()), |squares| {
            Some(&reach.mean(squares, false, start)? - &(&mean * &mean))
        })
    };
    let of_state = |state: usize| value(&[(state, Fraction::whole(1))]);
    Proved::from_claims(opening, subject, claims, |name| {
        let each = || start.iter().map(|(state, _)| of_state(*state));
        let found = match split(name) {
            (bare, None) if bare == stem => value(&start),
            (greatest, None) if greatest.strip_prefix("max-") == Some(stem) => each()
                .try_fold(None, |most, value| Some(most.max(Some(value?))))
                .flatten(),
            (least, None) if least.strip_prefix("min-") == Some(stem) => each().flatten().min(),
            (bare, Some(index)) if bare == stem => {
                match model
                    .state(index)
                    .filter(|&state| reach.fates[state] != Fate::Unseen)
                {
                    Some(state) => of_state(state),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(found.map_or(INFINITE, Known::Exact)))
    })
}
