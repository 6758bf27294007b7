//! Seeded inputs for the unit tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rug::Integer;

use crate::Dice;

/// Uniform below 2^bits.
pub(crate) fn random_integer(random: &mut fastrand::Rng, bits: usize) -> Integer {
    let words: Vec<u64> = (0..bits.div_ceil(64)).map(|_| random.u64(..)).collect();
    Integer::from_digits(&words, rug::integer::Order::Lsf).keep_bits(bits as u32)
}

/// The same `cases` on every run, with nothing written to disk.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A loaded die with faces up to `largest`, sometimes with a fair one beside it.
pub(crate) fn any_dice(largest: u32) -> impl Strategy<Value = Dice> {
    let faces = prop::collection::vec((0..=largest, 1..10u32), 1..6);
    (faces, prop::bool::weighted(0.25)).prop_map(|(faces, has_fair)| {
        let faces = faces
            .iter()
            .map(|(face, weight)| format!("{face}:{weight}"));
        let fair = if has_fair { "+d3" } else { "" };
        format!("d{{{}}}{fair}", Vec::from_iter(faces).join(","))
            .parse()
            .unwrap()
    })
}
