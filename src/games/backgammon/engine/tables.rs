//! The exact tables of the bear-off, as the search reads them.

use std::sync::LazyLock;

use rug::Rational;

use crate::games::backgammon::checkers::Sides;
use crate::games::backgammon::cube::Cube;
use crate::games::backgammon::one_sided::OneSidedDatabase;
use crate::games::backgammon::position::{MAX_CHECKERS, Position};
use crate::games::backgammon::race_table::{self, RaceTable};
use crate::games::backgammon::side::{Turn, reachable_from};
use crate::runtime::Context;
use crate::runtime::error::Result;

/// More rolls than this are less likely than single precision can show.
const MAX_ROLLS: usize = 24;
/// A two-sided table is made if it takes some tenths of a second at most.
const MAX_PAIRS: usize = 250_000;
const MAX_TWO_SIDED_CHECKERS: usize = 8;

/// By a position's index, the probability that it takes more than 0, 1, 2, … rolls.
static UNFINISHED: LazyLock<Vec<[f32; MAX_ROLLS]>> = LazyLock::new(|| {
    let database = OneSidedDatabase::solve(MAX_CHECKERS, &Context::new());
    database.expect("nothing stops a new context").unfinished()
});

/// The one-sided table, and perhaps the two-sided one of all that can follow some position.
#[derive(Debug, Default)]
pub(super) struct Tables {
    two_sided: Option<Box<dyn RaceTable>>,
}

/// The roller's and the opponent's positions, if both are home and no gammon is possible.
#[inline]
fn bear_offs(sides: &Sides) -> Option<[Position; 2]> {
    let (roller, opponent) = (sides.roller.at_home()?, sides.opponent.at_home()?);
    // Two rolls always bear off a checker, and never more than eight.
    let (one, other) = (roller.checkers(), opponent.checkers());
    (one.max(other) < MAX_CHECKERS || one.min(other) > 8).then_some([roller, opponent])
}

impl Tables {
    /// With the two-sided table of `sides`, if that is small.
    pub(super) fn of(sides: &Sides, context: &Context) -> Result<Self> {
        let is_short = |sides: &[Position; 2]| {
            sides
                .iter()
                .all(|side| side.checkers() <= MAX_TWO_SIDED_CHECKERS)
        };
        let mut two_sided = None;
        if let Some([roller, opponent]) = bear_offs(sides).filter(is_short) {
            let (first, second) = (
                reachable_from(roller, context)?,
                reachable_from(opponent, context)?,
            );
            if first.len() * second.len() <= MAX_PAIRS {
                two_sided = Some(race_table::solve(first, second, context)?);
            }
        }
        Ok(Self { two_sided })
    }

    fn turn(&self, [roller, opponent]: [Position; 2]) -> Option<(&dyn RaceTable, Turn)> {
        let table = self.two_sided.as_deref()?;
        let [first, second] = table.sides();
        let turn = |roller, one, other| {
            let places = [first.place(one)?, second.place(other)?];
            Some((table, Turn { roller, places }))
        };
        turn(0, roller, opponent).or_else(|| turn(1, opponent, roller))
    }

    pub(super) fn is_two_sided(&self, sides: &Sides) -> bool {
        bear_offs(sides).is_some_and(|positions| self.turn(positions).is_some())
    }

    /// The roller's probability of winning. Without a two-sided table, each side is taken to play
    /// for the fewest rolls.
    #[inline]
    pub(super) fn win(&self, sides: &Sides) -> Option<f32> {
        let positions = bear_offs(sides)?;
        if let Some((table, turn)) = self.turn(positions) {
            return Some(((1. + table.cubeless(turn)) / 2.) as f32);
        }
        let [roller, opponent] = positions.map(|side| &UNFINISHED[side.index()]);
        let wins = (1..MAX_ROLLS).map(|t| (roller[t - 1] - roller[t]) * opponent[t - 1]);
        Some(wins.sum())
    }

    /// The roller's equity for money with no double in this turn, from the two-sided table.
    pub(super) fn equity(&self, sides: &Sides, cube: Cube) -> Option<f64> {
        let (table, turn) = self.turn(bear_offs(sides)?)?;
        Some(Rational::to_f64(&table.equities(turn).of(cube)))
    }
}
