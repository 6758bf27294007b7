//! A position as the networks' inputs: the checkers on each place, and what players count.
//!
//! The features are scaled to about 1. They need not be exact, since the networks learn what to
//! make of them, but the weights must be trained again if one changes.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::network::Activations;
use crate::games::backgammon::checkers::Sides;
use crate::games::backgammon::checkers::{ALL_POINTS, BAR, Checkers, mirrored};
use crate::games::backgammon::position::{MAX_CHECKERS, POINTS};
use crate::games::backgammon::roll::Roll;

/// One, two, three, or at least four checkers; and the number beyond four.
const PER_PLACE: usize = 5;
const RACE_FEATURES: usize = 5;
const CONTACT_FEATURES: usize = 13;
const FIRST_FEATURE: usize = BAR * PER_PLACE + MAX_CHECKERS;
const PER_SIDE: usize = FIRST_FEATURE + RACE_FEATURES + CONTACT_FEATURES;
/// The last is the lead in the race.
pub(super) const INPUTS: usize = 2 * PER_SIDE + 1;

/// The high die, the low die and the ways of each roll, padded to fill vector registers.
const ROLLS: [[u32; 32]; 3] = {
    let (mut rolls, mut count, mut throw) = ([[0; 32]; 3], 0, 0);
    while throw < 36 {
        let (high, low) = (throw / 6 + 1, throw % 6 + 1);
        if low <= high {
            (rolls[0][count], rolls[1][count]) = (high, low);
            rolls[2][count] = if low == high { 1 } else { 2 };
            count += 1;
        }
        throw += 1;
    }
    rolls
};

/// By the closed points among the 12 ahead of a checker, the nearest in the highest bit: the throws
/// with which it can play two dice.
static ESCAPES: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    std::array::from_fn(|closed| {
        let is_open = |pips: usize| closed >> (12 - pips) & 1 == 0;
        let escapes =
            |&Roll { high, low }: &Roll| is_open(high + low) && (is_open(high) || is_open(low));
        Roll::all()
            .filter(escapes)
            .map(|roll| roll.ways() as u8)
            .sum()
    })
});

#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, sides: &Sides, inputs: &mut Activations) {
    inputs.clear();
    let roller = encode_side(simd, &sides.roller, &sides.opponent, 0, inputs);
    let opponent = encode_side(simd, &sides.opponent, &sides.roller, PER_SIDE, inputs);
    // The roll is worth 4 pips, and the variance of a race grows with its length.
    let lead = (opponent - roller + 4.) / (roller + opponent + 8.).sqrt();
    inputs.extend(INPUTS - 1, &[0.5 * lead]);
}

/// Gives the side's pip count.
#[inline(always)]
fn encode_side<S: Simd>(
    simd: S,
    side: &Checkers,
    other: &Checkers,
    first: usize,
    inputs: &mut Activations,
) -> f32 {
    let last_enemy = BAR - other.rearmost();
    let lane = u32x16::from_fn(simd, |lane| lane as u32);
    let mut sums = [u32x16::splat(simd, 0); 4];
    // Points 1 to 16, and then the rest.
    for lowest in [1, 17] {
        let (counts, place) = (side.counts_from(lowest), lane + lowest as u32);
        let words = lane.simd_lt(8).select(
            u32x16::splat(simd, counts as u32),
            u32x16::splat(simd, (counts >> 32) as u32),
        );
        let count = words >> ((lane & 7) * 4) & 15;
        let unit = (place - 1) * PER_PLACE as u32 + first as u32;
        inputs.keep_positive(unit + count.min(4) - 1, count.min(1).to_float());
        inputs.keep_positive(
            unit + 4,
            count.saturating_sub(4).to_float::<f32x16<S>>() * 0.5,
        );
        sums[0] += count * place;
        sums[1] += count * place.saturating_sub(POINTS as u32);
        // The quadrants to cross on the way home: 43/256 is about 1/6.
        sums[2] += count * (((place - 1) * 43) >> 8);
        sums[3] += count * (place + 1).saturating_sub(last_enemy as u32);
    }
    let (pips, outside) = (sums[0].reduce_sum(), sums[1].reduce_sum());
    let (crossovers, to_pass) = (sums[2].reduce_sum(), sums[3].reduce_sum());
    let (off, rearmost) = (side.on(0), side.rearmost());
    if off > 0 {
        inputs.extend(first + BAR * PER_PLACE + off - 1, &[1.]);
    }
    let race: [f32; RACE_FEATURES] = [
        pips as f32 * (1. / 60.) - 2.,
        off as f32 * (1. / 5.),
        outside as f32 * (1. / 40.) - 1.,
        crossovers as f32 / 8. - 1.,
        rearmost as f32 / 8. - 2.,
    ];
    inputs.extend(first + FIRST_FEATURE, &race);
    if rearmost > last_enemy {
        let contact = contact_features(simd, side, other, to_pass);
        inputs.extend(first + FIRST_FEATURE + RACE_FEATURES, &contact);
    }
    pips as f32
}

/// `to_pass` is the pips that the side needs to break contact.
#[inline(always)]
fn contact_features<S: Simd>(
    simd: S,
    side: &Checkers,
    other: &Checkers,
    to_pass: u32,
) -> [f32; CONTACT_FEATURES] {
    let (closed, rearmost, table) = (mirrored(other.made), side.rearmost(), &*ESCAPES);
    let escapes = |place: usize| table[(u64::from(closed) << 12 >> place) as usize & 4095];
    // The least escapes of any point from the 15-point back to each place.
    let mut least = [36u8; BAR + 1];
    for place in 15..BAR + 1 {
        least[place] = least[place - 1].min(escapes(place));
    }
    let (if_hit, ahead) = (least[BAR], least[rearmost]);
    // Each round shortens every prime ahead of the rearmost checker by one point.
    let (mut primes, mut longest) = (closed & ((1 << rearmost) - 1), 0);
    for _ in 0..6 {
        longest += u32::from(primes != 0);
        primes &= primes >> 1;
    }
    let dance = ((closed >> (BAR - POINTS)).count_ones() as f32 * (1. / 6.)).powi(2);
    let exposed = (side.held & !side.made & ALL_POINTS) >> (BAR - other.rearmost());
    let [shots, double_shots, pips_hit, new_points] = rolls_that_matter(simd, side, other, closed);
    [
        shots as f32 * (1. / 12.),
        double_shots as f32 * (1. / 6.),
        pips_hit as f32 * (1. / 160.),
        new_points as f32 * (1. / 12.) - 0.5,
        f32::from(escapes(rearmost)) * (1. / 12.) - 2.,
        f32::from(ahead) * (1. / 12.) - 1.5,
        f32::from(if_hit) * (1. / 12.) - 1.5,
        longest as f32 / 2. - 1.,
        2. * dance - 0.5,
        2. * dance * side.on(BAR).min(2) as f32,
        to_pass as f32 * (1. / 60.) - 1.,
        exposed.count_ones() as f32 / 2. - 0.5,
        (side.made & ALL_POINTS | 1).ilog2() as f32 / 8. - 2.,
    ]
}

/// Over the 36 throws: those that hit, those that can hit two blots or point on one, the pips that
/// the best hits cost, and the throws that make a new point from the 2-point to the 9-point.
#[inline(always)]
fn rolls_that_matter<S: Simd>(simd: S, side: &Checkers, other: &Checkers, closed: u32) -> [u32; 4] {
    let all_if = |condition: bool| u32::from(condition).wrapping_neg();
    let (open, blots) = (ALL_POINTS & !closed, mirrored(other.held & !other.made));
    let (on_bar, on_points) = (side.on(BAR), side.held & ALL_POINTS);
    let first = if on_bar > 0 { 1 << BAR } else { on_points };
    // A point of two checkers near home is not broken to make another.
    let counts = u32x16::splat(simd, side.counts_from(3) as u32);
    let counts = counts >> u32x16::from_fn(simd, |lane| 4 * (lane as u32 % 8)) & 15;
    let pairs = (counts.simd_eq(2).to_bitmask() as u32 & 0x7f) << 3;
    let builders = on_points & !pairs;
    let wanted = 0b11_1111_1100 & open & !side.made;
    let [few, two, three] = [1, 2, 3].map(|most| all_if(on_bar <= most));
    let all = |set: u32| u32x16::splat(simd, set);
    let mut sums = [all(0); 4];
    for lanes in [0..16, 16..32] {
        let high = u32x16::from_slice(simd, &ROLLS[0][lanes.clone()]);
        let low = u32x16::from_slice(simd, &ROLLS[1][lanes.clone()]);
        let ways = u32x16::from_slice(simd, &ROLLS[2][lanes]);
        let double = !if_any(high ^ low, all(!0));
        let (by_high, by_low) = (all(first) >> high & open, all(first) >> low & open);
        let high_first = if_any(by_high, (by_high | on_points) >> low);
        let low_first = if_any(by_low, (by_low | on_points) >> high);
        let second = (high_first | low_first) & open & (double & three | few);
        let third = second >> high & open & double & two;
        let fourth = third >> high & open & few;
        let hits = (by_high | by_low | second | third | fourth) & blots;
        let (one, another) = (all(builders) >> high, all(builders) >> low);
        let covers = (one | another | one >> low) & side.held & few;
        let makes = (one & another & all_if(on_bar == 0) | covers) & wanted;
        // The exponent of a set, as a number, is its highest point.
        let highest = ((hits | 1).to_float::<f32x16<S>>().to_bits() >> 23) - 127;
        sums[0] += if_any(hits, ways);
        sums[1] += if_any(by_high & blots, if_any(by_low & blots, ways & few));
        sums[2] += highest * ways;
        sums[3] += if_any(makes, ways);
    }
    [
        sums[0].reduce_sum(),
        sums[1].reduce_sum(),
        sums[2].reduce_sum(),
        sums[3].reduce_sum(),
    ]
}

/// `value` in the lanes where `set` is not empty, and 0 in the others.
#[inline(always)]
fn if_any<S: Simd>(set: u32x16<S>, value: u32x16<S>) -> u32x16<S> {
    set.simd_eq(0).select(set, value)
}
