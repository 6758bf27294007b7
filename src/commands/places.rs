//! `monopoly places`

use std::path::Path;

use rug::Rational;

use super::boards;
use super::grid::{Cell, Grid};
use crate::certificate::{Certificate, Citation};
use crate::chain::Distribution;
use crate::formats::monopoly;
use crate::games::classic::{Board, Kind};
use crate::games::monopoly::Region;
use crate::linalg::Method;
use crate::number::Value;
use crate::report::figure::{Chart, Drawing, Scale, Series};
use crate::report::{Answer, Column, Part, Report, Style, Table, prose, split_name, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

const CLASSIC_SQUARES: usize = 40;
const STEMS: [&str; 4] = ["share", "rate", "limit", "recoup"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Squares of the classic board, which stand for the same fraction of any ring
    #[arg(long, value_name = "K", num_args = 1.., value_delimiter = ',', default_values_t = [24, 3], value_parser = clap::value_parser!(u8).range(..CLASSIC_SQUARES as i64))]
    place: Vec<u8>,
    /// Sizes: 40, 2^14, 2^6..2^14 or 40..400:40
    #[arg(long, value_name = "N", num_args = 1.., default_values = ["40", "80", "160", "320", "640", "1280"], allow_negative_numbers = true)]
    squares: Vec<String>,
    /// Dice: 2d6, d20+d4, d{1,1,2,3} or d{1:7,3:2,6}
    #[arg(long, value_name = "D", num_args = 1.., default_values = ["1d6", "2d6", "3d6"])]
    dice: Vec<String>,
}

impl Arguments {
    pub(super) fn read(self) -> Result<Places> {
        let grid = Grid::new(&self.squares, &self.dice)?;
        grid.cells
            .iter()
            .try_for_each(|cell| cell.board.require_room_for_shares())?;
        let places =
            indexmap::IndexSet::<usize>::from_iter(self.place.into_iter().map(usize::from))
                .into_iter()
                .collect();
        let shares = grid.cells.iter().map(|_| Cached::default()).collect();
        Ok(Places {
            grid,
            places,
            shares,
            classic: monopoly::open("us", Path::new(""))?.0,
        })
    }
}

pub(super) struct Places {
    grid: Grid,
    places: Vec<usize>,
    /// For each board, the share of each place.
    shares: Vec<Cached<Vec<Rational>>>,
    classic: Board,
}

fn square(cell: &Cell, place: usize) -> Result<usize> {
    Ok(cell.board.states()? * place / CLASSIC_SQUARES)
}

fn solve(cell: &Cell) -> Result<Distribution> {
    cell.board.stationary_in(Method::Auto)
}

/// The checker's name for the limit of n·π at a place, and its value. By part (c) of the theorem it
/// is twice the limit of the place's half.
fn limit(cell: &Cell, place: usize) -> Result<(&'static str, Rational)> {
    let upper = cell.theorem()?.limit().clone() * 2u32;
    Ok(match Region::of(place, CLASSIC_SQUARES) {
        Region::Upper => ("upper-rate", upper),
        Region::Jail => ("jail-rate", 2.into()),
        Region::Lower if place == CLASSIC_SQUARES / 4 * 3 => ("go-to-jail-rate", 0.into()),
        Region::Lower => ("lower-rate", 2u32 - upper),
    })
}

impl Places {
    /// A stem, a place and a board.
    fn parse<'a>(&self, name: &'a str) -> Result<(&'a str, usize, &Cell)> {
        let (stem, index) = split_name(name);
        if !STEMS.contains(&stem) {
            return Err(unknown_name(name, &self.stems()));
        }
        let (place, board) = index
            .map(|index| index.split_once(',').unwrap_or((index, "")))
            .unwrap_or_default();
        let first = &self.grid.cells[0].board;
        let unknown = || {
            Error::Input(format!(
                "{} needs one of the places and boards, as in {stem}[{},{},{}]",
                quoted(name),
                self.places[0],
                first.squares(),
                first.dice()
            ))
        };
        let place = place
            .trim()
            .parse()
            .ok()
            .filter(|place| self.places.contains(place))
            .ok_or_else(unknown)?;
        Ok((
            stem,
            place,
            self.grid
                .locate(&format!("{stem}[{board}]"), stem == "limit")
                .map_err(|_| unknown())?,
        ))
    }

    fn share(&self, place: usize, cell: &Cell) -> Result<Rational> {
        let own = self
            .grid
            .cells
            .iter()
            .zip(&self.shares)
            .find(|(other, _)| std::ptr::eq(*other, cell))
            .expect("the cell is the grid's")
            .1;
        let shares = own.get(|| {
            let all = solve(cell)?;
            self.places
                .iter()
                .map(|&place| Ok(all.probability(square(cell, place)?)))
                .collect()
        })?;
        Ok(self
            .places
            .iter()
            .zip(shares)
            .filter(|(other, _)| **other == place)
            .map(|(_, share)| share)
            .sum())
    }

    /// An empty text where there is no such value.
    fn of(&self, stem: &str, place: usize, cell: &Cell) -> Result<Value> {
        let street = self.classic.squares[place]
            .property
            .as_ref()
            .filter(|property| property.kind == Kind::Street);
        Ok(match (stem, street) {
            ("share", _) => self.share(place, cell)?.into(),
            ("rate", _) => (self.share(place, cell)? * cell.board.squares()).into(),
            ("limit", _) => limit(cell, place).map_or(Value::text(""), |(_, limit)| limit.into()),
            (_, None) => Value::text(""),
            (_, Some(street)) => match self.share(place, cell)? * street.rents[0] {
                rent if rent.is_zero() => Value::Infinite { negative: false },
                rent => (street.price / rent).into(),
            },
        })
    }

    fn rows(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.places
            .iter()
            .flat_map(|&place| self.grid.cells.iter().map(move |cell| (place, cell)))
    }

    fn claim(
        &self,
        stem: &str,
        place: usize,
        cell: &Cell,
        certificate: &mut Certificate,
    ) -> Result<Option<Citation>> {
        let (proof, claimed) = match stem {
            "recoup" => return Ok(None),
            "limit" => (
                certificate.limit(cell.board.dice())?,
                limit(cell, place)?.0.into(),
            ),
            _ => (
                certificate.stationary(&cell.board, || solve(cell))?,
                format!(
                    "{}[{}]",
                    if stem == "share" { "pi" } else { stem },
                    square(cell, place)?
                ),
            ),
        };
        Ok(Some(certificate.claim(
            proof,
            &claimed,
            &self.of(stem, place, cell)?,
        )))
    }
}

impl Answer for Places {
    fn stems(&self) -> Vec<String> {
        STEMS.map(String::from).into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        match self.parse(name)? {
            ("limit", place, cell) => limit(cell, place).map(drop),
            ("recoup", place, _)
                if self.classic.squares[place]
                    .property
                    .as_ref()
                    .is_none_or(|own| own.kind != Kind::Street) =>
            {
                Err(Error::Input(format!(
                    "there is no value {}; square {place} is no street",
                    quoted(name)
                )))
            }
            _ => Ok(()),
        }
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.require_name(name)?;
        self.parse(name)
            .and_then(|(stem, place, cell)| self.of(stem, place, cell))
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(boards::notices(
            self.grid.cells.iter().map(|cell| &cell.board),
        ))
    }

    fn report(&self) -> Result<Report<'_>> {
        let columns = vec![
            Column::new("place", Style::Count),
            Column::new("dice", Style::Label),
            Column::headed("squares", prose!("$n$"), Style::Count),
            Column::new("square", Style::Count),
            Column::new("share", Style::Estimate),
            Column::new("rate", Style::Estimate),
            Column::new("limit", Style::Fraction),
            Column::new("recoup", Style::Rounded(1)),
        ];
        let row = |(place, cell): (usize, &Cell)| {
            let keys = [
                Value::whole(place),
                Value::text(cell.board.dice()),
                Value::whole(cell.board.squares()),
                Value::whole(square(cell, place)?),
            ];
            keys.into_iter()
                .map(Ok)
                .chain(STEMS.map(|stem| self.of(stem, place, cell)))
                .collect()
        };
        let table = Table::new(
            "places",
            prose!("The visits to each place"),
            columns,
            self.rows().map(row).collect::<Result<_>>()?,
        );
        let meaning = prose!(
            "Place $k$ is square $kn/40$, rounded down. Its rate is $n$ times its share, so it tells how many times an average square's return it earns for the same rent. Recoup is the opponents' rolls that repay the classic street there, at its price and bare rent."
        );
        let theorem = prose!(
            "By the theorem, with $μ$ the mean roll, the rate tends to $2μ/(2μ-1)$ at any fixed place in upper, and to $(2μ-2)/(2μ-1)$ in lower. So on large boards only the half matters, both rates tend to 1 as dice are added, and the rolls to recoup grow in step with $n$."
        );
        Ok(Report {
            command: "monopoly places",
            title: prose!(
                "Monopoly's corner model: the return of a place, as the board and the dice grow"
            ),
            parameters: vec![(
                "places",
                self.places
                    .iter()
                    .map(usize::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
            )],
            values: Vec::new(),
            parts: vec![
                Part::Paragraph(boards::model_in_words()),
                Part::Paragraph(meaning),
                Part::Table(table),
                Part::Paragraph(theorem),
            ],
            main_table: "places",
        })
    }

    fn figure(&self) -> Result<Drawing> {
        let mut series = Vec::new();
        for (order, &place) in self.places.iter().enumerate() {
            for (colour, cells) in self.grid.by_dice().enumerate() {
                let point = |cell: &Cell| {
                    Ok((
                        cell.board.squares().to_f64(),
                        (self.share(place, cell)? * cell.board.squares()).to_f64(),
                    ))
                };
                let (name, points) = (
                    format!("place {place}, {}", cells[0].board.dice()),
                    cells.iter().map(point).collect::<Result<_>>()?,
                );
                series.push(Series {
                    name,
                    points,
                    colour: colour + order / 2 * self.grid.by_dice().count(),
                    is_dashed: order % 2 == 1,
                });
            }
        }
        Ok(Chart {
            x_name: "squares n",
            y_name: "share × n",
            y_scale: Scale::Linear,
            series,
        }
        .draw())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        for (place, cell) in self.rows() {
            STEMS[..if cell.theorem().is_ok() { 3 } else { 2 }]
                .iter()
                .try_for_each(|stem| self.claim(stem, place, cell, certificate).map(drop))?;
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        self.parse(name)
            .and_then(|(stem, place, cell)| self.claim(stem, place, cell, certificate))
    }
}
