//! Reading a chain from a file, from end to end.

use std::path::Path;
use std::sync::Arc;

use super::detect::{self, Format};
use super::draft::{Custom, Draft};
use super::reading::{self, Reading, Settled};
use super::rewards::{self, DraftReward};
use super::source::Source;
use super::{
    FamilyFile, Options, Parameter, companions, drn, json, market, parameter, prism, storm, table,
};
use crate::chain::{Chain, Family, Model};
use crate::runtime::error::{Error, Result, quoted};

/// A chain read from a file, in any of the formats that the command line takes.
///
/// ```
/// use markovq::{ChainFile, Rational};
///
/// let file = ChainFile::parse(b",sun,rain\nsun,0.66667,0.33333\nrain,50%,50%\n")?;
/// let sun = file.state("sun").unwrap();
/// // As written the rows sum to 1, so nothing is repaired.
/// assert!(file.notices().is_empty());
/// assert_eq!(file.chain().stationary()?.probability(sun), Rational::from((50000, 83333)));
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChainFile {
    pub(crate) name: String,
    pub(crate) model: Model,
    pub(crate) options: Options,
    pub(crate) reading: Reading,
    notices: Vec<String>,
}

impl ChainFile {
    /// Reads the file at `path` and, for a `.tra`, the labels and rewards beside it.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be read, [`Error::Input`] with the line and the value if it is not
    /// a chain of plain numbers, and [`Error::Limit`] if it is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Opened::open(path.as_ref(), &Options::default(), None, None)
            .and_then(Opened::plain)
            .map_err(Error::flattened)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// As for [`ChainFile::open`].
    pub fn parse(contents: &[u8]) -> Result<Self> {
        Source::of_bytes("the chain".into(), contents.into())
            .and_then(|source| Opened::read(source, Path::new(""), &Options::default(), None, None))
            .and_then(Opened::plain)
            .map_err(Error::flattened)
    }

    /// The chain. Its states are numbered from 0, in the file's order.
    pub fn chain(&self) -> &Chain {
        &self.model.chain
    }

    /// The state that the file calls `name`: by its name, else by its number in the file.
    pub fn state(&self, name: &str) -> Option<usize> {
        self.model.state(name)
    }

    /// What the file calls `state`, if there is such a state.
    pub fn state_name(&self, state: usize) -> Option<String> {
        (state < self.model.states()).then(|| self.model.names.of(state).into())
    }

    /// The states with this label, ascending. The initial states have the label `init`.
    pub fn label(&self, name: &str) -> Option<&[usize]> {
        self.model.label(name)
    }

    /// Each way in which the chain is not simply the file as written, such as repaired decimals.
    /// Show these to whoever relies on the answer.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    fn assemble(mut draft: Draft, settled: Settled, options: &Options) -> Result<Self> {
        let Settled {
            chain,
            reading,
            values,
        } = settled;
        let mut names = foldhash::HashSet::default();
        if let Some(repeated) = draft
            .rewards
            .iter()
            .find(|reward| !names.insert(&reward.name))
        {
            return Err(Error::Input(format!(
                "{} has two rewards named {}; rename one",
                draft.file, repeated.name
            )));
        }
        if let Some(entry) = draft
            .rewards
            .iter()
            .flat_map(DraftReward::entries)
            .find(|&entry| draft.entries.polynomial(entry).is_some())
        {
            let reward = quoted(draft.entries.text(entry));
            return Err(Error::Input(format!(
                "the reward {reward} for {} must be a number; give the parameter a value with --at",
                draft.file
            )));
        }
        let rewards = draft
            .rewards
            .iter()
            .map(|reward| reward.settle(&draft, &values))
            .collect();
        let notices = [std::mem::take(&mut draft.notices), reading.notices(&draft)].concat();
        for states in draft.labels.values_mut() {
            states.sort_unstable();
            states.dedup();
        }
        // Without labels, PRISM starts at state 0.
        let initial =
            draft
                .labels
                .shift_remove("init")
                .unwrap_or(if draft.custom == Custom::Explicit {
                    vec![0]
                } else {
                    Vec::new()
                });
        let labels = draft.labels.into_iter().collect();
        let model = Model {
            chain: Arc::new(chain),
            names: draft.names,
            initial,
            labels,
            rewards,
            variables: draft.variables,
            family: None,
        };
        Ok(Self {
            name: draft.file,
            model,
            options: options.clone(),
            reading,
            notices,
        })
    }
}

/// A file that may have a parameter.
pub(crate) enum Opened {
    Plain(ChainFile),
    Parametric(FamilyFile),
}

impl Opened {
    /// `reward` is a name, and a file to read it from unless the chain has a reward of that name.
    /// `parameter` is the parameter's name, if the user has said it.
    pub(crate) fn open(
        path: &Path,
        options: &Options,
        reward: Option<(&str, &Path)>,
        parameter: Option<&str>,
    ) -> Result<Self> {
        Self::read(Source::open(path)?, path, options, reward, parameter)
    }

    /// The file, whose chain is only a support if there is a family.
    pub(crate) fn parts(&self) -> (&ChainFile, Option<&Family>) {
        match self {
            Self::Plain(file) => (file, None),
            Self::Parametric(file) => (&file.support, Some(&file.family)),
        }
    }

    pub(crate) fn plain(self) -> Result<ChainFile> {
        match self {
            Self::Plain(file) => Ok(file),
            Self::Parametric(FamilyFile { support, family }) => Err(Error::Input(format!(
                "{} has the parameter {name}; give it a value, as in --at {name}=1/2",
                support.name,
                name = family.parameter
            ))),
        }
    }

    fn read(
        source: Source,
        path: &Path,
        options: &Options,
        reward: Option<(&str, &Path)>,
        named: Option<&str>,
    ) -> Result<Self> {
        let is_tra = companions::split_name(path).is_some_and(|(_, extension)| extension == "tra");
        let format = if options.layout.is_some() {
            Format::Table
        } else {
            detect::format(&source, is_tra)?
        };
        let stated = options.at.clone().or(named.map(Parameter::named));
        let guessed = match (&stated, format) {
            (None, Format::Table | Format::Json) => parameter::guess(&source.text),
            _ => Vec::new(),
        };
        let attempt = |parameter: Option<&Parameter>| {
            first_chain(drafts(&source, format, options, parameter)?, options)
        };
        let (mut draft, settled, family) = match &guessed[..] {
            [] => {
                let drafts = drafts(&source, format, options, stated.as_ref())?;
                drop(source);
                first_chain(drafts, options)?
            }
            // It may be only part of a name, such as 1-A.
            [name] => match attempt(Some(&Parameter::named(name))) {
                Ok(found @ (.., Some(_))) => found,
                Ok(_) => attempt(None)?,
                Err(fault) => attempt(None).or(Err(fault))?,
            },
            [one, other, ..] => attempt(None).map_err(|error| match error {
                Error::Input(why) => Error::Input(format!(
                    "{why}; if {one} and {other} are two parameters, markovq takes only one"
                )),
                other => other,
            })?,
        };
        if draft.custom == Custom::Explicit {
            companions::read(path, &mut draft)?;
        }
        for (index, reward) in draft
            .rewards
            .iter_mut()
            .enumerate()
            .filter(|(_, reward)| reward.name.is_empty())
        {
            reward.name = (index + 1).to_string();
        }
        if let Some((name, file)) = reward.filter(|(name, file)| {
            draft.rewards.iter().all(|known| known.name != *name) && file.exists()
        }) {
            let outside = read_reward(name, file, &mut draft, options)?;
            draft.rewards.push(outside);
        }
        if let Some(stated) = stated.filter(|stated| {
            family.is_none() && (stated.value.is_none() || !draft.entries.has_formula)
        }) {
            return Err(Error::Input(format!(
                "{} has no parameter {}",
                draft.file, stated.name
            )));
        }
        let file = ChainFile::assemble(draft, settled, options)?;
        Ok(match family {
            Some(family) => Self::Parametric(FamilyFile {
                support: file,
                family: Arc::new(family),
            }),
            None => Self::Plain(file),
        })
    }
}

/// The ways to read a file, the likeliest first. There is at least one.
fn drafts(
    source: &Source,
    format: Format,
    options: &Options,
    parameter: Option<&Parameter>,
) -> Result<Vec<Draft>> {
    Ok(match format {
        Format::Drn => vec![drn::read(source, parameter)?],
        Format::Json => vec![json::read(source, parameter)?],
        Format::Market => vec![market::read(source)?],
        Format::Prism => vec![prism::read(source)?],
        Format::Storm => vec![storm::read(source)?],
        Format::Table => table::read(source, options, parameter)?,
    })
}

fn first_chain(drafts: Vec<Draft>, options: &Options) -> Result<(Draft, Settled, Option<Family>)> {
    reading::first_success(drafts.into_iter().map(|draft| {
        let is_used = |_: &&Parameter| {
            draft
                .moves
                .iter()
                .any(|one| draft.entries.polynomial(one.entry).is_some())
        };
        let (settled, family) = match draft.entries.parameter.as_ref().filter(is_used) {
            Some(used) => parameter::settle(&draft, &used.name, options)
                .map(|(settled, family)| (settled, Some(family)))?,
            None => (reading::settle(&draft, options)?, None),
        };
        Ok((draft, settled, family))
    }))
}

fn read_reward(
    name: &str,
    file: &Path,
    draft: &mut Draft,
    options: &Options,
) -> Result<DraftReward> {
    let (source, mut reward) = (Source::open(file)?, DraftReward::named(name));
    reward.is_outside = true;
    let is_explicit =
        companions::split_name(file).is_some_and(|(_, extension)| extension.ends_with("rew"));
    if is_explicit
        || source
            .lines()
            .next()
            .is_some_and(|line| rewards::heading(line.text).is_some())
    {
        reward.add(&rewards::items(source.lines(), draft.states)?, draft)?;
    } else {
        table::read_reward(&source, options, &mut reward, draft)?;
    }
    Ok(reward)
}
