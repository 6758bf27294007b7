//! The library, used from outside.

use markovq::{Chain, Error, Method, Rational};

fn chain(rows: &[&[(usize, &str)]]) -> Result<Chain, Error> {
    Chain::from_rows(rows.iter().map(|row| {
        row.iter()
            .map(|(to, probability)| (*to, probability.parse().unwrap()))
    }))
}

#[test]
fn what_is_not_a_chain_is_named() {
    for (rows, words) in [
        (&[][..], "at least one state"),
        (&[&[(0, "4/5")][..]], "sum to 4/5"),
        (&[&[(0, "3/2"), (0, "-1/2")]], "-1/2"),
        (&[&[(1, "1")]], "moves to 1"),
    ] {
        assert!(
            matches!(chain(rows), Err(Error::Input(message)) if message.contains(words)),
            "{words}"
        );
    }
}

#[test]
fn each_closed_class_has_its_own_distribution() {
    let chain = chain(&[
        &[(1, "1/2"), (3, "1/2")],
        &[(2, "1")],
        &[(1, "1/3"), (2, "2/3"), (3, "0")],
        &[(3, "1")],
    ])
    .unwrap();
    assert!(matches!(chain.stationary(), Err(Error::Input(_))));
    assert!(matches!(
        chain.stationary_within(0, Method::Auto),
        Err(Error::Input(_))
    ));
    let shares = chain
        .stationary_within(2, Method::Auto)
        .unwrap()
        .probabilities();
    assert_eq!(
        shares.iter().map(Rational::to_string).collect::<Vec<_>>(),
        ["0", "1/4", "3/4", "0"]
    );
    assert_eq!(
        chain.after(0, 3).unwrap().probability(1),
        Rational::from((1, 6))
    );
}

#[test]
fn the_methods_agree_on_random_chains() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..200 {
        let states = random.usize(1..40);
        let mut row = || {
            let moves: Vec<(usize, u64)> = (0..random.usize(1..5))
                .map(|_| (random.usize(..states), 1 << random.u32(..62)))
                .collect();
            let total: u64 = moves.iter().map(|(_, weight)| weight).sum();
            moves
                .into_iter()
                .map(|(to, weight)| (to, Rational::from((weight, total))))
                .collect::<Vec<_>>()
        };
        let chain = Chain::from_rows((0..states).map(|_| row())).unwrap();
        for class in chain.closed_classes() {
            let [lifted, eliminated] = [Method::Lifting, Method::Elimination]
                .map(|method| chain.stationary_within(class[0], method).unwrap());
            assert_eq!(lifted.probabilities(), eliminated.probabilities());
            assert_eq!(lifted.total(class), 1);
        }
    }
}
