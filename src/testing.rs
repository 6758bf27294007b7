//! Seeded inputs for the unit tests.

use rug::Integer;

use crate::Dice;

/// Uniform below 2^bits.
pub(crate) fn random_integer(random: &mut fastrand::Rng, bits: usize) -> Integer {
    let words: Vec<u64> = (0..bits.div_ceil(64)).map(|_| random.u64(..)).collect();
    Integer::from_digits(&words, rug::integer::Order::Lsf).keep_bits(bits as u32)
}

/// A loaded die with faces up to `largest`, sometimes with a fair one beside it.
pub(crate) fn random_dice(random: &mut fastrand::Rng, largest: u32) -> Dice {
    let faces: Vec<String> = (0..random.usize(1..6))
        .map(|_| format!("{}:{}", random.u32(0..=largest), random.u32(1..10)))
        .collect();
    let fair = if random.usize(..4) == 0 { "+d3" } else { "" };
    format!("d{{{}}}{fair}", faces.join(",")).parse().unwrap()
}
