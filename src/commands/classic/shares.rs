//! `monopoly classic`

use std::path::Path;

use rug::Rational;

use super::GameOptions;
use crate::certificate::{Certificate, Citation};
use crate::chain::Model;
use crate::commands::figures;
use crate::games::classic::{Game, Square};
use crate::games::monopoly::Region;
use crate::number::{Value, decimal};
use crate::report::figure::{Bars, Drawing, HeatRing};
use crate::report::{
    Answer, Column, Part, Report, Row, Style, Table, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Unit {
    /// The share of the rolls that end there
    Roll,
    /// How many rolls of an average turn end there
    Turn,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What the values count
    #[arg(long, value_name = "UNIT", default_value = "roll", ignore_case = true)]
    per: Unit,
    #[command(flatten)]
    game: GameOptions,
}

impl Arguments {
    pub(in crate::commands) fn read(self, folder: &Path) -> Result<Shares> {
        Ok(Shares {
            game: self.game.read(folder)?,
            is_per_turn: self.per == Unit::Turn,
            corners: Cached::default(),
        })
    }
}

pub(in crate::commands) struct Shares {
    game: Game,
    is_per_turn: bool,
    corners: Cached<Game>,
}

/// A value, as the sum of some states' shares in a game.
struct Name<'a> {
    game: &'a Game,
    states: Vec<usize>,
    is_per_turn: bool,
    claimed: String,
}

impl Shares {
    fn parse(&self, name: &str) -> Result<Name<'_>> {
        let (game, bare, is_per_turn) = match name.strip_prefix("corner-") {
            Some(bare) => (self.corners.get(|| self.game.corner_model())?, bare, false),
            None => (
                &self.game,
                name,
                self.is_per_turn || name == "rolls-per-turn",
            ),
        };
        let last = game.board.squares.len() - 1;
        let outside = || {
            Error::Input(format!(
                "there is no value {}; write pi[0] to pi[{last}], or pi[jail]",
                quoted(name)
            ))
        };
        let (states, claimed) = match split_name(bare) {
            _ if name == "rolls-per-turn" => ((0..game.chain.states()).collect(), "rolls".into()),
            ("pi", Some(index)) if index.trim().eq_ignore_ascii_case("jail") => {
                (game.states_at(None), "pi[jail]".into())
            }
            ("pi", index) => {
                let square = index
                    .and_then(|index| index.trim().parse().ok())
                    .filter(|square| *square <= last)
                    .ok_or_else(outside)?;
                (game.states_at(Some(square)), format!("pi[{square}]"))
            }
            _ => (
                game.states_in(
                    Region::named(bare).ok_or_else(|| unknown_name(name, &self.stems()))?,
                ),
                bare.into(),
            ),
        };
        Ok(Name {
            game,
            states,
            is_per_turn,
            claimed: if is_per_turn {
                format!("turn-{claimed}")
            } else {
                claimed
            },
        })
    }

    fn number(&self, name: &str) -> Result<Rational> {
        let Name {
            game,
            states,
            is_per_turn,
            ..
        } = self.parse(name)?;
        Ok(game.shares()?.total(states)
            * if is_per_turn {
                game.rolls_per_turn()?
            } else {
                1.into()
            })
    }

    /// The value `name` in this game and in the corner model, and their difference.
    fn beside(&self, mut row: Row, name: &str) -> Result<Row> {
        let (own, corner) = (self.number(name)?, self.number(&format!("corner-{name}"))?);
        row.extend([own.clone(), corner.clone(), own - corner].map(Value::Exact));
        Ok(row)
    }

    fn headline(&self) -> impl Iterator<Item = String> {
        let regions = ["", "corner-"]
            .into_iter()
            .flat_map(|prefix| Region::ALL.map(|region| format!("{prefix}{}", region.name())));
        regions.chain(
            self.game
                .rolls_per_turn()
                .ok()
                .map(|_| "rolls-per-turn".into()),
        )
    }
}

impl Answer for Shares {
    fn stems(&self) -> Vec<String> {
        let stems = ["", "corner-"].into_iter().flat_map(|prefix| {
            ["pi", "upper", "jail", "lower"].map(|stem| format!("{prefix}{stem}"))
        });
        stems.chain(["rolls-per-turn".into()]).collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.number(name).map(Value::Exact)
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(super::notices(&self.game))
    }

    fn report(&self) -> Result<Report<'_>> {
        let (board, unit) = (
            &self.game.board,
            if self.is_per_turn { "turn" } else { "roll" },
        );
        let mut report = super::report(
            &self.game,
            "monopoly classic",
            prose!("where the token rests, per {}", unit),
            "squares",
        );
        report.parameters.push(("per", unit.into()));
        report.values = self
            .headline()
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<_>>()?;
        let turn = self.game.rolls_per_turn().map(|rolls| {
            prose!(
                "A turn has {} rolls on average. ",
                decimal::fixed(&rolls, 6)
            )
        });
        report.parts.push(Part::Paragraph(turn.unwrap_or_default().then(prose!(
            "The corner model is this board with no cards, no doubles and no stay in jail. Upper lies between the jail and Go To Jail, and the region of the jail counts its visitors too."
        ))));
        let compared = |style: Style| {
            [
                Column::new("share", style),
                Column::headed("corner", prose!("corner model"), Style::Estimate),
                Column::new("difference", Style::Estimate),
            ]
        };
        let of_square = |(square, name): (String, &str)| {
            self.beside(
                vec![Value::text(&square), Value::text(name)],
                &format!("pi[{square}]"),
            )
        };
        let squares = board
            .squares
            .iter()
            .enumerate()
            .map(|(square, own)| (square.to_string(), own.name.as_str()));
        let rows = squares
            .chain(
                self.game
                    .rules
                    .pay
                    .is_some()
                    .then(|| ("jail".into(), "In Jail")),
            )
            .map(of_square)
            .collect::<Result<_>>()?;
        let columns = [
            Column::new("square", Style::Label),
            Column::new("name", Style::Label),
        ]
        .into_iter()
        .chain(compared(Style::Decimal))
        .collect();
        report.parts.push(Part::Table(Table::new(
            "squares",
            prose!("Each square"),
            columns,
            rows,
        )));
        let rows = Region::ALL
            .iter()
            .map(|region| self.beside(vec![Value::text(region.name())], region.name()))
            .collect::<Result<_>>()?;
        let columns = [Column::new("region", Style::Label)]
            .into_iter()
            .chain(compared(Style::Number))
            .collect();
        report.parts.push(Part::Table(Table::new(
            "regions",
            prose!("Each region"),
            columns,
            rows,
        )));
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let (board, shares) = (&self.game.board, self.game.by_square()?);
        let size = board.squares.len();
        if size % 4 != 0 {
            let bar = |(square, share): (&Square, Rational)| {
                (
                    square.name.clone(),
                    share.to_f64(),
                    decimal::fixed(&share, 5),
                )
            };
            return Ok(Bars {
                title: "The share of the rolls".into(),
                bars: board
                    .squares
                    .iter()
                    .zip(shares.probabilities())
                    .map(bar)
                    .collect(),
            }
            .draw());
        }
        let share = |region: Region| {
            Ok(format!(
                "{} {}",
                region.name(),
                decimal::fixed(&self.game.shares()?.total(self.game.states_in(region)), 5)
            ))
        };
        let regions = Region::ALL
            .into_iter()
            .map(share)
            .collect::<Result<Vec<_>>>()?
            .join(", ");
        let legend = vec![
            format!("{}, 2d{}, per roll", board.name, self.game.rules.sides),
            regions,
            "The jail's tile counts the token in jail too".into(),
        ];
        let corners = [0, 1, 2, 3].map(|corner| board.squares[corner * size / 4].name.clone());
        Ok(HeatRing {
            corners,
            ..figures::ring(&shares, [board.jail, board.go_to_jail], legend)
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(self.game.model())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        // The witness implies every square's share, so a large board claims only the first.
        let squares =
            (0..self.game.board.squares.len().min(100)).map(|square| format!("pi[{square}]"));
        self.headline()
            .chain(["pi[jail]".into()])
            .chain(squares)
            .try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let Name { game, claimed, .. } = self.parse(name)?;
        let proof = certificate.classic(game)?;
        Ok(Some(certificate.claim(proof, &claimed, &self.value(name)?)))
    }
}
