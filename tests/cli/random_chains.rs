//! Seeded chains with every kind of structure, against plain powers of their matrices.

use std::cell::Cell;

use markovq::Rational;
use proptest::prelude::*;

use crate::support::{Folder, for_all, with};

/// Few moves a state, so that several classes and periods are common.
pub fn random_weights() -> impl Strategy<Value = Vec<Vec<u32>>> {
    (1..9usize).prop_flat_map(|size| {
        let row = prop::collection::vec((0..size, 1..4u32), 1..4).prop_map(move |moves| {
            let mut row = vec![0; size];
            for (to, weight) in moves {
                row[to] += weight;
            }
            row
        });
        prop::collection::vec(row, size)
    })
}

pub fn as_csv(weights: &[Vec<u32>]) -> String {
    let line = |row: &Vec<u32>| {
        row.iter()
            .map(|weight| format!("{weight}/{}", row.iter().sum::<u32>()))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    weights.iter().map(line).collect()
}

/// p(0), p(1), … in floating point, with the mass at `stop` taken away after each is noted.
fn powers(weights: &[Vec<u32>], start: usize, stop: Option<usize>) -> Vec<Vec<f64>> {
    let first = (0..weights.len())
        .map(|state| f64::from(state == start))
        .collect();
    let step = |before: &Vec<f64>| {
        let from = || (0..weights.len()).filter(|&from| Some(from) != stop);
        let chance = |from: usize, to: usize| {
            f64::from(weights[from][to]) / f64::from(weights[from].iter().sum::<u32>())
        };
        Some(
            (0..weights.len())
                .map(|to| from().map(|from| before[from] * chance(from, to)).sum())
                .collect(),
        )
    };
    std::iter::successors(Some(first), step)
        .take(20_000)
        .collect()
}

fn numbers(folder: &Folder, arguments: &str, names: &str) -> Vec<f64> {
    let values = folder.certified(arguments, names);
    values
        .split(' ')
        .map(|value| {
            value
                .parse::<Rational>()
                .map_or(f64::INFINITY, |exact| exact.to_f64())
        })
        .collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], chain: &str) {
    let is_near = |(found, expected): (&f64, &f64)| {
        found == expected
            || (found - expected).abs() < 1e-6 * (1.0 + found.abs().min(expected.abs()))
    };
    assert!(
        found.iter().zip(expected).all(is_near),
        "{found:?} {expected:?}\n{chain}"
    );
}

#[test]
fn every_answer_agrees_with_powers_of_the_matrix_and_is_certified() {
    let (oscillating, missable) = (Cell::new(0), Cell::new(0));
    let methods = prop::sample::select(&["lifting", "elimination"][..]);
    for_all(
        100,
        (random_weights(), any::<[prop::sample::Index; 2]>(), methods),
        |(weights, ends, method)| {
            let ([start, other], text) =
                (ends.map(|end| end.index(weights.len())), as_csv(&weights));
            let folder = with(&[("m", &text), ("r", &format!("{start},-3/7\n"))]);

            let free = powers(&weights, start, None);
            // 840 is a multiple of every period.
            let mean = free[free.len() - 840..]
                .iter()
                .map(|chances| chances[other])
                .sum::<f64>()
                / 840.0;
            let settles = free[free.len() - 1]
                .iter()
                .zip(&free[free.len() - 2])
                .all(|(now, before)| (now - before).abs() < 1e-9);
            let found = numbers(
                &folder,
                &format!("stationary m --from {start} --method {method}"),
                &format!("pi[{other}] converges"),
            );
            assert_near(&found, &[mean, settles.into()], &text);
            assert_near(
                &numbers(
                    &folder,
                    &format!("after m --from {start} --steps 7"),
                    &format!("p[{other}]"),
                ),
                &[free[7][other]],
                &text,
            );
            let returns: Vec<usize> = (1..100).filter(|&time| free[time][start] > 0.0).collect();
            let period = (1..9)
                .rev()
                .find(|period| !returns.is_empty() && returns.iter().all(|time| time % period == 0))
                .unwrap_or(0);
            assert_near(
                &numbers(&folder, "classify m", &format!("period[{start}]")),
                &[period as f64],
                &text,
            );

            let stopped = powers(&weights, start, Some(other));
            let moment = |power: i32| {
                stopped
                    .iter()
                    .enumerate()
                    .map(|(time, chances)| (time as f64).powi(power) * chances[other])
                    .sum::<f64>()
            };
            let visits = if start == other {
                0.0
            } else {
                stopped.iter().map(|chances| chances[start]).sum()
            };
            let sure = |value: f64| {
                if moment(0) > 1.0 - 1e-9 {
                    value
                } else {
                    f64::INFINITY
                }
            };
            let endless = if stopped[stopped.len() - 840..]
                .iter()
                .any(|chances| chances[start] > 1e-9)
            {
                f64::INFINITY
            } else {
                visits
            };
            let mut within = stopped.iter().scan(0.0, |sum, chances| {
                Some(*sum + chances[other]).inspect(|next| *sum = *next)
            });
            let quantile = within
                .position(|chance| chance >= 0.6180339)
                .map_or(f64::INFINITY, |time| time as f64);
            let expected = [
                moment(0),
                sure(moment(1)),
                sure(moment(2) - moment(1).powi(2)),
                sure(visits * -3.0 / 7.0),
                endless,
                quantile,
            ];
            let question =
                format!("reach m --from {start} --target {other} --reward r --method {method}");
            assert_near(
                &numbers(
                    &folder,
                    &question,
                    &format!(
                        "probability steps variance reward visits[{start}] quantile[0.6180339]"
                    ),
                ),
                &expected,
                &text,
            );
            oscillating.set(oscillating.get() + usize::from(!settles));
            missable.set(missable.get() + usize::from(0.01 < moment(0) && moment(0) < 0.99));
        },
    );
    assert!(
        oscillating.get() > 1 && missable.get() > 1,
        "{oscillating:?} {missable:?}"
    );
}
