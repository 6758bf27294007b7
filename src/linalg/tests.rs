use rug::ops::Pow;
use rug::{Integer, Rational};

use super::block::Block;
use super::fraction::{Denominators, Fraction};
use super::modular::Field;
use super::solve::LARGEST_ELIMINATED_BLOCK;
use super::*;
use crate::number::Whole;
use crate::testing::random_integer;

fn rationals(values: Vec<Fraction>) -> Vec<Rational> {
    values.iter().map(Fraction::to_rational).collect()
}

fn assert_solves(system: &System, solution: &[Rational]) {
    for (row, value) in solution.iter().enumerate() {
        let linked = system
            .links
            .row(row)
            .map(|(column, link)| link.to_integer() * solution[column].clone());
        let right = linked.sum::<Rational>() + system.constants[row].to_integer();
        assert_eq!(
            system.diagonal[row].to_integer() * value.clone(),
            right,
            "row {row}"
        );
    }
}

/// A strictly diagonally dominant system on the given graph.
fn dominant(
    random: &mut fastrand::Rng,
    graph: Vec<Vec<usize>>,
    entry_bits: usize,
    constant_bits: usize,
) -> System {
    let mut system = System::new();
    for (row, mut columns) in graph.into_iter().enumerate() {
        columns.sort_unstable();
        columns.dedup();
        columns.retain(|&column| column != row);
        let links: Vec<Integer> = columns
            .iter()
            .map(|_| random_integer(random, entry_bits) + 1)
            .collect();
        let diagonal = links.iter().sum::<Integer>() + random.u32(1..4);
        let constant = random_integer(random, constant_bits) * random.i32(-1..=1);
        system.push(
            diagonal.into(),
            constant.into(),
            columns.into_iter().zip(links.into_iter().map(Whole::from)),
        );
    }
    system
}

fn random_graph(random: &mut fastrand::Rng, size: usize, degree: usize) -> Vec<Vec<usize>> {
    (0..size)
        .map(|_| {
            (0..random.usize(0..=degree))
                .map(|_| random.usize(..size))
                .collect()
        })
        .collect()
}

#[test]
fn every_method_solves_random_systems() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..300 {
        let size = 1 + round % (6 * LARGEST_ELIMINATED_BLOCK);
        let graph = random_graph(&mut random, size, 2 + round % 7);
        // Entries on both sides of the word limits.
        let entry_bits = [3, 58, 61, 63, 130][random.usize(..5)];
        let constant_bits = [3, 62, 63, 400][random.usize(..4)];
        let system = dominant(&mut random, graph, entry_bits, constant_bits);
        for method in [Method::Auto, Method::Lifting, Method::Elimination] {
            assert_solves(
                &system,
                &rationals(solve(&system, method, &crate::Context::new()).unwrap()),
            );
        }
    }
}

#[test]
fn both_kernels_solve_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(7);
    let ring: Vec<Vec<usize>> = (0..300)
        .map(|row| (1..6).map(|step| (row + step) % 300).collect())
        .collect();
    let grid = (0..400)
        .map(|row| [1, 20, 380, 399].map(|step| (row + step) % 400).to_vec())
        .collect();
    let chords = (0..300)
        .map(|row| {
            [(row + 1) % 300]
                .into_iter()
                .chain((0..8).map(|_| random.usize(..300)))
                .collect()
        })
        .collect();
    let tree = (0..600usize)
        .map(|row| {
            [
                row.saturating_sub(1) / 3,
                3 * row + 1,
                3 * row + 2,
                3 * row + 3,
            ]
            .into_iter()
            .filter(|&other| other < 600)
            .collect()
        })
        .collect();
    let star = (0..600)
        .map(|row| {
            if row == 0 {
                (0..600).collect()
            } else {
                vec![0]
            }
        })
        .collect();
    for (graph, entry_bits, constant_bits, is_bordered) in [
        (
            ring[..40]
                .iter()
                .map(|row| row.iter().map(|other| other % 40).collect())
                .collect(),
            70,
            3,
            false,
        ),
        (ring, 2, 9000, true),
        (grid, 2, 3, true),
        (chords, 2, 3, true),
        (tree, 2, 200, false),
        (star, 2, 3, true),
    ] {
        let system = dominant(&mut random, graph, entry_bits, constant_bits);
        assert_eq!(
            Block::new(&system, &crate::Context::new())
                .unwrap()
                .sparse
                .is_none(),
            is_bordered,
            "{}",
            system.size()
        );
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            assert_solves(
                &system,
                &rationals(
                    pool.install(|| solve(&system, Method::Auto, &crate::Context::new()))
                        .unwrap(),
                ),
            );
        }
    }
}

/// Solves a strongly connected system by lifting, as if the length of its constants were no guide.
fn lifted(system: &System) -> lifting::Course {
    let block = Block {
        excess_bits: 0,
        ..Block::new(system, &crate::Context::new()).unwrap()
    };
    let (solution, course) =
        lifting::solve(&block, &mut Denominators::new(), &crate::Context::new()).unwrap();
    assert_solves(
        system,
        &block
            .position
            .iter()
            .map(|&place| solution[place].to_rational())
            .collect::<Vec<_>>(),
    );
    course
}

/// a·x = c + y and b·y = x
fn lifted_pair(a: Integer, b: Integer, c: Integer) -> lifting::Course {
    let mut system = System::new();
    system.push(a.into(), c.into(), [(1, Whole::ONE)]);
    system.push(b.into(), Whole::ZERO, [(0, Whole::ONE)]);
    lifted(&system)
}

#[test]
fn lanes_take_long_answers_up_to_their_largest_coefficients() {
    let mut random = fastrand::Rng::with_seed(14);
    for (entry_bits, constant_bits, fits) in
        [(1, 3, true), (22, 29, true), (25, 3, false), (1, 31, false)]
    {
        let band = (0..130)
            .map(|row| (1..34).map(|step| (row + step) % 130).collect())
            .collect();
        let course = lifted(&dominant(&mut random, band, entry_bits, constant_bits));
        assert_eq!(course.is_vectorised, fits && modular::lanes::has_vectors());
    }
}

fn prime(index: usize) -> Integer {
    Field::nth(index).unwrap().prime().into()
}

#[test]
fn a_prime_that_kills_a_pivot_is_replaced() {
    let mut ring = System::new();
    (0..20).for_each(|row| {
        ring.push(
            (prime(0) * prime(1)).into(),
            Whole::ONE,
            [((row + 1) % 20, Whole::ONE)],
        )
    });
    assert_eq!(lifted(&ring).unlucky_primes, 2);
    // The determinant is ab − 1, with long rows and with short ones.
    assert_eq!(
        lifted_pair(prime(0) * prime(1) + 1, 1.into(), 1.into()).unlucky_primes,
        2
    );
    assert_eq!(
        lifted_pair(prime(0) + 1, 1.into(), 1.into()).unlucky_primes,
        1
    );
}

#[test]
fn an_early_stop_that_guesses_wrong_goes_on() {
    // x = y = 5 + p^9 looks like 5 for nine digits.
    assert!(lifted_pair(2.into(), 1.into(), prime(0).pow(9) + 5).wrong_guesses > 0);
}

#[test]
fn substitution_keeps_short_answers_short() {
    let mut system = System::new();
    system.push(Whole::ONE, Whole::ONE, []);
    for row in 1..5000 {
        system.push(
            Whole::Word(row + 1),
            Whole::ZERO,
            [(row as usize - 1, Whole::Word(row))],
        );
    }
    let solution = solve(&system, Method::Auto, &crate::Context::new()).unwrap();
    assert!(
        solution
            .iter()
            .all(|value| value.denominator.significant_bits() <= 128)
    );
    assert_eq!(rationals(solution)[4999], Rational::from((1, 5000)));
}
