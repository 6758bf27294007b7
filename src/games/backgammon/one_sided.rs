//! Bearing off in the fewest rolls on average.

use rug::ops::Pow;
use rug::{Integer, Rational};
use ruint::aliases::U192;

use super::scaled::{Thirtysixths, integer};
use super::{Position, Roll};
use crate::runtime::Cached;
use crate::runtime::error::Result;

/// No position takes more under best play. Each division checks that.
const MOST_ROLLS: usize = 33;

/// Every position of some number of checkers or fewer, by its index.
pub(crate) struct OneSided {
    pub(crate) positions: Vec<Position>,
    /// Times `scale`.
    means: Vec<U192>,
    scale: Integer,
    /// For each roll, the result of the best play. Of several, it has the lowest index.
    best: Vec<[u32; Roll::COUNT]>,
    /// Entry t is the chance of t rolls, times 36^t.
    distributions: Cached<Vec<Vec<U192>>>,
}

impl OneSided {
    pub(crate) fn new(checkers: usize) -> Self {
        let (positions, one, thirtysixths) = (
            Position::all(checkers),
            U192::from(36).pow(U192::from(MOST_ROLLS)),
            Thirtysixths::new(),
        );
        let (mut means, mut best) = (vec![U192::ZERO], vec![[0; Roll::COUNT]]);
        // The best result of playing a die once, twice or three times. With these, a roll's plays need not be listed.
        let mut partial = vec![[[0u32; 3]; 6]];
        for position in &positions[1..] {
            let mut moved = [[0; 6]; 6];
            let counts: [usize; 6] = std::array::from_fn(|die| {
                position
                    .moves(die + 1)
                    .zip(&mut moved[die])
                    .map(|((_, after), slot)| *slot = after.index())
                    .count()
            });
            // Of results that tie, the lowest index is the best.
            let rank = |&result: &u32| (means[result as usize], result);
            let first = |die: usize| moved[die - 1][..counts[die - 1]].iter().copied();
            let then = |die: usize, other: usize, times: usize| {
                first(die)
                    .map(|after| partial[after][other - 1][times - 1])
                    .min_by_key(rank)
                    .unwrap_or(0)
            };
            let (mut own, mut sum) = ([0; Roll::COUNT], U192::ZERO);
            for (slot, roll @ Roll(high, low)) in own.iter_mut().zip(Roll::all()) {
                *slot = if high == low {
                    then(high, high, 3)
                } else {
                    std::cmp::min_by_key(then(high, low, 1), then(low, high, 1), rank)
                };
                (0..roll.ways()).for_each(|_| sum += means[*slot as usize]);
            }
            let own_partial = [1, 2, 3, 4, 5, 6].map(|die| {
                [
                    first(die)
                        .map(|after| after as u32)
                        .min_by_key(rank)
                        .unwrap_or(0),
                    then(die, die, 1),
                    then(die, die, 2),
                ]
            });
            partial.push(own_partial);
            means.push(one + thirtysixths.of(sum));
            best.push(own);
        }
        Self {
            positions,
            means,
            scale: integer(one),
            best,
            distributions: Cached::default(),
        }
    }

    pub(crate) fn mean(&self, position: Position) -> Rational {
        (integer(self.means[position.index()]), &self.scale).into()
    }

    pub(crate) fn sum_of_means(&self) -> Rational {
        (
            self.means.iter().copied().map(integer).sum::<Integer>(),
            &self.scale,
        )
            .into()
    }

    /// The pips of the rolls that are needed on average, beyond the pip count.
    pub(crate) fn wastage(&self, position: Position) -> Rational {
        self.mean(position) * Roll::mean_pips() - position.pips()
    }

    /// The plays of `roll`, from the best, each with the mean rolls that are then left.
    pub(crate) fn ranked_plays(
        &self,
        position: Position,
        roll: Roll,
    ) -> Vec<(Rational, Position, String)> {
        let mut plays: Vec<_> = position
            .plays(roll)
            .into_iter()
            .map(|(after, play)| (self.mean(after), after, play))
            .collect();
        plays.sort_by(|one, other| one.0.cmp(&other.0));
        plays
    }

    /// For each position, the numerators of its chances of 0, 1, 2, … rolls.
    fn distributions(&self) -> Result<&Vec<Vec<U192>>> {
        self.distributions.get(|| {
            let mut all = vec![vec![U192::from(1)]];
            for best in &self.best[1..] {
                let mut own = vec![
                    U192::ZERO;
                    1 + best
                        .iter()
                        .map(|&after| all[after as usize].len())
                        .max()
                        .unwrap_or(0)
                ];
                for (&after, roll) in best.iter().zip(Roll::all()) {
                    own[1..]
                        .iter_mut()
                        .zip(&all[after as usize])
                        .for_each(|(sum, ways)| *sum += *ways << (roll.ways() - 1));
                }
                all.push(own);
            }
            Ok(all)
        })
    }

    /// The numbers of rolls that `position` can take, ascending.
    pub(crate) fn possible_rolls(&self, position: Position) -> Result<Vec<usize>> {
        let ways = &self.distributions()?[position.index()];
        Ok((0..ways.len())
            .filter(|&rolls| !ways[rolls].is_zero())
            .collect())
    }

    pub(crate) fn chance(&self, position: Position, rolls: usize) -> Result<Rational> {
        let ways = self.distributions()?[position.index()].get(rolls);
        Ok(ways.map_or_else(Rational::new, |&ways| {
            (integer(ways), Integer::from(36).pow(rolls as u32)).into()
        }))
    }

    /// The chance that `roller` finishes first, if both play for the fewest rolls.
    pub(crate) fn race(&self, roller: Position, opponent: Position) -> Result<Rational> {
        let (mut win, mut unfinished) = (Rational::new(), Rational::from(1));
        for rolls in 0..=MOST_ROLLS {
            win += self.chance(roller, rolls)? * &unfinished;
            unfinished -= self.chance(opponent, rolls)?;
        }
        Ok(win)
    }
}
