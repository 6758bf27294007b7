//! `backgammon race`

use rug::Rational;

use super::facts::table_of_rules;
use super::rolls::unfinished;
use crate::certificate::{Certificate, Citation};
use crate::games::backgammon::{
    Board, Cube, Decision, Equities, MOST_CHECKERS, OneSided, Position, Roll, TwoSided,
};
use crate::number::Value;
use crate::report::{Answer, Column, Part, Report, Style, Table, prose, split_name, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::Notice;
use crate::runtime::error::ErrorKind;
use crate::runtime::error::{Error, Result, quoted};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The checkers on the points 1 to 6 of the player to roll, such as 0,0,0,2,2,2; or a Position ID
    roller: String,
    /// The other player's checkers
    opponent: Option<String>,
    /// Also rank every play of this roll, such as 6-1
    #[arg(long, value_parser = Roll::read)]
    roll: Option<Roll>,
    /// Give only the quick figure from the two one-sided distributions
    #[arg(long, conflicts_with = "roll")]
    one_sided: bool,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Result<Race> {
        if self.opponent.is_none() && self.roller.contains(',') {
            return Err(Error::Input(
                "a race needs the opponent's checkers too, or one Position ID".into(),
            ));
        }
        let board = Board::read(&self.roller, self.opponent.as_deref())?;
        let (roller, opponent) = (unfinished(&board, 0)?, unfinished(&board, 1)?);
        Ok(Race {
            board,
            roller,
            opponent,
            roll: self.roll,
            is_one_sided: self.one_sided,
            context: context.clone(),
            solved: Cached::default(),
        })
    }
}

pub(super) struct Race {
    board: Board,
    roller: Position,
    opponent: Position,
    roll: Option<Roll>,
    is_one_sided: bool,
    context: Context,
    /// A refusal is kept too, since finding it takes a while.
    solved: Cached<Result<(TwoSided, Equities)>>,
}

enum Name {
    Win,
    OneSidedWin,
    Equity(Cube),
    Variance(Cube),
    Action(Decision),
    Gain(Decision),
    Play(Roll),
}

fn action(gain: &Rational) -> Value {
    Value::text(["no", "tie", "yes"][(gain.cmp0() as i8 + 1) as usize])
}

impl Race {
    fn solved(&self) -> Result<&(TwoSided, Equities)> {
        let solve = || match TwoSided::of_race(self.roller, self.opponent, &self.context) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                Err(error.reworded(|why| format!("{why}, though one-sided-win needs little")))
            }
            table => table
                .map(|table| (table.equities(self.roller, self.opponent), table))
                .map(|(equities, table)| (table, equities)),
        };
        let refusal = || {
            Err(Error::Input(
                "with --one-sided, the only value is one-sided-win".into(),
            ))
        };
        self.solved
            .get(|| {
                match if self.is_one_sided {
                    refusal()
                } else {
                    solve()
                } {
                    Err(stop) if matches!(stop.kind(), ErrorKind::Time | ErrorKind::Cancelled) => {
                        Err(stop)
                    }
                    outcome => Ok(outcome),
                }
            })?
            .as_ref()
            .map_err(Error::clone)
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let cube = |text: &str| {
            Cube::ALL
                .into_iter()
                .find(|cube| cube.name() == text.trim())
        };
        let decision = |text: &str| {
            Decision::ALL
                .into_iter()
                .find(|decision| decision.name() == text)
        };
        match split_name(name) {
            ("win", None) => Ok(Name::Win),
            ("one-sided-win", None) => Ok(Name::OneSidedWin),
            ("variance", index) => cube(index.unwrap_or("centred"))
                .map(Name::Variance)
                .ok_or_else(|| {
                    Error::Input(format!(
                        "there is no value {}; the cube is one of {}",
                        quoted(name),
                        Cube::ALL.map(Cube::name).join(", ")
                    ))
                }),
            ("play", index) => index
                .map_or_else(|| self.roll.map_or_else(|| Roll::read(""), Ok), Roll::read)
                .map(Name::Play),
            _ => (cube(name)
                .map(Name::Equity)
                .or(decision(name).map(Name::Action)))
            .or(name
                .strip_suffix("-gain")
                .and_then(decision)
                .map(Name::Gain))
            .ok_or_else(|| unknown_name(name, &self.stems())),
        }
    }

    /// The plays of `roll` from the best without a cube, each with its equities.
    fn ranked_plays(&self, roll: Roll) -> Result<Vec<([Rational; 4], Position, String)>> {
        let table = &self.solved()?.0;
        let rate = |(after, play)| {
            (
                Cube::ALL.map(|cube| table.after_play(after, self.opponent, cube)),
                after,
                play,
            )
        };
        let mut plays: Vec<_> = self.roller.plays(roll).into_iter().map(rate).collect();
        plays.sort_by(|one, other| other.0[0].cmp(&one.0[0]));
        Ok(plays)
    }

    fn best_plays(&self, roll: Roll) -> Result<Vec<(Position, String)>> {
        let plays = self.ranked_plays(roll)?;
        Ok(plays
            .iter()
            .take_while(|play| play.0[0] == plays[0].0[0])
            .map(|(_, after, play)| (*after, play.clone()))
            .collect())
    }

    /// The numbers of the report.
    fn headline(&self) -> Result<Vec<String>> {
        match self.solved() {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Input) => {
                Ok(vec!["one-sided-win".into()])
            }
            solved => solved.map(|_| {
                let (equities, variances) = (
                    Cube::ALL.map(|cube| cube.name().into()),
                    Cube::ALL.map(|cube| format!("variance[{}]", cube.name())),
                );
                [
                    &["win".into()][..],
                    &equities,
                    &Decision::ALL.map(|decision| format!("{}-gain", decision.name())),
                    &variances,
                ]
                .concat()
            }),
        }
    }

    fn table_of_plays(&self, roll: Roll) -> Result<Table<'_>> {
        let columns = [
            Column::new("play", Style::Label),
            Column::new("result", Style::Label),
        ]
        .into_iter()
        .chain(Cube::ALL.map(|cube| Column::new(cube.name(), Style::Rounded(4))));
        let row = |(equities, after, play): ([Rational; 4], Position, String)| {
            [Value::Text(play), Value::text(after)]
                .into_iter()
                .chain(equities.map(Value::Exact))
                .collect()
        };
        Ok(Table::new(
            "plays",
            prose!("The equities after each play of {}", roll),
            columns.collect(),
            self.ranked_plays(roll)?.into_iter().map(row).collect(),
        ))
    }
}

impl Answer for Race {
    fn stems(&self) -> Vec<String> {
        let plain = ["win", "one-sided-win", "variance", "play"]
            .into_iter()
            .chain(Cube::ALL.map(Cube::name))
            .chain(Decision::ALL.map(Decision::name));
        plain
            .map(String::from)
            .chain(Decision::ALL.map(|decision| format!("{}-gain", decision.name())))
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let (roller, opponent) = (self.roller, self.opponent);
        Ok(match self.parse(name)? {
            Name::OneSidedWin => OneSided::new(roller.checkers().max(opponent.checkers()))
                .race(roller, opponent)?
                .into(),
            Name::Win => self.solved()?.1.win().into(),
            Name::Equity(cube) => self.solved()?.1.of(cube).into(),
            Name::Variance(cube) => self.solved()?.0.variance(roller, opponent, cube)?.into(),
            Name::Gain(decision) => decision.gain(&self.solved()?.1).into(),
            Name::Action(decision) => action(&decision.gain(&self.solved()?.1)),
            Name::Play(roll) => Value::text(
                self.best_plays(roll)?
                    .into_iter()
                    .map(|(_, play)| play)
                    .collect::<Vec<_>>()
                    .join(" or "),
            ),
        })
    }

    fn notices(&self) -> Vec<Notice> {
        let has_all = [self.roller, self.opponent]
            .iter()
            .any(|side| side.checkers() == MOST_CHECKERS);
        let mut notices = self.board.notices();
        if has_all {
            notices.push(
                "a side has borne off no checker, so a gammon is still possible; it is left out"
                    .into(),
            );
        }
        Notice::each(notices)
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut values = self
            .headline()?
            .into_iter()
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<Vec<_>>>()?;
        let mut parts = vec![Part::Table(Table::summary(&values))];
        let (meaning, exact) = match self.solved() {
            Ok((_, equities)) => {
                let actions = Decision::ALL.map(|decision| action(&decision.gain(equities)));
                values.extend(
                    Decision::ALL
                        .map(|decision| decision.name().into())
                        .into_iter()
                        .zip(actions.clone()),
                );
                let meaning = prose!(
                    "Both play their best, for money. An equity is per unit of the cube, with no double in this turn. A gain is that of yes over no. A variance includes the right cube action now."
                );
                (
                    meaning,
                    Some(
                        ["exact", "", ""]
                            .map(Value::text)
                            .into_iter()
                            .chain(actions)
                            .collect(),
                    ),
                )
            }
            Err(_) => {
                let why = if self.is_one_sided {
                    ""
                } else {
                    " The table for that does not fit in memory."
                };
                (
                    prose!(
                        "*This is not two-sided best play.*{} The chance to win is that if each side plays for the fewest rolls, whatever the other has.",
                        why
                    ),
                    None,
                )
            }
        };
        parts.insert(0, Part::Paragraph(meaning));
        parts.extend(
            self.roll
                .filter(|_| exact.is_some())
                .map(|roll| self.table_of_plays(roll).map(Part::Table))
                .transpose()?,
        );
        parts.push(Part::Table(table_of_rules(&self.board, exact)));
        Ok(Report {
            command: "backgammon race",
            title: prose!(
                "The race of {}, to roll, against {}",
                self.roller,
                self.opponent
            ),
            parameters: vec![
                ("roller", self.roller.to_string()),
                ("opponent", self.opponent.to_string()),
            ],
            values,
            parts,
            main_table: "summary",
        })
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let plays = Roll::all()
            .filter(|_| self.solved().is_ok())
            .map(|roll| format!("play[{roll}]"));
        self.headline()?
            .into_iter()
            .chain(plays)
            .try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (parsed, roller, opponent) = (self.parse(name)?, self.roller, self.opponent);
        let proof = match parsed {
            Name::OneSidedWin => certificate.bearoff(roller, Some(opponent))?,
            _ => certificate.bearoff_race(roller, opponent)?,
        };
        let claimed = match parsed {
            Name::Play(roll) => {
                return Ok(self
                    .best_plays(roll)?
                    .into_iter()
                    .map(|(result, _)| certificate.best_play(proof, roll, result))
                    .last());
            }
            Name::Variance(cube) => format!("variance[{}]", cube.name()),
            Name::Action(decision) => format!("{}-gain", decision.name()),
            _ => name.into(),
        };
        Ok(Some(certificate.claim(
            proof,
            &claimed,
            &self.value(&claimed)?,
        )))
    }
}
