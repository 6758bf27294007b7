//! Lifting through a sparse LU factorisation, for coefficients of any length.

use rug::Integer;

use super::field::Field;
use super::sparse_lu::SparseLu;
use crate::linalg::block::Ordered;
use crate::number::Whole;
use crate::runtime::Context;
use crate::runtime::error::Result;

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
        self.residues
            .iter_mut()
            .zip(&self.residual)
            .for_each(|(residue, residual)| {
                *residue = match residual {
                    Residual::Word(word) => field.of_word(*word),
                    Residual::Long(long) => field.of_integer(long),
                }
            });
        self.factors.solve(&self.residues, &mut self.digit);
        let product = |entry: &Whole, unknown: usize| {
            if let Whole::Word(word) = entry {
                word.wrapping_mul(self.digit[unknown] as i64)
            } else {
                0
            }
        };
        for (row, (residual, &incoming)) in self.residual.iter_mut().zip(incoming).enumerate() {
            match residual {
                // The quotient by p is exact and fits a word, so it is computed modulo 2^64.
                Residual::Word(word) => {
                    let linked = system
                        .links
                        .row(row)
                        .map(|(column, link)| product(link, column))
                        .fold(*word, i64::wrapping_add);
                    *word = linked
                        .wrapping_sub(product(&system.diagonal[row], row))
                        .wrapping_mul(inverse)
                        + incoming;
                }
                Residual::Long(long) => {
                    system.diagonal[row].add_product_to(long, &-Integer::from(self.digit[row]));
                    system.links.row(row).for_each(|(column, link)| {
                        link.add_product_to(long, &self.digit[column].into())
                    });
                    long.div_exact_mut(&field.prime().into());
                    *long += incoming;
                }
            }
        }
        self.ordered
            .border
            .iter()
            .map(|&unknown| self.digit[unknown])
            .collect()
    }
}
