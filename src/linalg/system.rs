//! A square linear system with integer coefficients.

use super::cut::Cut;
use super::fraction::Fraction;
use super::markowitz;
use super::sparse::{Sparse, positions};
use crate::number::Whole;

/// The equations `diagonal[i] · x[i] = constants[i] + Σ links[i][j] · x[j]`.
///
/// The diagonal is positive and `links` has no entry on it. No principal minor of the matrix may
/// be zero, so that diagonal pivots serve in any order. Every nonsingular M-matrix qualifies.
pub(crate) struct System {
    pub(super) diagonal: Vec<Whole>,
    pub(super) links: Sparse<Whole>,
    pub(super) constants: Vec<Whole>,
    /// Fractions that are added to the constants: one for each equation, or none at all.
    pub(crate) addends: Vec<Fraction>,
}

impl System {
    pub(crate) fn new() -> Self {
        Self { diagonal: Vec::new(), links: Sparse::new(), constants: Vec::new(), addends: Vec::new() }
    }

    /// Appends the equation of the next unknown.
    pub(crate) fn push(&mut self, diagonal: Whole, constant: Whole, links: impl IntoIterator<Item = (usize, Whole)>) {
        self.diagonal.push(diagonal);
        self.constants.push(constant);
        self.links.push_row(links);
    }

    /// The right side of equation `row` but for its constant, over the links that `is_kept`.
    pub(super) fn terms<'a>(
        &'a self,
        row: usize,
        values: &'a [Fraction],
        is_kept: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (&'a Whole, &'a Fraction)> {
        static ONE: Whole = Whole::ONE;
        let links = self.links.row(row).filter(move |&(column, _)| is_kept(column));
        links.map(|(column, link)| (link, &values[column])).chain(self.addends.get(row).map(|addend| (&ONE, addend)))
    }

    pub(super) fn size(&self) -> usize {
        self.diagonal.len()
    }
}

/// A strongly connected system, renumbered into a good pivot order.
pub(super) struct Block {
    pub(super) system: System,
    pub(super) shape: Shape,
    pub(super) cut: Cut,
    /// Where each of the original unknowns now stands.
    pub(super) position: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// The cut is small and comes last; the rows before it are triangular.
    Bordered,
    /// Markowitz order, whose last `dense` pivots fill in.
    General { dense: usize },
}

impl Block {
    pub(super) fn ordered(original: &System) -> Self {
        let cut = Cut::find(&original.links);
        // A bordered solve costs two sweeps and the cut's dense matrix. While that matrix is no
        // larger than a sweep, no other order can save much.
        let (order, shape) = if cut.members.len().pow(2) <= original.links.entries() {
            ([&cut.rest[..], &cut.members].concat(), Shape::Bordered)
        } else {
            let (order, dense) = markowitz::order(&original.links);
            (order, Shape::General { dense })
        };
        let position = positions(&order);
        let mut system = System::new();
        for &row in &order {
            let links = original.links.row(row);
            system.push(
                original.diagonal[row].clone(),
                original.constants[row].clone(),
                links.map(|(column, link)| (position[column], link.clone())),
            );
        }
        let renumbered = |unknowns: &[usize]| unknowns.iter().map(|&unknown| position[unknown]).collect();
        let cut = Cut { members: renumbered(&cut.members), rest: renumbered(&cut.rest) };
        Self { system, shape, cut, position }
    }
}
