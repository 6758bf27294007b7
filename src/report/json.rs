//! JSON. Every number is a string, so that no reader rounds it.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use super::strings::{Field, Printer, field_names, fields};
use super::{Part, Report, Row, Table};
use crate::number::{Estimate, Value};
use crate::runtime::with_controls_as;

const VERSION: u32 = 1;

pub(super) fn write(report: &Report, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    let printer = Printer::default();
    let mut parameters = Map::new();
    for (name, value) in &report.parameters {
        parameters.insert((*name).into(), json!(value));
    }
    let mut notes = Vec::new();
    for part in &report.parts {
        if let (Part::Paragraph(prose), false) = (part, part.is_picture()) {
            notes.push(prose.to_string());
        }
    }
    let (mut values, mut decimals) = (Map::new(), Map::new());
    for (name, value) in &report.values {
        values.insert(name.clone(), whole(value, &printer));
        if !matches!(value, Value::Text(_) | Value::Function(..)) {
            decimals.insert(name.clone(), json!(value.decimal(digits)));
        }
    }
    let head = json!({
        "format": "markovq-report",
        "version": VERSION,
        "command": report.command,
        "title": report.title.to_string(),
        "parameters": parameters,
        "notes": notes,
        "values": values,
        "decimals": decimals,
    });
    // The tables are streamed into the object, which is left open for them.
    let head = serde_json::to_string_pretty(&head)?;
    let head = escaped(&head);
    write!(
        out,
        "{},\n  \"tables\": {{",
        head.strip_suffix("\n}").unwrap_or(&head)
    )?;
    for (index, table) in report.data_tables().enumerate() {
        write!(
            out,
            "{}\n    {}: [",
            if index == 0 { "" } else { "," },
            json!(table.name)
        )?;
        write_rows(table, digits, &printer, out)?;
        write!(out, "\n    ]")?;
    }
    writeln!(out, "\n  }}\n}}")
}

fn write_rows(
    table: &Table,
    digits: usize,
    printer: &Printer,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (columns, names) = (&table.columns, field_names(&table.columns));
    let entry = |field: Field| match field {
        Field::Whole(value) => whole(value, printer),
        Field::Decimal(decimal) => json!(decimal.filter(|text| !text.is_empty())),
    };
    let object = |row: &Row| {
        let entries = fields(columns, row, digits).into_iter().map(entry);
        Json::Object(names.iter().cloned().zip(entries).collect()).to_string()
    };
    let mut separator = "";
    table.stream(0..table.length, object, |object| {
        write!(out, "{separator}\n      {}", escaped(&object))?;
        separator = ",";
        Ok(())
    })
}

/// JSON need not escape the controls past U+001F, but a terminal would obey them. A reader gets the
/// same strings.
fn escaped(json: &str) -> Cow<'_, str> {
    // Long fractions need no closer look.
    if json.is_ascii() && !json.contains('\u{7f}') {
        return json.into();
    }
    with_controls_as(json, |control| match control {
        '\n' => control.into(),
        _ => format!("\\u{:04x}", u32::from(control)),
    })
}

fn whole(value: &Value, printer: &Printer) -> Json {
    match value {
        Value::Enclosed(near) => {
            json!({"centre": near.centre.to_string(), "radius-exponent": near.radius_exponent.to_string()})
        }
        Value::Estimated(estimate) => json!({"estimate": estimate.decimal(Estimate::DECIMALS)}),
        Value::Text(text) if text.is_empty() => Json::Null,
        _ => Json::String(printer.exact(value)),
    }
}
