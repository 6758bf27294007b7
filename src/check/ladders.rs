//! Chutes and Ladders: the chain from the rules, and the test that no use of the coin is better.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;

use super::chain::{Chain, search};
use super::claims::{Known, Proved, indices};
use super::dice::{Dice, Law};
use super::document::{Ladders, Overshoot, Solution};
use super::family::Family;
use super::fraction::Fraction;
use super::model::{Described, pairs, set, state_number};
use super::polynomial::{Function, Polynomial};
use super::reach::Reach;
use super::{Rejection, Result, require, within_limit};

struct Rules {
    last: usize,
    law: Law,
    overshoot: Overshoot,
    jumps: BTreeMap<usize, usize>,
    flips: Vec<usize>,
    /// The square of each state: those on which a turn can end.
    squares: Vec<usize>,
}

impl Rules {
    fn read(board: &Ladders) -> Result<Self> {
        let (last, law) = (board.last, Dice::read(&board.dice)?.law);
        within_limit(last as u128, 20, "the number of squares")?;
        let words = u128::from(1 + law.total().bits() / 256);
        within_limit(
            last as u128 * law.0.len() as u128 * words,
            26,
            "the number of moves",
        )?;
        let jumps: BTreeMap<_, _> = pairs(&board.jumps, last, |to| state_number(to, last + 1))?
            .into_iter()
            .collect();
        let flips = set(&board.coin, last)?;
        require(
            last > 0 && !jumps.contains_key(&0) && flips.first() != Some(&0),
            || "square 0 has a jump or a flip, or is the last".into(),
        )?;
        require(
            board.overshoot != Overshoot::Bounce || law.largest() <= last + 1,
            || "a roll bounces past the start".into(),
        )?;
        let ends: BTreeSet<&usize> = jumps.values().collect();
        let squares = (0..=last)
            .filter(|square| !jumps.contains_key(square) || ends.contains(square))
            .collect();
        Ok(Self {
            last,
            law,
            overshoot: board.overshoot,
            jumps,
            flips,
            squares,
        })
    }

    /// `None` if the turn is lost, as every turn is once the game is over.
    fn landing(&self, state: usize, roll: usize) -> Option<usize> {
        let end = self.squares[state] + roll;
        match self.overshoot {
            _ if self.squares[state] == self.last => None,
            _ if end <= self.last => Some(end),
            Overshoot::Stay => None,
            Overshoot::Win => Some(self.last),
            Overshoot::Bounce => Some(self.last - (end - self.last)),
        }
    }

    /// The states after tails and after heads, for a token that lands on `square`.
    fn sides(&self, square: usize, flips: bool) -> [usize; 2] {
        let ends = if flips && 0 < square && square < self.last {
            [square - 1, square + 1]
        } else {
            [square; 2]
        };
        ends.map(|end| {
            self.squares
                .partition_point(|other| other < self.jumps.get(&end).unwrap_or(&end))
        })
    }

    fn chosen(&self, square: usize) -> [usize; 2] {
        self.sides(square, self.flips.binary_search(&square).is_ok())
    }

    /// Each roll with its weight, once for either side of the coin, and where it ends.
    fn turn(&self, state: usize) -> impl Iterator<Item = (usize, &BigInt, usize)> {
        self.law.0.iter().flat_map(move |(&roll, weight)| {
            self.landing(state, roll)
                .map_or([state; 2], |square| self.chosen(square))
                .map(|end| (roll, weight, end))
        })
    }

    /// For each state, whether some strategy is certain to end the game from there.
    fn can_be_won(&self) -> Result<Vec<bool>> {
        let (states, mut work) = (self.squares.len(), 0);
        let mut is_kept = vec![true; states];
        loop {
            work += (states * self.law.0.len()) as u128;
            within_limit(work, 32, "the work of finding where the game can be won")?;
            // Keep a state if each roll leaves a choice that stays among the kept, and such choices can lead to the end.
            let mut sources = vec![Vec::new(); states];
            for state in (0..states).filter(|&state| is_kept[state]) {
                let safe_ends = |&roll: &usize| -> Vec<usize> {
                    let choices = self.landing(state, roll).map_or([[state; 2]; 2], |square| {
                        [false, true].map(|flips| self.sides(square, flips))
                    });
                    choices
                        .into_iter()
                        .filter(|sides| sides.iter().all(|&end| is_kept[end]))
                        .flatten()
                        .collect()
                };
                let ends: Vec<Vec<usize>> = self.law.0.keys().map(safe_ends).collect();
                if ends.iter().all(|ends| !ends.is_empty()) {
                    ends.concat()
                        .into_iter()
                        .for_each(|end| sources[end].push(state));
                }
            }
            let leads_to_end = search(states, [states - 1], |state| sources[state].iter().copied());
            if leads_to_end == is_kept {
                return Ok(is_kept);
            }
            is_kept = leads_to_end;
        }
    }

    /// Any strategy with a finite mean keeps to the states that can be won. There the means m
    /// satisfy m ≤ 1 + P·m for its matrix P, and so are at most its own.
    fn require_best(&self, chain: &Chain, witness: &Solution) -> Result<()> {
        let everywhere: Vec<(usize, Fraction)> = (0..chain.states())
            .map(|state| (state, Fraction::whole(1)))
            .collect();
        let reach = Reach::new(chain, &everywhere, &[chain.states() - 1]);
        let steps = reach.steps(witness)?;
        let means: Vec<Option<Fraction>> = everywhere
            .chunks(1)
            .map(|start| reach.mean(&steps, false, start))
            .collect();
        for (state, can_be_won) in self.can_be_won()?.into_iter().enumerate() {
            require(means[state].is_some() || !can_be_won, || {
                format!(
                    "from square {} another strategy is certain to end",
                    self.squares[state]
                )
            })?;
        }
        let sum = |[tails, heads]: [usize; 2]| {
            let mut sum = means[tails].clone()?;
            sum.add_product(&1.into(), means[heads].as_ref()?);
            Some(sum)
        };
        for square in 1..self.last {
            let own = sum(self.chosen(square));
            let is_better = |flips: bool| {
                sum(self.sides(square, flips))
                    .is_some_and(|other| own.as_ref().is_none_or(|own| other < *own))
            };
            require(!is_better(false) && !is_better(true), || {
                format!("the other choice on square {square} is better")
            })?;
        }
        Ok(())
    }

    /// The squares where a token can land and then come to `state`, but to which `state` does not lead.
    fn feeders(&self, chain: &Chain, state: usize) -> usize {
        let leads_there = search(chain.states(), [state], |state| chain.sources(state));
        let follows = search(chain.states(), [state], |state| chain.successors(state));
        let is_feeder = |square: &usize| {
            leads_there[self.sides(*square, false)[0]]
                && !self
                    .squares
                    .binary_search(square)
                    .is_ok_and(|own| follows[own])
        };
        (0..self.last).filter(is_feeder).count()
    }

    /// `face` has the chance p, and the others share 1 − p in proportion to their weights.
    fn with_face(&self, face: usize) -> Result<(Family, Chain)> {
        let others = self
            .law
            .0
            .get(&face)
            .map(|own| self.law.total() - own)
            .filter(|others| *others > 0.into());
        let others = others.ok_or_else(|| {
            Rejection::Refuted(format!("the dice need the face {face} and another"))
        })?;
        let half_chance = |(roll, weight, end): (usize, &BigInt, usize)| {
            let top = if roll == face {
                vec![0.into(), others.clone()]
            } else {
                vec![weight.clone(), -weight]
            };
            (
                end,
                Function {
                    top: Polynomial::new(top),
                    bottom: Polynomial::constant(&others * 2),
                },
            )
        };
        Family::new("p", self.squares.len(), |state| {
            Ok(self.turn(state).map(half_chance).collect())
        })
    }
}

pub(super) fn check(board: &Ladders, index: usize) -> Result<Proved> {
    const MOST_SHOWN: usize = 100;
    let rules = Rules::read(board)?;
    let listed = |items: Vec<String>, none: &str| match items.len() {
        0 => none.into(),
        1..=MOST_SHOWN => items.join(", "),
        count => format!(
            "{} and {} more",
            items[..MOST_SHOWN].join(", "),
            count - MOST_SHOWN
        ),
    };
    let mut words = format!(
        "Chain {index} is Chutes and Ladders on {} squares, with the dice {}. A roll past the end {}. The jumps are {}. The coin is flipped on {}.",
        rules.last,
        board.dice,
        ["costs the turn", "wins", "bounces back"][rules.overshoot as usize],
        listed(
            rules
                .jumps
                .iter()
                .map(|(from, to)| format!("{from}→{to}"))
                .collect(),
            "none"
        ),
        listed(
            rules.flips.iter().map(usize::to_string).collect(),
            "no square"
        ),
    );
    let (family, chain) = match board.face {
        Some(face) => {
            words += &format!(" But the roll {face} has the chance p, and the others share 1−p.");
            rules
                .with_face(face)
                .map(|(family, support)| (Some(family), support))?
        }
        None => (
            None,
            Chain::new(rules.squares.len(), |state| {
                Ok(Law::new(
                    rules
                        .turn(state)
                        .map(|(_, weight, end)| (end, weight.clone())),
                ))
            })?,
        ),
    };
    if let Some(witness) = &board.best {
        require(family.is_none(), || {
            "a best strategy needs plain dice".into()
        })?;
        rules.require_best(&chain, witness)?;
        words += " No other use of the coin gives a smaller mean length, from any square.";
    }
    let mut model = Described::named(chain, rules.squares.iter().map(usize::to_string).collect());
    model
        .labels
        .insert("end".into(), vec![rules.squares.len() - 1]);
    let feeders = |name: &str| {
        let state = indices(name, "feeders").and_then(|index| {
            rules
                .squares
                .binary_search(index.first().filter(|_| index.len() == 1)?)
                .ok()
        });
        Ok(state.map(|state| Known::whole(rules.feeders(&model.chain, state))))
    };
    let proved = match &board.claims {
        Some(_) if !rules.flips.is_empty() => {
            return Err(Rejection::Malformed(
                "feeders are counted without a coin".into(),
            ));
        }
        Some(claims) => {
            Proved::from_claims(words + " In it,", format!("chain {index}"), claims, feeders)?
        }
        None => Proved::saying(words),
    };
    Ok(proved.about(Described { family, ..model }))
}
