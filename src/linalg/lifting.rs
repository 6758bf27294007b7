//! Solving a block by p-adic lifting, stopping as soon as a guess passes the exact check.

use rayon::prelude::*;
use rug::Integer;

use super::expansion::{Expansion, WordRows};
use super::fraction::{Denominators, Fraction};
use super::modular::{Crt, Field, PRIME_BITS};
use super::reconstruct::{is_plausible, reconstruct};
use super::system::{Block, Shape};
use crate::runtime::error::Result;
use crate::runtime::memory;
use crate::runtime::progress::Task;

/// Each prime has its own factors, so more than this would cost memory for little time.
const MOST_PRIMES: usize = 4;
/// Below this many entries a digit takes a few microseconds, less than waking a thread.
const PARALLEL_ENTRIES: usize = 1000;

/// What happened on the way, so that tests can tell that they reached the rare paths.
#[derive(Debug, Default)]
pub(super) struct Setbacks {
    pub(super) unlucky_primes: usize,
    pub(super) wrong_guesses: usize,
}

pub(super) fn solve(block: &Block, denominators: &mut Denominators) -> Result<(Vec<Fraction>, Setbacks)> {
    let size = block.system.size();
    let primes =
        if block.system.links.entries() < PARALLEL_ENTRIES { 1 } else { rayon::current_num_threads().min(MOST_PRIMES) };
    let work = || format!("solving {size} equations together");
    if let Shape::General { dense } = block.shape {
        memory::require((8 * primes * dense * dense) as u128, work)?;
    }
    let word_rows = WordRows::new(&block.system);
    let mut setbacks = Setbacks::default();
    let mut expansions = Vec::new();
    while expansions.len() < primes {
        let tried = expansions.len() + setbacks.unlucky_primes;
        let fields = (tried..primes + setbacks.unlucky_primes).map(Field::nth).collect::<Result<Vec<_>>>()?;
        let started: Vec<_> = fields.into_par_iter().map(|field| Expansion::new(block, &word_rows, field)).collect();
        setbacks.unlucky_primes += started.iter().filter(|expansion| expansion.is_none()).count();
        expansions.extend(started.into_iter().flatten());
    }

    let task = Task::start("bits lifted", None);
    let (mut length, mut hardest) = (2, 0);
    loop {
        expansions.par_iter_mut().for_each(|expansion| expansion.extend_to(length, || task.advance(PRIME_BITS)));
        if let Some(guess) = guess_cut(&expansions, block.cut.members.len(), &mut hardest, denominators) {
            match complete(block, guess, denominators)? {
                Some(solution) => return Ok((solution, setbacks)),
                None => setbacks.wrong_guesses += 1,
            }
        }
        // Some value is longer than half the digits so far. Lifting costs as much as if all were.
        memory::require((size * length * primes * PRIME_BITS / 16) as u128, work)?;
        // This overshoots by a sixteenth on average, and the failed guesses together cost about
        // as much as eight of the last.
        length += 1 + length / 8;
    }
}

/// The cut's values, if every residue has a plausible fraction. `hardest` is the member that
/// failed last time; trying it first makes a failure cheap.
fn guess_cut(
    expansions: &[Expansion],
    members: usize,
    hardest: &mut usize,
    denominators: &mut Denominators,
) -> Option<Vec<Fraction>> {
    let crt = Crt::new(&expansions.iter().map(Expansion::modulus).collect::<Vec<_>>());
    let modulus = crt.modulus();
    let mut guess = vec![denominators.whole(Integer::new()); members];
    // Most values share one denominator, which turns their reconstruction into one product.
    let mut common = Integer::from(1);
    for member in (*hardest..members).chain(0..*hardest) {
        *hardest = member;
        let residue = crt.combine(&|prime| expansions[prime].residue(member));
        let scaled = Integer::from(&residue * &common).div_rem_round(modulus.clone()).1;
        let over_common = reconstruct(&scaled, modulus)
            .map(|(numerator, extra)| (numerator, extra * &common))
            .filter(|(numerator, denominator)| is_plausible(numerator, denominator, modulus));
        let (numerator, denominator) = match over_common {
            Some(fraction) => fraction,
            None if common == 1 => return None,
            None => reconstruct(&residue, modulus)?,
        };
        common.clone_from(&denominator);
        guess[member] = denominators.fraction(numerator, denominator);
    }
    Some(guess)
}

/// The whole solution, if the guess is right. Substitution satisfies the other equations
/// exactly, so only those of the cut are left to test.
fn complete(block: &Block, guess: Vec<Fraction>, denominators: &mut Denominators) -> Result<Option<Vec<Fraction>>> {
    let mut values = vec![denominators.whole(Integer::new()); block.system.size()];
    for (&member, value) in block.cut.members.iter().zip(guess) {
        values[member] = value;
    }
    let mut bytes = 0;
    for &row in &block.cut.rest {
        values[row] = denominators.substitute(&block.system, row, &values);
        bytes += values[row].bytes();
        memory::require(bytes, || "the answer".into())?;
    }
    let holds = |&row: &usize| denominators.substitute(&block.system, row, &values).compare(&values[row]).is_eq();
    Ok(block.cut.members.iter().all(holds).then_some(values))
}
