//! The limit of the upper half's share, estimated from exact values without the theorem.

use rug::{Integer, Rational};

use crate::number::evident_fraction;

pub(crate) struct Extrapolation {
    /// Where the line through the two largest boards, against 1/n, meets 1/n = 0.
    pub(crate) estimate: Rational,
    /// The simple fraction that the estimate points to, judged by how far it last moved.
    pub(crate) fraction: Option<Rational>,
}

/// Richardson's extrapolation of `(squares, upper)` pairs. It needs two sizes, and three to name
/// a fraction. The result is evidence, not proof.
pub(crate) fn extrapolate(mut values: Vec<(&Integer, &Rational)>) -> Option<Extrapolation> {
    values.sort_by_key(|(squares, _)| *squares);
    values.dedup_by_key(|(squares, _)| *squares);
    // Neighbouring sizes have nearly the same error, so their agreement would say little: take
    // sizes a quarter apart where there are any.
    let mut chosen = vec![values.pop()?];
    while let (Some(&(last, _)), true) = (chosen.last(), chosen.len() < 3 && !values.is_empty()) {
        let apart = values.partition_point(|(squares, _)| {
            Integer::from(*squares * 4u32) <= Integer::from(last * 3u32)
        });
        values.truncate(apart.max(3 - chosen.len()));
        chosen.extend(values.pop());
    }
    let mut estimates = chosen.windows(2).map(|pair| {
        let [(large, at_large), (small, at_small)] = [pair[0], pair[1]];
        (at_large.clone() * large - at_small.clone() * small) / Integer::from(large - small)
    });
    let estimate = estimates.next()?;
    let moved = estimates.next().map(|before| (before - &estimate).abs());
    // A long fraction that fits by luck is no finding; the floor also keeps the search short.
    let floor = crate::number::decimal::scale_of_ten(-200);
    let fraction = moved.and_then(|moved| evident_fraction(&estimate, &moved.max(floor)));
    Some(Extrapolation { estimate, fraction })
}
