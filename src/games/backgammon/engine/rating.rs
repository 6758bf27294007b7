//! Performance ratings: 500 times the equity that a player lost, over the decisions.

use super::Engine;
use super::stakes::Stakes;
use crate::games::backgammon::board::Board;
use crate::games::backgammon::cube::{Cube, Decision};
use crate::games::backgammon::match_equity::MatchTable;
use crate::games::backgammon::record::{Event, GameRecord, MatchRecord, Turn};
use crate::games::backgammon::roll::Roll;
use crate::number::Estimate;
use crate::runtime::error::Result;

/// Not to double is a decision if doubling would lose less than this.
const CLOSE: f64 = 0.16;
/// Nor is it one in a game that is so far decided that nothing is left to lose.
const DECIDED: f64 = 0.999;

/// A decision that lost equity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The game's number in the record.
    pub game: u32,
    /// The line in the file.
    pub line: u32,
    /// The position before the roll or the double.
    pub board: Board,
    /// There is none in a decision about the cube.
    pub roll: Option<Roll>,
    /// The play or the cube action.
    pub made: String,
    /// The better one.
    pub best: String,
    /// On the scale on which winning the stake is 1.
    pub loss: Estimate,
}

/// How well one player played.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rating {
    /// The rolls that had more than one legal result.
    pub unforced: usize,
    /// The doubles, their answers, and the turns in which a double is estimated to be right or
    /// close.
    pub cube_decisions: usize,
    /// From the worst.
    pub mistakes: Vec<Mistake>,
}

impl Rating {
    /// The equity lost in all.
    pub fn loss(&self) -> Estimate {
        Estimate::new(
            self.mistakes
                .iter()
                .map(|mistake| mistake.loss.value())
                .sum::<f64>(),
        )
    }

    /// The performance rating, if there was a decision. Less is better.
    pub fn performance(&self) -> Option<Estimate> {
        let decisions = self.unforced + self.cube_decisions;
        (decisions > 0).then(|| Estimate::new(500. * self.loss().value() / decisions as f64))
    }
}

fn stakes(
    record: &MatchRecord,
    game: &GameRecord,
    turn: &Turn,
    table: &MatchTable,
) -> Result<Stakes> {
    if record.length == 0 {
        return Ok(Stakes::money(turn.cube).with_jacoby_rule(record.has_jacoby_rule));
    }
    let away = [turn.roller, 1 - turn.roller].map(|player| record.length - game.score[player]);
    let cube = if game.is_crawford {
        Cube::Absent
    } else {
        turn.cube
    };
    Stakes::in_match(away, turn.stake, cube, table)
}

impl Engine {
    /// Rates each of the record's players by a search of `ply`. In a match it also fails if the
    /// table lacks a score.
    pub fn rate(
        &self,
        record: &MatchRecord,
        ply: usize,
        table: &MatchTable,
    ) -> Result<[Rating; 2]> {
        let mut ratings = [Rating::default(), Rating::default()];
        let task = self.context.task("games", Some(record.games.len()));
        for game in &record.games {
            for (index, (line, turn, event)) in game.events.iter().enumerate() {
                let (board, stakes) = (Board::from(turn.sides), stakes(record, game, turn, table)?);
                let mistake = |roll, [made, best]: [String; 2], loss: f64| {
                    let loss = Estimate::new(loss);
                    let (game, line) = (game.number, *line);
                    (loss.value() > 0.).then_some(Mistake {
                        game,
                        line,
                        board,
                        roll,
                        made,
                        best,
                        loss,
                    })
                };
                let is_roll = matches!(event, Event::Rolled(..));
                // The opening roll comes with no chance to double.
                if !is_roll || (index > 0 && stakes.may_double()) {
                    let evaluation = self.evaluate(&board, ply, &stakes)?;
                    let (decision, player, says_yes, mut words) = match *event {
                        Event::Rolled(..) => (
                            Decision::Double,
                            turn.roller,
                            false,
                            ["no double", "double"],
                        ),
                        Event::Doubled => {
                            (Decision::Double, turn.roller, true, ["no double", "double"])
                        }
                        Event::Answered(takes) => {
                            (Decision::Take, 1 - turn.roller, takes, ["pass", "take"])
                        }
                    };
                    let mut loss = evaluation.gain(decision).map_or(0., Estimate::value);
                    if says_yes {
                        (loss, words) = (-loss, [words[1], words[0]]);
                    }
                    let is_open = (2. * evaluation.probabilities.win.value() - 1.).abs() < DECIDED;
                    let is_close = loss > 0. || (loss > -CLOSE && is_open);
                    let rating = &mut ratings[player];
                    rating.cube_decisions += usize::from(is_close || !is_roll);
                    rating
                        .mistakes
                        .extend(mistake(None, words.map(String::from), loss));
                }
                if let Event::Rolled(roll, Some(played)) = *event
                    && turn.sides.plays(roll).len() > 1
                {
                    let plays = self.ranked(&board, roll, ply, &stakes, Some(played.after))?;
                    let made = plays
                        .iter()
                        .find(|ranked| ranked.play.after.sides == played.after);
                    let both = [made.expect("the record's plays are legal"), &plays[0]];
                    let loss = both[1].equity.value() - both[0].equity.value();
                    let rating = &mut ratings[turn.roller];
                    rating.unforced += 1;
                    rating.mistakes.extend(mistake(
                        Some(roll),
                        both.map(|ranked| ranked.play.to_string()),
                        loss,
                    ));
                }
            }
            task.advance(1)?;
        }
        for rating in &mut ratings {
            rating
                .mistakes
                .sort_by_key(|mistake| std::cmp::Reverse(mistake.loss));
        }
        Ok(ratings)
    }
}
