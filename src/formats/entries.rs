//! The distinct numbers of a file. Most files repeat a few, so each is read only once.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Parameter;
use super::source::Place;
use crate::number::{Function, Literal, Ratio};
use crate::runtime::error::{Error, Result, quoted};

/// A number, by its place among the [`Entries`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(pub(super) u32);

#[derive(Default)]
pub(super) struct Entries {
    /// A polynomial stands here as 1.
    numbers: IndexMap<Box<str>, Literal, RandomState>,
    pub(super) parameter: Option<Parameter>,
    polynomials: HashMap<u32, Function>,
    /// Some entry was more than a plain number.
    pub(super) has_formula: bool,
}

impl Entries {
    #[inline]
    pub(super) fn read(&mut self, text: &str, place: Place) -> Result<Entry> {
        match self.numbers.get_index_of(text) {
            Some(known) => Ok(Entry(known as u32)),
            None => self.read_new(text).map_err(|error| place.locate(error)),
        }
    }

    fn read_new(&mut self, text: &str) -> Result<Entry> {
        if text.starts_with('[') {
            return Err(Error::Input(format!(
                "{} starts an interval; {}",
                quoted(text),
                refusal("an interval model")
            )));
        }
        let literal = match self
            .parameter
            .as_ref()
            .filter(|_| !Literal::is_spelt_by(text))
        {
            None => Literal::read(text)?,
            Some(parameter) => {
                let function = parameter.read(text)?;
                self.has_formula = true;
                Literal::exact(function.as_constant().map(Ratio::from).unwrap_or_else(|| {
                    self.polynomials.insert(self.numbers.len() as u32, function);
                    Ratio::ONE
                }))
            }
        };
        Ok(Entry(
            self.numbers.insert_full(text.into(), literal).0 as u32,
        ))
    }

    pub(super) fn text(&self, entry: Entry) -> &str {
        self.numbers
            .get_index(entry.0 as usize)
            .map_or("", |(text, _)| text)
    }

    pub(super) fn literal(&self, entry: Entry) -> &Literal {
        &self.numbers[entry.0 as usize]
    }

    pub(super) fn value(&self, entry: Entry) -> &Ratio {
        &self.literal(entry).value
    }

    /// The value of each entry.
    pub(super) fn values(&self) -> Vec<Ratio> {
        self.numbers
            .values()
            .map(|literal| literal.value.clone())
            .collect()
    }

    pub(super) fn polynomial(&self, entry: Entry) -> Option<&Function> {
        self.polynomials.get(&entry.0)
    }
}

/// Why a `kind` of model is not read.
pub(super) fn refusal(kind: &str) -> String {
    format!(
        "this is {kind}, and markovq reads only discrete-time Markov chains with exact probabilities"
    )
}

/// Refuses the types of model that PRISM and Storm have beside DTMC. `None` if `name` is no type.
pub(super) fn require_dtmc(name: &str, place: Place) -> Option<Result<()>> {
    let kind = match name.to_ascii_uppercase().as_str() {
        "DTMC" => return Some(Ok(())),
        "CTMC" => "a continuous-time chain",
        "MA" | "MARKOV AUTOMATON" | "CTMDP" => "a continuous-time decision model",
        "MDP" | "POMDP" | "SMG" | "STPG" | "CSG" | "LTS" => "a decision model",
        "IDTMC" => "an interval model",
        "IMDP" | "IPOMDP" => "an interval decision model",
        _ => return None,
    };
    Some(Err(place.mistake(refusal(&format!(
        "{kind} ({})",
        name.to_ascii_uppercase()
    )))))
}
