//! Solving a system component by component, and choosing the method for each.

use rug::Integer;

use super::components::Components;
use super::fraction::{Denominators, Fraction, over_one_denominator};
use super::system::{Block, System};
use super::{elimination, lifting};
use crate::runtime::error::Result;
use crate::runtime::memory;

/// How linear equations are solved. Every method gives the same exact answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Elimination for tiny blocks of equations, lifting for the others.
    #[default]
    Auto,
    /// Gaussian elimination modulo a prime, then p-adic lifting.
    Lifting,
    /// Gaussian elimination directly over the rationals. It is slow past a few hundred states.
    Elimination,
}

/// Timed on dense blocks with weights up to 9: elimination wins at 4 unknowns (7.8 µs against
/// 8.4), and lifting at 5 (11 µs against 15).
pub(super) const LARGEST_ELIMINATED_BLOCK: usize = 4;

/// The solution of `system`. The caller checks it against the equations that it came from.
pub(crate) fn solve(system: &System, method: Method) -> Result<Vec<Fraction>> {
    let components = Components::find(&system.links);
    let mut denominators = Denominators::new();
    let mut values = vec![denominators.whole(Integer::new()); system.size()];
    let mut bytes = 0;
    for members in components.iter() {
        if let &[row] = members {
            values[row] = denominators.substitute(system, row, &values);
        } else {
            let (block, scale) = extract(system, members, &components, &values, &mut denominators)?;
            let mut solution = solve_block(&block, method, &mut denominators)?;
            for (&row, &place) in members.iter().zip(&block.position) {
                std::mem::swap(&mut values[row], &mut solution[place]);
                if scale != 1 {
                    values[row] = denominators.divide(values[row].clone(), &scale);
                }
            }
        }
        bytes += members.iter().map(|&row| values[row].bytes()).sum::<u128>();
        memory::require(bytes, || "the answer".into())?;
    }
    Ok(values)
}

/// The equations of one component, whose unknowns are scaled by the returned integer to clear
/// the denominators of what flows in from the components already solved.
fn extract(
    system: &System,
    members: &[usize],
    components: &Components,
    values: &[Fraction],
    denominators: &mut Denominators,
) -> Result<(Block, Integer)> {
    let mut inflow = |&row: &usize| {
        denominators
            .combine(&system.constants[row], system.terms(row, values, |column| !components.together(row, column)))
    };
    let (constants, scale) = over_one_denominator(members.iter().map(&mut inflow).collect())?;
    let mut part = System::new();
    for (&row, constant) in members.iter().zip(constants) {
        let inside = system
            .links
            .row(row)
            .filter_map(|(column, link)| Some((members.binary_search(&column).ok()?, link.clone())));
        part.push(system.diagonal[row].clone(), constant.into(), inside);
    }
    Ok((Block::ordered(&part), scale))
}

fn solve_block(block: &Block, method: Method, denominators: &mut Denominators) -> Result<Vec<Fraction>> {
    let lift = match method {
        Method::Auto => block.system.size() > LARGEST_ELIMINATED_BLOCK,
        Method::Lifting => true,
        Method::Elimination => false,
    };
    if lift {
        return Ok(lifting::solve(block, denominators)?.0);
    }
    let parts = elimination::solve(&block.system)?.into_iter().map(|value| value.into_numer_denom());
    Ok(parts.map(|(numerator, denominator)| denominators.fraction(numerator, denominator)).collect())
}
