use std::collections::BTreeSet;

use proptest::prelude::*;

use super::checkers::Sides;
use super::*;
use crate::testing::seeded;

/// Each side's checkers from its own point 1 to its bar, the roller's first.
type Counts = [[u8; 25]; 2];

fn board(counts: &Counts) -> Board {
    let [roller, opponent] = counts.map(|side| side.map(|count| count.to_string()).join(","));
    Board::from_counts(&roller, &opponent).unwrap()
}

/// Short reaches give bear-offs, and repeated places give closed points.
fn counts() -> impl Strategy<Value = Counts> {
    let side = || {
        let reach = prop::sample::select(vec![3usize, 6, 8, 25, 25, 25]);
        reach.prop_flat_map(|reach| prop::collection::vec((0..reach, 1..4u8), 1..9))
    };
    (side(), side(), 0..3usize).prop_map(|(roller, mut opponent, back)| {
        let mut counts = [[0; 25]; 2];
        // Some of the opponent's checkers stand in the roller's home board.
        for (place, _) in opponent.iter_mut().take(back) {
            *place = 24 - *place % 7;
        }
        for (side, stacks) in [(1, opponent), (0, roller)] {
            for (place, count) in stacks {
                if place == 24 || counts[1 - side][23 - place] == 0 {
                    counts[side][place] += count.min(15 - counts[side].iter().sum::<u8>());
                }
            }
        }
        counts
    })
}

/// The rules for one die, as a rule book words them.
fn naive_step(mut counts: Counts, from: usize, die: usize) -> Option<Counts> {
    let [mine, theirs] = &mut counts;
    let has_any_above = |point: usize| mine[point..].iter().any(|&count| count > 0);
    if mine[from - 1] == 0 || (from < 25 && mine[24] > 0) {
        return None;
    }
    if from <= die {
        if has_any_above(6) || (from < die && has_any_above(from)) {
            return None;
        }
    } else {
        let to = from - die;
        match theirs[24 - to] {
            0 => {}
            1 => (theirs[24 - to], theirs[24]) = (0, theirs[24] + 1),
            _ => return None,
        }
        mine[to - 1] += 1;
    }
    mine[from - 1] -= 1;
    Some(counts)
}

/// Every order of the dice and of the checkers.
fn naive_results(counts: Counts, Roll { high, low }: Roll) -> BTreeSet<Counts> {
    let after = |dice: &[usize]| {
        dice.iter().fold(BTreeSet::from([counts]), |reached, &die| {
            let steps =
                |&counts: &Counts| (1..=25).filter_map(move |from| naive_step(counts, from, die));
            reached.iter().flat_map(steps).collect()
        })
    };
    let by_preference = match high == low {
        true => Vec::from_iter((1..=4).rev().map(|times| after(&[high; 4][..times]))),
        false => vec![
            &after(&[high, low]) | &after(&[low, high]),
            after(&[high]),
            after(&[low]),
        ],
    };
    by_preference
        .into_iter()
        .find(|results| !results.is_empty())
        .unwrap_or_default()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_generator_agrees_with_a_naive_one(counts in counts()) {
        let (board, mut hits) = (board(&counts), 0);
        for roll in Roll::all() {
            let result = |play: &LegalPlay| {
                let Sides { roller, opponent } = play.after.sides;
                [opponent.counts(), roller.counts()]
            };
            let mut found = Vec::from_iter(board.plays(roll).iter().map(result));
            found.sort_unstable();
            let expected = naive_results(counts, roll);
            hits += roll.ways() * usize::from(expected.iter().any(|after| after[1] != counts[1]));
            prop_assert_eq!(found, Vec::from_iter(expected), "{}", roll);
        }
        prop_assert_eq!(board.hit(), rug::Rational::from((hits, 36)));
    }

    #[test]
    fn plays_and_positions_are_read_as_they_are_written(counts in counts()) {
        let board = board(&counts);
        for roll in Roll::all() {
            for play in board.plays(roll) {
                let text = play.to_string();
                let read = notation::read(&board.sides, roll, &Vec::from_iter(text.split(' ')))?;
                prop_assert_eq!(read.after, play.after.sides, "{}", text);
                prop_assert_eq!(play.after.to_string().parse::<Board>()?.sides, play.after.sides);
            }
        }
    }
}

#[test]
fn a_hit_on_the_way_is_read_only_where_it_is_clear() {
    // The roller is on 13 and 24, and the opponent has blots on the roller's 7, 12, 18 and 20.
    let mut counts = [[0; 25]; 2];
    (counts[0][12], counts[0][23]) = (1, 1);
    for point in [7, 12, 18, 20] {
        counts[1][24 - point] = 1;
    }
    let sides = board(&counts).sides;
    let read = |roll: &str, text: &str| match notation::read(
        &sides,
        roll.parse().unwrap(),
        &Vec::from_iter(text.split(' ')),
    ) {
        Ok(play) => notation::written(&sides, &play),
        Err(error) => error.to_string(),
    };
    for (roll, text, expected) in [
        ("65", "24/13", "24/13"),
        ("65", "24/18 18/13", "24/18*/13"),
        ("65", "24/13*", "24/18*/13"),
        ("66", "24/12 13/1", "24/18*/12* 13/7*/1"),
        ("64", "24/14", "may be 24/18*/14 or 24/20*/14"),
        ("53", "24/16*", "not a legal play"),
        ("53", "24/19", "not a legal play"),
        ("53", "19/24 13/10", "not a move"),
    ] {
        let found = read(roll, text);
        assert!(
            found == expected || (expected.contains('a') && found.contains(expected)),
            "{text}: {found}"
        );
    }
}
