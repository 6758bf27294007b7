//! JSON. Every number is a string, so that no reader rounds it.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use super::strings::{Field, Printer, field_names, fields};
use super::{Part, Report, Table};
use crate::number::Value;

const VERSION: u32 = 1;

pub(super) fn write(report: &Report, digits: usize, out: &mut dyn Write) -> io::Result<()> {
    let printer = Printer::default();
    let parameters: Map<_, _> = report
        .parameters
        .iter()
        .map(|(name, value)| ((*name).into(), json!(value)))
        .collect();
    let notes = report.parts.iter().filter_map(|part| match part {
        Part::Paragraph(prose) => Some(prose.to_string()),
        Part::Table(_) => None,
    });
    let values: Map<_, _> = report
        .values
        .iter()
        .map(|(name, value)| (name.clone(), whole(value, &printer)))
        .collect();
    let numbers = report
        .values
        .iter()
        .filter(|(_, value)| !matches!(value, Value::Text(_) | Value::Function(..)));
    let decimals: Map<_, _> = numbers
        .map(|(name, value)| (name.clone(), json!(value.decimal(digits))))
        .collect();
    let head = json!({
        "format": "markovq-report",
        "version": VERSION,
        "command": report.command,
        "title": report.title.to_string(),
        "parameters": parameters,
        "notes": notes.collect::<Vec<_>>(),
        "values": values,
        "decimals": decimals,
    });
    // The tables are streamed into the object, which is left open for them.
    let head = serde_json::to_string_pretty(&head)?;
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
    let mut separator = "";
    table.stream(
        0..table.length,
        |row| {
            Json::Object(
                names
                    .iter()
                    .cloned()
                    .zip(fields(columns, row, digits).into_iter().map(entry))
                    .collect(),
            )
            .to_string()
        },
        |row| {
            write!(
                out,
                "{}\n      {row}",
                std::mem::replace(&mut separator, ",")
            )
        },
    )
}

fn whole(value: &Value, printer: &Printer) -> Json {
    match value {
        Value::Enclosed(near) => {
            json!({"centre": near.centre.to_string(), "radius-exponent": near.radius_exponent.to_string()})
        }
        Value::Text(text) if text.is_empty() => Json::Null,
        _ => Json::String(printer.exact(value)),
    }
}
