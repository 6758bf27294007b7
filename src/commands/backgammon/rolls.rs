//! `backgammon rolls`

use rug::Rational;

use crate::certificate::{Certificate, Citation};
use crate::games::backgammon::{Board, OneSided, Position, Roll};
use crate::number::{Value, decimal};
use crate::report::figure::{Bars, Drawing};
use crate::report::{Answer, Column, Part, Report, Style, Table, prose, split_name, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The checkers on the points 1 to 6, such as 2,2,2,3,3,3; or a Position ID, for its roller
    position: String,
    /// Rank every play of this roll, such as 6-1 [default: the best of each roll]
    #[arg(long, value_parser = Roll::read)]
    roll: Option<Roll>,
}

/// One side of `board`, which must still have a checker.
pub(super) fn unfinished(board: &Board, side: usize) -> Result<Position> {
    let finished = || {
        Error::Input(format!(
            "{} has no checker, so the game is over",
            ["the roller", "the opponent"][side]
        ))
    };
    Some(board.bearing_off(side)?)
        .filter(|position| position.checkers() > 0)
        .ok_or_else(finished)
}

impl Arguments {
    pub(super) fn read(self) -> Result<Rolls> {
        let board = Board::read(&self.position, None)?;
        Ok(Rolls {
            position: board.bearing_off(0)?,
            notices: board.notices(),
            roll: self.roll,
            table: Cached::default(),
        })
    }
}

pub(super) struct Rolls {
    position: Position,
    notices: Vec<String>,
    roll: Option<Roll>,
    table: Cached<OneSided>,
}

enum Name {
    Mean,
    Wastage,
    Pips,
    Exactly(usize),
    Within(usize),
    Play(Roll),
}

impl Rolls {
    fn table(&self) -> Result<&OneSided> {
        self.table
            .get(|| Ok(OneSided::new(self.position.checkers())))
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let unknown = || {
            Error::Input(format!(
                "there is no value {}; write a number of rolls in the brackets",
                quoted(name)
            ))
        };
        let rolls = |index: Option<&str>| {
            index
                .and_then(|index| index.trim().parse().ok())
                .ok_or_else(unknown)
        };
        match split_name(name) {
            ("mean", None) => Ok(Name::Mean),
            ("wastage", None) => Ok(Name::Wastage),
            ("pips", None) => Ok(Name::Pips),
            ("exactly", index) => rolls(index).map(Name::Exactly),
            ("within", index) => rolls(index).map(Name::Within),
            ("play", None) if self.roll.is_some() => self.roll.map(Name::Play).ok_or_else(unknown),
            ("play", index) => Roll::read(index.unwrap_or_default()).map(Name::Play),
            _ => Err(unknown_name(name, &self.stems())),
        }
    }

    /// Every play of `roll` that is best.
    fn best_plays(&self, roll: Roll) -> Result<Vec<(Rational, Position, String)>> {
        let plays = self.table()?.ranked_plays(self.position, roll);
        Ok(plays
            .iter()
            .take_while(|play| play.0 == plays[0].0)
            .cloned()
            .collect())
    }

    fn table_of_plays(&self) -> Result<Table<'_>> {
        let mut rows = Vec::new();
        for roll in Roll::all().filter(|roll| self.roll.is_none_or(|asked| asked == *roll)) {
            let plays = if self.roll.is_some() {
                self.table()?.ranked_plays(self.position, roll)
            } else {
                self.best_plays(roll)?
            };
            let row = |(mean, after, play): &(Rational, Position, String)| {
                vec![
                    Value::text(roll),
                    Value::text(play),
                    Value::text(after),
                    mean.clone().into(),
                    (mean.clone() - &plays[0].0).into(),
                ]
            };
            rows.extend(plays.iter().map(row));
        }
        let labels = ["roll", "play", "result"].map(|key| Column::new(key, Style::Label));
        let columns = labels
            .into_iter()
            .chain([
                Column::headed("mean", prose!("rolls left"), Style::Estimate),
                Column::new("excess", Style::Estimate),
            ])
            .collect();
        Ok(match self.roll {
            Some(roll) => Table::new(
                "plays",
                prose!("Every play of {}, from the best", roll),
                columns,
                rows,
            ),
            None => Table::new(
                "plays",
                prose!("The best play of each roll; several are exact ties"),
                columns,
                rows,
            )
            .without("excess"),
        })
    }
}

impl Answer for Rolls {
    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.notices.clone())
    }

    fn stems(&self) -> Vec<String> {
        ["mean", "wastage", "pips", "exactly", "within", "play"]
            .map(String::from)
            .into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(match self.parse(name)? {
            Name::Pips => Value::whole(self.position.pips()),
            Name::Mean => self.table()?.mean(self.position).into(),
            Name::Wastage => self.table()?.wastage(self.position).into(),
            Name::Exactly(rolls) => self.table()?.chance(self.position, rolls)?.into(),
            Name::Within(most) => {
                let rolls = self
                    .table()?
                    .possible_rolls(self.position)?
                    .into_iter()
                    .filter(|rolls| *rolls <= most);
                rolls
                    .map(|rolls| self.table()?.chance(self.position, rolls))
                    .sum::<Result<Rational>>()?
                    .into()
            }
            Name::Play(roll) => Value::text(
                self.best_plays(roll)?
                    .into_iter()
                    .map(|(.., play)| play)
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        let values = ["mean", "pips", "wastage"]
            .into_iter()
            .map(|name| Ok((name.into(), self.value(name)?)))
            .collect::<Result<Vec<_>>>()?;
        let row = |rolls: usize| {
            Ok(vec![
                Value::whole(rolls),
                self.value(&format!("exactly[{rolls}]"))?,
                self.value(&format!("within[{rolls}]"))?,
            ])
        };
        let columns = vec![
            Column::new("rolls", Style::Count),
            Column::new("exactly", Style::Number),
            Column::new("within", Style::Estimate),
        ];
        let rows = self
            .table()?
            .possible_rolls(self.position)?
            .into_iter()
            .map(row)
            .collect::<Result<_>>()?;
        let meaning = prose!(
            "Best play needs the fewest rolls on average, which need not win a race most often. Wastage is the pips of those rolls beyond the pip count."
        );
        let mut parts = vec![
            Part::Paragraph(meaning),
            Part::Table(Table::summary(&values)),
            Part::Table(Table::new(
                "rolls",
                prose!("The chance of each number of rolls"),
                columns,
                rows,
            )),
        ];
        parts.extend(
            (self.position.checkers() > 0)
                .then(|| self.table_of_plays().map(Part::Table))
                .transpose()?,
        );
        Ok(Report {
            command: "backgammon rolls",
            title: prose!("Bearing off {}", self.position),
            parameters: [("position", self.position.to_string())]
                .into_iter()
                .chain(self.roll.map(|roll| ("roll", roll.to_string())))
                .collect(),
            values,
            parts,
            main_table: if self.roll.is_some() {
                "plays"
            } else {
                "rolls"
            },
        })
    }

    fn figure(&self) -> Result<Drawing> {
        let bar = |rolls: usize| {
            self.table()?.chance(self.position, rolls).map(|chance| {
                (
                    rolls.to_string(),
                    chance.to_f64(),
                    decimal::fixed(&chance, 6),
                )
            })
        };
        let bars = self
            .table()?
            .possible_rolls(self.position)?
            .into_iter()
            .map(bar)
            .collect::<Result<_>>()?;
        Ok(Bars {
            title: format!("The rolls to bear off {}", self.position),
            bars,
        }
        .draw())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let times = self
            .table()?
            .possible_rolls(self.position)?
            .into_iter()
            .map(|rolls| format!("exactly[{rolls}]"));
        let mut names = ["mean", "wastage"]
            .map(String::from)
            .into_iter()
            .chain(times)
            .chain(Roll::all().map(|roll| format!("play[{roll}]")));
        names.try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        if self.position.checkers() == 0 {
            return Ok(None);
        }
        let proof = certificate.bearoff(self.position, None)?;
        let claimed = match self.parse(name)? {
            Name::Pips => return Ok(None),
            Name::Play(roll) => {
                return Ok(self
                    .best_plays(roll)?
                    .into_iter()
                    .map(|(_, result, _)| certificate.best_play(proof, roll, result))
                    .last());
            }
            Name::Mean | Name::Wastage => name.into(),
            Name::Exactly(rolls) => format!("exactly[{rolls}]"),
            Name::Within(rolls) => format!("within[{rolls}]"),
        };
        Ok(Some(certificate.claim(proof, &claimed, &self.value(name)?)))
    }
}
