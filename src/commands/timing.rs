//! The values, tables and figure of the time to a target, for every command that has one.

use std::ops::Range;

use rug::Rational;

use crate::chain::{Chain, Clock, Effort, Reach, Start};
use crate::number::{Literal, Value};
use crate::report::figure::{Chart, Drawing, Scale, Series};
use crate::report::{Audience, Column, Part, Prose, Style, Table, prose, split_name};
use crate::runtime::error::ErrorKind;
use crate::runtime::error::{Error, Result, quoted};

pub(super) const STEMS: [&str; 6] = [
    "median", "mode", "shortest", "quantile", "within", "exactly",
];
/// The quantiles of a report, in hundredths.
const LEVELS: [u32; 7] = [10, 25, 50, 75, 90, 95, 99];

#[derive(Clone)]
pub(super) enum Name {
    Mode,
    Shortest,
    Quantile(Rational),
    Within(usize),
    Exactly(usize),
}

impl Name {
    /// `None` if it is none of [`STEMS`].
    pub(super) fn parse(name: &str) -> Option<Result<Self>> {
        let unknown =
            |form: &str| Error::Input(format!("there is no value {}; write {form}", quoted(name)));
        let time = |index: Option<&str>| {
            let time = index
                .and_then(|index| index.trim().parse().ok())
                .ok_or_else(|| unknown("a number of steps in the brackets"))?;
            Chain::require_steps(time).map(|()| time)
        };
        Some(match split_name(name) {
            ("mode", None) => Ok(Self::Mode),
            ("shortest", None) => Ok(Self::Shortest),
            ("median", None) => Ok(Self::Quantile((1, 2).into())),
            ("quantile", index) => {
                let level = index
                    .and_then(|index| Literal::read(index.trim()).ok())
                    .map(|level| level.value.to_rational());
                level
                    .filter(|level| *level > 0 && *level <= 1)
                    .map(Self::Quantile)
                    .ok_or_else(|| unknown("quantile[q] with 0 < q ≤ 1"))
            }
            ("within", index) => time(index).map(Self::Within),
            ("exactly", index) => time(index).map(Self::Exactly),
            _ => return None,
        })
    }

    /// As a certificate has it.
    pub(super) fn claimed(&self) -> String {
        match self {
            Self::Mode => "mode".into(),
            Self::Shortest => "shortest".into(),
            Self::Quantile(level) if *level == Rational::from((1, 2)) => "median".into(),
            Self::Quantile(level) => format!("quantile[{level}]"),
            Self::Within(time) => format!("within[{time}]"),
            Self::Exactly(time) => format!("exactly[{time}]"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Timing<'a> {
    pub(super) reach: &'a Reach,
    pub(super) start: &'a Start,
    /// What a step is called.
    pub(super) unit: &'static str,
}

/// The quantiles and the mode that a report gives unasked: those that take little work.
pub(super) struct Outline {
    pub(super) quantiles: Vec<(Rational, Value)>,
    pub(super) mode: Option<Value>,
    /// Where a table or a figure of the distribution may end.
    pub(super) horizon: usize,
}

fn unless_past_limit(value: Result<Value>) -> Result<Option<Value>> {
    match value {
        Err(error) if error.kind() == ErrorKind::Effort => Ok(None),
        other => other.map(Some),
    }
}

impl Outline {
    /// The median and the mode, as far as they were found.
    pub(super) fn headline(&self) -> impl Iterator<Item = (String, Value)> {
        self.values()
            .into_iter()
            .map(|(name, value)| (name.claimed(), value))
            .filter(|(name, _)| !name.contains('['))
    }

    pub(super) fn values(&self) -> Vec<(Name, Value)> {
        let quantiles = self
            .quantiles
            .iter()
            .map(|(level, time)| (Name::Quantile(level.clone()), time.clone()));
        quantiles
            .chain(self.mode.clone().map(|mode| (Name::Mode, mode)))
            .collect()
    }
}

impl<'a> Timing<'a> {
    fn clock(self) -> Clock<'a> {
        Clock::new(self.reach, self.start)
    }

    pub(super) fn value(self, name: &Name) -> Result<Value> {
        match name {
            Name::Mode => self.clock().mode(Effort::Full),
            Name::Shortest => Ok(self
                .reach
                .shortest_path(self.start)
                .map_or(Value::Infinite { negative: false }, |path| {
                    Value::whole(path.len() - 1)
                })),
            Name::Quantile(level) => self.clock().quantile(self.start, level, Effort::Full),
            Name::Within(time) => Ok(self.clock().at(*time)?.within().into()),
            Name::Exactly(time) => Ok(self.clock().at(*time)?.exactly().into()),
        }
    }

    pub(super) fn outline(self, effort: Effort) -> Result<Outline> {
        let (mut clock, mut quantiles) = (self.clock(), Vec::new());
        for level in LEVELS.map(|hundredths| Rational::from((hundredths, 100))) {
            quantiles.extend(
                unless_past_limit(clock.quantile(self.start, &level, effort))?
                    .map(|time| (level, time)),
            );
        }
        // If the target may be missed, go as far as most of what does arrive.
        if let Value::Exact(chance) = self
            .reach
            .value(crate::chain::Quantity::Probability, self.start)?
            && chance > 0
        {
            unless_past_limit(clock.quantile(
                self.start,
                &(chance * Rational::from((99, 100))),
                effort,
            ))?;
        }
        let horizon = if quantiles.len() == LEVELS.len() {
            clock.time
        } else {
            clock.time.min(100)
        };
        Ok(Outline {
            quantiles,
            mode: unless_past_limit(self.clock().mode(effort))?,
            horizon,
        })
    }

    /// The quantiles, and the distribution, which readers see only up to a `horizon` that they ask for.
    pub(super) fn parts(self, outline: &Outline, horizon: Option<usize>) -> Vec<Part<'a>> {
        let quantiles = self.quantiles_if_finite(outline).map(Part::Table);
        let lack = self.lack(outline).map(Part::Paragraph);
        let times = match horizon {
            Some(horizon) => self.table_of_times(horizon),
            None => self
                .table_of_times(outline.horizon)
                .meant_for(Audience::Programs),
        };
        quantiles
            .into_iter()
            .chain(lack)
            .chain([Part::Table(times)])
            .collect()
    }

    pub(super) fn quantiles_if_finite(self, outline: &Outline) -> Option<Table<'a>> {
        let is_finite = |(_, time): &(Rational, Value)| matches!(time, Value::Exact(_));
        outline
            .quantiles
            .iter()
            .any(is_finite)
            .then(|| self.table_of_quantiles(outline))
    }

    /// Says so if the outline is not complete.
    pub(super) fn lack(self, outline: &Outline) -> Option<Prose> {
        let template =
            "The mode or some quantiles lie too many {} ahead for a report; `--get` goes further.";
        (outline.quantiles.len() < LEVELS.len() || outline.mode.is_none())
            .then(|| prose!(template, self.unit))
    }

    fn table_of_quantiles(self, outline: &Outline) -> Table<'a> {
        let columns = vec![
            Column::headed("level", prose!("chance"), Style::Fraction),
            Column::headed("time", prose!("{}", self.unit), Style::Count),
        ];
        let rows = outline
            .quantiles
            .iter()
            .map(|(level, time)| vec![level.clone().into(), time.clone()])
            .collect();
        Table::new(
            "quantiles",
            prose!(
                "Quantiles: the fewest {} that suffice with at least this chance",
                self.unit
            ),
            columns,
            rows,
        )
    }

    /// The clock at each of `times`. The readings end early if the context stops them.
    fn readings<T>(self, times: Range<usize>, read: fn(&Clock) -> T) -> impl Iterator<Item = T> {
        let mut clock = self.clock();
        times.map_while(move |time| {
            while clock.time < time {
                self.reach.context.poll().ok()?;
                clock.tick();
            }
            Some(read(&clock))
        })
    }

    fn all_readings<T>(self, times: Range<usize>, read: fn(&Clock) -> T) -> Result<Vec<T>> {
        let mut clock = self.clock();
        let mut readings = Vec::new();
        for time in times {
            clock = clock.at(time)?;
            readings.push(read(&clock));
        }
        Ok(readings)
    }

    /// The values of the table of times, if there is one.
    pub(super) fn values_up_to(self, horizon: Option<usize>) -> Result<Vec<(Name, Value)>> {
        let both = |clock: &Clock| {
            [
                (Name::Exactly(clock.time), clock.exactly().into()),
                (Name::Within(clock.time), clock.within().into()),
            ]
        };
        let times = 0..horizon.map_or(0, |horizon| horizon + 1);
        Ok(self
            .all_readings(times, both)?
            .into_iter()
            .flatten()
            .collect())
    }

    pub(super) fn table_of_times(self, horizon: usize) -> Table<'a> {
        let columns = vec![
            Column::headed("time", prose!("$t$"), Style::Count),
            Column::new("exactly", Style::Number),
            Column::new("within", Style::Decimal),
        ];
        let row = |clock: &Clock| {
            vec![
                Value::whole(clock.time),
                clock.exactly().into(),
                clock.within().into(),
            ]
        };
        Table::lazy(
            "time",
            prose!(
                "The chance of taking exactly $t$ {}, and at most $t$",
                self.unit
            ),
            columns,
            horizon + 1,
            move |times| self.readings(times, row),
        )
    }

    pub(super) fn figure(self, horizon: usize) -> Result<Drawing> {
        let points = self.all_readings(0..horizon + 1, |clock| {
            (clock.time as f64, clock.exactly().to_f64())
        })?;
        let series = vec![Series {
            name: "exactly".into(),
            points,
            colour: 0,
            is_dashed: false,
        }];
        Ok(Chart {
            x_name: self.unit,
            y_name: "chance",
            y_scale: Scale::Linear,
            series,
        }
        .draw())
    }
}
