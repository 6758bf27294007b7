//! A nearly fixed die: one face has the chance p, and the others share 1 − p.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rug::Rational;

use super::{Board, Game};
use crate::chain::{Family, FamilyReach, Model, Quantity, Start};
use crate::linalg::Method;
use crate::number::{Approach, Function, Polynomial};
use crate::runtime::Remedy;
use crate::runtime::error::{Error, Result};

pub(crate) struct FixedDie {
    pub(crate) face: u64,
    /// Its states are those of `at_one`.
    family: Arc<Family>,
    pub(crate) reach: FamilyReach,
    /// The game in which only this face comes up.
    pub(crate) at_one: Game,
}

/// Squares that the face alone goes round for ever.
pub(crate) struct Loop {
    /// In the order of the turns.
    pub(crate) squares: Vec<usize>,
    /// The other squares from 0 on, such that the face alone leads a token that lands there into it.
    pub(crate) feeders: usize,
    /// The expected turns that start in it.
    pub(crate) turns: Function,
}

impl FixedDie {
    pub(crate) fn approach() -> Approach {
        Approach {
            point: 1.into(),
            is_from_below: true,
        }
    }

    pub(crate) fn require_face(board: &Board, face: u64) -> Result<()> {
        let why = match board.dice.probability(face) {
            chance if chance == 0 => format!("no face {face}"),
            chance if chance == 1 => "no other face to share 1−p".into(),
            _ => return Ok(()),
        };
        Err(
            Error::Input(format!("{} has {why}", board.dice)).with(Remedy::new(
                "choose other dice, or another value of {}",
                "face",
            )),
        )
    }

    /// The other faces keep their proportions.
    pub(crate) fn new(board: &Board, face: u64) -> Result<Self> {
        Self::require_face(board, face)?;
        let others = Rational::from(1) - board.dice.probability(face);
        let chance = |roll: u64| match roll == face {
            true => Function::of(Polynomial::linear(0, 1)),
            false => {
                &Function::of(Polynomial::linear(1, -1))
                    * &Function::constant(&(board.dice.probability(roll) / &others))
            }
        };
        let chances: Vec<(u64, Function)> = board
            .dice
            .law()
            .weights
            .iter()
            .map(|(roll, _)| (*roll, chance(*roll)))
            .collect();
        let at_one = Game::new(
            Board {
                dice: format!("d{{{face}}}").parse()?,
                ..board.clone()
            },
            BTreeSet::new(),
            Method::Auto,
        );
        let row = |&square: &usize| {
            let end = |roll: u64| {
                if square == board.last {
                    square
                } else {
                    board.after(square, roll)
                }
            };
            chances
                .iter()
                .map(|(roll, chance)| {
                    (
                        at_one.squares.partition_point(|&other| other < end(*roll)),
                        chance.clone(),
                    )
                })
                .collect()
        };
        let family = Family::new("p", at_one.squares.iter().map(row));
        let family = Arc::new(
            family.map_err(|_| Error::FailedCheck("the faces' chances do not sum to 1".into()))?,
        );
        let reach = FamilyReach::new(
            Arc::clone(&family),
            &[at_one.end()],
            [0],
            Vec::new(),
            crate::runtime::process_context(),
        );
        Ok(Self {
            face,
            family,
            reach,
            at_one,
        })
    }

    pub(crate) fn model(&self) -> Model {
        Model {
            chain: Arc::clone(&self.family.support),
            family: Some(Arc::clone(&self.family)),
            ..self.at_one.model()
        }
    }

    /// `None` if the game may never end.
    pub(crate) fn mean(&self) -> Result<Option<Function>> {
        self.reach.value(Quantity::Steps, &Start::at(0))
    }

    /// Those that a game can enter, by their lowest squares. The mean is finite.
    pub(crate) fn loops(&self) -> Result<Vec<Loop>> {
        let (board, states) = (&self.at_one.board, &self.at_one.squares);
        let closed = self.at_one.chain.closed_classes();
        let is_entered =
            |class: &&Vec<usize>| class[0] != self.at_one.end() && self.reach.covers(class[0]);
        let classes: Vec<Vec<usize>> = closed.iter().filter(is_entered).cloned().collect();

        // Follow the face from each square, and note which loop it ends in.
        let mut fates: BTreeMap<usize, Option<usize>> = BTreeMap::new();
        for class in &closed {
            let number = classes.iter().position(|kept| kept[0] == class[0]);
            fates.extend(class.iter().map(|&state| (states[state], number)));
        }
        let mut feeders = vec![0; classes.len()];
        let looped = fates.clone();
        for landing in 0..board.last {
            let way = std::iter::successors(Some(board.resting(landing)), |&square| {
                Some(board.after(square, self.face))
            });
            let fresh: Vec<usize> = way
                .take_while(|square| !fates.contains_key(square))
                .collect();
            let fate = fates[&fresh.last().map_or(board.resting(landing), |&square| {
                board.after(square, self.face)
            })];
            fates.extend(fresh.into_iter().map(|square| (square, fate)));
            fate.filter(|_| looped.get(&landing) != Some(&fate))
                .into_iter()
                .for_each(|number| feeders[number] += 1);
        }

        let describe = |((class, feeders), turns): ((&Vec<usize>, usize), Function)| {
            let round = std::iter::successors(Some(states[class[0]]), |&square| {
                Some(board.after(square, self.face))
            });
            Loop {
                squares: round.take(class.len()).collect(),
                feeders,
                turns,
            }
        };
        Ok(classes
            .iter()
            .zip(feeders)
            .zip(self.reach.visits(0, &classes)?)
            .map(describe)
            .collect())
    }
}
