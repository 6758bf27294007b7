//! Backgammon's bear-off: the moves, and the play that needs the fewest rolls on average.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::Zero;

use super::claims::{Known, Proved, indices};
use super::document::Claim;
use super::fraction::Fraction;
use super::{Result, require};

/// The checkers on the points 1 to 6.
pub(super) type Position = [usize; 6];

/// Each roll, and its ways out of 36.
pub(super) fn rolls() -> impl Iterator<Item = ([usize; 2], u32)> {
    (1..=6)
        .flat_map(|high| (1..=high).map(move |low| ([high, low], if high == low { 1 } else { 2 })))
}

/// The order of GNU Backgammon's index: by the checkers on all points, then on the highest five, and so on.
fn order(position: &Position) -> [usize; 6] {
    std::array::from_fn(|point| position[point..].iter().sum())
}

fn play(position: Position, dice: &[usize], results: &mut BTreeMap<[usize; 6], Position>) {
    let (Some((&die, rest)), Some(highest)) = (
        dice.split_first(),
        (1..=6).rev().find(|point| position[point - 1] > 0),
    ) else {
        results.insert(order(&position), position);
        return;
    };
    for point in
        (1..=6).filter(|&point| position[point - 1] > 0 && (point >= die || point == highest))
    {
        let mut next = position;
        next[point - 1] -= 1;
        if point > die {
            next[point - die - 1] += 1;
        }
        play(next, rest, results);
    }
}

/// The positions that a start leads to, in the order of their indices. The first is empty, and the last the start.
pub(super) struct Tree {
    pub(super) positions: Vec<Position>,
    /// For each position and roll, the places of its results, ascending.
    pub(super) results: Vec<Vec<Vec<usize>>>,
    /// The most rolls that the start can take.
    pub(super) depth: u32,
}

impl Tree {
    pub(super) fn new(start: Position) -> Result<Self> {
        require(
            start.iter().all(|&count| count <= 15) && (1..=15).contains(&order(&start)[0]),
            || "a side has 1 to 15 checkers".into(),
        )?;
        let (mut open, mut done) = (BTreeMap::from([(order(&start), start)]), Vec::new());
        while let Some((key, position)) = open.pop_last() {
            let of_roll = |([high, low], _): ([usize; 2], u32)| {
                let mut results = BTreeMap::new();
                let orders = if high == low {
                    vec![vec![high; 4]]
                } else {
                    vec![vec![high, low], vec![low, high]]
                };
                orders
                    .iter()
                    .for_each(|dice| play(position, dice, &mut results));
                open.extend(
                    results
                        .iter()
                        .filter(|(other, _)| **other != key)
                        .map(|(key, position)| (*key, *position)),
                );
                results
                    .into_keys()
                    .map(|key| key.map(|count| count as u8))
                    .collect::<Vec<_>>()
            };
            let results: Vec<_> = rolls().map(of_roll).collect();
            done.push((key.map(|count| count as u8), position, results));
        }
        done.reverse();
        let place = |key: &[u8; 6]| done.partition_point(|(other, ..)| other < key);
        let results: Vec<Vec<Vec<usize>>> = done
            .iter()
            .map(|(.., results)| {
                results
                    .iter()
                    .map(|keys| keys.iter().map(place).collect())
                    .collect()
            })
            .collect();
        let mut depths = vec![0];
        results[1..].iter().for_each(|results| {
            depths.push(
                1 + results
                    .iter()
                    .flatten()
                    .map(|&next| depths[next])
                    .max()
                    .unwrap_or(0),
            )
        });
        Ok(Self {
            positions: done.iter().map(|(_, position, _)| *position).collect(),
            results,
            depth: depths[depths.len() - 1],
        })
    }

    pub(super) fn start(&self) -> usize {
        self.positions.len() - 1
    }

    /// The roll's number and the result's place in `stem[high,low,c1,…,c6]`, if that is a play from the start.
    pub(super) fn named_play(&self, name: &str, stem: &str) -> Option<(usize, usize)> {
        let numbers = indices(name, stem).filter(|numbers| numbers.len() == 8)?;
        let roll = rolls().position(|(dice, _)| dice == numbers[..2])?;
        Some((
            roll,
            *self.results[self.start()][roll]
                .iter()
                .find(|&&result| self.positions[result] == numbers[2..])?,
        ))
    }

    /// The least mean rolls from each position, times `one`.
    fn means(&self, one: &BigInt) -> Vec<BigInt> {
        let mut means = vec![BigInt::zero()];
        for results in &self.results[1..] {
            let least = |results: &Vec<usize>| {
                results
                    .iter()
                    .map(|&next| &means[next])
                    .min()
                    .cloned()
                    .unwrap_or_default()
            };
            means.push(
                one + results
                    .iter()
                    .zip(rolls())
                    .map(|(results, (_, ways))| least(results) * ways)
                    .sum::<BigInt>()
                    / 36,
            );
        }
        means
    }

    /// The chances of 0, 1, 2, … rolls. Of several best plays, the first is made.
    fn distribution(&self, means: &[BigInt]) -> Vec<Fraction> {
        let (mut ways, mut chances) = (
            BTreeMap::from([(self.start(), BigInt::from(1))]),
            Vec::new(),
        );
        while !ways.is_empty() {
            chances.push(Fraction {
                top: ways.remove(&0).unwrap_or_default(),
                bottom: BigInt::from(36).pow(chances.len() as u32),
            });
            for (position, count) in std::mem::take(&mut ways) {
                for (results, (_, own)) in self.results[position].iter().zip(rolls()) {
                    *ways
                        .entry(
                            results
                                .iter()
                                .copied()
                                .min_by_key(|&next| &means[next])
                                .unwrap_or(0),
                        )
                        .or_default() += &count * own;
                }
            }
        }
        chances
    }
}

pub(super) fn check(
    position: Position,
    opponent: Option<Position>,
    claims: &[Claim],
) -> Result<Proved> {
    let solve = |position: Position| {
        let tree = Tree::new(position)?;
        let one = BigInt::from(36).pow(tree.depth);
        let means = tree.means(&one);
        Ok((tree.distribution(&means), means, one, tree))
    };
    let ((chances, means, one, tree), against) =
        (solve(position)?, opponent.map(solve).transpose()?);
    let subject = format!(
        "the bear-off of {position:?}{}",
        opponent
            .map(|other| format!(" against {other:?}"))
            .unwrap_or_default()
    );
    let opening = format!(
        "In {subject}, with the plays that need the fewest rolls on average, where excess[roll,result] is a play's cost in rolls:"
    );
    let sum = |chances: &[Fraction]| {
        chances
            .iter()
            .fold(Fraction::whole(0), |sum, chance| (&sum + chance).reduced())
    };
    let over_one = |top: BigInt| Fraction {
        top,
        bottom: one.clone(),
    };
    let mean = over_one(means[tree.start()].clone());
    Proved::from_claims(opening, subject, claims, |name| {
        let time = |stem: &str| {
            indices(name, stem)
                .filter(|index| index.len() == 1)
                .map(|index| index[0])
        };
        let value = match (
            name,
            time("exactly"),
            time("within"),
            tree.named_play(name, "excess"),
            &against,
        ) {
            ("mean", ..) => mean.clone(),
            ("wastage", ..) => {
                &(&mean * &Fraction::new(49, 6)?)
                    - &Fraction::whole(order(&position).iter().sum::<usize>())
            }
            ("one-sided-win", .., Some((others, ..))) => {
                let wins = |(rolls, chance): (usize, &Fraction)| {
                    chance * &sum(others.get(rolls..).unwrap_or_default())
                };
                sum(&chances.iter().enumerate().map(wins).collect::<Vec<_>>())
            }
            (_, Some(rolls), ..) => chances.get(rolls).cloned().unwrap_or(Fraction::whole(0)),
            (_, _, Some(rolls), ..) => sum(&chances[..=rolls.min(chances.len() - 1)]),
            (.., Some((roll, result)), _) => over_one(
                tree.results[tree.start()][roll]
                    .iter()
                    .map(|&other| &means[result] - &means[other])
                    .max()
                    .unwrap_or_default(),
            ),
            _ => return Ok(None),
        };
        Ok(Some(Known::Exact(value)))
    })
}
