//! Linear systems whose coefficients are polynomials.
//!
//! By Cramer's rule each unknown is a polynomial over the determinant. The determinant and the
//! numerators of a cut are interpolated modulo primes. The others follow by substitution in exact
//! polynomials, and the cut's own equations then tell whether all are right.

use rayon::prelude::*;
use rug::Integer;

use super::cut::Cut;
use super::modular::{Crt, Field, Interpolation, PRIME_BITS, solve_with_determinant};
use super::sparse::{Sparse, positions};
use super::{System, markowitz};
use crate::number::{Polynomial, Whole};
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;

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

/// A prime, and the coefficients of some polynomials modulo it.
type Image = (Field, Vec<Vec<u64>>);

/// The order in which to eliminate, each unknown's place in it, and the size of its dense end.
struct Plan {
    order: Vec<usize>,
    places: Vec<usize>,
    dense: usize,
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
        let (order, dense) = markowitz::order(&self.links, usize::MAX, context)?
            .expect("there is no budget to pass");
        let plan = Plan {
            places: positions(&order),
            order,
            dense,
        };
        let work = || format!("solving {} equations with a parameter", self.diagonal.len());
        context.require_memory(8 * (dense as u128).pow(2), work)?;
        let task = context.task("points solved", None);
        let (mut images, mut tried) = (Vec::<Image>::new(), 0);
        while PRIME_BITS * images.len() <= self.most_bits() + 2 * SPARE_BITS {
            let indices = tried..tried + 2 * (1 + tried / 8);
            tried = indices.end;
            let image = |index: usize| {
                let field = Field::nth(index)?;
                Ok(self
                    .image(field, &plan, &cut.members, &task, context)?
                    .map(|image| (field, image)))
            };
            images.extend(
                indices
                    .into_par_iter()
                    .map(image)
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten(),
            );
            let Some((_, first)) = images.first() else {
                continue;
            };
            context.require_memory(
                (self.diagonal.len() * first[0].len() * images.len()) as u128,
                work,
            )?;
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
        let of_row = |row: usize| {
            let all = self
                .links
                .values(row)
                .iter()
                .chain([&self.diagonal[row], &self.constants[row]]);
            let norm: Integer = all
                .flat_map(Polynomial::coefficients)
                .map(|coefficient| coefficient.clone().abs())
                .sum();
            norm.significant_digits::<bool>()
        };
        (0..self.diagonal.len()).map(of_row).sum()
    }

    /// The coefficients of the determinant and of each numerator of `cut`. `None` for an unlucky prime.
    fn image(
        &self,
        field: Field,
        plan: &Plan,
        cut: &[usize],
        task: &Task,
        context: &Context,
    ) -> Result<Option<Vec<Vec<u64>>>> {
        let reduced = |polynomial: &Polynomial| -> Vec<u64> {
            polynomial
                .coefficients()
                .iter()
                .map(|coefficient| field.of_integer(coefficient))
                .collect()
        };
        let links = self.links.map(reduced);
        let [diagonal, constants] =
            [&self.diagonal, &self.constants].map(|all| Vec::from_iter(all.iter().map(reduced)));
        // Points far from any simple fraction, and different for each prime.
        let (mut curves, mut point) = (
            Interpolation::new(field, 1 + cut.len()),
            field.power(3, 1 << 40),
        );
        for _ in 0..MOST_DEGREE + 2 {
            point = field.multiply_add(point, 1, 1);
            let value = |residues: &Vec<u64>| {
                Whole::Word(
                    residues
                        .iter()
                        .rev()
                        .fold(0, |sum, &next| field.multiply_add(sum, point, next))
                        as i64,
                )
            };
            let mut system = System::new();
            for &row in &plan.order {
                let links = links
                    .row(row)
                    .map(|(column, link)| (plan.places[column], value(link)));
                system.push(value(&diagonal[row]), value(&constants[row]), links);
            }
            let Some((unknowns, determinant)) =
                solve_with_determinant(&system, plan.dense, field, context)?
            else {
                return Ok(None);
            };
            task.advance(1)?;
            let numerators = cut
                .iter()
                .map(|&unknown| field.multiply(unknowns[plan.places[unknown]], determinant));
            if curves.predicts(point, [determinant].into_iter().chain(numerators)) {
                return Ok(Some(curves.coefficients()));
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
        cut.members
            .iter()
            .zip(known)
            .for_each(|(&unknown, numerator)| numerators[unknown] = numerator);
        let right_side = |row: usize, numerators: &[Polynomial]| {
            let mut sum = &self.constants[row] * &denominator;
            self.links
                .row(row)
                .for_each(|(column, link)| sum.add_product(link, &numerators[column]));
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
    let crt = Crt::new(&Vec::from_iter(
        images.iter().map(|(field, _)| Integer::from(field.prime())),
    ));
    let length = images
        .iter()
        .map(|(_, image)| image[0].len())
        .max()
        .unwrap_or(0);
    let polynomial = |curve: usize| {
        let coefficient = |power: usize| {
            let value = crt.combine(&|prime| {
                images[prime].1[curve]
                    .get(power)
                    .copied()
                    .unwrap_or(0)
                    .into()
            });
            (value.significant_digits::<bool>() + SPARE_BITS
                < crt.modulus().significant_digits::<bool>())
            .then_some(value)
        };
        (0..length)
            .map(coefficient)
            .collect::<Option<_>>()
            .map(Polynomial::new)
    };
    (0..images[0].1.len())
        .map(|curve| context.poll().map(|()| polynomial(curve)))
        .collect()
}
