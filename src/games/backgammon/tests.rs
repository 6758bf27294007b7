use rug::Rational;

use super::*;

#[test]
fn the_index_numbers_the_positions_and_every_play_lowers_it() {
    let all = Position::all(MOST_CHECKERS);
    assert!(
        all.len() == 54264
            && all
                .iter()
                .enumerate()
                .all(|(index, position)| position.index() == index)
    );
    for (position, roll) in all[1..]
        .iter()
        .step_by(211)
        .flat_map(|&position| Roll::all().map(move |roll| (position, roll)))
    {
        let named: Vec<Position> = position
            .plays(roll)
            .into_iter()
            .map(|(after, _)| after)
            .collect();
        assert_eq!(named, position.results(roll));
        assert!(named.iter().all(|after| after.index() < position.index()));
    }
}

#[test]
fn minima_die_by_die_are_those_over_all_plays() {
    let (table, mut random) = (OneSided::new(MOST_CHECKERS), fastrand::Rng::with_seed(4));
    for position in (0..200).map(|_| table.positions[random.usize(1..54264)]) {
        let rest: Rational = Roll::all()
            .map(|roll| table.ranked_plays(position, roll).swap_remove(0).0 * roll.ways())
            .sum();
        assert_eq!(table.mean(position), rest / 36u32 + 1u32);
        let by_distribution: Rational = (0..40)
            .map(|rolls| table.chance(position, rolls).unwrap() * rolls)
            .sum();
        assert_eq!(table.mean(position), by_distribution);
    }
}

#[test]
fn a_race_alone_agrees_with_the_whole_table() {
    let (all, mut random) = (
        TwoSided::of_all(4, &crate::Context::new()).unwrap(),
        fastrand::Rng::with_seed(5),
    );
    for _ in 0..40 {
        let [roller, opponent] = [(); 2].map(|()| all.positions()[random.usize(..209)]);
        let (alone, whole) = (
            TwoSided::of_race(roller, opponent, &crate::Context::new())
                .unwrap()
                .equities(roller, opponent),
            all.equities(roller, opponent),
        );
        assert!(
            Cube::ALL
                .iter()
                .all(|&cube| alone.of(cube) == whole.of(cube))
        );
        assert!(
            whole.of(Cube::Opponents) <= whole.of(Cube::Centred)
                && whole.of(Cube::Centred) <= whole.of(Cube::Owned)
        );
    }
}

#[test]
fn two_sided_play_agrees_with_one_sided_play_where_there_is_little_to_choose() {
    // Checkers on point 1 leave nothing to choose, and against them the fewest rolls are nearly best.
    let (single, stacked) = (OneSided::new(MOST_CHECKERS), Position([15, 0, 0, 0, 0, 0]));
    assert_eq!(
        TwoSided::of_race(stacked, stacked, &crate::Context::new())
            .unwrap()
            .equities(stacked, stacked)
            .win(),
        single.race(stacked, stacked).unwrap()
    );
    let spread = Position([0, 0, 0, 0, 0, 7]);
    let gain = TwoSided::of_race(spread, stacked, &crate::Context::new())
        .unwrap()
        .equities(spread, stacked)
        .win()
        - single.race(spread, stacked).unwrap();
    assert!(gain >= 0 && gain < Rational::from((1, 1000)));
}
