//! What the commands that estimate share: their options, their notice and their probabilities.

use std::path::{Path, PathBuf};

use super::reading;
use super::table_options::POINTS;
use crate::answer::{Command, Page, Values};
use crate::formats::source::read_bytes;
use crate::games::backgammon::{
    Board, Cube, Engine, MAX_PLY, MAX_POINTS, MatchTable, Probabilities, Stakes, Weights,
};
use crate::number::Estimate;
use crate::report::{Prose, prose};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice, Remedy};

pub(super) const NOTICE: &str = "these are a neural network's estimates, and are not proved";

#[derive(clap::Args)]
pub(super) struct BoardArguments {
    /// A Position ID; or the roller's checkers on the points 1 to 24 and the bar, at least six of
    /// them
    position: String,
    /// The opponent's checkers, counted from its own home
    opponent: Option<String>,
}

impl BoardArguments {
    pub(super) fn read(&self) -> Result<Board> {
        let board = reading::both_sides(&self.position, self.opponent.as_deref())?;
        board.require_play()?;
        Ok(board)
    }
}

#[derive(clap::Args)]
pub(super) struct WeightsOption {
    /// Weights from `backgammon train` [default: those built in]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl WeightsOption {
    pub(super) fn engine(&self, folder: &Path, context: &Context) -> Result<Engine> {
        let engine = Engine::new(context);
        let Some(path) = &self.weights else {
            return Ok(engine);
        };
        let weights = Weights::from_bytes(&read_bytes(&folder.join(path), context)?);
        let weights = weights.map_err(|error| error.within(&path.to_string_lossy()))?;
        Ok(engine.with_weights(weights))
    }
}

#[derive(clap::Args)]
pub(super) struct SearchOptions {
    /// The rolls to look ahead. Each takes 21 times as long
    #[arg(long, value_name = "K", default_value = "2", value_parser = clap::value_parser!(u8).range(..=MAX_PLY as i64))]
    ply: u8,
    /// A match equity table in GNU Backgammon's XML, or as CSV [default: an estimated one]
    #[arg(long, value_name = "FILE")]
    met: Option<PathBuf>,
    #[command(flatten)]
    pub(super) weights: WeightsOption,
}

impl SearchOptions {
    pub(super) fn ply(&self) -> usize {
        self.ply.into()
    }

    /// For a match in which no one needs more than `length` points, which is 0 for money.
    pub(super) fn table(
        &self,
        length: u32,
        folder: &Path,
        context: &Context,
    ) -> Result<(MatchTable, Vec<Notice>)> {
        let Some(path) = &self.met else {
            let table = MatchTable::estimated((length as usize).clamp(1, MAX_POINTS), context)?;
            return Ok((table, Vec::new()));
        };
        if length == 0 {
            let why = "a game for money needs no match equity table";
            return Err(Error::input(why).with(Remedy::leave_out("met")));
        }
        MatchTable::open(folder.join(path), context)
    }
}

/// A position to search, and what it is played for.
#[derive(clap::Args)]
pub(crate) struct QuestionArguments {
    #[command(flatten)]
    board: BoardArguments,
    #[command(flatten)]
    search: SearchOptions,
    /// The points that the roller and the opponent need [default: the Match ID's, or money]
    #[arg(long, num_args = 2, value_names = ["ROLLER", "OPPONENT"], value_parser = clap::value_parser!(u32).range(POINTS), action = clap::ArgAction::Set)]
    score: Option<Vec<u32>>,
    /// In a match, the number on the cube. Above 1, the roller owns it
    #[arg(long, default_value = "1", requires = "score", value_parser = clap::value_parser!(u32).range(POINTS))]
    cube: u32,
    /// The opponent owns that cube
    #[arg(long, requires = "cube")]
    opponent_owns: bool,
    /// It is the Crawford game, which has no cube
    #[arg(long, requires = "score", conflicts_with = "cube")]
    crawford: bool,
}

pub(super) struct Question {
    pub(super) board: Board,
    pub(super) ply: usize,
    pub(super) stakes: Stakes,
    pub(super) engine: Engine,
    /// The stakes, for a reader.
    words: String,
    is_match: bool,
}

impl QuestionArguments {
    /// With no score and no Match ID, it is a game for money with the `usual` cube.
    pub(super) fn read(
        &self,
        usual: Cube,
        folder: &Path,
        context: &Context,
    ) -> Result<(Question, Vec<Notice>)> {
        let board = self.board.read()?;
        let mut notices = vec![NOTICE.into()];
        let (away, (stake, cube)) = match (self.score.as_deref(), board.match_id) {
            (Some(_), Some(_)) => {
                let why = "the Match ID already says what the game is played for";
                return Err(Error::input(why).with(Remedy::leave_out("score")));
            }
            (Some(&[roller, opponent]), None) => {
                let away = [roller, opponent];
                (
                    Some(away),
                    (self.cube, self.place_of_cube(away, &mut notices)?),
                )
            }
            (_, Some(id)) => (id.away(), id.cube()),
            _ => (None, (1, usual)),
        };
        let place = match cube {
            Cube::Absent => "without a cube".into(),
            Cube::Centred => "with a centred cube".into(),
            Cube::Owned => format!("with the roller's cube on {stake}"),
            Cube::Opponents => format!("with the opponent's cube on {stake}"),
        };
        let length = away.map_or(0, |[roller, opponent]| roller.max(opponent));
        let (table, of_table) = self.search.table(length, folder, context)?;
        notices.extend(of_table);
        let (stakes, words) = if let Some(away @ [roller, opponent]) = away {
            let words = format!("at {roller}-away against {opponent}-away, {place}");
            (Stakes::in_match(away, stake, cube, &table)?, words)
        } else {
            let is_jacoby = board.match_id.is_some_and(|id| id.has_jacoby_rule());
            let rule = if is_jacoby {
                ", under the Jacoby rule"
            } else {
                ""
            };
            (
                Stakes::money(cube).with_jacoby_rule(is_jacoby),
                format!("for money, {place}{rule}"),
            )
        };
        if board.match_id.is_some() {
            notices.push(format!("by the Match ID, the game is {words}").into());
        }
        let question = Question {
            board,
            ply: self.search.ply(),
            stakes,
            engine: self.search.weights.engine(folder, context)?,
            words,
            is_match: away.is_some(),
        };
        Ok((question, notices))
    }

    fn place_of_cube(&self, away: [u32; 2], notices: &mut Vec<Notice>) -> Result<Cube> {
        if self.crawford && !away.contains(&1) {
            let why = "in the Crawford game a player needs 1 point";
            return Err(Error::input(why).with(Remedy::leave_out("crawford")));
        }
        if !self.crawford && away.contains(&1) && away != [1, 1] && self.cube == 1 {
            notices.push(
                "the Crawford game is taken to be over; --crawford says that this is it".into(),
            );
        }
        match (self.cube, self.opponent_owns) {
            _ if self.crawford => Ok(Cube::Absent),
            (1, true) => Err(Error::input("no one owns a cube on 1")),
            (1, false) => Ok(Cube::Centred),
            (_, true) => Ok(Cube::Opponents),
            (_, false) => Ok(Cube::Owned),
        }
    }
}

impl Question {
    /// Records the question, and says how it is answered.
    pub(super) fn describe(&self, page: &mut Page) -> Prose {
        page.parameter("position", self.board);
        page.parameter("stakes", &self.words);
        page.parameter("ply", self.ply);
        let scale = match self.is_match {
            true => " Equities are scaled so that winning the stake is 1, and losing it is −1.",
            false => "",
        };
        prose!(
            "The game is {}, and the search is {}-ply.{}",
            self.words,
            self.ply,
            scale
        )
    }
}

type Part = fn(&Probabilities) -> Estimate;

/// The name, the help and the field of each.
pub(super) const PROBABILITIES: [(&str, &str, Part); 6] = [
    (
        "win",
        "The roller's probability of winning, without a cube",
        |all| all.win,
    ),
    ("gammon", "Of winning a gammon or a backgammon", |all| {
        all.gammon
    }),
    ("backgammon", "Of winning a backgammon", |all| {
        all.backgammon
    }),
    ("lose-gammon", "Of losing a gammon or a backgammon", |all| {
        all.lose_gammon
    }),
    ("lose-backgammon", "Of losing a backgammon", |all| {
        all.lose_backgammon
    }),
    (
        "cubeless",
        "The points that those come to for money",
        |all| all.cubeless,
    ),
];

pub(super) fn add_probabilities<C: Command>(
    values: &mut Values<C>,
    of: fn(&C) -> Result<Probabilities>,
) {
    for (name, help, part) in PROBABILITIES {
        values.plain(name, help, move |this| of(this).map(|all| part(&all)));
    }
}

/// The names of the probabilities, and then `others`.
pub(super) fn after_probabilities(others: &[&str]) -> Vec<String> {
    let names = PROBABILITIES.iter().map(|(name, ..)| name).chain(others);
    names.map(|&name| name.into()).collect()
}
