//! A strongly connected system, arranged for lifting.

use super::markowitz::Order;
use super::modular::Ordered;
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

/// The system with each equation solved for its pivot, and the spare equations last.
fn torn(original: &System, tearing: &Tearing, position: &[usize]) -> System {
    let pivots = tearing
        .pivots
        .iter()
        .map(|&(row, unknown)| (row, Some(unknown)));
    let spare = tearing.spare.iter().map(|&row| (row, None));
    let mut torn = System::new();
    for (row, unknown) in pivots.chain(spare) {
        // 0 = constant + Σ terms, with the sign that makes the pivot's coefficient negative.
        let own = Whole::ZERO.minus(&original.diagonal[row]);
        let terms = || original.links.row(row).chain([(row, &own)]);
        let pivot = terms().find(|&(column, _)| Some(column) == unknown);
        let pivot = pivot.map_or(&Whole::ZERO, |(_, pivot)| pivot);
        let signed = |entry: &Whole| {
            if pivot.is_negative() {
                entry.clone()
            } else {
                Whole::ZERO.minus(entry)
            }
        };
        let others = terms().filter(|&(column, _)| Some(column) != unknown);
        torn.push(
            Whole::ZERO.minus(&signed(pivot)),
            signed(&original.constants[row]),
            others.map(|(column, link)| (position[column], signed(link))),
        );
    }
    torn
}

/// The system in Markowitz order, if a sparse factorisation serves better than this `border`.
fn ordered(original: &System, border: &[usize], context: &Context) -> Result<Option<Ordered>> {
    // A bordered digit costs two sweeps and the border's dense matrix. While that matrix is no
    // larger than the sweeps, no other order can save much. Its kernel takes only short rows.
    let (dense, sweeps) = (border.len().pow(2), 4 * original.links.entries());
    let order = if !(0..original.size()).all(|row| original.is_short(row)) {
        Some(Order::find(&original.links, context)?)
    } else if dense > sweeps {
        Order::within(dense + sweeps, &original.links, context)?
    } else {
        None
    };
    Ok(order.map(|order| Ordered {
        system: original.reordered(&order.pivots),
        dense: order.dense,
        border: border
            .iter()
            .map(|&unknown| order.places[unknown])
            .collect(),
    }))
}

impl Block {
    pub(super) fn new(original: &System, context: &Context) -> Result<Self> {
        let tearing = Tearing::find(&original.links);
        let mut unknowns = Vec::from_iter(tearing.pivots.iter().map(|&(_, unknown)| unknown));
        unknowns.extend(&tearing.border);
        let position = positions(&unknowns);
        drop(unknowns);
        let mut excess_bits = 0;
        for (constant, diagonal) in original.constants.iter().zip(&original.diagonal) {
            excess_bits = excess_bits.max(constant.bits().saturating_sub(diagonal.bits()));
        }
        Ok(Self {
            torn: torn(original, &tearing, &position),
            border: tearing.border.len(),
            position,
            sparse: ordered(original, &tearing.border, context)?,
            excess_bits,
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
