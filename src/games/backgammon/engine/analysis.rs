//! The best play of a roll, and the value of a position with its cube action.

use rayon::prelude::*;

use super::Engine;
use super::outcomes::{Outcomes, Payoff};
use super::search::Search;
use super::stakes::Stakes;
use crate::games::backgammon::board::{Board, LegalPlay};
use crate::games::backgammon::checkers::Sides;
use crate::games::backgammon::cube::{Cube, Decision};
use crate::games::backgammon::roll::Roll;
use crate::number::Estimate;
use crate::runtime::error::Result;

/// So many plays are searched in full: the best at 0-ply, within the margin of the very best.
const MAX_SEARCHED: usize = 10;
const MARGIN: f64 = 0.16;

/// One player's probabilities without a cube. Wins include gammons, and gammons include
/// backgammons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probabilities {
    /// Of winning.
    pub win: Estimate,
    /// Of winning a gammon.
    pub gammon: Estimate,
    /// Of winning a backgammon.
    pub backgammon: Estimate,
    /// Of losing a gammon.
    pub lose_gammon: Estimate,
    /// Of losing a backgammon.
    pub lose_backgammon: Estimate,
    /// The points won on average, for money.
    pub cubeless: Estimate,
}

impl Probabilities {
    /// Each is estimated apart, so they are brought into their order here.
    pub(super) fn new(
        Outcomes([win, gammon, backgammon, lost, lost_backgammon]): Outcomes,
    ) -> Self {
        let win = win.clamp(0., 1.);
        let (gammon, lost) = (gammon.clamp(0., win), lost.clamp(0., 1. - win));
        let ordered = [
            win,
            gammon,
            backgammon.clamp(0., gammon),
            lost,
            lost_backgammon.clamp(0., lost),
        ];
        let [win, gammon, backgammon, lose_gammon, lose_backgammon] = ordered.map(Estimate::new);
        Self {
            win,
            gammon,
            backgammon,
            lose_gammon,
            lose_backgammon,
            cubeless: Estimate::new(Payoff::MONEY.equity(Outcomes(ordered))),
        }
    }
}

/// A play, with what it leaves to the player who makes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RankedPlay {
    /// The play.
    pub play: LegalPlay,
    /// How far it was searched. A play that is plainly bad stays at 0.
    pub ply: usize,
    /// At the stakes that were given.
    pub equity: Estimate,
    /// Of the game's outcomes.
    pub probabilities: Probabilities,
}

/// A position before the roll.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The roller's.
    pub probabilities: Probabilities,
    /// For each [`Cube`], with no double in this turn.
    equities: [f64; 4],
    /// If the roller doubles and the opponent takes. `None` if the roller has no access to the cube.
    taken: Option<f64>,
    cube: Cube,
}

impl Evaluation {
    /// The roller's equity at the stakes that were given, with the right cube action now.
    pub fn equity(&self) -> Estimate {
        let doubled = self.taken.map_or(f64::MIN, |taken| taken.min(1.));
        Estimate::new(self.equities[self.cube as usize].max(doubled))
    }

    /// The roller's equity with the cube in this place, and no double in this turn. `None` in a game
    /// without a cube, such as the Crawford game.
    pub fn equity_with(&self, cube: Cube) -> Option<Estimate> {
        (self.cube != Cube::Absent).then(|| Estimate::new(self.equities[cube as usize]))
    }

    /// What yes gains over no for the player who decides. A double is of the cube where it stands,
    /// and meets the better reply. `None` if the roller has no access to the cube.
    pub fn gain(&self, decision: Decision) -> Option<Estimate> {
        let taken = self.taken?;
        Some(Estimate::new(match decision {
            Decision::Double => taken.min(1.) - self.equities[self.cube as usize],
            Decision::Redouble => taken.min(1.) - self.equities[Cube::Owned as usize],
            Decision::Take => 1. - taken,
        }))
    }

    /// Whether to say yes. In a tie a player takes, and doubles only if that is passed. `None` for
    /// a take where there can be no double.
    pub fn says_yes(&self, decision: Decision) -> Option<bool> {
        let gain = |decision| self.gain(decision).map(Estimate::value);
        let takes = gain(Decision::Take).map(|gain| gain >= 0.);
        let doubles = |gain: f64| gain > 0. || (gain == 0. && takes == Some(false));
        match decision {
            Decision::Take => takes,
            _ => Some(gain(decision).is_some_and(doubles)),
        }
    }
}

impl Engine {
    /// The probabilities, equities and cube action of `board`, looking `ply` rolls ahead.
    pub fn evaluate(&self, board: &Board, ply: usize, stakes: &Stakes) -> Result<Evaluation> {
        let tables = self.prepare(board, ply)?;
        let node = Search::new(&self.weights, &tables).expand(board.sides, ply, stakes.payoff());
        let equity = |at: Stakes| stakes.normalised(at.without_double(&node, &tables));
        Ok(Evaluation {
            probabilities: Probabilities::new(node.outcomes),
            equities: Cube::ALL.map(|cube| equity(stakes.with_cube(cube))),
            taken: stakes.has_access().then(|| equity(stakes.doubled())),
            cube: stakes.cube,
        })
    }

    /// The plays of `roll` from the best, each by looking `ply` rolls ahead from its result. If the
    /// roll cannot be played there is one, which moves nothing.
    pub fn plays(
        &self,
        board: &Board,
        roll: Roll,
        ply: usize,
        stakes: &Stakes,
    ) -> Result<Vec<RankedPlay>> {
        self.ranked(board, roll, ply, stakes, None)
    }

    /// The play with the result `wanted` is searched in full, however bad it looks.
    pub(super) fn ranked(
        &self,
        board: &Board,
        roll: Roll,
        ply: usize,
        stakes: &Stakes,
        wanted: Option<Sides>,
    ) -> Result<Vec<RankedPlay>> {
        let (tables, turned) = (self.prepare(board, ply)?, stakes.turned());
        let rank = |play: LegalPlay, ply: usize| {
            let mut search = Search::new(&self.weights, &tables);
            let node = search.expand(play.after.sides, ply, turned.payoff());
            RankedPlay {
                play,
                ply,
                equity: Estimate::new(stakes.normalised(-turned.value(&node, &tables))),
                probabilities: Probabilities::new(node.outcomes.turned()),
            }
        };
        // Where the cube hides a difference, as it does before a pass, the cubeless equity tells.
        let order = |play: &RankedPlay| {
            std::cmp::Reverse((play.ply, play.equity, play.probabilities.cubeless))
        };
        let plays = board.sides.plays(roll).into_iter();
        let mut plays =
            Vec::from_iter(plays.map(|play| rank(LegalPlay::new(&board.sides, &play), 0)));
        plays.sort_by_key(order);
        if ply > 0 {
            let floor = plays[0].equity.value() - MARGIN;
            plays
                .par_iter_mut()
                .enumerate()
                .try_for_each(|(place, ranked)| {
                    let is_candidate = place < MAX_SEARCHED && ranked.equity.value() >= floor;
                    if is_candidate || Some(ranked.play.after.sides) == wanted {
                        *ranked = rank(ranked.play.clone(), ply);
                    }
                    self.context.poll()
                })?;
            plays.sort_by_key(order);
        }
        Ok(plays)
    }
}
