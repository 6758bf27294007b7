//! Lifting through a sparse LU factorisation, for coefficients of any length.

use rug::Integer;

use super::field::Field;
use super::sparse_lu::SparseLu;
use crate::linalg::system::System;
use crate::number::Whole;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// A system in Markowitz order, whose last `dense` pivots fill in.
pub(in crate::linalg) struct Ordered {
    pub(in crate::linalg) system: System,
    pub(in crate::linalg) dense: usize,
    /// Where the unknowns of the border stand.
    pub(in crate::linalg) border: Vec<usize>,
}

/// A word for a short row.
enum Residual {
    Word(i64),
    Long(Integer),
}

pub(in crate::linalg) struct General<'a> {
    ordered: &'a Ordered,
    field: Field,
    factors: SparseLu,
    residual: Vec<Residual>,
    residues: Vec<u64>,
    digit: Vec<u64>,
}

impl<'a> General<'a> {
    /// With a residual of 0. `None` if a pivot vanishes modulo this prime.
    pub(in crate::linalg) fn new(
        ordered: &'a Ordered,
        field: Field,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (system, size) = (&ordered.system, ordered.system.size());
        let zero = |row: usize| {
            if system.is_short(row) {
                Residual::Word(0)
            } else {
                Residual::Long(Integer::new())
            }
        };
        let factors = SparseLu::new(system, ordered.dense, field, context)?;
        Ok(factors.map(|factors| Self {
            ordered,
            field,
            factors,
            residual: (0..size).map(zero).collect(),
            residues: vec![0; size],
            digit: vec![0; size],
        }))
    }

    /// As [`super::Bordered::step`].
    pub(in crate::linalg) fn step(&mut self, incoming: &[i64]) -> Vec<u64> {
        let (system, field, inverse) =
            (&self.ordered.system, self.field, self.field.word_inverse());
        for (residue, residual) in self.residues.iter_mut().zip(&self.residual) {
            *residue = match residual {
                Residual::Word(word) => field.of_word(*word),
                Residual::Long(long) => field.of_integer(long),
            };
        }
        self.factors.solve(&self.residues, &mut self.digit);
        let digit = &self.digit;
        // Only short rows come here, and all their entries are words.
        let product = |entry: &Whole, unknown: usize| {
            entry
                .as_word()
                .map_or(0, |word| word.wrapping_mul(digit[unknown] as i64))
        };
        for (row, (residual, &incoming)) in self.residual.iter_mut().zip(incoming).enumerate() {
            match residual {
                // The quotient by p is exact and fits a word, so it is computed modulo 2^64.
                Residual::Word(word) => {
                    let mut excess = word.wrapping_sub(product(&system.diagonal[row], row));
                    for (column, link) in system.links.row(row) {
                        excess = excess.wrapping_add(product(link, column));
                    }
                    *word = excess.wrapping_mul(inverse) + incoming;
                }
                Residual::Long(long) => {
                    system.diagonal[row].add_product_to(long, &-Integer::from(digit[row]));
                    for (column, link) in system.links.row(row) {
                        link.add_product_to(long, &digit[column].into());
                    }
                    long.div_exact_mut(&field.prime().into());
                    *long += incoming;
                }
            }
        }
        Vec::from_iter(self.ordered.border.iter().map(|&unknown| digit[unknown]))
    }
}
