//! States, sets of states and starts, as the command line names them.

use rug::Rational;

use crate::chain::{Model, Names, Start};
use crate::formats::text::tidy;
use crate::number::Literal;
use crate::number::decimal::in_brief;
use crate::number::formula::suggestion;
use crate::runtime::error::{Error, Result, quoted};

/// A state or a label, by the name that the file gives it.
pub(super) struct Named {
    pub(super) name: String,
    pub(super) states: Vec<usize>,
}

/// The state with this name, else the label; failing both, the only one that differs in letter case.
fn find(model: &Model, text: &str) -> Option<Named> {
    let exactly = |text: &str| match model.state(text) {
        Some(state) => Some(Named {
            name: model.names.of(state).into(),
            states: vec![state],
        }),
        None => Some(Named {
            name: text.into(),
            states: model.label(text)?.to_vec(),
        }),
    };
    let text = tidy(text);
    exactly(&text).or_else(|| {
        let folded = text.to_lowercase();
        let mut alike = known_names(model).filter(|name| name.to_lowercase() == folded);
        alike
            .next()
            .filter(|_| alike.next().is_none())
            .and_then(exactly)
    })
}

fn known_names(model: &Model) -> impl Iterator<Item = &str> {
    let states = if let Names::Given(names) = &model.names {
        Some(names)
    } else {
        None
    };
    model
        .all_labels()
        .map(|(name, _)| name)
        .chain(states.into_iter().flatten().map(|name| &**name))
}

pub(super) fn named(model: &Model, text: &str) -> Result<Named> {
    find(model, text).ok_or_else(|| {
        let names: Vec<String> = known_names(model).take(10_000).map(String::from).collect();
        let hint = Some(suggestion(text.trim(), &names))
            .filter(|hint| hint.ends_with('?'))
            .unwrap_or_else(|| {
                let range = format!(
                    "the states are {} to {}",
                    model.names.of(0),
                    model.names.of(model.states() - 1)
                );
                let listed = names
                    .iter()
                    .take(12)
                    .cloned()
                    .chain((names.len() > 12).then(|| "…".into()))
                    .collect::<Vec<_>>()
                    .join(", ");
                match model.names {
                    Names::Given(_) => format!("the names are {listed}"),
                    Names::Numbered { .. } if names.is_empty() => range,
                    Names::Numbered { .. } => format!("{range}, and the labels are {listed}"),
                }
            });
        Error::Input(format!(
            "there is no state or label {}; {hint}",
            quoted(text.trim())
        ))
    })
}

pub(super) fn one_state(model: &Model, text: &str) -> Result<Named> {
    let found = named(model, text)?;
    match found.states.len() {
        1 => Ok(found),
        count => Err(Error::Input(format!(
            "the label {} has {count} states; name one state",
            quoted(&found.name)
        ))),
    }
}

/// The states in which PRISM's variables meet `s=7 & d=6`, `done` or `!done`.
fn meeting(model: &Model, text: &str) -> Option<Vec<usize>> {
    let variables = model.variables.as_ref()?;
    let test = |part| {
        let bare = str::strip_prefix(part, '!').map_or((part, "true"), |name| (name, "false"));
        let (name, value) = part.split_once('=').unwrap_or(bare);
        let (place, value) = (
            variables
                .names
                .iter()
                .position(|known| known == name.trim())?,
            value.trim_start_matches('=').trim(),
        );
        // A value of another type would match nothing, and is a mistake.
        let is_number = |value: &str| value.parse::<i64>().is_ok();
        let fits = if is_number(variables.values[0].split(',').nth(place)?) {
            is_number(value)
        } else {
            ["true", "false"].contains(&value)
        };
        fits.then_some((place, value))
    };
    let tests: Vec<(usize, &str)> = text
        .split('&')
        .map(str::trim)
        .map(test)
        .collect::<Option<_>>()?;
    let meets = |state: &usize| {
        tests
            .iter()
            .all(|&(place, value)| variables.values[*state].split(',').nth(place) == Some(value))
    };
    Some((0..model.states()).filter(meets).collect())
}

/// States, labels and conditions with commas between them, or `all`.
pub(super) fn set(model: &Model, text: &str) -> Result<Vec<usize>> {
    let part = |text: &str| match named(model, text) {
        Ok(found) => Ok(found.states),
        Err(_) if text.trim() == "all" => Ok((0..model.states()).collect()),
        Err(unknown) => meeting(model, text).ok_or(unknown),
    };
    let mut states = part(text).or_else(|_| {
        Ok::<_, Error>(
            text.split(',')
                .map(part)
                .collect::<Result<Vec<_>>>()?
                .concat(),
        )
    })?;
    states.sort_unstable();
    states.dedup();
    Ok(states)
}

/// Where a question starts.
pub(super) struct Origin {
    pub(super) start: Start,
    /// Several states were named with no chances, so that `start` has each as likely.
    pub(super) is_several: bool,
}

impl Origin {
    pub(super) fn among(states: &[usize]) -> Self {
        Self {
            start: Start::uniform(states),
            is_several: states.len() > 1,
        }
    }

    /// A set of states, or a distribution such as `0=1/3,1=2/3`.
    pub(super) fn read(model: &Model, text: &str) -> Result<Self> {
        let origin = match set(model, text) {
            Ok(states) if states.is_empty() => {
                Err(Error::Input(format!("no state is {}", quoted(text))))
            }
            Ok(states) => Ok(Self::among(&states)),
            Err(_) if text.contains('=') => distribution(model, text).map(|start| Self {
                start,
                is_several: false,
            }),
            Err(unknown) => Err(unknown),
        };
        origin.map_err(|error| error.within("--from"))
    }

    pub(super) fn notice(&self) -> Option<String> {
        self.is_several.then(|| {
            format!(
                "each of the {} starting states is taken to be as likely",
                self.start.states().count()
            )
        })
    }

    pub(super) fn describe(&self, model: &Model) -> String {
        let count = self.start.states().count();
        let entry = |(state, weight): (usize, &Rational)| match count == 1 || self.is_several {
            true => model.names.of(state).into(),
            false => format!("{}={}", model.names.of(state), in_brief(weight)),
        };
        if count > 6 {
            format!("{count} states")
        } else {
            self.start
                .weights()
                .map(entry)
                .collect::<Vec<String>>()
                .join(", ")
        }
    }
}

fn distribution(model: &Model, text: &str) -> Result<Start> {
    let mut weights: Vec<(usize, Rational)> = Vec::new();
    for part in text.split(',') {
        let (name, weight) = part.rsplit_once('=').ok_or_else(|| {
            Error::Input(format!(
                "{} has no chance; write, for example, 0=1/3,1=2/3",
                quoted(part)
            ))
        })?;
        let (state, weight) = (
            one_state(model, name)?.states[0],
            Literal::read(weight.trim())?.value.to_rational(),
        );
        if weight.is_negative() || weights.iter().any(|(known, _)| *known == state) {
            return Err(Error::Input(format!(
                "{} is negative, or repeats a state",
                quoted(part)
            )));
        }
        weights.push((state, weight));
    }
    match weights.iter().map(|(_, weight)| weight).sum::<Rational>() {
        sum if sum == 1 => Ok(Start::weighted(weights)),
        sum => Err(Error::Input(format!(
            "the chances sum to {}; they must sum to 1",
            in_brief(&sum)
        ))),
    }
}
