//! Dense LU factorisation modulo a prime, with diagonal pivots.

use super::field::Field;

/// A = L·U, where L has a unit diagonal.
pub(super) struct DenseLu {
    field: Field,
    /// Row i holds −L[i][j] for j < i, then 1/U[i][i], then −U[i][j] for j > i.
    rows: Vec<Vec<u64>>,
}

impl DenseLu {
    /// `None` if a pivot vanishes.
    pub(super) fn new(mut rows: Vec<Vec<u64>>, field: Field) -> Option<Self> {
        // U by columns, so that each entry is one dot product with few reductions.
        let mut columns: Vec<Vec<u64>> = (0..rows.len()).map(|j| Vec::with_capacity(j + 1)).collect();
        let mut inverse_pivots = Vec::with_capacity(rows.len());
        for (i, row) in rows.iter_mut().enumerate() {
            for (j, column) in columns.iter_mut().enumerate() {
                // A[i][j] − Σ L[i][k]·U[k][j], over k < min(i, j)
                let entry = field.dot(row[j], &row[..i.min(j)], column);
                if j < i {
                    row[j] = field.negate(field.multiply(entry, inverse_pivots[j]));
                } else if j == i {
                    row[j] = field.inverse(entry)?;
                    inverse_pivots.push(row[j]);
                } else {
                    row[j] = field.negate(entry);
                    column.push(entry);
                }
            }
        }
        Some(Self { field, rows })
    }

    /// Replaces b by the x with A·x ≡ b.
    pub(super) fn solve(&self, vector: &mut [u64]) {
        for (i, row) in self.rows.iter().enumerate() {
            vector[i] = self.field.dot(vector[i], &row[..i], vector);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let sum = self.field.dot(vector[i], &row[i + 1..], &vector[i + 1..]);
            vector[i] = self.field.multiply(sum, row[i]);
        }
    }
}
