//! `ladders limit`

use std::path::Path;

use super::played::Claim;
use super::setup::{BoardOptions, Setup};
use crate::certificate::{Certificate, Citation, Journey, Question};
use crate::chain::{Model, Quantity, Start};
use crate::commands::chains::symbolic::{aspect_of, curve};
use crate::games::ladders::{FixedDie, Loop};
use crate::number::{Function, Value};
use crate::report::figure::{Chart, Drawing, Scale, Series};
use crate::report::{
    Answer, Audience, Column, Part, Prose, Report, Style, Table, counted, prose, split_name,
    unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

const STEMS: [&str; 5] = ["limit", "order", "coefficient", "at-one", "function"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The face whose chance is p; the others share 1−p [default: each in turn]
    #[arg(long, value_name = "K", num_args = 1.., value_delimiter = ',', allow_negative_numbers = true)]
    face: Vec<u64>,
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(mut self, folder: &Path) -> Result<Limits> {
        let setup = self.board.read(folder)?;
        if self.face.is_empty() {
            self.face = setup
                .board
                .dice
                .law()
                .weights
                .iter()
                .map(|(face, _)| *face)
                .collect();
        }
        self.face.sort_unstable();
        self.face.dedup();
        self.face
            .iter()
            .try_for_each(|&face| FixedDie::require_face(&setup.board, face))?;
        Ok(Limits {
            setup,
            faces: self
                .face
                .into_iter()
                .map(|face| (face, Cached::default()))
                .collect(),
        })
    }
}

struct Solved {
    die: FixedDie,
    /// `None` if the game may never end.
    mean: Option<Function>,
    loops: Cached<Vec<Loop>>,
}

pub(super) struct Limits {
    setup: Setup,
    faces: Vec<(u64, Cached<Solved>)>,
}

fn loops(Solved { die, mean, loops }: &Solved) -> Result<&Vec<Loop>> {
    loops.get(|| mean.as_ref().map_or(Ok(Vec::new()), |_| die.loops()))
}

/// The loops in which the turns spent have the order of the whole mean.
fn causes<'a>(mean: Option<&Function>, loops: &'a [Loop]) -> impl Iterator<Item = &'a Loop> {
    let order = mean.map(|mean| mean.near(&FixedDie::approach()).order);
    loops.iter().filter(move |one| {
        let near = one.turns.near(&FixedDie::approach());
        Some(near.order) == order && near.coefficient != 0
    })
}

fn value(solved: &Solved, stem: &str) -> Result<Value> {
    let Solved { die, mean, .. } = solved;
    match stem {
        "at-one" => die.at_one.mean(),
        _ => Ok(aspect_of(
            mean.as_ref(),
            Some(stem).filter(|stem| *stem != "limit"),
            "p",
            Some(&FixedDie::approach()),
        )),
    }
}

fn round(squares: &[usize]) -> String {
    let first = squares
        .iter()
        .take(10)
        .map(usize::to_string)
        .chain((squares.len() > 10).then(|| "…".into()));
    first.collect::<Vec<_>>().join(" → ")
}

/// Why the mean of `face` diverges, or why its limit is not its value at 1.
fn explain(solved: &Solved, loops: &[Loop]) -> Result<Option<Prose>> {
    let (face, mean) = (solved.die.face, solved.mean.as_ref());
    let Some(near) = mean.map(|mean| mean.near(&FixedDie::approach())) else {
        return Ok(Some(prose!(
            "With face {} the game may never end, whatever $p$ is.",
            face
        )));
    };
    let named = |one: &Loop| {
        format!(
            "{}, which {} into",
            round(&one.squares),
            counted(one.feeders, "other square leads", "other squares lead")
        )
    };
    let causes: Vec<String> = causes(mean, loops).map(named).collect();
    Ok(match near.order {
        0 if value(solved, "at-one")? == near.limit() => None,
        0 => Some(prose!(
            "Face {} has a finite limit that is not its mean at $p = 1$: a loop is entered rarely, but left as rarely.",
            face
        )),
        order => Some(prose!(
            "Face {} diverges with order {}, because of the loop at {}.",
            face,
            order,
            causes.join("; and of that at ")
        )),
    })
}

impl Limits {
    fn solved(&self, place: usize) -> Result<&Solved> {
        let (face, solved) = &self.faces[place];
        solved.get(|| {
            FixedDie::new(&self.setup.board, *face).and_then(|die| {
                die.mean().map(|mean| Solved {
                    die,
                    mean,
                    loops: Cached::default(),
                })
            })
        })
    }

    fn all(&self) -> Result<Vec<&Solved>> {
        (0..self.faces.len())
            .map(|place| self.solved(place))
            .collect()
    }

    /// The face's place and the square in `feeders[3,53]`, or for one face in `feeders[53]`.
    fn parse_loop(&self, name: &str) -> Result<Option<(usize, usize)>> {
        let ("feeders", index) = split_name(name) else {
            return Ok(None);
        };
        let (face, square) = index
            .map(|index| {
                index
                    .split_once(',')
                    .map_or((None, index), |(face, square)| (Some(face), square))
            })
            .unzip();
        let unknown = || {
            Error::Input(format!(
                "{} needs a square of a loop; write feeders[FACE,SQUARE]",
                quoted(name)
            ))
        };
        self.place(face.flatten())
            .zip(square.and_then(|square| square.trim().parse().ok()))
            .map(Some)
            .ok_or_else(unknown)
    }

    fn place(&self, face: Option<&str>) -> Option<usize> {
        match face {
            Some(text) => self
                .faces
                .iter()
                .position(|(face, _)| Ok(*face) == text.trim().parse()),
            None => Some(0).filter(|_| self.faces.len() == 1),
        }
    }

    fn parse<'a>(&self, name: &'a str) -> Result<(&'a str, usize)> {
        let (stem, index) = split_name(name);
        if !STEMS.contains(&stem) {
            return Err(unknown_name(name, &self.stems()));
        }
        let unknown = || {
            Error::Input(format!(
                "{} needs one of the faces; write {stem}[{}], or choose with --face",
                quoted(name),
                self.faces[0].0
            ))
        };
        Ok((stem, self.place(index).ok_or_else(unknown)?))
    }

    fn names(&self) -> Vec<String> {
        let index = |face: u64| {
            if self.faces.len() == 1 {
                String::new()
            } else {
                format!("[{face}]")
            }
        };
        self.faces
            .iter()
            .flat_map(|(face, _)| STEMS.map(|stem| format!("{stem}{}", index(*face))))
            .collect()
    }
}

impl Answer for Limits {
    fn stems(&self) -> Vec<String> {
        STEMS
            .into_iter()
            .chain(["feeders"])
            .map(String::from)
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse_loop(name)?
            .map_or_else(|| self.parse(name).map(drop), |_| Ok(()))
    }

    fn value(&self, name: &str) -> Result<Value> {
        let Some((place, square)) = self.parse_loop(name)? else {
            return self
                .parse(name)
                .and_then(|(stem, place)| value(self.solved(place)?, stem));
        };
        let found = loops(self.solved(place)?)?
            .iter()
            .find(|one| one.squares.contains(&square));
        found.map(|one| Value::whole(one.feeders)).ok_or_else(|| {
            Error::Input(format!(
                "square {square} is in no loop; the report lists them"
            ))
        })
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = self
            .setup
            .report("ladders limit", prose!("a nearly fixed die"), "limits");
        let all = self.all()?;
        let loops = all
            .iter()
            .map(|solved| loops(solved))
            .collect::<Result<Vec<_>>>()?;
        report.parameters.push((
            "faces",
            all.iter()
                .map(|solved| solved.die.face.to_string())
                .collect::<Vec<_>>()
                .join(" "),
        ));
        report.values = self
            .names()
            .into_iter()
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<_>>()?;
        report.parts.push(Part::Paragraph(prose!(
            "One face has the chance $p$, and the others share $1-p$. For $0 < p < 1$ the mean length is a rational function of $p$. As $p → 1$ it behaves as $c/(1-p)^k$."
        )));
        let rows = |stems: &[&str]| -> Result<Vec<Vec<Value>>> {
            let row = |solved: &&Solved| {
                [Ok(Value::whole(solved.die.face))]
                    .into_iter()
                    .chain(stems.iter().map(|stem| value(solved, stem)))
                    .collect()
            };
            all.iter().map(row).collect()
        };
        let face = Column::new("face", Style::Count);
        let pole = [
            Column::headed("order", prose!("order $k$"), Style::Count),
            Column::headed("coefficient", prose!("coefficient $c$"), Style::Fraction),
        ];
        let columns = [
            &[face.clone(), Column::new("limit", Style::Number)][..],
            &pole,
            &[Column::headed(
                "at-one",
                prose!("at $p = 1$"),
                Style::Fraction,
            )],
        ]
        .concat();
        report.parts.push(Part::Table(Table::new(
            "limits",
            prose!("The mean length as $p → 1$"),
            columns,
            rows(&STEMS[..4])?,
        )));
        for (solved, loops) in all.iter().zip(&loops) {
            report
                .parts
                .extend(explain(solved, loops)?.map(Part::Paragraph));
        }
        let loop_row = |face: u64, one: &Loop| {
            let near = one.turns.near(&FixedDie::approach());
            vec![
                Value::whole(face),
                Value::text(round(&one.squares)),
                Value::whole(one.feeders),
                Value::whole(near.order),
                near.coefficient.into(),
            ]
        };
        let loop_rows = all
            .iter()
            .zip(&loops)
            .flat_map(|(solved, loops)| loops.iter().map(|one| loop_row(solved.die.face, one)))
            .collect();
        let columns = [
            &[
                face.clone(),
                Column::new("loop", Style::Label),
                Column::new("feeders", Style::Count),
            ][..],
            &pole,
        ]
        .concat();
        let title = prose!(
            "The loops of each face alone, the squares that lead into them, and the turns spent there"
        );
        report
            .parts
            .push(Part::Table(Table::new("loops", title, columns, loop_rows)));
        // Each fills pages, so readers get them only for one face, or on request.
        let functions = Table::new(
            "functions",
            prose!("The mean length as a function of $p$"),
            vec![face, Column::new("function", Style::Fraction)],
            rows(&STEMS[4..])?,
        );
        report
            .parts
            .push(Part::Table(functions.meant_for(if all.len() == 1 {
                Audience::Everyone
            } else {
                Audience::Programs
            })));
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let line = |(colour, Solved { die, mean, .. }): (usize, &Solved)| {
            Some(Series {
                name: format!("face {}", die.face),
                points: curve(mean.as_ref()?, [&0.into(), &1.into()]),
                colour,
                is_dashed: false,
            })
        };
        let series = self
            .all()?
            .into_iter()
            .enumerate()
            .filter_map(line)
            .collect();
        Ok(Chart {
            x_name: "chance of the face",
            y_name: "mean turns",
            y_scale: Scale::Logarithmic,
            series,
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        match self.faces[..] {
            [(face, _)] => Ok(FixedDie::new(&self.setup.board, face)?.model()),
            _ => Err(Error::Input(
                "--export writes one chain; choose its --face".into(),
            )),
        }
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.names()
            .iter()
            .try_for_each(|name| self.certify_value(name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        if let Some((place, square)) = self.parse_loop(name)? {
            let proof = certificate.ladders(&self.solved(place)?.die.at_one, false)?;
            return Ok(Some(certificate.claim(
                proof,
                &format!("feeders[{square}]"),
                &self.value(name)?,
            )));
        }
        let ((stem, place), value) = (self.parse(name)?, self.value(name)?);
        let die = &self.solved(place)?.die;

        if stem == "at-one" {
            let chain = certificate.ladders(&die.at_one, false)?;
            return Claim::Mean(Quantity::Steps, 0)
                .add(&die.at_one, chain, certificate)
                .map(Some);
        }
        let (chain, from, target) = (
            certificate.fixed_die(die, &self.setup.board.dice.to_string())?,
            Start::at(0),
            [die.at_one.end()],
        );
        let question = Question::Reach(
            Journey {
                from: &from,
                target: &target,
                label: Some("end"),
            },
            "steps",
            None,
        );
        let proof =
            certificate.question_on_family(chain, question, Some(&FixedDie::approach()), || {
                die.reach.witnesses(Quantity::Steps)
            })?;
        Ok(Some(certificate.claim(
            proof,
            &if stem == "limit" {
                "steps".into()
            } else {
                format!("steps-{stem}")
            },
            &value,
        )))
    }
}
