//! The TOML of a claims file. `docs/claims.md` describes it.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value as Toml};

use super::statement::{Source, Statement, Written};
use crate::formats::text::line_at;
use crate::formats::toml_file::TomlFile;
use crate::runtime::error::{Error, Result, quoted};

const VERSION: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<i64>,
    title: Option<String>,
    #[serde(default)]
    claim: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<Spanned<String>>,
    says: Option<String>,
    #[serde(default, rename = "for")]
    parameters: BTreeMap<String, Spanned<Toml>>,
    #[serde(rename = "where")]
    only_where: Option<Spanned<String>>,
    run: Option<Spanned<Toml>>,
    holds: Spanned<String>,
    expect: Option<Expectation>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Expectation {
    Holds,
    Refuted,
}

/// The title and the claims of a file.
pub(crate) fn read(toml: TomlFile) -> Result<(Option<String>, Vec<Statement>)> {
    let file: File = toml.read(VERSION)?;
    if file.claim.is_empty() {
        return Err(Error::Input(format!(
            "{} has no claims; start each with [[claim]]",
            toml.name
        )));
    }
    let mut statements = Vec::new();
    for entry in &file.claim {
        statements.push(Statement {
            name: name(entry, &statements, toml)?,
            says: entry.says.clone(),
            parameters: parameters(entry, toml)?,
            only_where: entry.only_where.as_ref().map(|field| written(field, toml)),
            commands: commands(entry, toml)?,
            holds: written(&entry.holds, toml),
            is_expected_to_fail: entry.expect == Some(Expectation::Refuted),
        });
    }
    Ok((file.title, statements))
}

fn source<T>(field: &Spanned<T>, toml: TomlFile) -> Source {
    let line = line_at(toml.text, field.span().start);
    Source::Line {
        file: toml.name.into(),
        line: u32::try_from(line).unwrap_or(u32::MAX),
    }
}

fn written(field: &Spanned<String>, toml: TomlFile) -> Written {
    Written {
        text: field.get_ref().clone(),
        source: source(field, toml),
    }
}

fn name(entry: &Entry, earlier: &[Statement], toml: TomlFile) -> Result<String> {
    let name = match &entry.name {
        Some(name) => name.get_ref().clone(),
        None => format!("claim-{}", earlier.len() + 1),
    };
    if name.is_empty() || earlier.iter().any(|other| other.name == name) {
        let why = format!(
            "the name {} is empty or taken; give each claim its own",
            quoted(&name)
        );
        let field = entry.name.as_ref().unwrap_or(&entry.holds);
        return Err(source(field, toml).locate(Error::Input(why)));
    }
    Ok(name)
}

fn parameters(entry: &Entry, toml: TomlFile) -> Result<Vec<Written>> {
    // A range may use the parameters written before it, so they keep the file's order.
    let mut declared = Vec::from_iter(&entry.parameters);
    declared.sort_by_key(|(_, values)| values.span().start);
    let mut declarations = Vec::new();
    for (name, values) in declared {
        let source = source(values, toml);
        let Some(list) = list(values.get_ref()) else {
            let why = "write a range in quotes, a whole number, or a list of numbers or of words";
            return Err(source.locate(Error::Input(why.into())));
        };
        let text = format!("{name}={list}");
        declarations.push(Written { text, source });
    }
    Ok(declarations)
}

/// A parameter's values as a declaration spells them. A TOML float is not exact, and is refused.
fn list(values: &Toml) -> Option<String> {
    match values {
        Toml::String(range) => Some(range.clone()),
        Toml::Integer(number) => Some(number.to_string()),
        Toml::Array(items) if items.first()?.is_str() => {
            let words: Option<Vec<&str>> = items.iter().map(Toml::as_str).collect();
            Some(format!("[{}]", words?.join(", ")))
        }
        Toml::Array(items) => {
            let mut numbers = Vec::new();
            for item in items {
                numbers.push(item.as_integer()?.to_string());
            }
            Some(numbers.join(", "))
        }
        _ => None,
    }
}

fn commands(entry: &Entry, toml: TomlFile) -> Result<Vec<Written>> {
    let Some(run) = &entry.run else {
        return Ok(Vec::new());
    };
    let source = source(run, toml);
    let Some(lines) = lines(run.get_ref()) else {
        let why = "run is a command in quotes, or a table of labelled commands";
        return Err(source.locate(Error::Input(why.into())));
    };
    let written = |text| Written {
        text,
        source: source.clone(),
    };
    Ok(lines.into_iter().map(written).collect())
}

/// Each command, after its label if it has one.
fn lines(run: &Toml) -> Option<Vec<String>> {
    match run {
        Toml::String(line) => Some(vec![line.clone()]),
        Toml::Table(labelled) => {
            let mut lines = Vec::new();
            for (label, line) in labelled {
                lines.push(format!("{label}: {}", line.as_str()?));
            }
            Some(lines)
        }
        _ => None,
    }
}
