//! What a game is played for, and the equity of a position with the cube.
//!
//! The search plays the cube as the rules allow. At its leaves Janowski's model takes over: the
//! equity is a mixture of that with a dead cube and that with a fully live one, in which the
//! probability of winning moves continuously and each player doubles at the other's take point.

use std::sync::Arc;

use super::outcomes::{Outcomes, Payoff};
use super::search::Node;
use super::tables::Tables;
use crate::games::backgammon::cube::Cube;
use crate::games::backgammon::match_equity::{MAX_POINTS, MatchTable};
use crate::games::backgammon::roll::Roll;
use crate::runtime::error::{Error, Result};

/// The weight of the live cube in the mixture, as in the practical take point.
const CUBE_LIFE: f64 = 2. / 3.;
/// For money the redoubles are followed up to this. Each matters a quarter as much as the last.
const MAX_STAKE: i64 = 4096;

/// The score and the cube, as the roller sees them.
#[derive(Clone, Debug)]
pub struct Stakes {
    score: Option<Score>,
    stake: i64,
    pub(super) cube: Cube,
    has_jacoby_rule: bool,
}

#[derive(Clone, Debug)]
struct Score {
    away: [i64; 2],
    /// Twice the probability of winning the match less 1, from losing it to winning it, by points.
    worths: Arc<[f64]>,
    /// Whether those are the opponent's.
    is_turned: bool,
}

impl Stakes {
    /// A game for money, with no beavers. Equities are for each unit of the cube.
    pub fn money(cube: Cube) -> Self {
        Self {
            score: None,
            stake: 1,
            cube,
            has_jacoby_rule: false,
        }
    }

    /// For money, gammons then count only once the cube has been turned.
    #[must_use]
    pub fn with_jacoby_rule(mut self, has_jacoby_rule: bool) -> Self {
        self.has_jacoby_rule = has_jacoby_rule && self.score.is_none();
        self
    }

    /// A game in which the roller and the opponent need the points `away`, with the number `stake`
    /// on the cube. The Crawford game has [`Cube::Absent`]. Equities are scaled so that winning the
    /// stake is 1 and losing it is −1.
    ///
    /// It fails unless each needs 1 to 64 points and the stake is a power of 2, or if the table
    /// lacks a score that can follow or makes a win no better than a loss.
    pub fn in_match(away: [u32; 2], stake: u32, cube: Cube, table: &MatchTable) -> Result<Self> {
        if away
            .iter()
            .any(|&needs| !(1..=MAX_POINTS as u32).contains(&needs))
        {
            let [roller, opponent] = away;
            return Err(Error::input(format!(
                "the players need {roller} and {opponent} points, and each must need 1 to {MAX_POINTS}"
            )));
        }
        if !stake.is_power_of_two() {
            let why = format!("the cube cannot be on {stake}, which is not a power of 2");
            return Err(Error::input(why));
        }
        let [roller, opponent] = away.map(i64::from);
        let worth = |points: i64| {
            let (roller, opponent) = (roller - points.max(0), opponent + points.min(0));
            match points {
                0 => Ok(0.),
                _ => Ok(2.
                    * table
                        .at_score(roller, opponent, away.contains(&1))?
                        .to_f64()
                    - 1.),
            }
        };
        let score = Score {
            away: [roller, opponent],
            worths: (-opponent..=roller).map(worth).collect::<Result<_>>()?,
            is_turned: false,
        };
        let stakes = Self {
            score: Some(score),
            stake: stake.into(),
            ..Self::money(cube)
        };
        if stakes.worth(1) <= stakes.worth(-1) {
            return Err(Error::input(
                "by this table, winning a game gains nothing at this score",
            ));
        }
        Ok(stakes)
    }

    pub(super) fn with_cube(&self, cube: Cube) -> Self {
        Self {
            cube,
            ..self.clone()
        }
    }

    /// As the opponent sees them.
    pub(super) fn turned(&self) -> Self {
        let mut turned = self.with_cube(self.cube.turned());
        if let Some(score) = &mut turned.score {
            score.away.reverse();
            score.is_turned ^= true;
        }
        turned
    }

    /// Once the roller's double has been taken.
    pub(super) fn doubled(&self) -> Self {
        Self {
            stake: 2 * self.stake,
            ..self.with_cube(Cube::Opponents)
        }
    }

    /// Whether the rules let the roller double.
    pub(super) fn has_access(&self) -> bool {
        matches!(self.cube, Cube::Centred | Cube::Owned)
    }

    /// Whether the roller may double, and could gain by it.
    pub(super) fn may_double(&self) -> bool {
        let limit = self.score.as_ref().map_or(MAX_STAKE, |score| score.away[0]);
        self.has_access() && self.stake < limit
    }

    /// To the roller, of winning this multiple of the stake.
    pub(super) fn worth(&self, mut multiple: i64) -> f64 {
        if self.has_jacoby_rule && self.cube == Cube::Centred {
            multiple = multiple.signum();
        }
        let points = multiple * self.stake;
        self.score.as_ref().map_or(points as f64, |score| {
            let points = points.clamp(-score.away[1], score.away[0]);
            match score.is_turned {
                false => score.worths[(score.away[1] + points) as usize],
                true => -score.worths[(score.away[0] - points) as usize],
            }
        })
    }

    /// A worth on the scale on which winning the stake is 1, and losing it is −1.
    pub(super) fn normalised(&self, worth: f64) -> f64 {
        let (win, loss) = (self.worth(1), self.worth(-1));
        (2. * worth - win - loss) / (win - loss)
    }

    /// By which the checkers are played inside a search.
    pub(super) fn payoff(&self) -> Payoff {
        // Under the Jacoby rule a game that ends in a gammon has seldom gone undoubled.
        let stakes = self.with_cube(Cube::Absent);
        let worth = |multiple| stakes.normalised(stakes.worth(multiple)) as f32;
        let more = |multiple: i64| worth(multiple) - worth(multiple - multiple.signum());
        Payoff([2., more(2), more(3), more(-2), more(-3)])
    }

    /// The worth of a position in which the roller may yet double.
    pub(super) fn value(&self, node: &Node, tables: &Tables) -> f64 {
        let no_double = self.without_double(node, tables);
        match self.may_double() && node.sides.points_lost().is_none() {
            true => no_double.max(
                self.doubled()
                    .without_double(node, tables)
                    .min(self.worth(1)),
            ),
            false => no_double,
        }
    }

    /// The worth of a position with no double in this turn.
    pub(super) fn without_double(&self, node: &Node, tables: &Tables) -> f64 {
        if let Some(points) = node.sides.points_lost() {
            return self.worth(-(points as i64));
        }
        if self.score.is_none()
            && let Some(equity) = tables.equity(&node.sides, self.cube)
        {
            return equity * self.worth(1);
        }
        if node.replies.is_empty() {
            return self.by_janowski(node.outcomes);
        }
        let (turned, replies) = (self.turned(), node.replies.iter().zip(Roll::all()));
        let worths = replies.map(|(reply, roll)| roll.ways() as f64 * turned.value(reply, tables));
        -worths.sum::<f64>() / 36.
    }

    /// The mean worth of the roller's wins, and of its losses.
    fn mean_worths(&self, outcomes: Outcomes) -> [f64; 2] {
        let mean = |sign: i64, Outcomes([win, gammon, backgammon, ..])| {
            let gammons = f64::from(gammon / win.max(1e-9)).clamp(0., 1.);
            let backgammons = f64::from(backgammon / win.max(1e-9)).clamp(0., gammons);
            let [single, double, triple] = [1, 2, 3].map(|size| self.worth(sign * size));
            single + gammons * (double - single) + backgammons * (triple - double)
        };
        [mean(1, outcomes), mean(-1, outcomes.turned())]
    }

    /// The probability of winning at which the roller cashes a fully live cube, and its worth there.
    /// Without the cube that is certainty.
    fn cash_point(&self, outcomes: Outcomes) -> (f64, f64) {
        match self.may_double() {
            true => (
                1. - self.turned().take_point(outcomes.turned()),
                self.worth(1),
            ),
            false => (1., self.mean_worths(outcomes)[0]),
        }
    }

    /// The least probability of winning at which the roller takes a double, with a fully live cube.
    fn take_point(&self, outcomes: Outcomes) -> f64 {
        let taken = self.turned().doubled().turned();
        let ((top, cashed), [_, lost]) = (taken.cash_point(outcomes), taken.mean_worths(outcomes));
        (top * (self.worth(-1) - lost) / (cashed - lost).max(1e-12)).clamp(0., 1.)
    }

    /// The worth of a position that has these probabilities.
    pub(super) fn by_janowski(&self, outcomes: Outcomes) -> f64 {
        let (win, [won, lost]) = (f64::from(outcomes.0[0]), self.mean_worths(outcomes));
        let (low, passed) = self.turned().cash_point(outcomes.turned());
        let (low, high) = ((1. - low, -passed), self.cash_point(outcomes));
        let (left, right) = match () {
            () if win < low.0 => ((0., lost), low),
            () if win <= high.0 => (low, high),
            () => (high, (1., won)),
        };
        let live = left.1 + (right.1 - left.1) * (win - left.0) / (right.0 - left.0).max(1e-12);
        CUBE_LIFE * live + (1. - CUBE_LIFE) * (lost + win * (won - lost))
    }
}

#[cfg(test)]
mod tests {
    use rug::Rational;

    use super::*;
    use crate::games::backgammon::{Gammons, Score, TakePoints};
    use crate::runtime::Context;

    #[test]
    fn take_points_are_those_of_the_exact_formulas() {
        let share = |tenths: i32| Rational::from((tenths, 10));
        let taker = Gammons::new(share(2), share(0)).unwrap();
        let doubler = Gammons::new(share(4), share(1)).unwrap();
        let outcomes = Outcomes([0.25, 0.05, 0., 0.3, 0.075]);
        let exact = TakePoints::for_money(&taker, &doubler, &1.into()).unwrap();
        let found = Stakes::money(Cube::Centred).take_point(outcomes);
        assert!(
            (found - exact.live.unwrap().to_f64()).abs() < 1e-6,
            "{found}"
        );

        // A taker who needs 2 has no use for the cube, which is then dead.
        let table = MatchTable::of_model(5, &share(2), &share(3), &Context::new()).unwrap();
        let exact = TakePoints::in_match(&taker, &doubler, Score::new(2, 5, 1).unwrap(), &table);
        let stakes = Stakes::in_match([5, 2], 1, Cube::Centred, &table).unwrap();
        let found = stakes.turned().take_point(outcomes);
        assert!(
            (found - exact.unwrap().dead.to_f64()).abs() < 1e-6,
            "{found}"
        );
    }
}
