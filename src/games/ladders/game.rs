//! A board and a way to use the coin, as a chain.

use std::collections::BTreeSet;
use std::sync::Arc;

use rug::Integer;

use super::Board;
use crate::chain::{Chain, Model, Names, Quantity, Reach, Start};
use crate::linalg::Method;
use crate::number::{Value, Whole};
use crate::runtime::error::Result;

pub(crate) struct Game {
    pub(crate) board: Board,
    /// The squares on which the coin is flipped. They lie between 0 and the last.
    pub(crate) flips: BTreeSet<usize>,
    /// The square of each state, ascending. So the first state is the start, and the last the end.
    pub(crate) squares: Vec<usize>,
    pub(crate) chain: Arc<Chain>,
    /// It covers every state.
    pub(crate) reach: Reach,
}

impl Game {
    pub(crate) fn new(board: Board, flips: BTreeSet<usize>, method: Method) -> Self {
        let squares = board.resting_squares();
        Self::on(squares, board, flips, method)
    }

    /// `squares` hold every square on which a turn can end.
    pub(super) fn on(
        squares: Vec<usize>,
        board: Board,
        flips: BTreeSet<usize>,
        method: Method,
    ) -> Self {
        let state = |square: usize| squares.partition_point(|&other| other < square);
        let (mut chain, mut moves) = (Chain::empty(), Vec::new());
        for &square in &squares[..squares.len() - 1] {
            for (roll, weight) in &board.dice.law().weights {
                // Tails and heads, which end alike if the coin is not flipped.
                let ends = match board.landing(square, *roll) {
                    Some(landing) if flips.contains(&landing) => {
                        [landing - 1, landing + 1].map(|side| board.resting(side))
                    }
                    _ => [board.after(square, *roll); 2],
                };
                moves.extend(ends.map(|end| (state(end), Whole::from(Integer::clone(weight)))));
            }
            chain.push_weights(&mut moves);
        }
        let end = squares.len() - 1;
        chain.push_state(Whole::ONE, [(end, Whole::ONE)]);
        let chain = Arc::new(chain);
        let reach = Reach::new(
            Arc::clone(&chain),
            &[end],
            0..=end,
            method,
            crate::runtime::process_context(),
        );
        Self {
            board,
            flips,
            squares,
            chain,
            reach,
        }
    }

    pub(crate) fn end(&self) -> usize {
        self.squares.len() - 1
    }

    pub(crate) fn mean(&self) -> Result<Value> {
        self.reach.value(Quantity::Steps, &Start::at(0))
    }

    /// It covers only the states that `state` leads to.
    pub(crate) fn reach_from(&self, state: usize) -> Reach {
        Reach::new(
            Arc::clone(&self.chain),
            &[self.end()],
            [state],
            Method::Auto,
            crate::runtime::process_context(),
        )
    }

    /// The sets of squares that a game can enter and then never leave or end from.
    pub(crate) fn traps(&self) -> Vec<Vec<usize>> {
        self.reach_from(0)
            .traps()
            .iter()
            .map(|trap| trap.iter().map(|&state| self.squares[state]).collect())
            .collect()
    }

    /// With each state named by its square, and the last labelled `end`.
    pub(crate) fn model(&self) -> Model {
        Model {
            names: Names::given(
                self.squares
                    .iter()
                    .map(|square| square.to_string().into())
                    .collect(),
            ),
            labels: vec![("end".into(), vec![self.end()])],
            ..Model::of(Chain::clone(&self.chain))
        }
    }
}
