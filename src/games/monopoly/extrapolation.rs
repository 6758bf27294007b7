//! The limit of the upper half's share, estimated from exact values without the theorem.

use rug::{Integer, Rational};

use crate::number::decimal::scale_of_ten;
use crate::number::evident_fraction;

/// A size, and the share of upper there.
type Point<'a> = (&'a Integer, &'a Rational);

/// Richardson's extrapolation of the upper half's share. It is evidence, not proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extrapolation {
    estimate: Rational,
    fraction: Option<Rational>,
}

impl Extrapolation {
    /// Where the line through two large boards, against 1/n, meets 1/n = 0.
    pub fn estimate(&self) -> &Rational {
        &self.estimate
    }

    /// The simple fraction that the estimate points to, judged by how far it last moved. It needs
    /// three sizes.
    pub fn fraction(&self) -> Option<&Rational> {
        self.fraction.as_ref()
    }
}

/// `None` with fewer than two sizes.
pub(super) fn extrapolate(points: Vec<Point>) -> Option<Extrapolation> {
    let chosen = three_apart(points);
    let mut estimates = chosen.windows(2).map(|pair| intercept(pair[0], pair[1]));
    let estimate = estimates.next()?;
    let fraction = estimates.next().and_then(|earlier| {
        // A long fraction that fits by luck is no finding; the floor also keeps the search short.
        let moved = (earlier - &estimate).abs().max(scale_of_ten(-200));
        evident_fraction(&estimate, &moved)
    });
    Some(Extrapolation { estimate, fraction })
}

/// Up to three points, from the largest down. Neighbouring sizes have nearly the same error, so
/// their agreement would say little: these are a quarter apart where there are any such.
fn three_apart(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by_key(|(squares, _)| *squares);
    points.dedup_by_key(|(squares, _)| *squares);
    let mut chosen = Vec::new();
    while chosen.len() < 3 {
        let Some(point) = points.pop() else { break };
        chosen.push(point);
        let three_quarters = Rational::from((3, 4)) * point.0;
        let apart = points.partition_point(|(squares, _)| **squares <= three_quarters);
        points.truncate(apart.max(3 - chosen.len()));
    }
    chosen
}

/// The L for which both points lie on L + c/n.
fn intercept((large, at_large): Point, (small, at_small): Point) -> Rational {
    (at_large.clone() * large - at_small.clone() * small) / Integer::from(large - small)
}
