use super::network::Trace;
use super::*;
use crate::games::backgammon::checkers::Sides;
use crate::games::backgammon::{Action, Cube, Decision, MatchTable, Position, Race};

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}

fn options(games: usize, seed: u64, lookahead: u32) -> RolloutOptions {
    RolloutOptions {
        games,
        seed,
        lookahead,
    }
}

fn bear_off(random: &mut fastrand::Rng, checkers: std::ops::RangeInclusive<usize>) -> Position {
    let mut counts = [0; 6];
    (0..random.usize(checkers)).for_each(|_| counts[random.usize(..6)] += 1);
    Position(counts)
}

/// How many standard errors a rollout is from the exact value, in each of some close races.
fn misses(
    count: usize,
    games: usize,
    lookahead: u32,
    race: impl Fn(&mut fastrand::Rng) -> (Board, f64),
) -> Vec<f64> {
    let (engine, mut random) = (Engine::new(&Context::new()), fastrand::Rng::with_seed(7));
    let races = std::iter::repeat_with(|| race(&mut random));
    let close = races.filter(|(_, exact)| (0.2..0.8).contains(exact));
    let miss = |(seed, (board, exact)): (u64, (Board, f64))| {
        let rollout = engine
            .rollout(&board, options(games, seed, lookahead))
            .unwrap();
        (rollout.probabilities.win.value() - exact) / rollout.win_error.value()
    };
    (0..).zip(close).take(count).map(miss).collect()
}

fn home_race(random: &mut fastrand::Rng) -> (Board, f64) {
    let [roller, opponent] = [(); 2].map(|()| bear_off(random, 2..=4));
    let exact = Race::new(roller, opponent, &Context::new()).unwrap().win();
    (
        Board::from_positions(roller, opponent),
        exact.unwrap().to_f64(),
    )
}

/// One checker each, outside the home board, where the race network's errors make the variance.
/// Every play is forced, so the exact value is a short recursion.
fn race_of_stragglers(random: &mut fastrand::Rng) -> (Board, f64) {
    fn win(sides: Sides, known: &mut std::collections::HashMap<Sides, f64>) -> f64 {
        if sides.points_lost().is_some() || known.contains_key(&sides) {
            return known.get(&sides).copied().unwrap_or(0.);
        }
        let mut lost = 0.;
        for roll in crate::backgammon::Roll::all() {
            lost += roll.ways() as f64 * win(sides.plays(roll)[0].after, known) / 36.;
        }
        *known.entry(sides).or_insert(1. - lost)
    }
    let side = |point: usize| format!("{}1", "0,".repeat(point - 1));
    let board =
        Board::from_counts(&side(random.usize(9..=14)), &side(random.usize(7..=10))).unwrap();
    (board, win(board.sides, &mut Default::default()))
}

#[test]
fn rollouts_cover_the_exact_value_as_often_as_their_errors_say() {
    // Of 200, 136.5 ± 6.6 are within one standard error, and 190.9 ± 2.9 within two.
    for misses in [
        misses(200, 300, 0, home_race),
        misses(200, 300, 2, race_of_stragglers),
    ] {
        let within = |errors: f64| misses.iter().filter(|miss| miss.abs() <= errors).count();
        assert!((117..=156).contains(&within(1.)), "{}", within(1.));
        assert!((182..200).contains(&within(2.)), "{}", within(2.));
    }
    // With an exact table, nothing but luck is left to remove.
    assert!(
        misses(20, 50, 1, home_race)
            .iter()
            .all(|miss| miss.abs() <= 1.)
    );
}

#[test]
fn looking_ahead_reduces_the_variance() {
    let engine = Engine::new(&Context::new());
    let board = "uDuGAxCzbcBgCA".parse().unwrap();
    let [plain, reduced] =
        [0, 2].map(|every| engine.rollout(&board, options(40, 1, every)).unwrap());
    let errors = [plain, reduced].map(|rollout| rollout.cubeless_error.value());
    assert!(3. * errors[1] < errors[0], "{errors:?}");
    let gap = plain.probabilities.cubeless.value() - reduced.probabilities.cubeless.value();
    assert!(gap.abs() < 3. * errors[0]);
}

#[test]
fn rollouts_and_training_depend_on_the_seed_and_not_on_the_threads() {
    let context = Context::new();
    let roll_out = |seed| {
        Engine::new(&context)
            .rollout(&Board::opening(), options(70, seed, 0))
            .unwrap()
    };
    assert_eq!(on_threads(1, || roll_out(5)), on_threads(3, || roll_out(5)));
    assert_ne!(roll_out(5), roll_out(6));

    let train = |seed| Weights::train(3, seed, &context).unwrap().to_bytes();
    assert!(on_threads(1, || train(5)) == on_threads(3, || train(5)));
    assert!(train(5) != train(6));
}

#[test]
fn the_gradient_is_that_of_the_network() {
    let (mut network, sides) = (weights::BUILT_IN.contact.clone(), Sides::opening());
    let (mut gradient, mut trace) = (Weights::zero().contact, Trace::default());
    let win = network.evaluate(&sides, &mut trace).0[0];
    network.backpropagate(&trace, [win * (1. - win), 0., 0., 0., 0.], &mut gradient);
    for (depth, layer) in gradient.layers.iter().enumerate() {
        // A step along the gradient, which should raise the probability by 0.001.
        let squares: f32 = layer
            .weights
            .iter()
            .flat_map(|lanes| lanes.0)
            .map(|slope| slope * slope)
            .sum();
        let before = network.evaluate(&sides, &mut trace).0[0];
        for (weights, slopes) in network.layers[depth].weights.iter_mut().zip(&layer.weights) {
            weights.0 =
                std::array::from_fn(|lane| weights.0[lane] + 0.001 * slopes.0[lane] / squares);
        }
        let rise = network.evaluate(&sides, &mut trace).0[0] - before;
        assert!((0.00085..0.00115).contains(&rise), "layer {depth}: {rise}");
    }
}

#[test]
fn short_bear_offs_get_their_exact_cube_action() {
    let (context, mut random) = (Context::new(), fastrand::Rng::with_seed(3));
    let engine = Engine::new(&context);
    for ply in (0..60).map(|count| count % 3) {
        let [roller, opponent] = [(); 2].map(|()| bear_off(&mut random, 1..=4));
        let race = Race::new(roller, opponent, &context).unwrap();
        let board = Board::from_positions(roller, opponent);
        let found = engine
            .evaluate(&board, ply, &Stakes::money(Cube::Centred))
            .unwrap();
        assert!((found.probabilities.win.value() - race.win().unwrap().to_f64()).abs() < 2e-6);
        for decision in Decision::ALL {
            let (action, gain) = (race.action(decision).unwrap(), race.gain(decision).unwrap());
            assert!((found.gain(decision).unwrap().value() - gain.to_f64()).abs() < 2e-6);
            assert!(
                action == Action::Tie || found.says_yes(decision) == Some(action == Action::Yes)
            );
        }
    }
}

#[test]
fn the_score_decides_the_cube_action_of_a_last_roll() {
    let context = Context::new();
    let table = MatchTable::of_model(9, &(1, 4).into(), &(1, 2).into(), &context).unwrap();
    // The roller wins with 19 throws of the 36, and otherwise loses.
    let board = Board::from_counts("0,1,0,0,1,0", "1,0,0,0,0,0").unwrap();
    let doubles = |away, stake, cube| {
        let stakes = Stakes::in_match(away, stake, cube, &table).unwrap();
        let evaluation = Engine::new(&context).evaluate(&board, 2, &stakes).unwrap();
        let gain = evaluation
            .gain(Decision::Double)
            .map(|gain| gain.value() > 0.);
        let points = crate::backgammon::Score::new(away[1], away[0], stake).and_then(|score| {
            let none = crate::backgammon::Gammons::default();
            crate::backgammon::TakePoints::in_match(&none, &none, score, &table)
        });
        (
            gain,
            points.ok().map(|points| points.double_point * 36u32 < 19),
        )
    };
    let mut answers = std::collections::BTreeSet::new();
    for (roller, opponent) in
        (1..=9).flat_map(|roller| (3..=9).map(move |opponent| (roller, opponent)))
    {
        let (found, exact) = doubles([roller, opponent], 2, Cube::Owned);
        assert_eq!(
            found,
            exact.or(Some(false)),
            "{roller}-away against {opponent}-away"
        );
        answers.insert(found);
    }
    assert_eq!(answers.len(), 2);
    assert_eq!(doubles([5, 1], 1, Cube::Absent).0, None);
}
