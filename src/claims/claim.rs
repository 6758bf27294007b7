//! A claim: parameters, commands, and a formula over their values.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::parameters::{self, Case};
use super::runs::Runs;
use super::template::Template;
use crate::certificate::{Certificate, Operand};
use crate::number::Value;
use crate::number::decimal::in_brief;
use crate::number::formula::{Formula, Outcome, is_plain_name};
use crate::report::Answer;
use crate::runtime::Notice;
use crate::runtime::Remedy;
use crate::runtime::error::{Error, Result, quoted};

/// Text from the user, and where it stands: a flag, or a file and line.
#[derive(Clone, Debug)]
pub(crate) struct Sourced {
    pub(crate) text: String,
    pub(crate) place: String,
}

impl Sourced {
    /// Adds the place to any error of `read`.
    pub(super) fn with<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(&self.text).map_err(|error| error.within(&self.place))
    }
}

/// A claim as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) name: String,
    /// The claim in words.
    pub(crate) says: Option<String>,
    /// Each `x=RANGE`.
    pub(crate) parameters: Vec<Sourced>,
    /// Only the cases that meet this count.
    pub(crate) only_where: Option<Sourced>,
    /// Each `COMMAND` or `label: COMMAND`.
    pub(crate) runs: Vec<Sourced>,
    pub(crate) holds: Sourced,
    pub(crate) is_expected_to_fail: bool,
}

/// The answer that holds a value, its command's prefix, and the value's name there.
type Source<'a> = (Arc<dyn Answer>, &'a str, String);

pub(crate) struct Claim {
    pub(crate) statement: Statement,
    /// There is at least one.
    pub(crate) cases: Vec<Case>,
    pub(crate) notices: Vec<Notice>,
    parameters: Vec<String>,
    commands: Vec<Command>,
    formula: Formula,
    /// For each name in the formula that is no parameter, its command and its name there.
    sources: HashMap<String, (usize, Template)>,
    runs: Arc<Runs>,
}

struct Command {
    /// What its values' names start with: nothing, or `label.`
    prefix: String,
    words: Vec<Template>,
}

/// A value of a command that a case needed.
pub(crate) struct Use {
    /// As the formula has it.
    written: String,
    /// With its index filled in, and its command's prefix.
    pub(crate) name: String,
    pub(crate) value: Value,
}

impl Command {
    fn read(text: &str, parameters: &[String]) -> Result<Self> {
        let labelled = text
            .split_once(':')
            .filter(|(label, _)| is_plain_name(label.trim()));
        let (prefix, line) = labelled.map_or((String::new(), text), |(label, line)| {
            (format!("{}.", label.trim()), line)
        });
        // Words are split before anything is substituted, so no value can become two of them.
        let words = split_words(line).ok_or_else(|| {
            Error::Input(format!("{} has a quote that is never closed", quoted(line)))
        })?;
        let words = words
            .iter()
            .skip_while(|word| *word == "markovq")
            .map(|word| Template::of_braces(word, parameters));
        Ok(Self {
            prefix,
            words: words.collect::<Result<_>>()?,
        })
    }
}

/// Splits at spaces outside quotes and braces. Nothing else is special.
fn split_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote, mut depth) = (Vec::new(), None::<String>, None, 0);
    for character in line.chars() {
        match (quote, character) {
            (None, '"' | '\'') => (quote, word) = (Some(character), word.or(Some(String::new()))),
            (Some(open), _) if open == character => quote = None,
            (None, _) if character.is_whitespace() && depth <= 0 => words.extend(word.take()),
            _ => {
                depth += i32::from(quote.is_none() && character == '{')
                    - i32::from(quote.is_none() && character == '}');
                word.get_or_insert_default().push(character);
            }
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

impl Claim {
    /// Lists the cases, and tries the commands and the names on the first, without solving anything.
    pub(crate) fn new(statement: Statement, runs: Arc<Runs>) -> Result<Self> {
        let (parameters, mut cases) = parameters::enumerate(&statement.parameters)?;
        if let Some(condition) = &statement.only_where {
            cases = condition.with(|text| {
                let formula = Formula::condition(text, &parameters)?;
                let keep = |case: Case| {
                    Ok(formula
                        .decide(&|name| parameters::lookup(&parameters, &case, name))?
                        .holds
                        .filter(|&holds| holds)
                        .map(|_| case))
                };
                cases
                    .into_iter()
                    .map(keep)
                    .filter_map(Result::transpose)
                    .collect()
            })?;
        }
        let empty = || {
            Error::Input("the claim has no cases; widen its ranges".into())
                .within(&statement.holds.place)
        };
        let first = cases.first().ok_or_else(empty)?;

        let (mut commands, mut answers, mut names) =
            (Vec::<Command>::new(), Vec::new(), parameters.clone());
        for run in &statement.runs {
            run.with(|text| {
                let command = Command::read(text, &parameters)?;
                if commands.iter().any(|other| other.prefix == command.prefix) {
                    return Err(Error::Input(
                        "give each further run its own label, as in 'next: monopoly regions …'"
                            .into(),
                    ));
                }
                let answer = runs.answer(
                    command
                        .words
                        .iter()
                        .map(|word| word.fill(&parameters, first))
                        .collect::<Result<_>>()?,
                )?;
                names.extend(
                    answer
                        .stems()
                        .iter()
                        .map(|stem| format!("{}{stem}", command.prefix)),
                );
                answers.push(answer);
                commands.push(command);
                Ok(())
            })?;
        }

        let formula = statement
            .holds
            .with(|text| Formula::condition(text, &names))?;
        let mut sources = HashMap::new();
        for name in formula.names() {
            let fitting = commands.iter().enumerate().filter_map(|(number, command)| {
                Some((number, name.strip_prefix(&command.prefix)?))
            });
            let source = fitting.min_by_key(|(_, rest)| rest.len());
            statement.holds.with(|_| match source {
                Some((number, rest)) if parameters.iter().any(|known| known == name) => {
                    match answers[number].require_name(rest) {
                        Ok(()) => Err(Error::Input(format!(
                            "{name} is both a parameter and a value; rename the parameter"
                        ))),
                        Err(_) => Ok(()),
                    }
                }
                Some((number, rest)) => {
                    let template = Template::of_name(rest, &parameters)?;
                    let is_constant = template.is_constant()
                        && commands[number].words.iter().all(Template::is_constant);
                    sources.insert(name.to_string(), (number, template));
                    if is_constant {
                        answers[number].require_name(rest)
                    } else {
                        Ok(())
                    }
                }
                None => Ok(()),
            })?;
        }
        let notices = answers.iter().flat_map(|answer| answer.notices()).collect();
        Ok(Self {
            statement,
            cases,
            notices,
            parameters,
            commands,
            formula,
            sources,
            runs,
        })
    }

    /// `n = 64, w = 4`; empty for a claim without parameters.
    pub(crate) fn describe(&self, case: usize) -> String {
        let setting = |(name, value): (&String, &Value)| match value {
            Value::Exact(number) if !number.is_integer() => {
                format!("{name} = {}", in_brief(number))
            }
            _ => format!("{name} = {value}"),
        };
        self.parameters
            .iter()
            .zip(&self.cases[case])
            .map(setting)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Where the value `written` comes from in `case`.
    fn source(&self, written: &str, case: &Case) -> Option<Result<Source<'_>>> {
        let (number, name) = self.sources.get(written)?;
        let command = &self.commands[*number];
        let words = command
            .words
            .iter()
            .map(|word| word.fill(&self.parameters, case))
            .collect::<Result<_>>();
        Some(words.and_then(|words| {
            Ok((
                self.runs.answer(words)?,
                command.prefix.as_str(),
                name.fill(&self.parameters, case)?,
            ))
        }))
    }

    /// The formula's outcome in one case, and the values that it needed.
    pub(crate) fn decide(&self, case: usize) -> Result<(Outcome, Vec<Use>)> {
        let (case, uses) = (&self.cases[case], RefCell::new(Vec::<Use>::new()));
        let outcome = self.formula.decide(&|written| {
            if let Some(known) = uses.borrow().iter().find(|known| known.written == written) {
                return Ok(known.value.clone());
            }
            let Some(source) = self.source(written, case) else {
                return parameters::lookup(&self.parameters, case, written);
            };
            let (answer, prefix, name) = source?;
            let value = answer
                .require_name(&name)
                .and_then(|()| answer.value(&name))?;
            uses.borrow_mut().push(Use {
                written: written.into(),
                name: format!("{prefix}{name}"),
                value: value.clone(),
            });
            Ok(value)
        })?;
        Ok((outcome, uses.into_inner()))
    }

    /// Adds the proofs of one case's values and of its outcome, if it has one.
    pub(crate) fn certify(&self, case: usize, certificate: &mut Certificate) -> Result<()> {
        let (
            Outcome {
                holds: Some(holds), ..
            },
            uses,
        ) = self.decide(case)?
        else {
            return Ok(());
        };
        let mut operands = Vec::new();
        for (name, value) in self.parameters.iter().zip(&self.cases[case]) {
            if let Value::Exact(number) = value {
                operands.push((name.clone(), Operand::Number(number.clone())));
            }
        }
        for used in uses {
            let (answer, _, name) = self
                .source(&used.written, &self.cases[case])
                .expect("it was just used")?;
            let unsupported = || {
                Error::Input(format!("certificates do not cover {name}"))
                    .with(Remedy::new("leave out {}", "certificate"))
            };
            operands.push((
                used.written,
                Operand::Cited(
                    answer
                        .certify_value(&name, certificate)?
                        .ok_or_else(unsupported)?,
                ),
            ));
        }
        certificate.formula(&self.formula, &operands, holds);
        Ok(())
    }
}
