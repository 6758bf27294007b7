use std::collections::BTreeSet;

use rug::Rational;

use super::*;
use crate::linalg::Method;
use crate::number::Value;

fn random_board(random: &mut fastrand::Rng, last: usize, dice: &str) -> Board {
    let overshoot = [Overshoot::Stay, Overshoot::Win, Overshoot::Bounce][random.usize(..3)];
    let mut board = Board::new(last, dice.parse().unwrap(), overshoot, &[]).unwrap();
    for _ in 0..random.usize(..=last / 2) {
        board.add(random.usize(1..last), random.usize(..=last)).ok();
    }
    board
}

/// Infinity comes last.
fn mean(board: &Board, flips: BTreeSet<usize>) -> (bool, Rational) {
    match Game::new(board.clone(), flips, Method::Elimination)
        .mean()
        .unwrap()
    {
        Value::Exact(mean) => (false, mean),
        _ => (true, Rational::new()),
    }
}

#[test]
fn the_function_at_a_random_point_is_the_direct_solve() {
    let (mut random, mut finite) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let (last, face, own, other) = (
            random.usize(4..40),
            random.u64(1..=4),
            random.u32(1..50),
            random.u32(1..50),
        );
        let board = random_board(&mut random, last, "d4");
        let faces: Vec<String> = (1..=4)
            .map(|roll| format!("{roll}:{}", if roll == face { own } else { other }))
            .collect();
        let direct = mean(
            &Board {
                dice: format!("d{{{}}}", faces.join(",")).parse().unwrap(),
                ..board.clone()
            },
            BTreeSet::new(),
        );
        let function = FixedDie::new(&board, face).unwrap().mean().unwrap();
        let value = function.map(|function| {
            function
                .at(&Rational::from((own, own + 3 * other)))
                .unwrap()
        });
        finite += usize::from(value.is_some());
        assert_eq!(
            (value.is_none(), value.unwrap_or_default()),
            direct,
            "{board:?}"
        );
    }
    assert!(finite > 40);
}

#[test]
fn the_optimal_strategy_is_the_best_of_all() {
    let (mut random, mut rescued) = (fastrand::Rng::with_seed(2), 0);
    for round in 0..120 {
        let last = random.usize(3..9);
        let board = random_board(&mut random, last, ["d2", "d3", "d{2}", "d{0,3}"][round % 4]);
        let subset = |bits: usize| {
            (1..last)
                .filter(|square| bits >> (square - 1) & 1 == 1)
                .collect()
        };
        let best = (0..1 << (last - 1))
            .map(|bits| mean(&board, subset(bits)))
            .min()
            .unwrap();
        assert_eq!(
            mean(&board, Strategy::Optimal.flips(&board).unwrap()),
            best,
            "{board:?}"
        );
        rescued += usize::from(!best.0 && mean(&board, BTreeSet::new()).0);
    }
    assert!(
        rescued > 5,
        "the coin is often the only way to end the game"
    );
}

#[test]
fn rank_one_updates_find_what_a_solve_for_each_jump_finds() {
    let (mut random, mut endless) = (fastrand::Rng::with_seed(3), 0);
    for round in 0..80 {
        let last = random.usize(4..14);
        let board = random_board(
            &mut random,
            last,
            ["d2", "d3", "d{2}", "d{0,1,3}"][round % 4],
        );
        let before = mean(&board, BTreeSet::new());
        let Ok(found) = paradoxes(&board) else {
            assert!(before.0);
            continue;
        };
        let mut expected = BTreeSet::new();
        for (from, to) in (1..last).flat_map(|from| (1..=last).map(move |to| (from, to))) {
            let mut changed = board.clone();
            let after = changed
                .add(from, to)
                .map(|()| mean(&changed, BTreeSet::new()));
            expected.extend(
                after
                    .ok()
                    .filter(|after| after.cmp(&before) == to.cmp(&from))
                    .map(|after| (from, to, after)),
            );
        }
        endless += expected.iter().filter(|(.., after)| after.0).count();
        let found = found.into_iter().flatten().map(|jump| {
            (
                jump.from,
                jump.to,
                (jump.mean.is_none(), jump.mean.unwrap_or_default()),
            )
        });
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{board:?}");
    }
    assert!(endless > 5);
}
