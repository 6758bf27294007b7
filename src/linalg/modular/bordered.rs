//! Gaussian elimination modulo a prime for a triangular matrix with a narrow border.
//!
//! Only the border's Schur complement is stored: a second sweep takes the place of the fill.

use super::dense::DenseLu;
use super::field::Field;
use crate::linalg::sparse::Sparse;
use crate::linalg::system::System;

pub(in crate::linalg) struct Bordered {
    rows: Rows,
    schur: DenseLu,
}

/// The equations, with each triangular row divided by its diagonal.
struct Rows {
    field: Field,
    links: Sparse<u64>,
    /// One for each triangular row.
    inverse_diagonal: Vec<u64>,
}

impl Rows {
    /// Solves the triangular rows for the border's present values in `x`.
    fn sweep(&self, constants: &[u64], x: &mut [u64]) {
        for (row, (&inverse, &constant)) in self.inverse_diagonal.iter().zip(constants).enumerate() {
            x[row] = self.right_side(row, u128::from(inverse) * u128::from(constant), x);
        }
    }

    #[inline]
    fn right_side(&self, row: usize, constant: u128, x: &[u64]) -> u64 {
        self.field.sparse_dot(constant, self.links.columns(row), self.links.values(row), x)
    }
}

impl Bordered {
    /// The last `border` unknowns cut every cycle. `None` if a pivot vanishes.
    pub(super) fn new(system: &System, border: usize, field: Field) -> Option<Self> {
        let triangular = system.size() - border;
        let mut rows = Rows { field, links: Sparse::new(), inverse_diagonal: Vec::with_capacity(triangular) };
        for (row, diagonal) in system.diagonal.iter().enumerate() {
            let mut scale = 1;
            if row < triangular {
                scale = field.inverse(field.of_whole(diagonal))?;
                rows.inverse_diagonal.push(scale);
            }
            let links = system.links.row(row);
            rows.links.push_row(links.map(|(column, link)| (column, field.multiply(field.of_whole(link), scale))));
        }

        // Column k of the Schur complement is what the border's equations make of its kth unit vector.
        let mut schur = vec![vec![0; border]; border];
        let (zeros, mut x) = (vec![0; triangular], vec![0; system.size()]);
        for k in 0..border {
            x[triangular + k] = 1;
            rows.sweep(&zeros, &mut x);
            for (i, entries) in schur.iter_mut().enumerate() {
                let diagonal = if i == k { field.of_whole(&system.diagonal[triangular + i]) } else { 0 };
                entries[k] = field.negate(rows.right_side(triangular + i, field.negate(diagonal).into(), &x));
            }
            x[triangular + k] = 0;
        }
        let schur = DenseLu::new(schur, field)?;
        Some(Self { rows, schur })
    }

    pub(super) fn solve(&self, constants: &[u64], x: &mut [u64]) {
        let triangular = self.rows.inverse_diagonal.len();
        x[triangular..].fill(0);
        self.rows.sweep(constants, x);
        let unmet = (triangular..x.len()).map(|row| self.rows.right_side(row, constants[row].into(), x));
        let mut border: Vec<u64> = unmet.collect();
        self.schur.solve(&mut border);
        x[triangular..].copy_from_slice(&border);
        self.rows.sweep(constants, x);
    }
}
