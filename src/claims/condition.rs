//! A claim's formula, with each name tied to the parameter or the command that gives its value.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::case::Case;
use super::command::Command;
use super::runs::Runs;
use super::statement::Statement;
use super::template::Template;
use crate::certificate::{Certificate, Citation, Operand};
use crate::number::Value;
use crate::number::formula::{Formula, Outcome};
use crate::report::Answer;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

pub(super) struct Condition {
    formula: Formula,
    commands: Vec<Command>,
    /// For each name in the formula that is no parameter.
    references: HashMap<String, Reference>,
    runs: Arc<Runs>,
    /// Those of the commands in the first case.
    pub(super) notices: Vec<Notice>,
}

/// A value of one of the claim's commands.
struct Reference {
    command: usize,
    /// Its name in that command.
    name: Template,
}

/// A value of a command that a case needed.
pub(crate) struct Use {
    /// As the formula has it.
    written: String,
    /// With its index filled in, and its command's prefix.
    pub(crate) name: String,
    pub(crate) value: Value,
}

/// How far a certificate covers a case.
pub(super) enum Coverage {
    Proved(Citation),
    /// Certificates do not hold these values, so the outcome has no proof.
    Lacking(Vec<String>),
}

impl Condition {
    /// Tries the commands and the names on the `first` case, without solving anything.
    pub(super) fn new(statement: &Statement, first: Case, runs: Arc<Runs>) -> Result<Self> {
        let mut commands: Vec<Command> = Vec::new();
        let mut answers = Vec::new();
        let mut names = first.names.to_vec();
        for line in &statement.commands {
            let command = line.read(|text| read_further(text, first.names, &commands))?;
            let answer = line.read(|_| runs.answer(command.words(first)?))?;
            for stem in answer.stems() {
                names.push(format!("{}{stem}", command.prefix));
            }
            commands.push(command);
            answers.push(answer);
        }
        let holds = &statement.holds;
        let formula = holds.read(|text| Formula::condition(text, &names))?;
        let references = holds.read(|_| resolve(&formula, first.names, &commands, &answers))?;
        Ok(Self {
            formula,
            commands,
            references,
            runs,
            notices: answers.iter().flat_map(|answer| answer.notices()).collect(),
        })
    }

    /// The answer that holds a value in `case`, and the value's name there.
    fn follow(&self, reference: &Reference, case: Case) -> Result<(Arc<dyn Answer>, String)> {
        let words = self.commands[reference.command].words(case)?;
        Ok((self.runs.answer(words)?, reference.name.fill(case)?))
    }

    /// The formula's outcome in one case, and the values that it needed.
    pub(super) fn decide(&self, case: Case) -> Result<(Outcome, Vec<Use>)> {
        let uses = RefCell::new(Vec::new());
        let lookup = |written: &str| self.value(written, case, &mut uses.borrow_mut());
        let outcome = self.formula.decide(&lookup)?;
        Ok((outcome, uses.into_inner()))
    }

    /// The value of a name in the formula. One that comes from a command is added to `uses`.
    fn value(&self, written: &str, case: Case, uses: &mut Vec<Use>) -> Result<Value> {
        if let Some(earlier) = uses.iter().find(|used| used.written == written) {
            return Ok(earlier.value.clone());
        }
        let Some(reference) = self.references.get(written) else {
            return case.lookup(written);
        };
        let (answer, name) = self.follow(reference, case)?;
        answer.require_name(&name)?;
        let value = answer.value(&name)?;
        uses.push(Use {
            written: written.into(),
            name: format!("{}{name}", self.commands[reference.command].prefix),
            value: value.clone(),
        });
        Ok(value)
    }

    /// Adds the proofs of a decided case's values, and under `key` that of its outcome.
    pub(super) fn certify(
        &self,
        case: Case,
        key: String,
        certificate: &mut Certificate,
    ) -> Result<Coverage> {
        let (outcome, uses) = self.decide(case)?;
        let Some(holds) = outcome.holds else {
            let why = "a case that was decided is no longer so";
            return Err(Error::FailedCheck(why.into()));
        };
        let mut operands = Vec::new();
        for (name, value) in case.settings() {
            if let Value::Exact(number) = value {
                operands.push((name.to_owned(), Operand::Number(number.clone())));
            }
        }
        let mut lacking = Vec::new();
        for used in uses {
            let (answer, name) = self.follow(&self.references[&used.written], case)?;
            match answer.certify_value(&name, certificate)? {
                Some(citation) => operands.push((used.written, Operand::Cited(citation))),
                None => lacking.push(used.name),
            }
        }
        if !lacking.is_empty() {
            return Ok(Coverage::Lacking(lacking));
        }
        let citation = certificate.formula(key, &self.formula, &operands, holds)?;
        Ok(Coverage::Proved(citation))
    }
}

/// Reads a command, whose values must not share their names with those of an `earlier` one.
fn read_further(text: &str, parameters: &[String], earlier: &[Command]) -> Result<Command> {
    let command = Command::read(text, parameters)?;
    if earlier.iter().any(|other| other.prefix == command.prefix) {
        return Err(Error::Input(
            "give each further run its own label, as in 'next: monopoly regions …'".into(),
        ));
    }
    Ok(command)
}

/// The values of commands that `formula` names. `answers` are those of the first case.
fn resolve(
    formula: &Formula,
    parameters: &[String],
    commands: &[Command],
    answers: &[Arc<dyn Answer>],
) -> Result<HashMap<String, Reference>> {
    let mut references = HashMap::new();
    for written in formula.names() {
        let Some((command, rest)) = owner(written, commands) else {
            continue;
        };
        if parameters.iter().any(|parameter| parameter == written) {
            if answers[command].require_name(rest).is_ok() {
                return Err(Error::Input(format!(
                    "{written} is both a parameter and a value; rename the parameter"
                )));
            }
            continue;
        }
        let name = Template::of_name(rest, parameters)?;
        // Any other name may be missing in the first case, and yet be there wherever it is needed.
        if name.is_constant() && commands[command].is_constant() {
            answers[command].require_name(rest)?;
        }
        references.insert(written.to_owned(), Reference { command, name });
    }
    Ok(references)
}

/// The command with the longest prefix that `name` starts with, and the rest of the name.
fn owner<'a>(name: &'a str, commands: &[Command]) -> Option<(usize, &'a str)> {
    let mut fitting = Vec::new();
    for (number, command) in commands.iter().enumerate() {
        if let Some(rest) = name.strip_prefix(&command.prefix) {
            fitting.push((number, rest));
        }
    }
    fitting.into_iter().min_by_key(|(_, rest)| rest.len())
}
