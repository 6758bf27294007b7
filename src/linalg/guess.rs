//! Guessing the border's fractions from their digits so far.

use rayon::prelude::*;
use rug::Integer;

use super::block::Block;
use super::expansion::Expansion;
use super::modular::Crt;
use super::reconstruct::{MARGIN_BITS, bits, reconstruct};
use crate::runtime::Context;

/// A numerator and a positive denominator.
type Guess = (Integer, Integer);

/// How often the unknowns that are left are tried over the denominator of one of them.
const MOST_SHARED_DENOMINATORS: usize = 3;
/// Room for a numerator that is longer than the last, and for a factor that its denominator lacks.
const SPARE_BITS: u64 = 40;

/// The border's unknowns modulo the product of some expansions' first `length` digits.
struct Residues<'a> {
    expansions: &'a [Expansion<'a>],
    length: usize,
    crt: Crt,
}

impl<'a> Residues<'a> {
    fn new(expansions: &'a [Expansion<'a>], length: usize) -> Self {
        Self {
            expansions,
            length,
            crt: Crt::new(
                &expansions
                    .iter()
                    .flat_map(|expansion| expansion.moduli(length))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    fn of(&self, member: usize) -> Integer {
        let primes = self.expansions[0].primes();
        self.crt.combine(&|prime| {
            self.expansions[prime / primes].residue(member, prime % primes, self.length)
        })
    }
}

/// A fraction for each unknown of the border, if each has a plausible one. `hardest` is the one
/// that failed last time; trying it first makes a failure cheap. A stopped context gives no guess,
/// and the next digit reports why.
pub(super) fn guess_border(
    block: &Block,
    expansions: &[Expansion],
    hardest: &mut usize,
    context: &Context,
) -> Option<Vec<Guess>> {
    let length = expansions[0].length();
    let all = Residues::new(expansions, length);
    let alone = |member: usize| {
        context.poll().ok()?;
        reconstruct(
            &all.of(member),
            all.crt.modulus(),
            (bits(all.crt.modulus()) + block.excess_bits) / 2,
        )
    };
    // A thread is worth waking for about this many unknowns.
    let batch = 1 + 50_000 / ((length * expansions[0].primes()).pow(2) + 200);

    let mut guesses = vec![Guess::default(); block.border];
    let mut pending: Vec<usize> = (*hardest + 1..block.border).chain(0..=*hardest).collect();
    for _ in 0..MOST_SHARED_DENOMINATORS {
        let Some(leader) = pending.pop() else { break };
        *hardest = leader;
        let (numerator, denominator) = alone(leader)?;
        // Most unknowns share that denominator. A numerator then takes one product, and only half
        // the digits, which one expansion often has.
        let needed = (bits(&numerator).max(bits(&denominator)) + MARGIN_BITS + 2 * SPARE_BITS)
            .div_ceil(expansions[0].digit_bits() as u64) as usize;
        let short = (needed <= length && !pending.is_empty())
            .then(|| Residues::new(&expansions[..1], needed));
        let residues = short.as_ref().unwrap_or(&all);
        let modulus = residues.crt.modulus();
        let beside = |&member: &usize| {
            context.poll().ok()?;
            let scaled = (residues.of(member) * &denominator)
                .div_rem_round(modulus.clone())
                .1;
            let (numerator, lacking) = reconstruct(
                &scaled,
                modulus,
                bits(modulus).saturating_sub(MARGIN_BITS + SPARE_BITS),
            )?;
            Some((numerator, lacking * &denominator))
        };
        let mut found = pending
            .par_iter()
            .with_min_len(batch)
            .map(beside)
            .collect::<Vec<_>>()
            .into_iter();
        pending.retain(|&member| {
            found
                .next()
                .flatten()
                .map(|guess| guesses[member] = guess)
                .is_none()
        });
        guesses[leader] = (numerator, denominator);
    }
    let rest: Result<Vec<Guess>, usize> = pending
        .par_iter()
        .with_min_len(batch)
        .map(|&member| alone(member).ok_or(member))
        .collect();
    match rest {
        Ok(rest) => pending
            .into_iter()
            .zip(rest)
            .for_each(|(member, guess)| guesses[member] = guess),
        Err(_) => {
            *hardest = pending
                .into_iter()
                .find(|&member| alone(member).is_none())
                .unwrap_or(0);
            return None;
        }
    }
    Some(guesses)
}
