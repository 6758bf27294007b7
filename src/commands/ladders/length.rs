//! `ladders length`

use std::path::Path;

use super::coin::{self, Coin};
use super::setup::{BoardOptions, Setup, runs};
use crate::certificate::{Certificate, Citation};
use crate::chain::{Chain, Effort, Model, Start};
use crate::commands::driver::{self, Command, Index, Name, Page, Values};
use crate::commands::solver::Solver;
use crate::commands::timing::{self, Outline, Timing};
use crate::games::ladders::{Game, Measure};
use crate::number::{Extended, Value};
use crate::report::figure::{Drawing, SnakingBoard};
use crate::report::{Answer, Audience, Column, Prose, Style, Table, counted, prose};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{Cached, Context, Notice};

const MOST_DRAWN_SQUARES: usize = 10_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Figure {
    Distribution,
    Board,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Also show the distribution of the length, up to T turns
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    turns: Option<usize>,
    /// What --plot draws
    #[arg(long, default_value = "distribution")]
    figure: Figure,
    #[command(flatten)]
    solver: Solver,
    #[command(flatten)]
    coin: Coin,
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Box<dyn Answer>> {
        self.turns.map_or(Ok(()), Chain::require_steps)?;
        let setup = self.board.read(folder)?;
        let game = Game::new(setup.board.clone(), self.coin.read(&setup.board)?, context)?;
        let command = Length {
            setup,
            game: game.solved_by(self.solver.method),
            coin: self.coin.coin,
            start: Start::at(0),
            horizon: self.turns,
            figure: self.figure,
            outline: Cached::default(),
            central: Cached::default(),
        };
        Ok(driver::answer(command, context))
    }
}

pub(super) struct Length {
    setup: Setup,
    game: Game,
    coin: String,
    start: Start,
    horizon: Option<usize>,
    figure: Figure,
    outline: Cached<Outline>,
    /// The median and the mode, as far as a report searches for them.
    central: Cached<Vec<(String, Value)>>,
}

const SQUARE: Index<Length, usize> = Index {
    form: "SQUARE",
    help: "A square on which a turn can end. Without brackets, the start",
    read: |this, name| match (name.index, name.number()) {
        (None, _) => Ok(0),
        (_, Some(square)) if this.setup.board.resting_squares().contains(&square) => Ok(square),
        _ => Err(name.unknown("name a square on which a turn can end")),
    },
};

const LEVEL: Index<Length, Measure> = Index {
    form: "Q",
    help: "A chance above 0, such as 0.9",
    read: read_measure,
};

const TIME: Index<Length, Measure> = Index {
    form: "T",
    help: "A number of turns",
    read: read_measure,
};

fn read_measure(_: &Length, name: Name) -> Result<Measure> {
    let parsed = timing::Name::parse(name.whole);
    parsed
        .unwrap_or_else(|| Err(name.unknown("see --help")))
        .map(measure)
}

fn measure(name: timing::Name) -> Measure {
    match name {
        timing::Name::Mode => Measure::Mode,
        timing::Name::Shortest => Measure::Shortest,
        timing::Name::Quantile(level) => Measure::Quantile(level),
        timing::Name::Within(time) => Measure::Within(time),
        timing::Name::Exactly(time) => Measure::Exactly(time),
    }
}

impl Length {
    fn timing(&self) -> Result<Timing<'_>> {
        Ok(Timing {
            reach: &self.game.turns()?.reach,
            start: &self.start,
            unit: "turns",
        })
    }

    fn outline(&self) -> Result<&Outline> {
        self.outline.get(|| self.timing()?.outline(Effort::Fair))
    }

    fn last_time_shown(&self) -> Result<usize> {
        self.horizon.map_or_else(|| Ok(self.outline()?.horizon), Ok)
    }

    fn central(&self) -> Result<&Vec<(String, Value)>> {
        self.central.get(|| {
            if let Some(outline) = self.outline.if_known() {
                return Ok(outline.headline().collect());
            }
            let mut found = Vec::new();
            for (name, measure) in [("median", Measure::median()), ("mode", Measure::Mode)] {
                match self.game.length_with(Effort::Fair, 0, &measure) {
                    Err(error) if error.kind() == ErrorKind::Effort => {}
                    value => found.push((name.into(), value?.into())),
                }
            }
            Ok(found)
        })
    }

    /// The value `name`, which is not searched for again if the report has found it.
    fn searched(&self, name: &str, measure: &Measure) -> Result<Value> {
        let mut known = self.central.if_known().into_iter().flatten();
        match known.find(|(own, _)| own == name) {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(self.game.length(measure)?.into()),
        }
    }

    fn certify(&self, measure: &Measure, certificate: &mut Certificate) -> Result<Citation> {
        self.game.certify_length(measure, certificate)
    }

    fn numbers(&self) -> Result<Vec<String>> {
        let mut names =
            Vec::from(["mean", "variance", "probability", "shortest"].map(String::from));
        names.extend(self.central()?.iter().map(|(name, _)| name.clone()));
        Ok(names)
    }

    fn table_of_squares(&self) -> Result<Table<'_>> {
        let columns = vec![
            Column::new("square", Style::Count),
            Column::new("mean", Style::Number),
        ];
        let means = self.game.means()?.into_iter();
        let rows = means.map(|(square, mean)| vec![Value::whole(square), mean.into()]);
        let title = prose!("The mean turns still to go from each square");
        Ok(Table::new("squares", title, columns, rows.collect()))
    }
}

impl Command for Length {
    const NAME: &'static str = "ladders length";

    fn values(values: &mut Values<Self>) {
        for (name, measure, help) in [
            (
                "mean",
                Measure::Mean,
                "The mean number of turns still to go",
            ),
            ("variance", Measure::Variance, "Their variance"),
            (
                "probability",
                Measure::Probability,
                "The chance that the game ends",
            ),
        ] {
            let proved = measure.clone();
            values
                .indexed(name, SQUARE, help, move |this, &square| {
                    this.game.length_from(square, &measure)
                })
                .certified(move |this, &square, proofs| {
                    this.game.certify_length_from(square, &proved, proofs)
                });
        }
        for (name, measure, help) in [
            (
                "median",
                Measure::median(),
                "The fewest turns that suffice half the time",
            ),
            ("mode", Measure::Mode, "The likeliest length"),
            ("shortest", Measure::Shortest, "The least length"),
        ] {
            let proved = measure.clone();
            values
                .plain(name, help, move |this| this.searched(name, &measure))
                .certified(move |this, (), proofs| {
                    this.game
                        .claim(0, &proved, &this.searched(name, &proved)?, proofs)
                });
        }
        for (name, index, help) in [
            (
                "quantile",
                LEVEL,
                "The fewest turns that suffice with the chance Q",
            ),
            ("within", TIME, "The chance to end in at most T turns"),
            ("exactly", TIME, "The chance to end in exactly T turns"),
        ] {
            values
                .indexed(name, index, help, |this, measure| this.game.length(measure))
                .certified(Self::certify);
        }
        // The proof of the mean states these squares among its rules.
        values
            .plain(
                "flips",
                "The squares on which the coin is flipped",
                |this| coin::flips_in_words(&this.game).map(Value::Text),
            )
            .certified(|this, (), proofs| this.certify(&Measure::Mean, proofs));
    }

    fn headline(&self) -> Result<Vec<String>> {
        Ok([self.numbers()?, vec!["flips".into()]].concat())
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let main_table = if self.horizon.is_some() {
            "time"
        } else {
            "summary"
        };
        self.setup
            .begin(page, prose!("the length of a game"), main_table);
        page.parameter("coin", &self.coin);
        coin::describe(&self.game, page)?;
        // A whole report needs the outline, whose search then serves the summary too.
        let outline = page.has_prose().then(|| self.outline()).transpose()?;
        if page.has_prose() {
            for remark in [traps_in_words(&self.game)?, shortest_in_words(&self.game)?]
                .into_iter()
                .flatten()
            {
                page.paragraph(remark);
            }
        }
        page.summary(|| self.numbers())?;
        page.table_for(Audience::Everyone, "quantiles", || {
            Ok(self.timing()?.quantiles_if_finite(self.outline()?))
        })?;
        if let Some(outline) = outline
            && let Some(lack) = self.timing()?.lack(outline)
        {
            page.paragraph(lack);
        }
        let audience = self
            .horizon
            .map_or(Audience::Programs, |_| Audience::Everyone);
        page.table_for(audience, "time", || {
            Ok(self.timing()?.table_of_times(self.last_time_shown()?))
        })?;
        page.table_for(Audience::Programs, "squares", || self.table_of_squares())
    }

    fn certify_tables(&self, certificate: &mut Certificate) -> Result<()> {
        let times = self.timing()?.values_up_to(self.horizon)?;
        for (name, value) in self.outline()?.values().into_iter().chain(times) {
            self.game.claim(0, &measure(name), &value, certificate)?;
        }
        Ok(())
    }

    fn notices(&self) -> Vec<Notice> {
        self.setup.notices.clone()
    }

    fn figure(&self) -> Result<Drawing> {
        match self.figure {
            Figure::Distribution => self.timing()?.figure(self.last_time_shown()?),
            Figure::Board => draw_board(&self.game),
        }
    }

    fn model(&self) -> Result<Model> {
        self.game.model()
    }
}

fn shortest_in_words(game: &Game) -> Result<Option<Prose>> {
    const MOST_NAMED: usize = 40;
    let Some(squares) = game.shortest_game()? else {
        return Ok(None);
    };
    let mut example = String::new();
    if squares.len() <= MOST_NAMED {
        let squares = Vec::from_iter(squares.iter().map(usize::to_string));
        example = format!(", for example by {}", squares.join(", "));
    }
    let turns = counted(squares.len(), "turn", "turns");
    Ok(Some(prose!(
        "The shortest game takes {}{}.",
        turns,
        example
    )))
}

fn traps_in_words(game: &Game) -> Result<Option<Prose>> {
    const MOST_NAMED: usize = 12;
    let traps = game.traps()?;
    let first = traps.iter().take(MOST_NAMED);
    let mut named = Vec::from_iter(first.map(|trap| format!("{{{}}}", runs(trap))));
    if traps.len() > MOST_NAMED {
        named.push("…".into());
    }
    let template = "*The game may never end*, so its mean length is infinite. \
                    The token can be trapped for ever on {}.";
    Ok((!traps.is_empty()).then(|| prose!(template, named.join(", or on "))))
}

fn draw_board(game: &Game) -> Result<Drawing> {
    let board = game.board();
    if board.last() > MOST_DRAWN_SQUARES {
        return Err(Error::Limit(format!(
            "a board is drawn only up to {MOST_DRAWN_SQUARES} squares; leave out --figure"
        )));
    }
    let mut distances = vec![None; board.last() + 1];
    for (square, mean) in game.means()? {
        if let Extended::Finite(mean) = mean {
            distances[square] = Some(mean.to_f64().min(f64::MAX));
        }
    }
    let drawn = SnakingBoard {
        distances: distances.split_off(1),
        jumps: board.jumps().collect(),
        marked: game.flips()?.iter().copied().collect(),
    };
    Ok(drawn.draw())
}
