//! `backgammon database`

use std::ops::Range;

use rayon::prelude::*;

use crate::games::backgammon::{Cube, Equities, MOST_CHECKERS, OneSided, Position, TwoSided};
use crate::number::Value;
use crate::report::{
    Answer, Audience, Column, Part, Report, Row, Style, Table, counted, prose, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result, quoted};

/// Rows are computed this many at a time, on all cores.
const BATCH: usize = 1024;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The most checkers on a side [default: 15, or 6 with --two-sided]
    #[arg(long, value_name = "K", value_parser = super::read_checkers, allow_negative_numbers = true)]
    checkers: Option<usize>,
    /// The equities of every race, in place of each position's rolls
    #[arg(long)]
    two_sided: bool,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Box<dyn Answer> {
        match self.two_sided {
            true => Box::new(Races {
                checkers: self.checkers.unwrap_or(6),
                table: Cached::default(),
                context: context.clone(),
                sums: Cached::default(),
            }),
            false => Box::new(Singles {
                checkers: self.checkers.unwrap_or(MOST_CHECKERS),
                table: Cached::default(),
            }),
        }
    }
}

fn in_batches(range: Range<usize>, row: impl Fn(usize) -> Row + Sync) -> impl Iterator<Item = Row> {
    range.clone().step_by(BATCH).flat_map(move |first| {
        (first..range.end.min(first + BATCH))
            .into_par_iter()
            .map(&row)
            .collect::<Vec<Row>>()
    })
}

fn report<'a>(
    answer: &dyn Answer,
    names: Vec<String>,
    checkers: usize,
    sides: &'static str,
    tables: Vec<Table<'a>>,
) -> Result<Report<'a>> {
    let values = names
        .into_iter()
        .map(|name| answer.value(&name).map(|value| (name, value)))
        .collect::<Result<Vec<_>>>()?;
    Ok(Report {
        command: "backgammon database",
        title: prose!(
            "The {} bear-off table, for up to {}",
            sides,
            counted(checkers, "checker", "checkers")
        ),
        parameters: vec![("checkers", checkers.to_string()), ("sides", sides.into())],
        main_table: tables[0].name,
        parts: [Table::summary(&values)]
            .into_iter()
            .chain(tables)
            .map(Part::Table)
            .collect(),
        values,
    })
}

struct Singles {
    checkers: usize,
    table: Cached<OneSided>,
}

impl Singles {
    fn table(&self) -> Result<&OneSided> {
        self.table.get(|| Ok(OneSided::new(self.checkers)))
    }
}

impl Answer for Singles {
    fn stems(&self) -> Vec<String> {
        vec!["positions".into(), "sum".into()]
    }

    fn require_name(&self, name: &str) -> Result<()> {
        if self.stems().iter().any(|known| known == name) {
            Ok(())
        } else {
            Err(unknown_name(name, &self.stems()))
        }
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.require_name(name)?;
        Ok(if name == "sum" {
            self.table()?.sum_of_means().into()
        } else {
            Value::whole(self.table()?.positions.len())
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        let table = self.table()?;
        let keys = |position: Position| [Value::whole(position.index()), Value::text(position)];
        let columns = |more: [Column; 2]| {
            [
                Column::new("index", Style::Count),
                Column::new("position", Style::Label),
            ]
            .into_iter()
            .chain(more)
            .collect()
        };
        let mean = move |index: usize| {
            let position = table.positions[index];
            keys(position)
                .into_iter()
                .chain([table.mean(position), table.wastage(position)].map(Value::Exact))
                .collect()
        };
        let means = columns([
            Column::new("mean", Style::Number),
            Column::new("wastage", Style::Estimate),
        ]);
        let means = Table::lazy(
            "means",
            prose!("The mean rolls of each position"),
            means,
            table.positions.len(),
            move |range| in_batches(range, mean),
        );
        let mut entries = Vec::new();
        for &position in &table.positions {
            entries.extend(
                table
                    .possible_rolls(position)?
                    .into_iter()
                    .map(|rolls| (position, rolls as u8)),
            );
        }
        // The distributions have just been computed, so no row can fail.
        let (length, entries) = (entries.len(), std::sync::Arc::new(entries));
        let chances = move |range| {
            let entries = std::sync::Arc::clone(&entries);
            in_batches(range, move |place| {
                let (position, rolls) = entries[place];
                keys(position)
                    .into_iter()
                    .chain([Value::whole(rolls)])
                    .chain(table.chance(position, rolls.into()).map(Value::Exact))
                    .collect()
            })
        };
        let each = columns([
            Column::new("rolls", Style::Count),
            Column::new("chance", Style::Number),
        ]);
        let chances = Table::lazy(
            "distributions",
            prose!("The chance of each number of rolls"),
            each,
            length,
            chances,
        );
        report(
            self,
            self.stems(),
            self.checkers,
            "one-sided",
            vec![means, chances.meant_for(Audience::Programs)],
        )
    }
}

struct Races {
    checkers: usize,
    context: Context,
    table: Cached<TwoSided>,
    sums: Cached<Equities>,
}

impl Races {
    fn table(&self) -> Result<&TwoSided> {
        self.table
            .get(|| TwoSided::of_all(self.checkers, &self.context))
    }

    /// `None` for `positions`.
    fn parse(name: &str) -> Result<Option<Cube>> {
        let found = Cube::ALL
            .into_iter()
            .find(|cube| name == format!("sum[{}]", cube.name()));
        let unknown = || {
            Error::Input(format!(
                "there is no value {}; the names are {}",
                quoted(name),
                Self::names().join(", ")
            ))
        };
        if name == "positions" {
            Ok(None)
        } else {
            found.map(Some).ok_or_else(unknown)
        }
    }

    fn names() -> Vec<String> {
        ["positions".into()]
            .into_iter()
            .chain(Cube::ALL.map(|cube| format!("sum[{}]", cube.name())))
            .collect()
    }
}

impl Answer for Races {
    fn stems(&self) -> Vec<String> {
        vec!["positions".into(), "sum".into()]
    }

    fn require_name(&self, name: &str) -> Result<()> {
        Self::parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(match Self::parse(name)? {
            Some(cube) => self.sums.get(|| self.table()?.sums())?.of(cube).into(),
            None => Value::whole((Position::all(self.checkers).len() - 1).pow(2)),
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        let (table, count) = (self.table()?, self.table()?.positions().len());
        let row = move |place: usize| {
            let (roller, opponent) = (
                table.positions()[place / count],
                table.positions()[place % count],
            );
            let equities = table.equities(roller, opponent);
            [Value::text(roller), Value::text(opponent)]
                .into_iter()
                .chain(Cube::ALL.map(|cube| equities.of(cube).into()))
                .collect()
        };
        let columns = ["roller", "opponent"]
            .map(|key| Column::new(key, Style::Label))
            .into_iter()
            .chain(Cube::ALL.map(|cube| Column::new(cube.name(), Style::Rounded(6))));
        let title = prose!("The roller's equities, with no double in this turn");
        report(
            self,
            Self::names(),
            self.checkers,
            "two-sided",
            vec![Table::lazy(
                "equities",
                title,
                columns.collect(),
                count * count,
                move |range| in_batches(range, row),
            )],
        )
    }
}
