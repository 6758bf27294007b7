//! `ladders length`

use std::path::Path;

use super::played::{Claim, Coin, Played};
use super::setup::{BoardOptions, Setup, runs};
use crate::certificate::{Certificate, Citation};
use crate::chain::{Chain, Effort, Model, Quantity, Start};
use crate::commands::solver::Solver;
use crate::commands::timing::{self, Outline, Timing};
use crate::number::Value;
use crate::report::figure::{Drawing, SnakingBoard};
use crate::report::{
    Answer, Audience, Column, Part, Prose, Report, Style, Table, counted, prose, split_name,
    unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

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
    pub(super) fn read(self, folder: &Path) -> Result<Length> {
        self.turns.map_or(Ok(()), Chain::require_steps)?;
        let setup = self.board.read(folder)?;
        let played = Played::new(
            &setup.board,
            self.coin.read(&setup.board)?,
            self.solver.method,
        );
        let (coin, horizon, figure) = (self.coin.coin, self.turns, self.figure);
        Ok(Length {
            setup,
            played,
            coin,
            start: Start::at(0),
            horizon,
            figure,
            outline: Cached::default(),
        })
    }
}

pub(super) struct Length {
    setup: Setup,
    played: Played,
    coin: String,
    start: Start,
    horizon: Option<usize>,
    figure: Figure,
    outline: Cached<Outline>,
}

enum Name {
    /// With a state.
    From(Quantity, usize),
    Time(timing::Name),
    Flips,
}

const QUANTITIES: [(&str, Quantity); 3] = [
    ("mean", Quantity::Steps),
    ("variance", Quantity::Variance),
    ("probability", Quantity::Probability),
];

impl Length {
    fn timing(&self) -> Result<Timing<'_>> {
        Ok(Timing {
            reach: &self.played.game()?.reach,
            start: &self.start,
            unit: "turns",
        })
    }

    fn outline(&self) -> Result<&Outline> {
        self.outline.get(|| self.timing()?.outline(Effort::Fair))
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let (stem, index) = split_name(name);
        let Some((_, quantity)) = QUANTITIES.into_iter().find(|(known, _)| *known == stem) else {
            let time = || {
                timing::Name::parse(name)
                    .unwrap_or_else(|| Err(unknown_name(name, &self.stems())))
                    .map(Name::Time)
            };
            return if name == "flips" {
                Ok(Name::Flips)
            } else {
                time()
            };
        };
        let square: Option<usize> = index.map_or(Some(0), |index| index.trim().parse().ok());
        let state = square.and_then(|square| {
            self.setup
                .board
                .resting_squares()
                .binary_search(&square)
                .ok()
        });
        let unknown = || {
            Error::Input(format!(
                "there is no value {}; name a square on which a turn can end",
                quoted(name)
            ))
        };
        state
            .map(|state| Name::From(quantity, state))
            .ok_or_else(unknown)
    }

    /// The shortest game, or the trap.
    fn remarks(&self) -> Result<Vec<Prose>> {
        const MOST_NAMED: usize = 12;
        let game = self.played.game()?;
        let shortest = game.reach.shortest_path(&self.start).map(|path| {
            let squares: Vec<String> = path
                .iter()
                .skip(1)
                .map(|&state| game.squares[state].to_string())
                .collect();
            let example = if squares.len() <= 40 {
                format!(", for example by {}", squares.join(", "))
            } else {
                String::new()
            };
            prose!(
                "The shortest game takes {}{}.",
                counted(squares.len(), "turn", "turns"),
                example
            )
        });
        let traps = game.traps();
        let named = traps
            .iter()
            .take(MOST_NAMED)
            .map(|trap| format!("{{{}}}", runs(trap)))
            .chain((traps.len() > MOST_NAMED).then(|| "…".into()));
        let trap = (!traps.is_empty()).then(|| {
            prose!(
                "*The game may never end*, so its mean length is infinite. The token can be trapped for ever on {}.",
                named.collect::<Vec<_>>().join(", or on ")
            )
        });
        Ok(self
            .played
            .describe()?
            .into_iter()
            .chain(trap)
            .chain(shortest)
            .collect())
    }

    fn means(&self) -> Result<Vec<(usize, Value)>> {
        let game = self.played.game()?;
        (0..)
            .zip(&game.squares)
            .map(|(state, &square)| {
                Ok((
                    square,
                    game.reach.value(Quantity::Steps, &Start::at(state))?,
                ))
            })
            .collect()
    }
}

impl Answer for Length {
    fn stems(&self) -> Vec<String> {
        QUANTITIES
            .map(|(stem, _)| stem)
            .into_iter()
            .chain(timing::STEMS)
            .chain(["flips"])
            .map(String::from)
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        match self.parse(name)? {
            Name::From(quantity, state) => {
                self.played.game()?.reach.value(quantity, &Start::at(state))
            }
            Name::Time(name) => self.timing()?.value(&name),
            Name::Flips => self.played.flips().map(Value::Text),
        }
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let (timing, outline) = (self.timing()?, self.outline()?);
        let main_table = if self.horizon.is_some() {
            "time"
        } else {
            "summary"
        };
        let mut report =
            self.setup
                .report("ladders length", prose!("the length of a game"), main_table);
        report.parameters.push(("coin", self.coin.clone()));
        report
            .parts
            .extend(self.remarks()?.into_iter().map(Part::Paragraph));
        let headline = ["mean", "variance", "probability", "shortest"]
            .map(|name| Ok((name.into(), self.value(name)?)));
        report.values = headline.into_iter().collect::<Result<_>>()?;
        report.values.extend(outline.headline());
        report
            .parts
            .push(Part::Table(Table::summary(&report.values)));
        report.parts.extend(timing.parts(outline, self.horizon));
        report.values.push(("flips".into(), self.value("flips")?));
        let columns = vec![
            Column::new("square", Style::Count),
            Column::new("mean", Style::Number),
        ];
        let rows = self
            .means()?
            .into_iter()
            .map(|(square, mean)| vec![Value::whole(square), mean])
            .collect();
        let squares = Table::new(
            "squares",
            prose!("The mean turns still to go from each square"),
            columns,
            rows,
        );
        report
            .parts
            .push(Part::Table(squares.meant_for(Audience::Programs)));
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let board = &self.setup.board;
        if self.figure == Figure::Distribution {
            return self.timing()?.figure(
                self.horizon
                    .map_or_else(|| self.outline().map(|outline| outline.horizon), Ok)?,
            );
        }
        if board.last > MOST_DRAWN_SQUARES {
            return Err(Error::Limit(format!(
                "a board is drawn only up to {MOST_DRAWN_SQUARES} squares; leave out --figure"
            )));
        }
        let mut distances = vec![None; board.last + 1];
        for (square, mean) in self.means()? {
            distances[square] = if let Value::Exact(mean) = mean {
                Some(mean.to_f64().min(f64::MAX))
            } else {
                None
            };
        }
        let (jumps, marked) = (
            board.jumps.clone().into_iter().collect(),
            self.played.game()?.flips.iter().copied().collect(),
        );
        Ok(SnakingBoard {
            distances: distances.split_off(1),
            jumps,
            marked,
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(self.played.game()?.model())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        ["mean", "variance", "probability", "shortest"]
            .iter()
            .try_for_each(|name| self.certify_value(name, certificate).map(drop))?;
        let mut of_time = self
            .outline()?
            .values()
            .into_iter()
            .chain(self.timing()?.values_up_to(self.horizon)?);
        of_time.try_for_each(|(name, value)| {
            self.played
                .claim(certificate, Claim::Time(&name, &value))
                .map(drop)
        })
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let citation = match self.parse(name)? {
            Name::From(quantity, state) => {
                self.played.claim(certificate, Claim::Mean(quantity, state))
            }
            Name::Time(time) => self
                .played
                .claim(certificate, Claim::Time(&time, &self.value(name)?)),
            Name::Flips => return Ok(None),
        };
        citation.map(Some)
    }
}
