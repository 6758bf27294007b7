//! `reach` and `long-run` on a chain with a parameter: functions, and their limits at a point.

use std::collections::BTreeMap;

use num_traits::{Signed, Zero};

use super::chain::search;
use super::claims::{INFINITE, Known, Proved, split};
use super::classes::Classes;
use super::document::{Claim, Journey, Quantity, Solution, Start};
use super::equations::exactly;
use super::family::{Family, over_one, read_point};
use super::fraction::{Fraction, common_multiple};
use super::model::{Cited, Weights};
use super::polynomial::{Function, Polynomial};
use super::reach::{Fate, Reach, Route};
use super::{Rejection, Result, quoted, require};

/// A question about a family.
pub(super) struct Asked<'a> {
    pub(super) cited: Cited<'a>,
    pub(super) family: &'a Family,
    /// Such as `1-`: a point, and the side from which the parameter tends to it.
    pub(super) limit: Option<&'a str>,
}

/// A solution over the ascending states of one fate.
struct Values {
    states: Vec<usize>,
    numerators: Vec<Polynomial>,
    denominator: Polynomial,
}

impl Asked<'_> {
    /// `derive` gives a stem and an index their function, or `Some(None)` for infinity.
    fn prove(
        &self,
        subject: String,
        claims: &[Claim],
        derive: impl Fn(&str, Option<&str>) -> Result<Option<Option<Function>>>,
    ) -> Result<Proved> {
        let (name, mut approach) = (&self.family.parameter, None);
        let mut opening = format!(
            "In {subject}, writing x for {name}, wherever every move has a positive probability"
        );
        let mut subject = format!("{subject}, wherever every move has a positive probability");
        if let Some(text) = self.limit {
            let sides = [('-', -1, "below"), ('+', 1, "above")]
                .map(|(sign, side, word)| Some((text.strip_suffix(sign)?, side, word)));
            let (point, side, word) = sides
                .into_iter()
                .flatten()
                .next()
                .ok_or_else(|| Rejection::Malformed(format!("{} has no side", quoted(text))))?;
            let point = read_point(point)?;
            let is_valid = self
                .family
                .rows
                .iter()
                .flatten()
                .all(|(_, weight)| weight.near(&point, side).1.top.is_positive());
            require(is_valid, || {
                format!("a probability is negative just {word} {point}")
            })?;
            opening += &format!(", and for limits as {name} tends to {point} from {word}");
            subject += &format!(", as {name} tends to {point} from {word}");
            approach = Some((point, side));
        }
        Proved::from_claims(opening + ":", subject, claims, |name| {
            let (stem, index) = split(name);
            let (stem, aspect) = stem
                .split_once('-')
                .map_or((stem, None), |(stem, aspect)| (stem, Some(aspect)));
            let Some(function) = derive(stem, index)? else {
                return Ok(None);
            };
            let (function, (point, side)) = match (function, aspect, &approach) {
                (function, Some("function"), _) | (function, None, None) => {
                    return Ok(Some(function.map_or(INFINITE, Known::Function)));
                }
                (None, None | Some("order" | "coefficient"), Some(_)) => return Ok(Some(INFINITE)),
                (Some(function), _, Some(approach)) => (function, approach),
                _ => return Ok(None),
            };
            let [(zeros, top), (poles, bottom)] =
                [function.top, function.bottom].map(|part| part.near(point, *side));
            let order = if top.top.is_zero() {
                0
            } else {
                poles.saturating_sub(zeros)
            };
            let coefficient = if zeros > poles {
                Fraction::whole(0)
            } else {
                top.over(&bottom)?
            };
            Ok(match aspect {
                None if order > 0 => Some(Known::Infinite {
                    negative: coefficient.top.is_negative(),
                }),
                None | Some("coefficient") => Some(Known::Exact(coefficient)),
                Some("order") => Some(Known::whole(order)),
                Some(_) => None,
            })
        })
    }

    fn solve(
        &self,
        reach: &Reach,
        fate: Fate,
        constants: (impl Fn(usize) -> Polynomial, &Polynomial),
        witness: &Solution,
    ) -> Result<Values> {
        let states: Vec<usize> = (0..reach.fates.len())
            .filter(|&state| reach.fates[state] == fate)
            .collect();
        let links = |state: usize| {
            self.family.rows[state]
                .iter()
                .map(|(to, weight)| (*to, weight))
        };
        let (numerators, denominator) = self.family.solve(&states, links, constants, witness)?;
        Ok(Values {
            states,
            numerators,
            denominator,
        })
    }

    fn probabilities(&self, reach: &Reach, witness: &Solution) -> Result<Values> {
        let sure = |state: usize| {
            let moves = self.family.rows[state]
                .iter()
                .filter(|(to, _)| matches!(reach.fates[*to], Fate::Arrived | Fate::Certain));
            moves.fold(Polynomial::default(), |sum, (_, weight)| {
                sum.plus(1, weight)
            })
        };
        self.solve(reach, Fate::Open, (sure, &Polynomial::constant(1)), witness)
    }

    pub(super) fn reach(&self, journey: &Journey) -> Result<Proved> {
        let (
            Route {
                start,
                reach,
                subject,
                rewards,
            },
            witness,
        ) = (Route::new(self.cited, journey)?, &journey.witness);
        let (total, one) = (
            |state: usize| Polynomial::constant(self.family.totals[state].clone()),
            Polynomial::constant(1),
        );
        let steps = |witness| self.solve(&reach, Fate::Certain, (total, &one), witness);
        let (stem, values, squares) = match journey.quantity {
            Quantity::Probability => (
                "probability",
                self.probabilities(&reach, &exactly::<1>(witness)?[0])?,
                None,
            ),
            Quantity::Steps => ("steps", steps(&exactly::<1>(witness)?[0])?, None),
            Quantity::Variance => {
                // E[T²](s) = 2·E[T](s) − 1 + Σ P(s, t)·E[T²](t)
                let [first, second] = exactly(witness)?;
                let steps = steps(first)?;
                let gain = |state: usize| {
                    let mean =
                        &steps.numerators[steps.states.partition_point(|&other| other < state)];
                    total(state).times(&mean.clone().plus(1, mean).plus(-1, &steps.denominator))
                };
                let squares =
                    self.solve(&reach, Fate::Certain, (gain, &steps.denominator), second)?;
                ("variance", steps, Some(squares))
            }
            Quantity::Reward => {
                let (gains, unit) = over_one(rewards)?;
                let gains: BTreeMap<usize, Polynomial> = gains.into_iter().collect();
                let gain = |state: usize| {
                    gains
                        .get(&state)
                        .map_or_else(Polynomial::default, |gain| gain.times(&total(state)))
                };
                (
                    "reward",
                    self.solve(
                        &reach,
                        Fate::Certain,
                        (gain, &Polynomial::constant(unit)),
                        &exactly::<1>(witness)?[0],
                    )?,
                    None,
                )
            }
            Quantity::Visits | Quantity::Time => {
                return Err(Rejection::Malformed(
                    "this quantity needs a chain of numbers".into(),
                ));
            }
        };
        let value = |start: &[(usize, Fraction)]| {
            let mean = values.mean(&reach, stem == "probability", start)?;
            squares.as_ref().map_or(Some(mean.clone()), |squares| {
                Some(
                    squares
                        .mean(&reach, false, start)?
                        .plus(-1, &mean.times(&mean)),
                )
            })
        };
        self.prove(subject, &journey.claims, |asked, index| {
            let covered = |index| {
                self.cited
                    .model
                    .state(index)
                    .filter(|&state| reach.fates[state] != Fate::Unseen)
            };
            Ok(match index {
                _ if asked != stem => None,
                None => Some(value(&start)),
                Some(index) => covered(index).map(|state| value(&[(state, Fraction::whole(1))])),
            })
        })
    }

    /// The witness has a solution for each closed class, then one for the chance of ending in each
    /// that `from` leads to.
    pub(super) fn long_run(
        &self,
        from: Option<&Start>,
        witness: &[Solution],
        claims: &[Claim],
    ) -> Result<Proved> {
        let (Cited { index, model }, rows) = (self.cited, &self.family.rows);
        let (chain, classes) = (&model.chain, Classes::new(&model.chain, |_| true));
        let (start, words): (Weights, String) = from.map_or(
            Ok((Vec::new(), "within each closed class".into())),
            |from| model.start(from),
        )?;
        let is_reached = search(
            chain.states(),
            start.iter().map(|(state, _)| *state),
            |state| chain.successors(state),
        );
        let closed: Vec<usize> = classes.closed().collect();
        let reached: Vec<usize> = closed
            .iter()
            .copied()
            .filter(|&class| is_reached[classes.members[class][0]])
            .collect();
        require(witness.len() == closed.len() + reached.len(), || {
            "the witness has the wrong number of solutions".into()
        })?;

        // A closed class's balance equations have one solution up to a factor, and the sum fixes that.
        let (mut masses, mut sums) = (BTreeMap::new(), BTreeMap::new());
        for (&class, solution) in closed.iter().zip(witness) {
            let members = &classes.members[class];
            let links = |state: usize| {
                chain.sources(state).map(move |from| {
                    (
                        from,
                        &rows[from][rows[from].partition_point(|(to, _)| *to < state)].1,
                    )
                })
            };
            let (units, _) = self.family.solve(
                members,
                links,
                (|_| Polynomial::default(), &Polynomial::constant(1)),
                solution,
            )?;
            let mass = |(&state, unit): (&usize, &Polynomial)| {
                (
                    state,
                    Polynomial::default().plus(self.family.totals[state].clone(), unit),
                )
            };
            masses.extend(members.iter().zip(&units).map(mass));
            let sum = members.iter().fold(Polynomial::default(), |sum, state| {
                sum.plus(1, &masses[state])
            });
            require(!sum.0.is_empty(), || "a class's shares sum to 0".into())?;
            sums.insert(class, sum);
        }
        let mut chances = BTreeMap::new();
        for (&class, solution) in reached.iter().zip(&witness[closed.len()..]) {
            let reach = Reach::new(chain, &start, &classes.members[class][..1]);
            chances.extend(
                self.probabilities(&reach, solution)?
                    .mean(&reach, true, &start)
                    .map(|chance| (class, chance)),
            );
        }

        let number = |value: usize| Function::constant(&Fraction::whole(value));
        let chance = |class: usize| {
            chances
                .get(&class)
                .cloned()
                .unwrap_or(number(usize::from(from.is_none())))
        };
        let share = |states: &[usize], chance: &dyn Fn(usize) -> Function| {
            let mut tops: BTreeMap<usize, Polynomial> = BTreeMap::new();
            for (state, mass) in states
                .iter()
                .filter_map(|state| Some((*state, masses.get(state)?)))
            {
                tops.entry(classes.class_of[state])
                    .or_default()
                    .add_product(&Polynomial::constant(1), mass);
            }
            let term = |(class, top)| {
                Function {
                    top,
                    bottom: sums[&class].clone(),
                }
                .times(&chance(class))
            };
            tops.into_iter()
                .fold(number(0), |sum, part| sum.plus(1, &term(part)))
        };
        self.prove(
            format!("chain {index}, in the long run, {words}"),
            claims,
            |stem, index| {
                let one = || index.and_then(|index| model.state(index));
                Ok(match stem {
                    "classes" if index.is_none() => Some(Some(number(closed.len()))),
                    "pi" => index
                        .and_then(|index| model.states(index))
                        .map(|states| Some(share(states, &chance))),
                    "return" => one()
                        .map(|state| share(&[state], &|_| number(1)))
                        .map(|own| Function::new(own.bottom, own.top).ok()),
                    "absorption" if from.is_some() => {
                        one().map(|state| Some(chance(classes.class_of[state])))
                    }
                    _ => None,
                })
            },
        )
    }
}

impl Values {
    /// `None` if it is infinite. No state of `start` is unseen.
    fn mean(
        &self,
        reach: &Reach,
        is_probability: bool,
        start: &[(usize, Fraction)],
    ) -> Option<Function> {
        let (common, mut top) = (
            common_multiple(start.iter().map(|(_, weight)| &weight.bottom)),
            Polynomial::default(),
        );
        for (state, weight) in start {
            let value = match (
                self.states.binary_search(state),
                reach.fates[*state],
                is_probability,
            ) {
                (Ok(unknown), ..) => &self.numerators[unknown],
                (_, Fate::Arrived | Fate::Certain, true) => &self.denominator,
                (_, Fate::Hopeless, true) | (_, Fate::Arrived, false) => continue,
                _ => return None,
            };
            top = top.plus(&weight.top * (&common / &weight.bottom), value);
        }
        Some(Function {
            top,
            bottom: Polynomial::default().plus(common, &self.denominator),
        })
    }
}
