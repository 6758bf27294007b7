//! What the reports on a chain have in common.

use std::ops::Range;

use rug::Rational;

use crate::chain::Model;
use crate::formats::ChainFile;
use crate::number::{Value, decimal};
use crate::report::figure::{Bars, Drawing};
use crate::report::{Column, Prose, Row, Style, Table};

const MOST_BARS: usize = 40;
/// Lowest terms are cheapest for many values at once.
const BATCH: usize = 512;

pub(super) fn parameters(file: &ChainFile) -> Vec<(&'static str, String)> {
    let options = Some(file.options.words()).filter(|words| !words.is_empty());
    [("file", file.name.clone())]
        .into_iter()
        .chain(options.map(|words| ("options", words.join(" "))))
        .collect()
}

/// The first few of `states`, by name.
pub(super) fn listed(model: &Model, states: &[usize]) -> String {
    let first = states.iter().take(6).map(|&state| model.names.of(state));
    first
        .chain((states.len() > 6).then(|| "…".into()))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A table with a row for each of `states`: its name, its variables, and then its `cells`, which
/// are computed for many states at a time.
pub(super) fn by_state<'a>(
    model: &'a Model,
    name: &'static str,
    title: Prose,
    states: Vec<usize>,
    columns: Vec<Column>,
    cells: impl Fn(&[usize]) -> Vec<Row> + 'a,
) -> Table<'a> {
    let heading = model.variables.as_ref().map(|variables| {
        Column::headed(
            "variables",
            crate::report::prose!("({})", variables.names.join(",")),
            Style::Label,
        )
    });
    let columns = [Column::new("state", Style::Label)]
        .into_iter()
        .chain(heading)
        .chain(columns)
        .collect();
    let (length, shared) = (states.len(), std::rc::Rc::new((states, cells)));
    let rows = move |range: Range<usize>| {
        let shared = std::rc::Rc::clone(&shared);
        range.clone().step_by(BATCH).flat_map(move |first| {
            let states = &shared.0[first..range.end.min(first + BATCH)];
            let row = |(&state, cells): (&usize, Row)| {
                let values = model
                    .variables
                    .as_ref()
                    .map(|variables| Value::text(format!("({})", variables.values[state])));
                [Value::text(model.names.of(state))]
                    .into_iter()
                    .chain(values)
                    .chain(cells)
                    .collect()
            };
            states
                .iter()
                .zip(shared.1(states))
                .map(row)
                .collect::<Vec<Row>>()
        })
    };
    Table::lazy(name, title, columns, length, rows)
}

/// A bar for each state, or for those with the greatest `weights`.
pub(super) fn bars(model: &Model, title: &str, weights: Vec<Rational>) -> Drawing {
    let mut states: Vec<usize> = (0..weights.len()).collect();
    let mut title = title.to_string();
    if states.len() > MOST_BARS {
        states.sort_by_cached_key(|&state| std::cmp::Reverse(weights[state].to_f64().to_bits()));
        states.truncate(MOST_BARS);
        title += &format!(": the greatest {MOST_BARS} of {}", weights.len());
    }
    let bar = |state: usize| {
        (
            model.names.of(state).into(),
            weights[state].to_f64(),
            decimal::fixed(&weights[state], 6),
        )
    };
    Bars {
        title,
        bars: states.into_iter().map(bar).collect(),
    }
    .draw()
}
