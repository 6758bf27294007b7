//! `ladders paradoxes`

use std::path::Path;

use super::played::Played;
use super::setup::{BoardOptions, Setup, read_jump};
use crate::certificate::{Certificate, Citation};
use crate::chain::{Model, Quantity};
use crate::games::ladders::{Paradox, Strategy, paradoxes};
use crate::linalg::Method;
use crate::number::Value;
use crate::report::{
    Answer, Audience, Column, Part, Prose, Report, Style, Table, counted, prose, split_name,
    unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Notice;
use crate::runtime::error::Result;

/// Readers are shown this many of each kind, and a certificate covers as many.
const LEADING: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path) -> Result<Paradoxes> {
        Ok(Paradoxes {
            setup: self.board.read(folder)?,
            found: Cached::default(),
        })
    }
}

pub(super) struct Paradoxes {
    setup: Setup,
    found: Cached<[Vec<Paradox>; 2]>,
}

enum Name {
    /// By its place in the search's result.
    Count(usize),
    Mean(Box<Played>),
}

impl Paradoxes {
    fn found(&self) -> Result<&[Vec<Paradox>; 2]> {
        self.found.get(|| paradoxes(&self.setup.board))
    }

    fn parse(&self, name: &str) -> Result<Name> {
        match split_name(name) {
            ("chutes", None) => Ok(Name::Count(0)),
            ("ladders", None) => Ok(Name::Count(1)),
            ("mean", index) => {
                let mut board = self.setup.board.clone();
                index.map_or(Ok(()), |jump| {
                    read_jump(jump).and_then(|(from, to)| board.add(from, to))
                })?;
                Ok(Name::Mean(Box::new(Played::new(
                    &board,
                    Strategy::Never,
                    Method::Auto,
                ))))
            }
            _ => Err(unknown_name(name, &self.stems())),
        }
    }
}

fn table<'a>(
    name: &'static str,
    title: Prose,
    jumps: Vec<&'a Paradox>,
    before: Value,
) -> Table<'a> {
    let columns = [
        ("from", Style::Count),
        ("to", Style::Count),
        ("mean", Style::Number),
        ("change", Style::Estimate),
    ];
    let row = move |jump: &Paradox| {
        let infinite = || Value::Infinite { negative: false };
        let change = if let (Some(after), Value::Exact(before)) = (&jump.mean, &before) {
            (after.clone() - before).into()
        } else {
            infinite()
        };
        vec![
            Value::whole(jump.from),
            Value::whole(jump.to),
            jump.mean.clone().map_or_else(infinite, Value::Exact),
            change,
        ]
    };
    let columns = columns.map(|(key, style)| Column::new(key, style)).into();
    Table::lazy(name, title, columns, jumps.len(), move |range| {
        jumps[range]
            .iter()
            .map(|jump| row(jump))
            .collect::<Vec<_>>()
    })
}

impl Answer for Paradoxes {
    fn stems(&self) -> Vec<String> {
        ["chutes", "ladders", "mean"].map(String::from).into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        match self.parse(name)? {
            Name::Count(kind) => Ok(Value::whole(self.found()?[kind].len())),
            Name::Mean(played) => played.value(Quantity::Steps),
        }
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = self.setup.report(
            "ladders paradoxes",
            prose!("jumps that work the wrong way"),
            "paradoxes",
        );
        let ([chutes, ladders], mean) = (self.found()?, self.value("mean")?);
        report.values = self
            .stems()
            .into_iter()
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<_>>()?;
        report.parts.push(Part::Paragraph(prose!(
            "A game takes {} turns on average. Of all the single jumps that could be added, {} it and {} it. `--table paradoxes` ranks them all.",
            mean.decimal(6).unwrap_or_default(),
            counted(chutes.len(), "chute shortens", "chutes shorten"),
            counted(ladders.len(), "ladder lengthens", "ladders lengthen")
        )));
        let kinds = [
            (
                "chutes",
                prose!("The chutes that shorten the game most"),
                chutes,
            ),
            (
                "ladders",
                prose!("The ladders that lengthen it most"),
                ladders,
            ),
        ];
        for (name, title, jumps) in kinds.into_iter().filter(|(.., jumps)| !jumps.is_empty()) {
            report.parts.push(Part::Table(
                table(
                    name,
                    title,
                    jumps.iter().take(LEADING).collect(),
                    mean.clone(),
                )
                .meant_for(Audience::Readers),
            ));
        }
        let all = table(
            "paradoxes",
            prose!("The chutes that shorten the game, then the ladders that lengthen it"),
            chutes.iter().chain(ladders).collect(),
            mean,
        );
        report
            .parts
            .push(Part::Table(all.meant_for(Audience::Programs)));
        Ok(report)
    }

    fn model(&self) -> Result<Model> {
        Ok(
            Played::new(&self.setup.board, Strategy::Never, Method::Auto)
                .game()?
                .model(),
        )
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.certify_value("mean", certificate)?;
        let mut leading = self
            .found()?
            .iter()
            .flat_map(|jumps| jumps.iter().take(LEADING));
        leading.try_for_each(|jump| {
            self.certify_value(&format!("mean[{}:{}]", jump.from, jump.to), certificate)
                .map(drop)
        })
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let Name::Mean(played) = self.parse(name)? else {
            return Ok(None);
        };
        played
            .claim_from_start(certificate, Quantity::Steps)
            .map(Some)
    }
}
