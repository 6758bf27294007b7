use rug::ops::Pow;
use rug::{Integer, Rational};

use super::fraction::{Denominators, Fraction};
use super::modular::Field;
use super::solve::LARGEST_ELIMINATED_BLOCK;
use super::system::{Block, Shape};
use super::*;
use crate::number::Whole;
use crate::testing::random_integer;

fn rationals(values: Vec<Fraction>) -> Vec<Rational> {
    values.iter().map(Fraction::to_rational).collect()
}

fn assert_solves(system: &System, solution: &[Rational]) {
    for (row, value) in solution.iter().enumerate() {
        let linked = system.links.row(row).map(|(column, link)| link.to_integer() * solution[column].clone());
        let right = linked.sum::<Rational>() + system.constants[row].to_integer();
        assert_eq!(system.diagonal[row].to_integer() * value.clone(), right, "row {row}");
    }
}

/// A strictly diagonally dominant system on the given graph.
fn dominant(random: &mut fastrand::Rng, graph: Vec<Vec<usize>>, entry_bits: usize, constant_bits: usize) -> System {
    let mut system = System::new();
    for (row, mut columns) in graph.into_iter().enumerate() {
        columns.sort_unstable();
        columns.dedup();
        columns.retain(|&column| column != row);
        let links: Vec<Integer> = columns.iter().map(|_| random_integer(random, entry_bits) + 1).collect();
        let diagonal = links.iter().sum::<Integer>() + random.u32(1..4);
        let constant = random_integer(random, constant_bits) * random.i32(-1..=1);
        system.push(diagonal.into(), constant.into(), columns.into_iter().zip(links.into_iter().map(Whole::from)));
    }
    system
}

fn random_graph(random: &mut fastrand::Rng, size: usize, degree: usize) -> Vec<Vec<usize>> {
    (0..size).map(|_| (0..random.usize(0..=degree)).map(|_| random.usize(..size)).collect()).collect()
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
            assert_solves(&system, &rationals(solve(&system, method).unwrap()));
        }
    }
}

#[test]
fn both_shapes_are_solved_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(7);
    let ring = (0..300).map(|row| (1..6).map(|step| (row + step) % 300).collect()).collect();
    let grid = (0..400).map(|row| [1, 20, 380, 399].map(|step| (row + step) % 400).to_vec()).collect();
    let mut wheel: Vec<Vec<usize>> = (0..400).map(|row| vec![0, (row + 1) % 400, (row + 399) % 400]).collect();
    wheel[0] = (0..400).collect();
    for (graph, is_bordered) in [(ring, true), (grid, false), (wheel, false)] {
        let system = dominant(&mut random, graph, 2, 3);
        assert_eq!(Block::ordered(&system).shape == Shape::Bordered, is_bordered);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_solves(&system, &rationals(pool.install(|| solve(&system, Method::Auto)).unwrap()));
        }
    }
}

/// a·x = c + y and b·y = x
fn pair(a: Integer, b: Integer, c: Integer) -> Block {
    let mut system = System::new();
    system.push(a.into(), c.into(), [(1, Whole::ONE)]);
    system.push(b.into(), Whole::ZERO, [(0, Whole::ONE)]);
    Block::ordered(&system)
}

fn prime(index: usize) -> Integer {
    Field::nth(index).unwrap().prime().into()
}

#[test]
fn a_prime_that_kills_a_pivot_is_replaced() {
    let kills_the_first_pivot = pair(prime(0) * prime(1), prime(0) * prime(1), 1.into());
    let kills_the_determinant = pair(prime(0) * prime(1) + 1, 1.into(), 1.into());
    for block in [kills_the_first_pivot, kills_the_determinant] {
        let (solution, setbacks) = lifting::solve(&block, &mut Denominators::new()).unwrap();
        assert_eq!(setbacks.unlucky_primes, 2);
        assert_solves(&block.system, &rationals(solution));
    }
}

#[test]
fn an_early_stop_that_guesses_wrong_goes_on() {
    // x = y = 5 + p^9 looks like 5 for nine digits.
    let block = pair(2.into(), 1.into(), prime(0).pow(9) + 5);
    let (solution, setbacks) = lifting::solve(&block, &mut Denominators::new()).unwrap();
    assert!(setbacks.wrong_guesses > 0);
    assert_eq!(rationals(solution)[0], prime(0).pow(9) + 5);
}

#[test]
fn substitution_keeps_short_answers_short() {
    let mut system = System::new();
    system.push(Whole::ONE, Whole::ONE, []);
    for row in 1..5000 {
        system.push(Whole::Word(row + 1), Whole::ZERO, [(row as usize - 1, Whole::Word(row))]);
    }
    let solution = solve(&system, Method::Auto).unwrap();
    assert!(solution.iter().all(|value| value.denominator.significant_bits() <= 128));
    assert_eq!(rationals(solution)[4999], Rational::from((1, 5000)));
}
