//! Files whose entries are polynomials in one parameter.

use std::sync::Arc;

use rug::Rational;

use super::draft::Draft;
use super::reading::{self, Reading, Settled};
use super::{ChainFile, Options};
use crate::chain::{Chain, Family};
use crate::number::formula::{Formula, is_plain_name};
use crate::number::{Function, Literal};
use crate::runtime::error::{Error, Result, quoted};

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    /// If it has one, that is put into each entry as it is read.
    pub(crate) value: Option<Rational>,
}

/// A file with a parameter. The chain of its `support` has the family's moves, but not their chances.
pub(crate) struct FamilyFile {
    pub(crate) support: ChainFile,
    pub(crate) family: Arc<Family>,
}

impl Parameter {
    pub(super) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            value: None,
        }
    }

    /// Reads `p=1/3`.
    pub(crate) fn with_value(text: &str) -> Result<Self> {
        let unknown = || Error::Input("write the parameter and a number, such as p=1/3".into());
        let (name, value) = text
            .split_once('=')
            .filter(|(name, _)| is_plain_name(name.trim()))
            .ok_or_else(unknown)?;
        Ok(Self {
            value: Some(Literal::read(value.trim())?.value.to_rational()),
            ..Self::named(name.trim())
        })
    }

    /// The entry `text`, which is a constant if the parameter has a value.
    pub(super) fn read(&self, text: &str) -> Result<Function> {
        let function = Function::read(text, &self.name)?;
        if function.bottom().degree() > 0 {
            return Err(Error::Input(format!(
                "{} divides by {}; an entry must be a polynomial",
                quoted(text),
                self.name
            )));
        }
        Ok(self
            .value
            .as_ref()
            .and_then(|value| function.at(value))
            .map_or(function, |value| Function::constant(&value)))
    }
}

/// The names in cells such as `1-p`. A row with a parameter needs a minus sign to sum to 1.
pub(super) fn guess(text: &str) -> Vec<String> {
    const MOST_CELLS: usize = 1000;
    let cells = text
        .split([',', ';', '\t', '|', '\n', '"'])
        .map(str::trim)
        .filter(|cell| cell.contains(['-', '−']));
    let is_candidate = |cell: &&str| {
        cell.starts_with(|c: char| c.is_ascii_digit() || "(-−.".contains(c))
            && cell.contains(char::is_alphabetic)
            && !Literal::is_spelt_by(cell)
    };
    let mut names: Vec<String> = Vec::new();
    for cell in cells
        .flat_map(|cell| [cell].into_iter().chain(cell.split_whitespace()))
        .filter(is_candidate)
        .take(MOST_CELLS)
    {
        let words = cell
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(|word| word.trim_start_matches(char::is_numeric));
        let own: Vec<String> = words
            .filter(|word| is_plain_name(word))
            .map(String::from)
            .collect();
        if let Ok(formula) = Formula::number(cell, &own) {
            names.extend(formula.names().into_iter().map(String::from));
        }
    }
    names.sort();
    names.dedup();
    names
}

/// As [`reading::settle`]. Decimals are taken as written.
pub(super) fn settle(draft: &Draft, name: &str, options: &Options) -> Result<(Settled, Family)> {
    if options.normalize {
        return Err(Error::Input(format!(
            "--normalize needs numbers, and {} has the parameter {name}; add --at",
            draft.file
        )));
    }
    reading::require_sound(draft)?;
    let values = draft.entries.values();
    let build = |&by_columns: &bool| {
        let mut rows = vec![Vec::new(); draft.states];
        for one in &draft.moves {
            let number = || Function::constant(&values[one.entry.0 as usize].to_rational());
            let chance = draft
                .entries
                .polynomial(one.entry)
                .cloned()
                .unwrap_or_else(number);
            rows[reading::source(one, by_columns)].extend(
                (!chance.top().is_zero()).then(|| (reading::source(one, !by_columns), chance)),
            );
        }
        let absorbing: Vec<usize> = (0..draft.states)
            .filter(|&state| options.absorbing && rows[state].is_empty())
            .collect();
        absorbing
            .iter()
            .for_each(|&state| rows[state].push((state, Function::constant(&1.into()))));
        let family = Family::new(name, rows.into_iter()).map_err(|(state, sum)| {
            let axis = if by_columns { "column" } else { "row" };
            let why = format!(
                "the {axis} of state {} sums to {}, not to 1",
                quoted(&draft.names.of(state)),
                quoted(&sum.typed(name))
            );
            match draft
                .moves
                .iter()
                .find(|one| one.from as usize == state && !by_columns)
            {
                Some(first) => draft.at(first.line).mistake(why),
                None => Error::Input(why).within(&draft.file),
            }
        })?;
        let reading = Reading {
            by_columns,
            absorbing,
            ..Reading::default()
        };
        Ok((
            Settled {
                chain: Chain::clone(&family.support),
                reading,
                values: values.clone(),
            },
            family,
        ))
    };
    reading::first_success(reading::axes(draft, options)?.iter().map(build))
}
