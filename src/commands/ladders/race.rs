//! `ladders race`

use std::path::Path;

use super::played::Played;
use super::setup::{BoardOptions, Setup};
use crate::certificate::{Certificate, Citation};
use crate::chain::Model;
use crate::games::ladders::Strategy;
use crate::linalg::Method;
use crate::number::Value;
use crate::report::figure::{Bars, Drawing};
use crate::report::{Answer, Column, Part, Report, Style, Table, counted, prose, split_name};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

const MOST_PLAYERS: usize = 1_000_000;
/// The enclosures are this much finer than the decimals asked for, to settle their rounding.
const SPARE_DIGITS: usize = 15;
const FEWEST_DIGITS: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The players, who take their turns in order
    #[arg(
        long,
        value_name = "K",
        default_value_t = 2,
        allow_negative_numbers = true
    )]
    players: usize,
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path) -> Result<Race> {
        match self.players {
            0 => return Err(Error::Input("a race needs at least one player".into())),
            players if players > MOST_PLAYERS => {
                return Err(Error::Limit(format!(
                    "{players} players are past the limit of {MOST_PLAYERS}"
                )));
            }
            _ => {}
        }
        let setup = self.board.read(folder)?;
        let played = Played::new(&setup.board, Strategy::Never, Method::Auto);
        Ok(Race {
            setup,
            played,
            players: self.players,
            digits: FEWEST_DIGITS,
            wins: Cached::default(),
        })
    }
}

pub(super) struct Race {
    setup: Setup,
    played: Played,
    players: usize,
    digits: usize,
    wins: Cached<Vec<Value>>,
}

impl Race {
    fn wins(&self) -> Result<&Vec<Value>> {
        self.wins
            .get(|| self.played.game()?.reach.race(0, self.players, self.digits))
    }

    fn player(&self, name: &str) -> Result<usize> {
        let player = if let ("win", Some(index)) = split_name(name) {
            index.trim().parse().ok()
        } else {
            None
        };
        let unknown = || {
            Error::Input(format!(
                "there is no value {}; the names are win[1] to win[{}]",
                quoted(name),
                self.players
            ))
        };
        player
            .filter(|player| (1..=self.players).contains(player))
            .ok_or_else(unknown)
    }
}

impl Answer for Race {
    fn stems(&self) -> Vec<String> {
        vec!["win".into()]
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.player(name).map(drop)
    }

    fn aim_for_digits(&mut self, digits: usize) {
        self.digits = FEWEST_DIGITS.max(digits + SPARE_DIGITS);
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(self.wins()?[self.player(name)? - 1].clone())
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = self.setup.report(
            "ladders race",
            prose!("a race of {}", counted(self.players, "player", "players")),
            "wins",
        );
        report
            .parameters
            .push(("players", self.players.to_string()));
        report.values = (1..)
            .zip(self.wins()?)
            .map(|(player, win): (usize, _)| (format!("win[{player}]"), win.clone()))
            .collect();
        let mut meaning = prose!(
            "Player 1 moves first. Each chance is proved to within $10^-{}$, and every decimal shown is certified.",
            self.digits
        );
        if !self.played.game()?.traps().is_empty() {
            meaning = meaning.then(prose!(
                " All the players may be trapped, so the chances sum to less than 1."
            ));
        }
        let columns = vec![
            Column::new("player", Style::Count),
            Column::headed("win", prose!("chance"), Style::Estimate),
        ];
        let rows = (1usize..)
            .zip(self.wins()?)
            .map(|(player, win)| vec![Value::whole(player), win.clone()])
            .collect();
        report.parts.extend([
            Part::Paragraph(meaning),
            Part::Table(Table::new(
                "wins",
                prose!("The chance to finish first"),
                columns,
                rows,
            )),
        ]);
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let bar = |(player, win): (usize, &Value)| {
            let Value::Enclosed(near) = win else {
                return None;
            };
            Some((
                format!("player {player}"),
                near.centre.to_f64(),
                win.decimal(6).unwrap_or_default(),
            ))
        };
        Ok(Bars {
            title: "The chance to finish first".into(),
            bars: (1..).zip(self.wins()?).take(40).filter_map(bar).collect(),
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(self.played.game()?.model())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        (1..=self.players).try_for_each(|player| {
            self.certify_value(&format!("win[{player}]"), certificate)
                .map(drop)
        })
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let chain = self.played.chain(certificate)?;
        let proof = certificate.race(chain, self.played.game()?, self.players)?;
        Ok(Some(certificate.claim(
            proof,
            &format!("win[{}]", self.player(name)?),
            &self.value(name)?,
        )))
    }
}
