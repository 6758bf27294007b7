//! The tables and the figure of `table`.

use indexmap::{IndexMap, IndexSet};

use crate::answer::Page;
use crate::claims::{self, Setting, Tabulation, Written};
use crate::commands::cases;
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{Audience, Column, Part, Prose, Row, Style, Table, prose};
use crate::runtime::Remedy;
use crate::runtime::error::Result;

/// More columns than this are too wide for a page, and go to a further table.
const MAX_COLUMNS: usize = 6;
/// A fraction with no more bits than this is easy to read beside others.
const MAX_SHORT_BITS: u32 = 40;
const MAX_CHARTS: usize = 3;

/// The parameters that name the rows, and then the values.
struct Grid {
    keys: Vec<Column>,
    values: Vec<Column>,
    rows: Vec<Row>,
}

fn heading(column: &claims::Column) -> Prose {
    match column.name == column.formula.text() && column.formula.as_name().is_none() {
        true => Prose::formula(&column.formula),
        false => Prose::name(&column.name),
    }
}

fn parameter_column(tabulation: &Tabulation, place: usize) -> Column {
    let name = &tabulation.table.parameters.names[place];
    let first = tabulation.sweep.finished().next();
    let style = match first.map(|(case, _)| &case.values[place]) {
        Some(Value::Text(_)) => Style::Label,
        _ => Style::Count,
    };
    Column::headed(name.clone(), Prose::name(name), style)
}

impl Grid {
    /// A row for each case.
    fn long(tabulation: &Tabulation) -> Self {
        let table = &tabulation.table;
        let mut values = Vec::new();
        for column in &table.columns.all {
            let key = column.name.clone();
            values.push(Column::headed(key, heading(column), Style::Number));
        }
        let mut rows = Vec::new();
        for (case, cells) in tabulation.sweep.finished() {
            let cells = cells.iter().map(|cell| Value::from(cell.clone().ok()));
            rows.push(case.values.iter().cloned().chain(cells).collect());
        }
        let keys =
            (0..table.parameters.names.len()).map(|place| parameter_column(tabulation, place));
        Self {
            keys: keys.collect(),
            values,
            rows,
        }
    }

    /// With a column for each value and each setting of the parameter at `place`.
    fn pivoted(mut self, place: usize) -> Self {
        let (parameters, across) = (self.keys.len(), self.keys.remove(place));
        let mut settings = IndexMap::new();
        for row in &self.rows {
            settings.insert(row[place].to_string(), row[place].number().cloned());
        }
        // A later row may bring a smaller number. Words keep their order.
        settings.sort_by(|_, one, _, other| one.cmp(other));
        let settings: IndexSet<String> = settings.into_keys().collect();
        let mut rows = IndexMap::<Vec<String>, Row>::new();
        for mut row in self.rows {
            let cells = row.split_off(parameters);
            let setting = settings
                .get_index_of(&row.remove(place).to_string())
                .unwrap_or_default();
            let wide = rows
                .entry(row.iter().map(Value::to_string).collect())
                .or_insert(row);
            wide.resize(
                self.keys.len() + cells.len() * settings.len(),
                Value::text(""),
            );
            for (column, cell) in cells.into_iter().enumerate() {
                wide[self.keys.len() + column * settings.len() + setting] = cell;
            }
        }
        let mut values = Vec::new();
        for column in &self.values {
            for setting in &settings {
                let mut heading = across.heading.clone().then(prose!(" = {}", setting));
                if self.values.len() > 1 {
                    heading = column.heading.clone().then(prose!(", ")).then(heading);
                }
                let key = format!("{}[{}={setting}]", column.key, across.key);
                values.push(Column::headed(key, heading, Style::Number));
            }
        }
        Self {
            keys: self.keys,
            values,
            rows: rows.into_values().collect(),
        }
    }

    /// Each value is there whole and as a decimal.
    fn for_programs<'a>(self, name: &'static str, title: Prose) -> Table<'a> {
        Table::new(name, title, [self.keys, self.values].concat(), self.rows)
    }

    /// Whole numbers, words and functions get no decimals, and only a lone column has room for both
    /// forms of a long fraction on a screen.
    fn style(&self, column: usize, is_pivoted: bool) -> Style {
        let cells = || self.rows.iter().map(|row| &row[self.keys.len() + column]);
        let is_short = |cell: &Value| match cell {
            Value::Exact(number) => {
                number.numer().significant_bits() + number.denom().significant_bits()
                    <= MAX_SHORT_BITS
            }
            other => !matches!(other, Value::Enclosed(_)),
        };
        match () {
            () if cells().all(|cell| matches!(cell, Value::Text(_))) => Style::Label,
            () if cells().any(|cell| matches!(cell, Value::Estimated(_))) => Style::Estimate,
            () if cells()
                .filter_map(Value::number)
                .all(|number| number.is_integer()) =>
            {
                Style::Fraction
            }
            () if is_pivoted && cells().all(is_short) => Style::Fraction,
            () if self.values.len() == 1 || (self.values.len() == 2 && cells().all(is_short)) => {
                Style::Number
            }
            () if cells().all(is_short) => Style::Fraction,
            () => Style::Decimal,
        }
    }

    fn for_readers<'a>(&self, title: &Prose, is_pivoted: bool) -> Vec<Table<'a>> {
        let (keys, mut tables) = (self.keys.len(), Vec::new());
        let width = MAX_COLUMNS.saturating_sub(keys).clamp(2, MAX_COLUMNS - 1);
        for first in (0..self.values.len()).step_by(width) {
            let range = first..self.values.len().min(first + width);
            let styled = range.clone().map(|place| Column {
                style: self.style(place, is_pivoted),
                ..self.values[place].clone()
            });
            let columns = self.keys.iter().cloned().chain(styled).collect();
            let shown = |row: &Row| [&row[..keys], &row[keys..][range.clone()]].concat();
            let rows = self.rows.iter().map(shown).collect();
            let title = match first {
                0 => title.clone(),
                _ => title.clone().then(prose!(" (continued)")),
            };
            tables.push(Table::new("rows", title, columns, rows).meant_for(Audience::Readers));
        }
        tables
    }
}

pub(in crate::commands) fn caption(tabulation: &Tabulation) -> Prose {
    let table = &tabulation.table;
    if let Some(says) = &table.outline.says {
        return Prose::written(says.trim());
    }
    let mut words = prose!("The values of ");
    for (place, column) in table.columns.all.iter().enumerate() {
        words = words
            .then(prose!("{}", if place == 0 { "" } else { ", " }))
            .then(heading(column));
    }
    words
}

/// What the columns are, and then the `setting` in words.
pub(in crate::commands) fn definition(
    tabulation: &Tabulation,
    setting: fn(&Setting) -> Prose,
) -> Prose {
    let table = &tabulation.table;
    let mut words = prose!("Shown: ");
    for (place, column) in table.columns.all.iter().enumerate() {
        let joint = match place {
            0 => "",
            _ if place + 1 == table.columns.all.len() => " and ",
            _ => ", ",
        };
        words = words.then(prose!("{}", joint));
        if column.name != column.formula.text() {
            words = words.then(Prose::name(&column.name)).then(prose!(" = "));
        }
        words = words.then(Prose::formula(&column.formula));
    }
    words
        .then(setting(&table.outline.setting))
        .then(prose!("."))
}

/// The [`definition`], the tables for readers, and what is missing from them.
pub(in crate::commands) fn parts<'a>(tabulation: &Tabulation) -> Vec<Part<'a>> {
    let table = &tabulation.table;
    let grid = match table.pivot {
        Some(place) => Grid::long(tabulation).pivoted(place),
        None => Grid::long(tabulation),
    };
    let mut parts = vec![Part::Paragraph(definition(tabulation, cases::in_words))];
    let tables = grid.for_readers(&caption(tabulation), table.pivot.is_some());
    parts.extend(tables.into_iter().map(Part::Table));
    if let Some((case, name, reason)) = tabulation.undecided().next() {
        let (count, name) = (tabulation.undecided().count(), case.name_of(name));
        let template = "*Undecided* values are left blank, {} in all. The first is {}: {}.";
        let reason = reason.message(Remedy::as_flag);
        parts.push(Part::Paragraph(prose!(template, count, name, reason)));
    }
    if tabulation.sweep.was_interrupted {
        let (finished, all) = (
            tabulation.sweep.finished().len(),
            table.parameters.cases().len(),
        );
        let words = prose!("*Interrupted* after {} of {} cases.", finished, all);
        parts.push(Part::Paragraph(words));
    }
    parts
}

/// A row for each case, with each value whole and as a decimal.
pub(in crate::commands) fn rows<'a>(tabulation: &Tabulation) -> Table<'a> {
    Grid::long(tabulation).for_programs("rows", caption(tabulation))
}

pub(super) fn fill<'a>(tabulation: &Tabulation, page: &mut Page<'a>) -> Result<()> {
    let (table, outline) = (&tabulation.table, &tabulation.table.outline);
    let main_table = table.pivot.map_or("rows", |_| "pivot");
    let mut cells = tabulation.cells();
    let title = match cells.any(|(.., cell)| matches!(cell, Ok(Value::Estimated(_)))) {
        true => prose!("A table with estimates"),
        false => prose!("A table of exact values"),
    };
    page.begin(title, main_table);
    cases::record(&outline.setting, page);
    page.parameter("show", cases::joined(&outline.columns));
    page.parts_for_readers(|| parts(tabulation));
    page.table_for(Audience::Programs, "rows", || Ok(rows(tabulation)))?;
    if let Some(place) = table.pivot {
        page.table_for(Audience::Programs, "pivot", || {
            let grid = Grid::long(tabulation).pivoted(place);
            Ok(grid.for_programs("pivot", caption(tabulation)))
        })?;
    }
    let title = prose!("The undecided values");
    let undecided = Table::of("undecided", title, || Ok(tabulation.undecided()))
        .label("value", |(case, name, _)| case.name_of(name))
        .label("reason", |(.., reason)| reason.message(Remedy::as_flag));
    page.add(undecided.meant_for(Audience::Programs))?;

    let setting = &outline.setting;
    let options: [(&str, &[Written]); 4] = [
        ("for", &setting.parameters),
        ("where", setting.only_where.as_slice()),
        ("run", &setting.commands),
        ("show", &outline.columns),
    ];
    let parts = options.map(|(option, parts)| parts.iter().map(move |part| (option, part)));
    let title = prose!("What makes the table again");
    let definition = Table::of("definition", title, || Ok(parts.into_iter().flatten()))
        .label("option", |&(option, _)| option)
        .label("text", |&(_, part)| &part.text);
    page.add(definition.meant_for(Audience::Programs))
}

/// A chart for each of the first columns that have numbers, with the column's heading.
pub(in crate::commands) fn charts(tabulation: &Tabulation) -> Vec<(Prose, Drawing)> {
    let chart = |(place, column): (usize, &claims::Column)| {
        let cells = tabulation
            .sweep
            .finished()
            .filter_map(|(case, cells)| Some((case, "", cells[place].as_ref().ok()?)));
        let drawing = cases::chart(&column.name, &Vec::from_iter(cells))?;
        Some((heading(column), drawing))
    };
    let columns = tabulation.table.columns.all.iter().enumerate();
    columns.filter_map(chart).take(MAX_CHARTS).collect()
}

/// The [`charts`], one under the other.
pub(in crate::commands) fn figure(tabulation: &Tabulation) -> Option<Drawing> {
    let drawings = charts(tabulation).into_iter().map(|(_, drawing)| drawing);
    drawings.reduce(Drawing::above)
}
