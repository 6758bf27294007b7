//! Seeded inputs for the unit tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rug::Integer;

use crate::Dice;

/// Uniform below 2^bits.
pub(crate) fn any_integer(bits: usize) -> impl Strategy<Value = Integer> {
    prop::collection::vec(any::<u64>(), bits.div_ceil(64)).prop_map(move |words| {
        Integer::from_digits(&words, rug::integer::Order::Lsf).keep_bits(bits as u32)
    })
}

/// The numbers below `size`, in any order.
pub(crate) fn any_order(size: usize) -> impl Strategy<Value = Vec<usize>> {
    Just(Vec::from_iter(0..size)).prop_shuffle()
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
