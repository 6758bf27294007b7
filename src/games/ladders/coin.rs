//! Where to flip the coin.

use std::collections::BTreeSet;

use super::Board;
use crate::chain::{Choice, Process};
use crate::number::Whole;
use crate::runtime::error::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Never,
    Always,
    ChuteTops,
    LadderFeet,
    OffLadderFeet,
    Optimal,
    /// Squares between 0 and the last.
    On(BTreeSet<usize>),
}

impl Strategy {
    pub(crate) const NAMED: [(&str, Self); 6] = [
        ("never", Self::Never),
        ("always", Self::Always),
        ("chute-tops", Self::ChuteTops),
        ("ladder-feet", Self::LadderFeet),
        ("off-ladder-feet", Self::OffLadderFeet),
        ("optimal", Self::Optimal),
    ];

    /// The squares on which it flips. The optimal one flips only where that is strictly better.
    pub(crate) fn flips(&self, board: &Board) -> Result<BTreeSet<usize>> {
        let those = |flips: &dyn Fn(usize) -> bool| {
            (1..board.last).filter(|&square| flips(square)).collect()
        };
        Ok(match self {
            Self::Never => BTreeSet::new(),
            Self::Always => those(&|_| true),
            Self::ChuteTops => those(&|square| board.resting(square) < square),
            Self::LadderFeet => those(&|square| board.resting(square) > square),
            Self::OffLadderFeet => those(&|square| board.resting(square) <= square),
            Self::On(squares) => squares.clone(),
            Self::Optimal => {
                let best = process(board)
                    .best_choices(&[board.last], crate::runtime::process_context())?;
                those(&|square| best[board.last + 1 + square] == [1])
            }
        })
    }
}

/// State s is resting on square s, where a roll costs a turn. State last + 1 + s is landing there,
/// where choice 0 takes any jump and choice 1 flips first.
fn process(board: &Board) -> Process {
    let roll_from = |square: usize| {
        let state = |roll: u64| {
            board
                .landing(square, roll)
                .map_or(square, |landing| board.last + 1 + landing)
        };
        let moves = board
            .dice
            .law()
            .weights
            .iter()
            .map(|(roll, weight)| (state(*roll), weight.clone().into()));
        vec![Choice {
            cost: 1.into(),
            moves: moves.collect(),
        }]
    };
    let land_on = |square: usize| {
        let choice = |sides: &[usize]| Choice {
            cost: 0.into(),
            moves: sides
                .iter()
                .map(|&side| (board.resting(side), Whole::ONE))
                .collect(),
        };
        let flip = (1..board.last)
            .contains(&square)
            .then(|| choice(&[square - 1, square + 1]));
        [choice(&[square])].into_iter().chain(flip).collect()
    };
    Process {
        choices: (0..=board.last)
            .map(roll_from)
            .chain((0..=board.last).map(land_on))
            .collect(),
    }
}
