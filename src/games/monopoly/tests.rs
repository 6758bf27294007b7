use rug::ops::Pow;
use rug::{Integer, Rational};

use super::extrapolation::extrapolate;
use super::polynomial::Identity;
use super::*;
use crate::number::decimal::{magnitude, scale_of_ten};
use crate::testing::random_dice;
use crate::{Dice, Error, Method};

fn board(squares: u64, dice: &str) -> CornerBoard {
    CornerBoard::new(squares, dice.parse().unwrap()).unwrap()
}

#[test]
fn lifting_elimination_and_the_polynomial_method_agree() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut within_theorem = 0;
    for _ in 0..250 {
        let (squares, dice) = (4 * random.u64(1..25), random_dice(&mut random, 14));
        let board = CornerBoard::new(squares, dice.clone()).unwrap();
        let lifted = board.stationary(Method::Lifting).unwrap();
        let eliminated = board.stationary(Method::Elimination).unwrap();
        assert_eq!(lifted.numerators, eliminated.numerators, "{squares} {dice}");
        let regions = board.regions().unwrap();
        for region in Region::ALL {
            assert_eq!(
                *regions.share(region),
                region.share(&lifted),
                "{squares} {dice}"
            );
        }
        assert_eq!(
            board.has_several_classes(),
            board.chain().unwrap().closed_classes().len() > 1,
            "{squares} {dice}"
        );
        if let Ok(steps) = Asymptotics::steps_within_theorem(&dice) {
            let upper = Identity::find(&steps, squares / 2)
                .unwrap()
                .upper(&steps, squares / 2);
            assert_eq!(upper, regions.upper, "{squares} {dice}");
            within_theorem += 1;
        }
    }
    assert!((150..250).contains(&within_theorem));
}

fn error(theorem: &Asymptotics, squares: u64, dice: &Dice) -> Rational {
    let upper = CornerBoard::new(squares, dice.clone())
        .unwrap()
        .regions()
        .unwrap()
        .upper;
    (upper - theorem.approximation(&squares.into())).abs()
}

#[test]
fn the_bound_holds_on_random_dice_at_any_stride() {
    let mut random = fastrand::Rng::with_seed(11);
    for round in 0..300 {
        let dice = random_dice(&mut random, 9);
        let Ok(theorem) = Asymptotics::new(&dice) else {
            continue;
        };
        let half = 2 * random.u64(1..[6, 60, 1500][round % 3]);
        let error = error(&theorem, 2 * half, &dice);
        let printed = theorem.bound_exponent(2 * half).unwrap();
        assert!(
            error <= printed.map_or_else(Rational::new, |k| scale_of_ten(k.to_i64().unwrap())),
            "{half} {dice}"
        );

        let stride = random.u64(1..half.min(80));
        let factor = Rational::from((half + 3 * theorem.steps.largest() - 4, 2 * half));
        let decay =
            contraction::coefficient(&theorem.steps, stride).pow(((half - 1) / stride) as u32);
        assert!(error <= factor * decay, "{half} {dice} {stride}");
    }
}

#[test]
fn the_bound_is_nearly_sharp_on_the_largest_board_of_the_paper() {
    for dice in ["1d6", "2d6", "3d6"] {
        let dice: Dice = dice.parse().unwrap();
        let theorem = Asymptotics::new(&dice).unwrap();
        let truth = magnitude(&error(&theorem, 16384, &dice)).unwrap();
        let bound = theorem.bound_exponent(16384).unwrap().unwrap();
        assert!(truth < bound && bound * 100u32 <= truth * 95);
    }
}

#[test]
fn the_two_sided_die_has_its_closed_form() {
    for squares in (4..200).step_by(4) {
        let rest = Rational::from((
            squares - 4,
            (Integer::from(2).pow(squares / 2 + 1) + 1) * 4 * squares,
        ));
        let expected = Rational::from((3, 4)) - Rational::from((5, 3 * squares)) + rest;
        assert_eq!(
            board(squares.into(), "1d2").regions().unwrap().upper,
            expected
        );
    }
}

#[test]
fn extrapolation_names_the_limit_only_when_the_values_show_it() {
    let limit_from = |sizes: &[u64], dice: &str| {
        let cells: Vec<_> = sizes
            .iter()
            .map(|&n| (Integer::from(n), board(n, dice).regions().unwrap().upper))
            .collect();
        extrapolate(cells.iter().map(|(n, upper)| (n, upper)).collect()).map(|found| found.fraction)
    };
    assert_eq!(
        limit_from(&[1024, 256, 512], "3d6"),
        Some(Some(Rational::from((21, 40))))
    );
    assert_eq!(
        limit_from(&[400, 404, 408], "1d6"),
        Some(Some(Rational::from((7, 12))))
    );
    assert_eq!(limit_from(&[40, 60, 80], "3d6"), Some(None));
    assert_eq!(limit_from(&[256, 512], "3d6"), Some(None));
    assert_eq!(limit_from(&[256, 256], "3d6"), None);
}

#[test]
fn an_answer_that_cannot_fit_is_refused_before_any_work() {
    assert!(matches!(
        board(1 << 22, "3d6").stationary(Method::Auto),
        Err(Error::Limit(_))
    ));
    assert!(matches!(
        board(1 << 23, "1d2").regions(),
        Err(Error::Limit(_))
    ));
}
