//! `conjecture`

mod report;
mod trends;

use std::collections::HashMap;

use rug::Rational;

use super::figures;
use super::grid::{Cell, Grid};
use crate::certificate::{Certificate, Citation};
use crate::games::dice::Dice;
use crate::games::monopoly::{Asymptotics, Region, guess};
use crate::number::Value;
use crate::number::formula::Formula;
use crate::report::figure::Drawing;
use crate::report::{Answer, Report, Status, split_name, unknown_name};
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};
pub(super) use report::fair_dice;
use trends::Trends;

const DICE_VALUES: [&str; 7] = [
    "limit",
    "slope",
    "predicted",
    "verdict",
    "leads-from",
    "rises-from",
    "guess",
];
const BOARD_VALUES: [&str; 3] = ["upper", "error", "bound-exponent"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Dice: 2d6, d20+d4, d{1,1,2,3} or d{1:7,3:2,6}
    #[arg(long, value_name = "D", num_args = 1.., default_values = ["1d6", "2d6", "3d6"])]
    dice: Vec<String>,
    /// The boards whose exact values are set beside the theorem
    #[arg(long, value_name = "N", num_args = 1.., default_value = "2^6..2^14", allow_negative_numbers = true)]
    squares: Vec<String>,
    /// The conjectured limit, in w and s (for w dice of s sides) and the roll's mean, min and max
    #[arg(
        long,
        value_name = "F",
        default_value = "mean/(min+max-1)",
        allow_hyphen_values = true
    )]
    formula: String,
    /// Also fit a rational function of w to the limits for w dice
    #[arg(long)]
    guess: bool,
}

impl Arguments {
    pub(super) fn read(self) -> Result<Conjecture> {
        let formula = Formula::number(
            &self.formula,
            &["w", "s", "mean", "min", "max"].map(String::from),
        )?;
        let grid = Grid::new(&self.squares, &self.dice)?;
        let trends = grid
            .by_dice()
            .map(|cells| (cells[0].board.dice().to_string(), Trends::default()))
            .collect();
        let conjecture = Conjecture {
            grid,
            formula,
            trends,
            arguments: self,
        };
        conjecture
            .grid
            .by_dice()
            .try_for_each(|cells| conjecture.predicted(cells[0].board.dice()).map(drop))?;
        Ok(conjecture)
    }
}

pub(super) struct Conjecture {
    arguments: Arguments,
    grid: Grid,
    formula: Formula,
    /// By the dice's notation.
    trends: HashMap<String, Trends>,
}

/// The word for a verdict, in values and certificates.
fn verdict_word(status: Status) -> &'static str {
    match status {
        Status::Holds => "proved",
        Status::Refuted => "refuted",
        Status::Undecided => "outside",
    }
}

impl Conjecture {
    fn predicted(&self, dice: &Dice) -> Result<Rational> {
        let value = self
            .formula
            .exact(&|name| match (name, dice.count_and_sides()) {
                ("mean", _) => Ok(dice.mean().into()),
                ("min", _) => Ok(Value::whole(dice.min())),
                ("max", _) => Ok(Value::whole(dice.max())),
                ("w", Some((count, _))) => Ok(Value::whole(count)),
                ("s", Some((_, sides))) => Ok(Value::whole(sides)),
                _ => Err(Error::Input(format!(
                    "{name} has no value, since w and s need dice of the form wds"
                ))),
            });
        value.map_err(|error| match error.kind() {
            crate::ErrorKind::Input => {
                error.reworded(|why| format!("with the dice {dice}, {why}; give another --formula"))
            }
            _ => error,
        })
    }

    fn trends(&self, cell: &Cell) -> &Trends {
        &self.trends[&cell.board.dice().to_string()]
    }

    /// One board for each kind of die within the theorem: 1d6 and 2d6 have the same guess.
    fn guess_units(&self) -> Vec<&Cell> {
        let mut seen = std::collections::HashSet::new();
        let firsts = self.grid.by_dice().map(|cells| &cells[0]);
        firsts
            .filter(|cell| cell.theorem().is_ok() && seen.insert(guess::unit(cell.board.dice())))
            .collect()
    }

    fn verdict(&self, cell: &Cell) -> Result<Status> {
        Ok(match cell.theorem() {
            Ok(theorem) if *theorem.limit() == self.predicted(cell.board.dice())? => Status::Holds,
            Ok(_) => Status::Refuted,
            Err(_) => Status::Undecided,
        })
    }

    fn locate<'a>(&self, name: &'a str) -> Result<(&'a str, &Cell)> {
        let stem = split_name(name).0;
        if !DICE_VALUES.contains(&stem) && !BOARD_VALUES.contains(&stem) {
            return Err(unknown_name(name, &self.stems()));
        }
        if stem == "guess" && name == stem && self.guess_units().len() == 1 {
            return Ok((stem, self.guess_units()[0]));
        }
        Ok((stem, self.grid.locate(name, DICE_VALUES.contains(&stem))?))
    }

    fn value_of(&self, stem: &str, cell: &Cell) -> Result<Value> {
        Ok(match stem {
            "limit" => cell.theorem()?.limit().clone().into(),
            "slope" => cell.theorem()?.slope().clone().into(),
            "predicted" => self.predicted(cell.board.dice())?.into(),
            "verdict" => Value::text(verdict_word(self.verdict(cell)?)),
            "leads-from" | "rises-from" => self.trends(cell).value(stem, cell)?,
            "guess" => match guess::limit_in_w(cell.board.dice())? {
                Some(function) => Value::text(function.typed("w")),
                None => {
                    return Err(Error::Undecided(format!(
                        "no short rational function of w fits the limits for {}",
                        cell.board.dice()
                    )));
                }
            },
            "upper" => cell.share(Region::Upper)?,
            "error" => cell.error()?.into(),
            _ => cell.bound_exponent()?,
        })
    }

    fn certify_stem(
        &self,
        stem: &str,
        cell: &Cell,
        certificate: &mut Certificate,
    ) -> Result<Option<Citation>> {
        let dice = cell.board.dice();
        let proof = match stem {
            "limit" | "slope" => certificate.limit(dice)?,
            "predicted" => {
                certificate.conjecture(dice, &self.formula, verdict_word(self.verdict(cell)?))?
            }
            "bound-exponent" | "error" => cell.bound_proof(cell.is_exact(), certificate)?,
            "leads-from" | "rises-from" => {
                return self.trends(cell).certify(stem, cell, certificate).map(Some);
            }
            "upper" => return cell.certify_share(Region::Upper, certificate).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(certificate.claim(
            proof,
            stem,
            &self.value_of(stem, cell)?,
        )))
    }
}

impl Answer for Conjecture {
    fn stems(&self) -> Vec<String> {
        DICE_VALUES
            .into_iter()
            .chain(BOARD_VALUES)
            .map(String::from)
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.locate(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let (stem, cell) = self.locate(name)?;
        self.value_of(stem, cell)
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.grid.notices())
    }

    fn status(&self) -> Result<Status> {
        self.grid
            .by_dice()
            .try_fold(Status::Holds, |status, cells| {
                Ok(status.max(self.verdict(&cells[0])?))
            })
    }

    fn report(&self) -> Result<Report<'_>> {
        report::build(self)
    }

    fn figure(&self) -> Result<Drawing> {
        figures::errors(&self.grid)
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.grid.map(|cell| cell.share(Region::Upper))?;
        for cells in self.grid.by_dice() {
            let (mut stems, mut board_stem) = (vec!["predicted"], "upper");
            if cells[0].theorem().is_ok() {
                stems.extend(
                    ["limit", "slope"]
                        .into_iter()
                        .chain(self.trends(&cells[0]).settled(&cells[0])),
                );
                board_stem = "bound-exponent";
            }
            stems
                .into_iter()
                .try_for_each(|stem| self.certify_stem(stem, &cells[0], certificate).map(drop))?;
            for cell in cells {
                self.certify_stem("upper", cell, certificate)?;
                self.certify_stem(board_stem, cell, certificate)?;
            }
        }
        for dice in fair_dice()? {
            let proof = certificate.limit(&dice)?;
            certificate.claim(
                proof,
                "limit",
                &Asymptotics::new(&dice)?.limit().clone().into(),
            );
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (stem, cell) = self.locate(name)?;
        self.certify_stem(stem, cell, certificate)
    }
}
