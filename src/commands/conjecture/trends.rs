//! What `conjecture` proves for every board: from which size upper leads, and rises.

use crate::certificate::{Certificate, Citation};
use crate::commands::grid::Cell;
use crate::games::monopoly::trend::{Threshold, Trend};
use crate::number::Value;
use crate::report::{Column, Row, Style, Table, prose};
use crate::runtime::Cached;
use crate::runtime::error::{Error, Result};

pub(super) const STEMS: [&str; 2] = ["leads-from", "rises-from"];

/// The two thresholds of one dice, in the order of [`STEMS`].
#[derive(Default)]
pub(super) struct Trends([Cached<Result<Threshold>>; 2]);

impl Trends {
    fn threshold(&self, stem: &str, cell: &Cell) -> Result<&Threshold> {
        let (theorem, is_lead) = (cell.theorem()?, stem == STEMS[0]);
        let find = || {
            theorem.threshold(if is_lead {
                Trend::Leads
            } else {
                theorem.direction()?
            })
        };
        self.0[usize::from(!is_lead)]
            .get(|| Ok(find()))?
            .as_ref()
            .map_err(Error::clone)
    }

    pub(super) fn value(&self, stem: &str, cell: &Cell) -> Result<Value> {
        match self.threshold(stem, cell)? {
            Threshold {
                trend: Trend::Falls,
                ..
            } => Ok(Value::Infinite { negative: false }),
            Threshold {
                from,
                is_least: true,
                ..
            } => Ok(Value::whole(*from)),
            Threshold { from, .. } => Err(Error::Undecided(format!(
                "{stem} is at most {from}, and the smaller boards are too many to try"
            ))),
        }
    }

    pub(super) fn certify(
        &self,
        stem: &str,
        cell: &Cell,
        certificate: &mut Certificate,
    ) -> Result<Citation> {
        let threshold = self.threshold(stem, cell)?;
        let proof = certificate.threshold(cell.board.dice(), threshold)?;
        let found = certificate.claim(proof, &threshold.name(), &Value::whole(threshold.from));
        Ok(self
            .value(stem, cell)
            .map_or(found, |value| certificate.claim(proof, stem, &value)))
    }

    /// The stems for which something is proved.
    pub(super) fn settled(&self, cell: &Cell) -> Vec<&'static str> {
        STEMS
            .into_iter()
            .filter(|stem| self.threshold(stem, cell).is_ok())
            .collect()
    }

    pub(super) fn rows(&self, cell: &Cell) -> [Row; 2] {
        STEMS.map(|stem| {
            let threshold = self.threshold(stem, cell);
            let statement = match threshold.as_ref().map(|threshold| threshold.trend) {
                Ok(Trend::Falls) => "upper falls with n",
                _ if stem == STEMS[0] => "upper leads lower",
                _ => "upper rises with n",
            };
            let findings = match threshold {
                Ok(found) => [
                    Value::whole(found.from),
                    Value::text(if found.is_least { "yes" } else { "not known" }),
                    Value::whole(found.settled_from),
                ],
                Err(_) => ["undecided", "", ""].map(Value::text),
            };
            [
                &[Value::text(cell.board.dice()), Value::text(statement)],
                &findings[..],
            ]
            .concat()
        })
    }
}

pub(super) fn table<'a>(rows: Vec<Row>) -> Table<'a> {
    let columns = vec![
        Column::new("dice", Style::Label),
        Column::new("statement", Style::Label),
        Column::headed("from", prose!("for all $n ≥$"), Style::Count),
        Column::headed("least", prose!("least such $n$"), Style::Label),
        Column::headed("by-bound-from", prose!("bound serves from"), Style::Count),
    ];
    Table::new(
        "trends",
        prose!("Proved for every board: by the bound for large $n$, by exact values below"),
        columns,
        rows,
    )
}
