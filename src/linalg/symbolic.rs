//! Linear systems whose coefficients are polynomials.
//!
//! By Cramer's rule each unknown is a polynomial over the determinant. The determinant and the
//! numerators of a cut are interpolated modulo primes. The others follow by substitution in exact
//! polynomials, and the cut's own equations then tell whether all are right.

use rayon::prelude::*;
use rug::Integer;

use super::cut::Cut;
use super::markowitz::Order;
use super::modular::{Crt, Field, Interpolation, PRIME_BITS, solve_with_determinant};
use super::sparse::Sparse;
use super::system::System;
use crate::number::{Polynomial, Whole};
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};
use crate::runtime::task::Task;

const MOST_DEGREE: usize = 5000;
/// Coefficients are taken to be complete once the modulus is this much longer.
const SPARE_BITS: usize = 20;

/// As [`System`]. At some value of the variable, no principal minor is 0.
pub(crate) struct Equations {
    diagonal: Vec<Polynomial>,
    constants: Vec<Polynomial>,
    links: Sparse<Polynomial>,
}

/// A solution that has passed its exact check. It is not in lowest terms.
pub(crate) struct Functions {
    pub(crate) numerators: Vec<Polynomial>,
    pub(crate) denominator: Polynomial,
    /// The unknowns from which the others follow by substitution.
    pub(crate) cut: Vec<usize>,
}

/// The determinant, and then the numerators of the cut, modulo a prime.
struct Image {
    field: Field,
    /// The coefficients of each, from the constant up. All have the same length.
    polynomials: Vec<Vec<u64>>,
}

/// The equations with their coefficients modulo a prime.
struct Reduced {
    field: Field,
    diagonal: Vec<Vec<u64>>,
    constants: Vec<Vec<u64>>,
    links: Sparse<Vec<u64>>,
}

impl Reduced {
    fn new(equations: &Equations, field: Field) -> Self {
        let reduced = |polynomial: &Polynomial| -> Vec<u64> {
            let coefficients = polynomial.coefficients().iter();
            coefficients.map(|term| field.of_integer(term)).collect()
        };
        Self {
            field,
            diagonal: equations.diagonal.iter().map(reduced).collect(),
            constants: equations.constants.iter().map(reduced).collect(),
            links: equations.links.map(reduced),
        }
    }

    /// The system at one value of the variable, in the order of elimination.
    fn at(&self, point: u64, order: &Order) -> System {
        let value = |coefficients: &[u64]| {
            let mut sum = 0;
            for &coefficient in coefficients.iter().rev() {
                sum = self.field.multiply_add(sum, point, coefficient);
            }
            Whole::Word(sum as i64)
        };
        let mut system = System::new();
        for &row in &order.pivots {
            let links = self.links.row(row);
            let links = links.map(|(column, link)| (order.places[column], value(link)));
            system.push(
                value(&self.diagonal[row]),
                value(&self.constants[row]),
                links,
            );
        }
        system
    }
}

impl Equations {
    pub(crate) fn new() -> Self {
        Self {
            diagonal: Vec::new(),
            constants: Vec::new(),
            links: Sparse::new(),
        }
    }

    pub(crate) fn push(
        &mut self,
        diagonal: Polynomial,
        constant: Polynomial,
        links: impl IntoIterator<Item = (usize, Polynomial)>,
    ) {
        self.diagonal.push(diagonal);
        self.constants.push(constant);
        self.links.push_row(links);
    }

    pub(crate) fn solve(&self, context: &Context) -> Result<Functions> {
        let cut = Cut::find(&self.links);
        let order = Order::find(&self.links, context)?;
        let work = || format!("solving {} equations with a parameter", self.diagonal.len());
        context.require_memory(8 * (order.dense as u128).pow(2), work)?;
        let task = context.task("points solved", None);
        let (mut images, mut tried) = (Vec::<Image>::new(), 0);
        while PRIME_BITS * images.len() <= self.most_bits() + 2 * SPARE_BITS {
            let indices = tried..tried + 2 * (1 + tried / 8);
            tried = indices.end;
            let image =
                |index| self.image(Field::nth(index)?, &order, &cut.members, &task, context);
            let attempts: Result<Vec<_>> = indices.into_par_iter().map(image).collect();
            images.extend(attempts?.into_iter().flatten());
            let Some(first) = images.first() else {
                continue;
            };
            let coefficients = self.diagonal.len() * first.polynomials[0].len();
            context.require_memory((coefficients * images.len()) as u128, work)?;
            if let Some(known) = combined(&images, context)?
                && let Some(solution) = self.completed(known, &cut, context)?
            {
                return Ok(solution);
            }
        }
        Err(Error::FailedCheck(
            "the functions do not satisfy their equations".into(),
        ))
    }

    /// A bound on the length of any coefficient of a determinant or a numerator.
    fn most_bits(&self) -> usize {
        // A determinant's norm is at most the product of those of its rows.
        let mut bits = 0;
        for (row, (diagonal, constant)) in self.diagonal.iter().zip(&self.constants).enumerate() {
            let mut norm = Integer::new();
            for polynomial in self.links.values(row).iter().chain([diagonal, constant]) {
                for coefficient in polynomial.coefficients() {
                    norm += &*coefficient.as_abs();
                }
            }
            bits += norm.significant_digits::<bool>();
        }
        bits
    }

    /// Interpolates until another point changes nothing. `None` for an unlucky prime.
    fn image(
        &self,
        field: Field,
        order: &Order,
        cut: &[usize],
        task: &Task,
        context: &Context,
    ) -> Result<Option<Image>> {
        let reduced = Reduced::new(self, field);
        let mut curves = Interpolation::new(field, 1 + cut.len());
        // Points far from any simple fraction, and different for each prime.
        let mut point = field.power(3, 1 << 40);
        for _ in 0..MOST_DEGREE + 2 {
            point = field.multiply_add(point, 1, 1);
            let system = reduced.at(point, order);
            let solved = solve_with_determinant(&system, order.dense, field, context)?;
            let Some((unknowns, determinant)) = solved else {
                return Ok(None);
            };
            task.advance(1)?;
            let numerator =
                |&member: &usize| field.multiply(unknowns[order.places[member]], determinant);
            let values = std::iter::once(determinant).chain(cut.iter().map(numerator));
            if curves.predicts(point, values) {
                let polynomials = curves.coefficients();
                return Ok(Some(Image { field, polynomials }));
            }
        }
        Err(Error::Limit(format!(
            "the functions have a degree past the limit of {MOST_DEGREE}; give the parameter a value"
        )))
    }

    /// The whole solution, if `known`, a denominator and the cut's numerators, is right.
    fn completed(
        &self,
        mut known: Vec<Polynomial>,
        cut: &Cut,
        context: &Context,
    ) -> Result<Option<Functions>> {
        let denominator = known.remove(0);
        if denominator.is_zero() {
            return Ok(None);
        }
        let mut numerators = vec![Polynomial::default(); self.diagonal.len()];
        for (&unknown, numerator) in cut.members.iter().zip(known) {
            numerators[unknown] = numerator;
        }
        let right_side = |row: usize, numerators: &[Polynomial]| {
            let mut sum = &self.constants[row] * &denominator;
            for (column, link) in self.links.row(row) {
                sum.add_product(link, &numerators[column]);
            }
            sum
        };
        for &row in &cut.rest {
            context.poll()?;
            match right_side(row, &numerators).exactly_over(&self.diagonal[row]) {
                Some(numerator) => numerators[row] = numerator,
                None => return Ok(None),
            }
        }
        let holds = |row: usize| {
            context.poll()?;
            Ok(&self.diagonal[row] * &numerators[row] == right_side(row, &numerators))
        };
        let rows = (0..numerators.len()).into_par_iter().map(holds);
        let all_hold: Result<bool> = rows.try_reduce(|| true, |one, other| Ok(one && other));
        Ok(all_hold?.then(|| Functions {
            numerators,
            denominator,
            cut: cut.members.clone(),
        }))
    }
}

/// The polynomials with these images, if their coefficients look complete.
fn combined(images: &[Image], context: &Context) -> Result<Option<Vec<Polynomial>>> {
    let primes = Vec::from_iter(images.iter().map(|image| image.field.prime().into()));
    let crt = Crt::new(&primes);
    let modulus_bits = crt.modulus().significant_digits::<bool>();
    // An image is shorter where its prime divides the leading coefficients.
    let lengths = images.iter().map(|image| image.polynomials[0].len());
    let length = lengths.max().unwrap_or(0);
    let mut polynomials = Vec::new();
    for number in 0..images[0].polynomials.len() {
        context.poll()?;
        let mut coefficients = Vec::with_capacity(length);
        for power in 0..length {
            let coefficient = crt.combine(&|prime| {
                let residue = images[prime].polynomials[number].get(power);
                residue.copied().unwrap_or(0).into()
            });
            if coefficient.significant_digits::<bool>() + SPARE_BITS >= modulus_bits {
                return Ok(None);
            }
            coefficients.push(coefficient);
        }
        polynomials.push(Polynomial::new(coefficients));
    }
    Ok(Some(polynomials))
}
