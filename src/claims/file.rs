//! Claims files, in TOML. `docs/claims.md` describes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value as Toml};

use super::{Sourced, Statement};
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

/// The title and the claims in `text`, which came from `file`.
pub(crate) fn read(text: &str, file: &str) -> Result<(Option<String>, Vec<Statement>)> {
    let toml = TomlFile { name: file, text };
    let (place, mistake) = (
        |offset: usize| toml.place(offset),
        |offset: usize, why: &str| toml.mistake(offset, why),
    );
    let File {
        title,
        claim: entries,
        ..
    } = toml.read(VERSION)?;
    if entries.is_empty() {
        return Err(Error::Input(format!(
            "{file} has no claims; start each with [[claim]]"
        )));
    }

    let sourced = |field: Spanned<String>| Sourced {
        place: place(field.span().start),
        text: field.into_inner(),
    };
    let mut statements: Vec<Statement> = Vec::new();
    for entry in entries {
        let start = entry.name.as_ref().unwrap_or(&entry.holds).span().start;
        let name = entry.name.map_or_else(
            || format!("claim-{}", statements.len() + 1),
            Spanned::into_inner,
        );
        if name.is_empty() || statements.iter().any(|other| other.name == name) {
            return Err(mistake(
                start,
                &format!(
                    "the name {} is empty or taken; give each claim its own",
                    quoted(&name)
                ),
            ));
        }
        // A range may use the parameters written before it.
        let mut declared: Vec<_> = entry.parameters.into_iter().collect();
        declared.sort_by_key(|(_, values)| values.span().start);
        let declaration = |(name, values): (String, Spanned<Toml>)| match list(values.get_ref()) {
            Some(list) => Ok(Sourced {
                text: format!("{name}={list}"),
                place: place(values.span().start),
            }),
            None => Err(mistake(
                values.span().start,
                "write a range in quotes, a whole number, or a list of numbers or of words",
            )),
        };
        let runs = entry.run.map(|run| match commands(run.get_ref()) {
            Some(lines) => Ok(lines
                .into_iter()
                .map(|text| Sourced {
                    text,
                    place: place(run.span().start),
                })
                .collect()),
            None => Err(mistake(
                run.span().start,
                "run is a command in quotes, or a table of labelled commands",
            )),
        });
        statements.push(Statement {
            name,
            says: entry.says,
            parameters: declared
                .into_iter()
                .map(declaration)
                .collect::<Result<_>>()?,
            only_where: entry.only_where.map(sourced),
            runs: runs.transpose()?.unwrap_or_default(),
            holds: sourced(entry.holds),
            is_expected_to_fail: entry.expect == Some(Expectation::Refuted),
        });
    }
    Ok((title, statements))
}

/// A parameter's values as `--for` spells them. A TOML float is not exact, and is refused.
fn list(values: &Toml) -> Option<String> {
    match values {
        Toml::String(range) => Some(range.clone()),
        Toml::Integer(number) => Some(number.to_string()),
        Toml::Array(items) if items.first()?.is_str() => Some(format!(
            "[{}]",
            items
                .iter()
                .map(Toml::as_str)
                .collect::<Option<Vec<_>>>()?
                .join(", ")
        )),
        Toml::Array(items) => Some(
            items
                .iter()
                .map(|item| Some(item.as_integer()?.to_string()))
                .collect::<Option<Vec<_>>>()?
                .join(", "),
        ),
        _ => None,
    }
}

/// The commands as `--run` spells them.
fn commands(run: &Toml) -> Option<Vec<String>> {
    match run {
        Toml::String(line) => Some(vec![line.clone()]),
        Toml::Table(labelled) => labelled
            .iter()
            .map(|(label, line)| Some(format!("{label}: {}", line.as_str()?)))
            .collect(),
        _ => None,
    }
}
