//! One side's checkers in its home board, and how the dice move them.

use std::collections::BTreeMap;
use std::fmt;

use rug::Rational;

use crate::runtime::error::{Error, Result, quoted};

pub(crate) const MOST_CHECKERS: usize = 15;
pub(super) const POINTS: usize = 6;

/// The checkers on the points 1 to 6.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position(pub(crate) [u8; POINTS]);

/// Two dice, the higher first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Roll(pub(crate) usize, pub(crate) usize);

impl Roll {
    pub(super) const COUNT: usize = 21;

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (1..=6).flat_map(|high| (1..=high).map(move |low| Self(high, low)))
    }

    /// Reads `6-1`, `61` or `1,6`.
    pub(crate) fn read(text: &str) -> Result<Self> {
        let dice: Option<Vec<u32>> = text
            .chars()
            .filter(|c| !"-, ".contains(*c))
            .map(|c| c.to_digit(7).filter(|die| *die > 0))
            .collect();
        match dice.as_deref() {
            Some(&[one, other]) => Ok(Self(one.max(other) as usize, one.min(other) as usize)),
            _ => Err(Error::Input(format!(
                "{} is not a roll, such as 6-1",
                quoted(text)
            ))),
        }
    }

    /// Out of 36.
    pub(super) fn ways(self) -> usize {
        if self.0 == self.1 { 1 } else { 2 }
    }

    pub(crate) fn mean_pips() -> Rational {
        let pips = Self::all().map(|roll| roll.ways() * roll.orders()[0].iter().sum::<usize>());
        Rational::from((pips.sum::<usize>(), 36))
    }

    fn orders(self) -> Vec<Vec<usize>> {
        if self.0 == self.1 {
            vec![vec![self.0; 4]]
        } else {
            vec![vec![self.0, self.1], vec![self.1, self.0]]
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}", self.0, self.1)
    }
}

impl Position {
    /// Every position of at most this many checkers, by its index.
    pub(crate) fn all(checkers: usize) -> Vec<Self> {
        let mut all = vec![Self::default()];
        for point in 0..POINTS {
            let with_counts = |before: Self| {
                (0..=checkers - before.checkers()).map(move |count| before.with(point, count as u8))
            };
            all = all.into_iter().flat_map(with_counts).collect();
        }
        all.sort_by_cached_key(|position| position.index());
        all
    }

    fn with(mut self, place: usize, count: u8) -> Self {
        self.0[place] = count;
        self
    }

    pub(crate) fn checkers(self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    pub(crate) fn pips(self) -> usize {
        self.0
            .iter()
            .zip(1..)
            .map(|(&count, point)| usize::from(count) * point)
            .sum()
    }

    /// GNU Backgammon's: Σ C(t + k − 1, k), where the highest k points hold t checkers. Every move lowers it.
    pub(crate) fn index(self) -> usize {
        const TERMS: [[u32; MOST_CHECKERS + 1]; POINTS] = {
            let (mut terms, mut place) = ([[0; MOST_CHECKERS + 1]; POINTS], 0);
            while place < POINTS * MOST_CHECKERS {
                let (k, t) = (place / MOST_CHECKERS, place % MOST_CHECKERS + 1);
                terms[k][t] = terms[k][t - 1] + if k == 0 { 1 } else { terms[k - 1][t] };
                place += 1;
            }
            terms
        };
        let mut above = 0;
        let term = |(&count, terms): (&u8, &[u32; MOST_CHECKERS + 1])| {
            above += usize::from(count);
            terms[above] as usize
        };
        self.0.iter().rev().zip(&TERMS).map(term).sum()
    }

    /// Each way to play one die: the point that it moves from, and the result. With no checker left there is none.
    pub(super) fn moves(self, die: usize) -> impl Iterator<Item = (usize, Self)> {
        let highest = self
            .0
            .iter()
            .rposition(|&count| count > 0)
            .map_or(0, |place| place + 1);
        let sources =
            (die.min(highest).max(1)..=highest).filter(move |&point| self.0[point - 1] > 0);
        sources.map(move |point| {
            let left = self.with(point - 1, self.0[point - 1] - 1);
            (
                point,
                if point > die {
                    left.with(point - die - 1, left.0[point - die - 1] + 1)
                } else {
                    left
                },
            )
        })
    }

    /// The results of `roll`, by their indices.
    pub(super) fn results(self, roll: Roll) -> Vec<Self> {
        let mut all = Vec::new();
        for dice in roll.orders() {
            all.extend(dice.into_iter().fold(vec![self], |positions, die| {
                let next = positions.into_iter().flat_map(|before| {
                    before
                        .moves(die)
                        .map(|(_, after)| after)
                        .chain((before.checkers() == 0).then_some(before))
                });
                distinct(next.collect())
            }));
        }
        distinct(all)
    }

    /// Each result of `roll`, by its index, with a way to play it such as `6/off 5/4`.
    pub(crate) fn plays(self, roll: Roll) -> Vec<(Self, String)> {
        fn extend(
            position: Position,
            dice: &[usize],
            so_far: &str,
            found: &mut BTreeMap<usize, (Position, String)>,
        ) {
            let Some((&die, rest)) = dice.split_first().filter(|_| position.checkers() > 0) else {
                let known = found
                    .entry(position.index())
                    .or_insert_with(|| (position, so_far.into()));
                if known.1.split(' ').count() > so_far.split(' ').count() {
                    known.1 = so_far.into();
                }
                return;
            };
            for (point, after) in position.moves(die).collect::<Vec<_>>().into_iter().rev() {
                let end = if point > die {
                    (point - die).to_string()
                } else {
                    "off".into()
                };
                extend(
                    after,
                    rest,
                    format!("{so_far} {point}/{end}").trim_start(),
                    found,
                );
            }
        }
        let mut found = BTreeMap::new();
        roll.orders()
            .iter()
            .for_each(|dice| extend(self, dice, "", &mut found));
        found.into_values().collect()
    }
}

fn distinct(mut positions: Vec<Position>) -> Vec<Position> {
    positions.sort_unstable_by_key(|position| position.index());
    positions.dedup();
    positions
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.map(|count| count.to_string()).join(","))
    }
}
