//! `ladders strategies`

use std::path::Path;

use super::played::Played;
use super::setup::{BoardOptions, Setup};
use crate::certificate::{Certificate, Citation};
use crate::chain::Quantity;
use crate::games::ladders::Strategy;
use crate::linalg::Method;
use crate::number::Value;
use crate::report::figure::{Bars, Drawing};
use crate::report::{Answer, Column, Part, Report, Style, Table, prose, split_name};
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

const QUANTITIES: [(&str, Quantity); 2] =
    [("mean", Quantity::Steps), ("variance", Quantity::Variance)];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    board: BoardOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path) -> Result<Strategies> {
        let setup = self.board.read(folder)?;
        let each = Strategy::NAMED
            .map(|(name, strategy)| (name, Played::new(&setup.board, strategy, Method::Auto)));
        Ok(Strategies {
            setup,
            each: each.into(),
        })
    }
}

pub(super) struct Strategies {
    setup: Setup,
    each: Vec<(&'static str, Played)>,
}

impl Strategies {
    fn parse(&self, name: &str) -> Result<(Quantity, &Played)> {
        let (stem, index) = split_name(name);
        let quantity = QUANTITIES
            .into_iter()
            .find(|(known, _)| *known == stem)
            .map(|(_, quantity)| quantity);
        let played = self
            .each
            .iter()
            .find(|(known, _)| Some(*known) == index.map(str::trim))
            .map(|(_, played)| played);
        let known = Strategy::NAMED.map(|(name, _)| name).join(", ");
        quantity.zip(played).ok_or_else(|| {
            Error::Input(format!(
                "there is no value {}; write mean[S] or variance[S], where S is one of {known}",
                quoted(name)
            ))
        })
    }

    fn names(&self) -> impl Iterator<Item = String> {
        self.each
            .iter()
            .flat_map(|(name, _)| QUANTITIES.map(|(stem, _)| format!("{stem}[{name}]")))
    }
}

impl Answer for Strategies {
    fn stems(&self) -> Vec<String> {
        QUANTITIES.map(|(stem, _)| stem.into()).into()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.parse(name)
            .and_then(|(quantity, played)| played.value(quantity))
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.setup.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        let mut report = self.setup.report(
            "ladders strategies",
            prose!("where to flip the coin"),
            "strategies",
        );
        report.values = self
            .names()
            .map(|name| self.value(&name).map(|value| (name, value)))
            .collect::<Result<_>>()?;
        let columns = vec![
            Column::new("strategy", Style::Label),
            Column::new("flips", Style::Count),
            Column::new("mean", Style::Number),
            Column::new("variance", Style::Estimate),
        ];
        let row = |(name, played): &(&str, Played)| {
            Ok(vec![
                Value::text(name),
                Value::whole(played.game()?.flips.len()),
                played.value(Quantity::Steps)?,
                played.value(Quantity::Variance)?,
            ])
        };
        let title =
            prose!("The length of a game, and the number of squares on which the coin is flipped");
        report.parts.push(Part::Table(Table::new(
            "strategies",
            title,
            columns,
            self.each.iter().map(row).collect::<Result<_>>()?,
        )));
        for (_, played) in self
            .each
            .iter()
            .filter(|(_, played)| played.strategy == Strategy::Optimal)
        {
            report.parts.extend(played.describe()?.map(Part::Paragraph));
        }
        Ok(report)
    }

    fn figure(&self) -> Result<Drawing> {
        let bar = |(name, played): &(&str, Played)| {
            let mean = played.value(Quantity::Steps)?;
            let length = if let Value::Exact(mean) = &mean {
                mean.to_f64()
            } else {
                0.0
            };
            Ok((
                name.to_string(),
                length,
                mean.decimal(2).unwrap_or_default(),
            ))
        };
        Ok(Bars {
            title: "The mean turns of a game".into(),
            bars: self.each.iter().map(bar).collect::<Result<_>>()?,
        }
        .draw())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        self.names()
            .try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        self.parse(name)
            .and_then(|(quantity, played)| played.claim_from_start(certificate, quantity))
            .map(Some)
    }
}
