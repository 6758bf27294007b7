//! A table that was saved as JSON, read back as the claim that its values have not changed.

use std::collections::HashMap;
use std::sync::Arc;

use rug::Rational;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::case::Case;
use super::columns::Row;
use super::runs::Runs;
use super::statement::Written;
use super::table::{Outline, Table};
use crate::model::{Accuracy, Wanted};
use crate::number::formula::{Comparison, Formula, Outcome};
use crate::number::{Enclosure, Estimate, Value};
use crate::runtime::error::{Error, Result, quoted};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u32>,
    command: Option<String>,
}

#[derive(Deserialize)]
struct Report {
    tables: Tables,
}

#[derive(Deserialize)]
struct Tables {
    definition: Vec<Definition>,
    rows: Vec<Map<String, Json>>,
    #[serde(default)]
    undecided: Vec<Json>,
}

#[derive(Deserialize)]
struct Definition {
    option: String,
    text: String,
}

/// A table, and for each of its cases the values that it had.
pub(super) struct Saved {
    pub(super) table: Table,
    rows: Rows,
}

/// By the index of their case.
type Rows = HashMap<String, Vec<Value>>;

impl Saved {
    /// Reads the report `text` from the file `name`.
    pub(super) fn read(text: &str, name: &str, runs: Arc<Runs>) -> Result<Self> {
        let mistake = |why: &str| Error::input(format!("{name} {why}"));
        let broken =
            |cause: serde_json::Error| mistake(&format!("is not a whole saved table: {cause}"));
        let header: Header = serde_json::from_str(text).map_err(broken)?;
        if header.format.as_deref() != Some("markovq-report")
            || header.command.as_deref() != Some("table")
        {
            return Err(mistake(
                "is neither a claims file nor a table that was saved with table -o FILE.json",
            ));
        }
        if header.version != Some(VERSION) {
            let why = format!("has an unknown version; this markovq reads version {VERSION}");
            return Err(mistake(&why));
        }
        let Report { tables } = serde_json::from_str(text).map_err(broken)?;
        if !tables.undecided.is_empty() {
            return Err(mistake("has undecided values; save a table that has none"));
        }
        let mut outline = Outline::new();
        for Definition { option, text } in tables.definition {
            let written = Written::within(name, text);
            match option.as_str() {
                "for" => outline.setting.parameters.push(written),
                "where" => outline.setting.only_where = Some(written),
                "run" => outline.setting.commands.push(written),
                "show" => outline.columns.push(written),
                _ => {
                    let why = format!("has the unknown option {}", quoted(&option));
                    return Err(mistake(&why));
                }
            }
        }
        let table = Table::sharing(outline, runs)?;
        let rows = rows_by_case(&table, &tables.rows).map_err(|error| error.within(name))?;
        if let Some(digits) = rows.values().flatten().filter_map(decimals).max() {
            let (accuracy, digits) = (Accuracy::ExactIfCheap, Some(digits));
            table.runs().want(|it| *it = Wanted { accuracy, digits });
        }
        Ok(Self { table, rows })
    }
}

/// The decimals of an enclosure's radius, unless there are too many to compute it more closely.
fn decimals(value: &Value) -> Option<usize> {
    let Value::Enclosed(near) = value else {
        return None;
    };
    let digits = near.radius_exponent.to_i32()?.saturating_neg().max(0);
    Some(digits as usize).filter(|digits| *digits <= 1000)
}

/// Whether `saved` is an enclosure that holds all that the value is `now` known to be.
fn is_within(now: &Value, saved: &Value) -> bool {
    let (Value::Enclosed(near), Some(digits)) = (saved, decimals(saved)) else {
        return false;
    };
    let [low, high] = near.ends(digits);
    let ends = match now {
        Value::Exact(number) => [number.clone(), number.clone()],
        Value::Enclosed(closer) => closer.ends(digits + 30),
        _ => return false,
    };
    low <= ends[0] && ends[1] <= high
}

/// Each case of `table` must have one of the `saved` rows, in order.
fn rows_by_case(table: &Table, saved: &[Map<String, Json>]) -> Result<Rows> {
    let (rows, cases) = (saved.len(), table.parameters.cases().len());
    if rows != cases {
        let why = format!("the table has {rows} rows, but its ranges make {cases} cases");
        return Err(Error::input(why));
    }
    let mut rows = HashMap::new();
    for (case, row) in table.parameters.cases().zip(saved) {
        let text = |name| row.get(name).and_then(Json::as_str).unwrap_or_default();
        if case
            .settings()
            .any(|(name, value)| text(name) != value.to_string())
        {
            let why = format!("the row for {case} is not in its place");
            return Err(Error::input(why));
        }
        let cell = |name: &str| {
            let missing = || Error::input(format!("the table has no value for {name}"));
            row.get(name)
                .and_then(value)
                .ok_or_else(|| case.locate(missing()))
        };
        let cells = table.names().map(cell).collect::<Result<_>>()?;
        rows.insert(case.index(), cells);
    }
    Ok(rows)
}

/// A function stays text, since it is always written in lowest terms.
fn value(cell: &Json) -> Option<Value> {
    let part = |key: &str| cell.get(key)?.as_str();
    Some(match cell {
        Json::Null => Value::text(""),
        // So does a word that only looks like a fraction, such as the play 6/4.
        Json::String(text) => match text.parse::<Rational>() {
            Ok(number) if number.to_string() == *text => Value::Exact(number),
            _ => Value::text(text),
        },
        _ if cell.get("estimate").is_some() => {
            Estimate::new(part("estimate")?.parse::<f64>().ok()?).into()
        }
        _ => {
            let exponent: i64 = part("radius-exponent")?.parse().ok()?;
            Value::Enclosed(Enclosure {
                centre: part("centre")?.parse().ok()?,
                radius_exponent: (exponent < 1 << 20).then_some(exponent)?.into(),
            })
        }
    })
}

impl Saved {
    /// The first value of `row` that has changed, or else one that may have, or else the first.
    pub(super) fn compare(&self, case: Case, row: Row) -> Result<Outcome> {
        let mut outcomes = Vec::new();
        let cells = row.into_iter().zip(&self.rows[&case.index()]);
        for (name, (now, saved)) in self.table.names().zip(cells) {
            let now = now?;
            let holds = match (&now, saved) {
                (Value::Estimated(_), _) | (_, Value::Estimated(_)) => None,
                _ if now == *saved || is_within(&now, saved) => Some(true),
                _ if now.number().is_some() && saved.number().is_some() => {
                    let equation = Formula::condition("a == b", &["a".into(), "b".into()])?;
                    let side = |name: &str| Ok(if name == "a" { &now } else { saved }.clone());
                    equation.decide(&side)?.holds
                }
                _ => Some(now.to_string() == saved.to_string()),
            };
            let sides = [(name.into(), now), (format!("saved {name}"), saved.clone())];
            let text = format!("{name} == saved");
            let comparison = Comparison { text, sides };
            outcomes.push(Outcome { holds, comparison });
        }
        outcomes.sort_by_key(|outcome| outcome.holds.map_or(1, |holds| 2 * u8::from(holds)));
        Ok(outcomes.swap_remove(0))
    }
}
