//! A strongly connected system, arranged for lifting.

use super::markowitz;
use super::modular::lanes::MOST_ROW_BITS;
use super::sparse::positions;
use super::system::System;
use super::tearing::Tearing;
use crate::number::Whole;
use crate::runtime::Context;
use crate::runtime::error::Result;

pub(super) struct Block {
    /// Triangular in its first equations, whose diagonals are positive. The last `border` have 0
    /// for a diagonal and all their terms among the links, and settle the last `border` unknowns.
    pub(super) torn: System,
    pub(super) border: usize,
    /// Where each of the original unknowns stands in `torn`.
    pub(super) position: Vec<usize>,
    /// What to factor, where the border's dense matrix would cost more.
    pub(super) sparse: Option<Ordered>,
    /// The bits by which the constants exceed the diagonal, as the solution's numerators will
    /// exceed its denominators.
    pub(super) excess_bits: u64,
}

/// The original system in Markowitz order, whose last `dense` pivots fill in.
pub(super) struct Ordered {
    pub(super) system: System,
    pub(super) dense: usize,
    /// Where the unknowns of the border stand.
    pub(super) border: Vec<usize>,
}

impl Block {
    pub(super) fn new(original: &System, context: &Context) -> Result<Self> {
        let Tearing {
            pivots,
            border,
            spare,
        } = Tearing::find(&original.links);
        let position = positions(
            &pivots
                .iter()
                .map(|&(_, unknown)| unknown)
                .chain(border.iter().copied())
                .collect::<Vec<_>>(),
        );
        let mut torn = System::new();
        for (row, unknown) in pivots
            .iter()
            .map(|&(row, unknown)| (row, Some(unknown)))
            .chain(spare.iter().map(|&row| (row, None)))
        {
            // 0 = constant + Σ terms, with the sign that makes the pivot's coefficient negative.
            let own = Whole::ZERO.minus(&original.diagonal[row]);
            let terms = || original.links.row(row).chain([(row, &own)]);
            let pivot = terms()
                .find(|&(column, _)| Some(column) == unknown)
                .map_or(&Whole::ZERO, |(_, pivot)| pivot);
            let signed = |entry: &Whole| {
                if pivot.is_negative() {
                    entry.clone()
                } else {
                    Whole::ZERO.minus(entry)
                }
            };
            let links = terms()
                .filter(|&(column, _)| Some(column) != unknown)
                .map(|(column, link)| (position[column], signed(link)));
            torn.push(
                Whole::ZERO.minus(&signed(pivot)),
                signed(&original.constants[row]),
                links,
            );
        }

        // A bordered digit costs two sweeps and the border's dense matrix. While that matrix is no
        // larger than the sweeps, no other order can save much. Its kernel takes only short rows.
        let (dense, sweeps) = (border.len().pow(2), 4 * original.links.entries());
        let budget = match (0..original.size()).all(|row| original.is_short(row)) {
            true => (dense > sweeps).then_some(dense + sweeps),
            false => Some(usize::MAX),
        };
        let order = match budget {
            Some(budget) => markowitz::order(&original.links, budget, context)?,
            None => None,
        };
        let sparse = order.map(|(order, dense)| {
            let place = positions(&order);
            Ordered {
                system: original.reordered(&order),
                dense,
                border: border.iter().map(|&unknown| place[unknown]).collect(),
            }
        });
        let excess = original
            .constants
            .iter()
            .zip(&original.diagonal)
            .map(|(constant, diagonal)| constant.bits().saturating_sub(diagonal.bits()));
        Ok(Self {
            torn,
            border: border.len(),
            position,
            sparse,
            excess_bits: excess.max().unwrap_or(0),
        })
    }

    /// Whether the vectorised kernel can take it.
    pub(super) fn fits_lanes(&self) -> bool {
        let fits = |row: usize| {
            self.torn.is_below(row, MOST_ROW_BITS)
                && self.torn.constants[row].bits() <= u64::from(MOST_ROW_BITS)
        };
        self.sparse.is_none() && (0..self.torn.size()).all(fits)
    }

    /// The system that is lifted.
    pub(super) fn lifted(&self) -> &System {
        self.sparse
            .as_ref()
            .map_or(&self.torn, |ordered| &ordered.system)
    }

    /// The side of the dense matrix that each prime holds.
    pub(super) fn dense(&self) -> usize {
        self.sparse
            .as_ref()
            .map_or(self.border, |ordered| ordered.dense)
    }
}
