//! `monopoly stationary`

use std::ops::Range;

use super::boards::{self, Edition};
use super::figures;
use super::solver::Solver;
use crate::certificate::{Certificate, Citation};
use crate::chain::{Chain, Distribution, Model};
use crate::games::monopoly::{CornerBoard, Region};
use crate::linalg::Method;
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{
    Answer, Audience, Column, Part, Report, Row, Style, Table, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The board's size, a multiple of 4: 40 or 2^14
    #[arg(
        long,
        value_name = "N",
        default_value = "40",
        allow_negative_numbers = true
    )]
    squares: String,
    /// Dice: 2d6, d20+d4, d{1,1,2,3} or d{1:7,3:2,6}
    #[arg(long, value_name = "D", default_value = "2d6")]
    dice: String,
    /// A published board, in place of --squares and --dice
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with_all = ["squares", "dice"])]
    edition: Option<Edition>,
    /// Also the distributions after 1 to T rolls from Go
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(1..))]
    after: Option<u64>,
    #[command(flatten)]
    solver: Solver,
}

impl Arguments {
    pub(super) fn read(self) -> Result<Squares> {
        let board = match (self.edition, &boards::sizes(&self.squares)?[..]) {
            (Some(edition), _) => edition.board()?,
            (None, [size]) => CornerBoard::new(size, self.dice.parse()?)?,
            (None, _) => {
                let sizes = quoted(&self.squares);
                return Err(Error::Input(format!(
                    "--squares {sizes} is several sizes; give one, or use monopoly regions"
                )));
            }
        };
        let steps = self
            .after
            .map_or(0, |steps| usize::try_from(steps).unwrap_or(usize::MAX));
        Chain::require_steps(steps)?;
        Ok(Squares {
            squares: board.states()?,
            board,
            steps,
            method: self.solver.method,
            shares: Cached::default(),
            last: Cached::default(),
        })
    }
}

pub(super) struct Squares {
    board: CornerBoard,
    squares: usize,
    /// 0 without `--after`.
    steps: usize,
    method: Method,
    shares: Cached<Distribution>,
    /// The distribution after all the steps.
    last: Cached<Distribution>,
}

enum Name {
    Region(Region),
    Share(usize),
    After { step: usize, square: usize },
}

impl Squares {
    fn shares(&self) -> Result<&Distribution> {
        self.shares.get(|| self.board.stationary_in(self.method))
    }

    fn last(&self) -> Result<&Distribution> {
        self.last
            .get(|| self.board.chain_in()?.after(0, self.steps))
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let (stem, index) = split_name(name);
        let numbers: Option<Vec<usize>> = index.and_then(|index| {
            index
                .split(',')
                .map(|number| number.trim().parse().ok())
                .collect()
        });
        let (last, steps) = (self.squares - 1, self.steps);
        let outside = |form: String| {
            Err(Error::Input(format!(
                "there is no value {}; write {form}",
                quoted(name)
            )))
        };
        match (stem, numbers.as_deref()) {
            ("pi", Some(&[square])) if square <= last => Ok(Name::Share(square)),
            ("pi", _) => outside(format!("pi[0] to pi[{last}]")),
            ("p", _) if steps == 0 => outside("--after T to have it".into()),
            ("p", Some(&[square])) if square <= last => Ok(Name::After {
                step: steps,
                square,
            }),
            ("p", Some(&[step, square])) if step <= steps && square <= last => {
                Ok(Name::After { step, square })
            }
            ("p", _) => outside(format!("p[t,i] with t up to {steps} and i up to {last}")),
            _ => Region::named(name)
                .map(Name::Region)
                .ok_or_else(|| unknown_name(name, &self.stems())),
        }
    }

    fn table_of_squares<'a>(&self, shares: &'a Distribution) -> Table<'a> {
        let squares = self.squares;
        let batch = move |range: Range<usize>| {
            let row = move |(square, share): (usize, rug::Rational)| {
                vec![
                    Value::whole(square),
                    Value::text(Region::of(square, squares).name()),
                    share.into(),
                ]
            };
            range.clone().zip(shares.probabilities_of(range)).map(row)
        };
        let rows = move |range: Range<usize>| {
            range
                .clone()
                .step_by(512)
                .flat_map(move |first| batch(first..range.end.min(first + 512)))
        };
        let columns = vec![
            Column::new("square", Style::Count),
            Column::new("region", Style::Label),
            Column::new("share", Style::Number),
        ];
        let near = |corner: usize| corner.saturating_sub(2)..corner + 9;
        let highlights = vec![
            0..3,
            near(squares / 4),
            near(squares / 4 * 3),
            squares - 2..squares,
        ];
        Table::lazy(
            "squares",
            prose!("Long-run share of each square"),
            columns,
            squares,
            rows,
        )
        .highlighting(highlights)
    }

    /// One row for each step and square. The smallest board also has the paper's layout.
    fn tables_of_steps(&self) -> Result<Vec<Table<'_>>> {
        let (squares, steps) = (self.squares, self.steps);
        let title = || prose!("The chance of each square after $t$ rolls from Go");
        let walk = self
            .board
            .chain_in()?
            .into_walk(0, steps, crate::runtime::process_context())?;
        let by_square = {
            let walk = walk.clone();
            move |range: Range<usize>| {
                let rows = walk
                    .clone()
                    .enumerate()
                    .skip(1 + range.start / squares)
                    .flat_map(|(step, chances)| {
                        let row = move |(square, chance): (usize, rug::Rational)| {
                            vec![Value::whole(step), Value::whole(square), chance.into()]
                        };
                        chances.probabilities().into_iter().enumerate().map(row)
                    });
                rows.skip(range.start % squares).take(range.len())
            }
        };
        let step = Column::headed("step", prose!("$t$"), Style::Count);
        let columns = vec![
            step.clone(),
            Column::new("square", Style::Count),
            Column::new("probability", Style::Number),
        ];
        let long = Table::lazy("after", title(), columns, steps * squares, by_square);
        if squares > 4 {
            return Ok(vec![long]);
        }
        let by_step = move |range: Range<usize>| {
            let row = |(step, chances): (usize, Distribution)| -> Row {
                std::iter::once(Value::whole(step))
                    .chain(chances.probabilities().into_iter().map(Value::from))
                    .collect()
            };
            walk.clone()
                .enumerate()
                .skip(1 + range.start)
                .take(range.len())
                .map(row)
        };
        let each_square = (0..squares)
            .map(|square| Column::headed("square", prose!("square {}", square), Style::Fraction));
        let wide = Table::lazy(
            "after",
            title(),
            std::iter::once(step).chain(each_square).collect(),
            steps,
            by_step,
        );
        Ok(vec![
            long.meant_for(Audience::Programs),
            wide.meant_for(Audience::Readers),
        ])
    }

    fn stationary_proof(&self, certificate: &mut Certificate) -> Result<usize> {
        certificate.stationary(&self.board, || self.shares())
    }
}

impl Answer for Squares {
    fn stems(&self) -> Vec<String> {
        let stems = ["upper", "jail", "lower", "pi"]
            .into_iter()
            .chain((self.steps > 0).then_some("p"));
        stems.map(String::from).collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(Value::Exact(match self.parse(name)? {
            Name::Region(region) => region.share(self.shares()?),
            Name::Share(square) => self.shares()?.probability(square),
            Name::After { step, square } if step == self.steps => self.last()?.probability(square),
            Name::After { step, square } => {
                self.board.chain_in()?.after(0, step)?.probability(square)
            }
        }))
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(boards::notices(std::iter::once(&self.board)))
    }

    fn report(&self) -> Result<Report<'_>> {
        let shares = self.shares()?;
        let values = Region::ALL
            .map(|region| (region.name().to_string(), Value::from(region.share(shares))));
        let rows = values
            .iter()
            .map(|(name, share)| vec![Value::text(name), share.clone()])
            .collect();
        let columns = vec![
            Column::new("region", Style::Label),
            Column::new("share", Style::Number),
        ];
        let mut parts = vec![
            Part::Paragraph(boards::model_in_words()),
            Part::Table(self.table_of_squares(shares)),
            Part::Table(Table::new(
                "regions",
                prose!("Long-run share of each region"),
                columns,
                rows,
            )),
        ];
        let mut parameters = vec![
            ("squares", self.squares.to_string()),
            ("dice", self.board.dice().to_string()),
        ];
        if self.steps > 0 {
            parameters.push(("after", self.steps.to_string()));
            parts.extend(self.tables_of_steps()?.into_iter().map(Part::Table));
        }
        Ok(Report {
            command: "monopoly stationary",
            title: prose!(
                "Monopoly's corner model: {} squares with {}",
                self.squares,
                self.board.dice()
            ),
            parameters,
            values: values.to_vec(),
            parts,
            main_table: if self.steps > 0 { "after" } else { "squares" },
        })
    }

    fn model(&self) -> Result<Model> {
        let mut model = Model::of(self.board.chain_in()?);
        let region = |region: Region| {
            (
                region.name().into(),
                (0..self.squares)
                    .filter(|&square| Region::of(square, self.squares) == region)
                    .collect(),
            )
        };
        model.labels = Region::ALL.map(region).into();
        Ok(model)
    }

    fn figure(&self) -> Result<Drawing> {
        Ok(figures::heat_map(&self.board, self.shares()?))
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        for region in Region::ALL {
            self.certify_value(region.name(), certificate)?;
        }
        if Certificate::has_room_for(self.squares, self.shares()?.bits()) {
            let proof = self.stationary_proof(certificate)?;
            for (square, share) in self.shares()?.probabilities().into_iter().enumerate() {
                certificate.claim(proof, &format!("pi[{square}]"), &share.into());
            }
        }
        if self.steps > 0 {
            let proof = certificate.after(&self.board)?;
            let first = if Certificate::has_room_for(self.squares * self.steps, self.last()?.bits())
            {
                1
            } else {
                self.steps
            };
            for (step, chances) in self
                .board
                .chain_in()?
                .into_walk(0, self.steps, &crate::Context::new())?
                .enumerate()
                .skip(first)
            {
                for (square, chance) in chances.probabilities().into_iter().enumerate() {
                    certificate.claim(proof, &format!("p[{step},{square}]"), &chance.into());
                }
            }
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (proof, claimed) = match self.parse(name)? {
            Name::Region(region) => (self.stationary_proof(certificate)?, region.name().into()),
            Name::Share(square) => (self.stationary_proof(certificate)?, format!("pi[{square}]")),
            Name::After { step, square } => (
                certificate.after(&self.board)?,
                format!("p[{step},{square}]"),
            ),
        };
        Ok(Some(certificate.claim(proof, &claimed, &self.value(name)?)))
    }
}
