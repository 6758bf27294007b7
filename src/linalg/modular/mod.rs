//! Arithmetic and factorisations modulo a word-size prime.

mod bordered;
mod crt;
mod dense;
mod field;
pub(crate) mod polynomial;
mod sparse_lu;

pub(crate) use crt::Crt;
pub(crate) use field::{Field, MOST_BITS, PRIME_BITS};

use super::system::{Block, Shape};

/// A block's matrix, factored modulo one prime.
pub(super) enum Factors {
    Bordered(bordered::Bordered),
    General(sparse_lu::SparseLu),
}

impl Factors {
    /// `None` if a pivot vanishes modulo this prime.
    pub(super) fn new(block: &Block, field: Field) -> Option<Self> {
        Some(match block.shape {
            Shape::Bordered => Self::Bordered(bordered::Bordered::new(&block.system, block.cut.members.len(), field)?),
            Shape::General { dense } => Self::General(sparse_lu::SparseLu::new(&block.system, dense, field)?),
        })
    }

    /// Writes to `solution` the x with A·x ≡ `constants`.
    pub(super) fn solve(&self, constants: &[u64], solution: &mut [u64]) {
        match self {
            Self::Bordered(factors) => factors.solve(constants, solution),
            Self::General(factors) => factors.solve(constants, solution),
        }
    }
}
