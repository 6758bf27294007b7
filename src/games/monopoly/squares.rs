//! Every square's long-run share.

use rug::Rational;

use super::{CornerBoard, Region};
use crate::chain::Distribution;
use crate::linalg::Method;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context};

/// Each square's long-run share of the time, for a token that starts on Go.
///
/// The whole chain is solved, so time and memory grow with the square of the board.
#[derive(Debug)]
pub struct SquareShares {
    board: CornerBoard,
    squares: usize,
    method: Method,
    pub(crate) context: Context,
    distribution: Cached<Distribution>,
}

impl SquareShares {
    /// It solves nothing yet.
    ///
    /// # Errors
    /// If not even the board's chain fits in memory.
    pub fn new(board: CornerBoard, method: Method, context: &Context) -> Result<Self> {
        Ok(Self {
            squares: board.states(context)?,
            board,
            method,
            context: context.clone(),
            distribution: Cached::default(),
        })
    }

    /// The board.
    pub fn board(&self) -> &CornerBoard {
        &self.board
    }

    /// The number of squares.
    pub fn squares(&self) -> usize {
        self.squares
    }

    /// All the shares, by square.
    pub fn distribution(&self) -> Result<&Distribution> {
        let solve = || self.board.stationary_in(self.method, &self.context);
        self.distribution.get(solve)
    }

    /// The share of one square.
    ///
    /// # Errors
    /// If the board has no such square.
    pub fn square(&self, square: usize) -> Result<Rational> {
        self.board.require_square(square)?;
        Ok(self.distribution()?.probability(square))
    }

    /// The sum of the shares of a region's squares.
    pub fn region(&self, region: Region) -> Result<Rational> {
        Ok(self.distribution()?.total(region.members(self.squares)))
    }
}
