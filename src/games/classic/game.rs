//! The chain of one token. A step is one roll.
//!
//! On n squares, state d·n + s is resting on s after d doubles in this turn. After those come the
//! three states in jail, by the attempts that have failed.

use std::collections::BTreeMap;

use rug::{Integer, Rational};

use super::cards::End;
use super::{Board, Rent};
use crate::chain::{Chain, Distribution, Model, Names};
use crate::games::monopoly::Region;
use crate::linalg::Method;
use crate::number::Ratio;
use crate::runtime::Remedy;
use crate::runtime::error::{Error, Result};
use crate::runtime::{Cached, memory};

const ATTEMPTS: usize = 3;

#[derive(Clone)]
pub(crate) struct Rules {
    /// Of each of the two dice.
    pub(crate) sides: usize,
    /// A double gives another roll.
    pub(crate) has_doubles: bool,
    /// A third double jails. It needs `has_doubles`.
    pub(crate) has_three_doubles: bool,
    /// The chance of paying to leave before each attempt. `None` if the jail is only visited.
    pub(crate) pay: Option<Rational>,
    /// A double that frees counts as a first double.
    pub(crate) rerolls_after_jail: bool,
}

pub(crate) struct Game {
    pub(crate) board: Board,
    pub(crate) rules: Rules,
    ends: Vec<BTreeMap<End, Rational>>,
    pub(crate) chain: Chain,
    shares: Cached<Distribution>,
}

enum Roll {
    Lands {
        square: usize,
        pips: usize,
        doubles: usize,
    },
    /// With no move on the board.
    Becomes(usize),
}

/// What a square's owner can charge for, in an average roll.
#[derive(Clone, Default)]
pub(super) struct Traffic {
    /// The landings, each counted as often as a card multiplies its rent.
    pub(super) landings: Rational,
    /// The same, each times its roll.
    pub(super) pips: Rational,
    /// What cards that replace the rent make the token pay.
    pub(super) fixed: Rational,
}

impl Game {
    pub(crate) fn new(board: Board, rules: Rules) -> Result<Self> {
        let mut game = Self {
            ends: board.ends()?,
            board,
            rules,
            chain: Chain::empty(),
            shares: Cached::default(),
        };
        memory::require(
            game.states() as u128 * game.rules.sides.min(game.board.squares.len()) as u128 * 20,
            || "the game".into(),
        )?;
        for state in 0..game.states() {
            let mut moves: BTreeMap<usize, Rational> = BTreeMap::new();
            for (chance, roll) in game.rolls(state) {
                match roll {
                    Roll::Becomes(next) => *moves.entry(next).or_default() += chance,
                    Roll::Lands {
                        square, doubles, ..
                    } => game.ends[square].iter().for_each(|(end, own)| {
                        let next = if let End::Rest(square, _) = end {
                            doubles * game.board.squares.len() + square
                        } else {
                            game.jailed()
                        };
                        *moves.entry(next).or_default() += chance.clone() * own;
                    }),
                }
            }
            let moves: Vec<(usize, Ratio)> = moves
                .into_iter()
                .map(|(next, chance)| (next, chance.into()))
                .collect();
            if game.chain.push_proportions(
                moves.iter().map(|(next, chance)| (*next, chance)),
                &mut Vec::new(),
            ) != Ratio::ONE
            {
                return Err(Error::FailedCheck(
                    "the chances of a roll do not sum to 1".into(),
                ));
            }
        }
        Ok(game)
    }

    /// The same board with every rule off but Go To Jail.
    pub(crate) fn corner_model(&self) -> Result<Self> {
        let rules = Rules {
            has_doubles: false,
            has_three_doubles: false,
            pay: None,
            rerolls_after_jail: false,
            ..self.rules
        };
        Self::new(
            Board {
                decks: Vec::new(),
                ..self.board.clone()
            },
            rules,
        )
    }

    /// The first state in jail, if there is a stay in jail.
    fn on_board(&self) -> usize {
        self.board.squares.len()
            * (1 + usize::from(self.rules.has_doubles) + usize::from(self.rules.has_three_doubles))
    }

    fn states(&self) -> usize {
        self.on_board()
            + if self.rules.pay.is_some() {
                ATTEMPTS
            } else {
                0
            }
    }

    fn jailed(&self) -> usize {
        if self.rules.pay.is_some() {
            self.on_board()
        } else {
            self.board.jail
        }
    }

    fn rolls(&self, state: usize) -> Vec<(Rational, Roll)> {
        let (
            Rules {
                sides,
                has_doubles,
                has_three_doubles,
                pay,
                rerolls_after_jail,
            },
            size,
        ) = (&self.rules, self.board.squares.len());
        let mut rolls = Vec::new();
        for (pips, is_double) in (2..=2 * sides).flat_map(|pips| [(pips, false), (pips, true)]) {
            let doubles = usize::from(pips % 2 == 0);
            let ways = if is_double {
                doubles
            } else {
                sides - pips.abs_diff(sides + 1) - doubles
            };
            let chance = Rational::from((ways, sides * sides));
            let lands = |from: usize, doubles: usize| Roll::Lands {
                square: (from + pips) % size,
                pips,
                doubles,
            };
            let freely = |from: usize, before: usize| match is_double && *has_doubles {
                true if before == 2 => Roll::Becomes(self.jailed()),
                true => lands(from, if *has_three_doubles { before + 1 } else { 1 }),
                false => lands(from, 0),
            };
            match state.checked_sub(self.on_board()).zip(pay.as_ref()) {
                None => rolls.push((chance, freely(state % size, state / size))),
                Some((failed, pay)) => {
                    let trying = match is_double || failed + 1 == ATTEMPTS {
                        true => lands(
                            self.board.jail,
                            usize::from(is_double && *has_doubles && *rerolls_after_jail),
                        ),
                        false => Roll::Becomes(state + 1),
                    };
                    rolls.extend([
                        (chance.clone() * pay, freely(self.board.jail, 0)),
                        (chance * (1u32 - pay.clone()), trying),
                    ]);
                }
            }
        }
        rolls
    }

    /// The long-run share of each state, from the first square.
    pub(crate) fn shares(&self) -> Result<&Distribution> {
        self.shares.get(|| {
            let (reached, mut classes) =
                (self.chain.reachable_from([0]), self.chain.closed_classes());
            classes.retain(|class| reached[class[0]]);
            match &classes[..] {
                [class] => self.chain.stationary_of_class(
                    class,
                    Method::Auto,
                    crate::runtime::process_context(),
                ),
                _ => Err(
                    Error::Undecided("with these dice the long run depends on luck".into()).with(
                        Remedy::new(
                            "write the chain with {}, and ask for its long run from a start",
                            "export",
                        ),
                    ),
                ),
            }
        })
    }

    /// The states on a square, or for `None` those in jail.
    pub(crate) fn states_at(&self, square: Option<usize>) -> Vec<usize> {
        square.map_or_else(
            || (self.on_board()..self.states()).collect(),
            |square| {
                (square..self.on_board())
                    .step_by(self.board.squares.len())
                    .collect()
            },
        )
    }

    /// The jail's region has the token in jail too.
    pub(crate) fn states_in(&self, region: Region) -> Vec<usize> {
        let square = |state: usize| {
            if state < self.on_board() {
                state % self.board.squares.len()
            } else {
                self.board.jail
            }
        };
        (0..self.states())
            .filter(|&state| self.board.region(square(state)) == region)
            .collect()
    }

    /// The shares of the squares, with the token in jail counted on the jail's.
    pub(crate) fn by_square(&self) -> Result<Distribution> {
        let Distribution {
            numerators,
            denominator,
        } = self.shares()?;
        let sum = |square: Option<usize>| {
            self.states_at(square)
                .into_iter()
                .map(|state| &numerators[state])
                .sum::<Integer>()
        };
        let mut numerators: Vec<Integer> =
            (0..self.board.squares.len()).map(Some).map(sum).collect();
        numerators[self.board.jail] += sum(None);
        Ok(Distribution {
            numerators,
            denominator: denominator.clone(),
        })
    }

    pub(crate) fn rolls_per_turn(&self) -> Result<Rational> {
        let last_rolls = self
            .shares()?
            .total((0..self.board.squares.len()).chain(self.states_at(None)));
        let endless = || {
            Error::Input("with these dice every roll is a double, and a turn never ends".into())
                .with(Remedy::new("add {}", "no-doubles"))
        };
        Some(last_rolls)
            .filter(Rational::is_positive)
            .map(Rational::recip)
            .ok_or_else(endless)
    }

    pub(super) fn traffic(&self) -> Result<Vec<Traffic>> {
        // Sums of numerators over the shares' one denominator.
        let (shares, size) = (self.shares()?, self.board.squares.len());
        let (mut arrivals, mut traffic) = (
            vec![[Rational::new(), Rational::new()]; size],
            vec![Traffic::default(); size],
        );
        for (state, numerator) in shares.numerators.iter().enumerate() {
            for (chance, roll) in self.rolls(state) {
                if let Roll::Lands { square, pips, .. } = roll {
                    let flow = chance * numerator;
                    arrivals[square][1] += flow.clone() * pips;
                    arrivals[square][0] += flow;
                }
            }
        }
        for (ends, sums) in self.ends.iter().zip(arrivals) {
            let [landings, pips] = sums.map(|sum| sum / &shares.denominator);
            for (end, chance) in ends {
                match *end {
                    End::Rest(square, Rent::Times(factor)) => {
                        traffic[square].landings += chance.clone() * factor * &landings;
                        traffic[square].pips += chance.clone() * factor * &pips;
                    }
                    End::Rest(square, Rent::Dice(factor)) => {
                        traffic[square].fixed +=
                            chance.clone() * factor * (self.rules.sides + 1) * &landings
                    }
                    End::Jail => {}
                }
            }
        }
        Ok(traffic)
    }

    /// States are named `24`, `24+1` after one double, and `jail+0` before any failed attempt. The
    /// labels are the regions, `in-jail` and `square-24`.
    pub(crate) fn model(&self) -> Model {
        let size = self.board.squares.len();
        let name = |state: usize| match state.checked_sub(self.on_board()) {
            Some(failed) => format!("jail+{failed}"),
            None if state < size => state.to_string(),
            None => format!("{}+{}", state % size, state / size),
        };
        let regions = Region::ALL.map(|region| (region.name().into(), self.states_in(region)));
        let squares =
            (0..size).map(|square| (format!("square-{square}"), self.states_at(Some(square))));
        Model {
            names: Names::given((0..self.states()).map(|state| name(state).into()).collect()),
            labels: regions
                .into_iter()
                .chain([("in-jail".into(), self.states_at(None))])
                .chain(squares)
                .collect(),
            ..Model::of(self.chain.clone())
        }
    }
}
