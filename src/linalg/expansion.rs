//! The p-adic expansion of a block's solution, one digit at a time (Dixon's iteration).

use rug::Integer;

use super::modular::{Factors, Field};
use super::sparse::Sparse;
use super::system::{Block, System};
use crate::number::Whole;

/// A row whose coefficients sum to less than this, in absolute value, keeps its residual in a
/// word: |r| < 2^62 gives |r − A·x| / p < 2^62 again.
const WORD_ROW_SUM: u64 = 1 << 61;

/// The block's matrix in words, shared by all primes. Rows with long coefficients are empty.
pub(super) struct WordRows(Sparse<i64>);

impl WordRows {
    pub(super) fn new(system: &System) -> Self {
        let mut rows = Sparse::new();
        for row in 0..system.size() {
            rows.push_row(Self::short_row(system, row).unwrap_or_default());
        }
        Self(rows)
    }

    /// The row of −A, which always has its diagonal entry.
    fn short_row(system: &System, row: usize) -> Option<Vec<(usize, i64)>> {
        let (mut entries, mut sum) = (Vec::new(), 0u64);
        for (column, entry) in system.links.row(row).chain([(row, &system.diagonal[row])]) {
            let &Whole::Word(word) = entry else { return None };
            sum = sum.saturating_add(word.unsigned_abs());
            entries.push((column, if column == row { -word } else { word }));
        }
        (sum < WORD_ROW_SUM).then_some(entries)
    }
}

/// After k steps, A · Σ digit(j)·p^j + p^k · residual = constants.
pub(super) struct Expansion<'a> {
    block: &'a Block,
    word_rows: &'a WordRows,
    field: Field,
    factors: Factors,
    residual: Vec<i64>,
    /// The rows whose residual is held here instead, until it and the row fit words.
    long_residual: Vec<(usize, Integer)>,
    /// The digits of each member of the cut, lowest first. The others are not kept.
    digits: Vec<Vec<u64>>,
    /// p^(2^k) for each k that converting the digits needs.
    powers: Vec<Integer>,
}

impl<'a> Expansion<'a> {
    /// `None` if a pivot vanishes modulo this prime.
    pub(super) fn new(block: &'a Block, word_rows: &'a WordRows, field: Field) -> Option<Self> {
        let constants = block.system.constants.iter().map(Whole::to_integer);
        let mut expansion = Self {
            block,
            word_rows,
            field,
            factors: Factors::new(block, field)?,
            residual: vec![0; block.system.size()],
            long_residual: constants.enumerate().collect(),
            digits: vec![Vec::new(); block.cut.members.len()],
            powers: vec![field.prime().into()],
        };
        expansion.shorten_residual();
        Some(expansion)
    }

    fn shorten_residual(&mut self) {
        self.long_residual.retain(|(row, value)| {
            let is_short = !self.word_rows.0.columns(*row).is_empty() && value.significant_digits::<bool>() <= 62;
            if is_short {
                self.residual[*row] = value.to_i64_wrapping();
            }
            !is_short
        });
    }

    /// Extends the expansion to `length` digits, calling `on_digit` after each.
    pub(super) fn extend_to(&mut self, length: usize, on_digit: impl Fn()) {
        let (mut residues, mut digit) = (vec![0; self.residual.len()], vec![0; self.residual.len()]);
        for _ in self.digits[0].len()..length {
            for (residue, &word) in residues.iter_mut().zip(&self.residual) {
                *residue = self.field.of_word(word);
            }
            for (row, value) in &self.long_residual {
                residues[*row] = self.field.of_integer(value);
            }
            self.factors.solve(&residues, &mut digit);
            for (digits, &member) in self.digits.iter_mut().zip(&self.block.cut.members) {
                digits.push(digit[member]);
            }
            self.remove_digit(&digit);
            on_digit();
        }
        while 1 << self.powers.len() < length {
            self.powers.push(self.powers[self.powers.len() - 1].clone().square());
        }
    }

    /// residual = (residual − A·digit) / p
    fn remove_digit(&mut self, digit: &[u64]) {
        // The quotient is exact and fits a word, so it can be computed modulo 2^64 throughout.
        let prime = self.field.prime();
        let newton = |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(inverse)));
        let inverse = (0..5).fold(prime, newton) as i64;
        for (row, residual) in self.residual.iter_mut().enumerate() {
            let terms = self.word_rows.0.row(row).map(|(column, entry)| entry.wrapping_mul(digit[column] as i64));
            *residual = terms.fold(*residual, i64::wrapping_add).wrapping_mul(inverse);
        }
        let (system, prime) = (&self.block.system, &self.powers[0]);
        for (row, value) in &mut self.long_residual {
            system.diagonal[*row].add_product_to(value, &-Integer::from(digit[*row]));
            for (column, link) in system.links.row(*row) {
                link.add_product_to(value, &digit[column].into());
            }
            value.div_exact_mut(prime);
        }
        self.shorten_residual();
    }

    /// p^k, after k digits.
    pub(super) fn modulus(&self) -> Integer {
        rug::ops::Pow::pow(self.powers[0].clone(), self.digits[0].len() as u32)
    }

    /// The value of the cut's `member`th unknown, modulo p^k.
    pub(super) fn residue(&self, member: usize) -> Integer {
        self.value_of(&self.digits[member])
    }

    fn value_of(&self, digits: &[u64]) -> Integer {
        if digits.len() <= 32 {
            let horner = |value: Integer, &digit: &u64| value * self.field.prime() + digit;
            return digits.iter().rev().fold(Integer::new(), horner);
        }
        let level = (digits.len() - 1).ilog2() as usize;
        let (low, high) = digits.split_at(1 << level);
        self.value_of(high) * &self.powers[level] + self.value_of(low)
    }
}
