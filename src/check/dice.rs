//! The law of a roll, from its notation.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::fraction::{Fraction, gcd};
use super::{Rejection, Result, quoted, require, within_limit};

/// The positive weight of each outcome.
#[derive(Clone)]
pub(super) struct Law(pub(super) BTreeMap<usize, BigInt>);

impl Law {
    /// Adds the weights of equal outcomes, and divides out their common factor.
    pub(super) fn new(outcomes: impl IntoIterator<Item = (usize, BigInt)>) -> Self {
        let mut weights: BTreeMap<usize, BigInt> = BTreeMap::new();
        for (outcome, weight) in outcomes.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            *weights.entry(outcome).or_default() += weight;
        }
        let mut common = BigInt::zero();
        for weight in weights.values() {
            common = gcd(&common, weight);
            if common == 1.into() {
                return Self(weights);
            }
        }
        weights.values_mut().for_each(|weight| *weight /= &common);
        Self(weights)
    }

    pub(super) fn total(&self) -> BigInt {
        self.0.values().sum()
    }

    pub(super) fn largest(&self) -> usize {
        self.0.keys().next_back().copied().unwrap_or(0)
    }

    /// E[X^power]
    pub(super) fn moment(&self, power: u32) -> Result<Fraction> {
        let terms = self
            .0
            .iter()
            .map(|(&outcome, weight)| weight * BigInt::from(outcome).pow(power));
        Fraction::new(terms.sum::<BigInt>(), self.total())
    }
}

pub(super) struct Dice {
    pub(super) law: Law,
    /// w and s, for `wds`.
    pub(super) fair: Option<(usize, usize)>,
}

impl Dice {
    /// Reads terms `3d6`, `d6`, `2d{1:7,3..5}` or `4`, joined by `+`.
    pub(super) fn read(notation: &str) -> Result<Self> {
        let malformed = || Rejection::Malformed(format!("{} are not dice", quoted(notation)));
        let plain = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        let small = |digits: &str| {
            digits
                .parse()
                .ok()
                .filter(|&n: &usize| plain(digits) && n <= 1_000_000)
                .ok_or_else(malformed)
        };
        let listed_faces = |list: &str| {
            let mut faces: Vec<(usize, BigInt)> = Vec::new();
            for item in list.split(',') {
                let (values, weight) = item.split_once(':').unwrap_or((item, "1"));
                let (first, last) = values.split_once("..").unwrap_or((values, values));
                within_limit(weight.len() as u128, 17, "the number of digits in a weight")?;
                let weight: Option<BigInt> = weight.parse().ok().filter(|_| plain(weight));
                let (weight, values) =
                    (weight.ok_or_else(malformed)?, small(first)?..=small(last)?);
                if values.is_empty() {
                    return Err(malformed());
                }
                let count = (faces.len() + values.clone().count()) as u128;
                within_limit(
                    count * u128::from(1 + weight.bits() / 256),
                    20,
                    "the size of a die",
                )?;
                faces.extend(values.map(|value| (value, weight.clone())));
            }
            Ok(faces)
        };
        let mut law = Law::new([(0, 1.into())]);
        let (mut all_sides, mut work) = (Vec::new(), 0);
        for term in notation.split('+') {
            let (count, faces, sides) = match term.split_once('d') {
                None => ("1", vec![(small(term)?, 1.into())], None),
                Some((count, die)) => match die
                    .strip_prefix('{')
                    .and_then(|list| list.strip_suffix('}'))
                {
                    Some(list) => (count, listed_faces(list)?, None),
                    None => (
                        count,
                        (1..=small(die)?).map(|value| (value, 1.into())).collect(),
                        Some(small(die)?),
                    ),
                },
            };
            let (count, die) = (
                if count.is_empty() { 1 } else { small(count)? },
                Law::new(faces),
            );
            if count == 0 || die.0.is_empty() {
                return Err(malformed());
            }
            for _ in 0..count {
                all_sides.push(sides);
                let bits = law.total().bits() + die.total().bits();
                work += law.0.len() as u128 * die.0.len() as u128 * u128::from(1 + bits / 256);
                within_limit(work, 27, "the work of adding up the dice")?;
                within_limit(all_sides.len() as u128, 10, "the number of dice")?;
                within_limit(
                    (law.largest() + die.largest()) as u128,
                    20,
                    "the largest roll",
                )?;
                law = Law::new(law.0.iter().flat_map(|(sum, ways)| {
                    die.0
                        .iter()
                        .map(move |(face, weight)| (sum + face, ways * weight))
                }));
            }
        }
        let sides = all_sides[0].filter(|_| all_sides.iter().all(|sides| *sides == all_sides[0]));
        Ok(Self {
            law,
            fair: sides.map(|sides| (all_sides.len(), sides)),
        })
    }

    /// The greatest common divisor of the rolls; 0 if the token never moves.
    pub(super) fn common_factor(&self) -> usize {
        self.law.0.keys().fold(0, |common, roll| common.gcd(roll))
    }

    /// The law of a roll that is not 0, for dice that meet the theorem's hypothesis.
    pub(super) fn steps(&self) -> Result<Law> {
        require(self.common_factor() == 1, || {
            "the rolls share a factor, so the theorem does not apply".into()
        })?;
        Ok(Law::new(
            self.law.0.clone().into_iter().filter(|(roll, _)| *roll > 0),
        ))
    }
}
