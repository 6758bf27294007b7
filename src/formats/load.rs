//! Reading a chain from a file, from end to end.

use std::path::Path;
use std::sync::Arc;

use super::detect::{self, Format};
use super::draft::{Custom, Draft};
use super::reading::{self, Reading, Settled};
use super::rewards::{self, DraftReward};
use super::source::Source;
use super::{companions, drn, json, market, prism, storm, table};
use crate::chain::{Chain, Model};
use crate::runtime::error::{Error, Result};

/// What settles a file that can be read in more than one way.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the file")]
pub(crate) struct Options {
    /// Refuse any repair of rounded decimals or of states without a move
    #[arg(long, conflicts_with_all = ["normalize", "absorbing"])]
    pub(crate) strict: bool,
    /// Divide each row by its sum, as for counts or for short decimals
    #[arg(long, alias = "normalise")]
    pub(crate) normalize: bool,
    /// Let a state without a move stay where it is
    #[arg(long)]
    pub(crate) absorbing: bool,
    /// Whether a matrix has the moves out of a state in its rows or its columns
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub(crate) by: Option<Axis>,
    /// Whether a table is a matrix or a list of from, to and probability
    #[arg(long, ignore_case = true)]
    pub(crate) layout: Option<Layout>,
    /// A table's decimal mark; the other mark then groups thousands
    #[arg(long, value_name = "MARK", ignore_case = true)]
    pub(crate) decimal: Option<Mark>,
}

impl Options {
    /// As the command line spells them.
    pub(crate) fn words(&self) -> Vec<String> {
        fn spelt(flag: &str, choice: Option<impl clap::ValueEnum>) -> Option<String> {
            Some(format!("--{flag}={}", choice?.to_possible_value()?.get_name()))
        }
        let flags = [("--strict", self.strict), ("--normalize", self.normalize), ("--absorbing", self.absorbing)];
        let choices = [spelt("by", self.by), spelt("layout", self.layout), spelt("decimal", self.decimal)];
        flags.map(|(flag, is_set)| is_set.then(|| flag.into())).into_iter().chain(choices).flatten().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Layout {
    Matrix,
    Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Mark {
    Point,
    Comma,
}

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
    /// a chain, and [`Error::Limit`] if it is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), &Options::default(), None)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// As for [`ChainFile::open`].
    pub fn parse(contents: &[u8]) -> Result<Self> {
        Self::read(Source::of_bytes("the chain".into(), contents.into())?, Path::new(""), &Options::default(), None)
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

    /// `reward` is a name, and a file to read it from unless the chain has a reward of that name.
    pub(crate) fn open_with(path: &Path, options: &Options, reward: Option<(&str, &Path)>) -> Result<Self> {
        Self::read(Source::open(path)?, path, options, reward)
    }

    fn read(source: Source, path: &Path, options: &Options, reward: Option<(&str, &Path)>) -> Result<Self> {
        let is_tra = companions::split_name(path).is_some_and(|(_, extension)| extension == "tra");
        let format = if options.layout.is_some() { Format::Table } else { detect::format(&source, is_tra)? };
        // The likeliest comes first. If none is a chain, its fault is the one to report.
        let drafts = match format {
            Format::Drn => vec![drn::read(&source)?],
            Format::Json => vec![json::read(&source)?],
            Format::Market => vec![market::read(&source)?],
            Format::Prism => vec![prism::read(&source)?],
            Format::Storm => vec![storm::read(&source)?],
            Format::Table => table::read(&source, options)?,
        };
        drop(source);
        let mut outcomes = drafts.into_iter().map(|draft| Ok((reading::settle(&draft, options)?, draft)));
        let first: Result<_> = outcomes.next().expect("a reader gives a draft or an error");
        let (settled, mut draft) = first.or_else(|fault| outcomes.find_map(Result::ok).ok_or(fault))?;
        if draft.custom == Custom::Explicit {
            companions::read(path, &mut draft)?;
        }
        for (index, reward) in draft.rewards.iter_mut().enumerate().filter(|(_, reward)| reward.name.is_empty()) {
            reward.name = (index + 1).to_string();
        }
        if let Some((name, file)) =
            reward.filter(|(name, file)| draft.rewards.iter().all(|known| known.name != *name) && file.exists())
        {
            let outside = read_reward(name, file, &mut draft, options)?;
            draft.rewards.push(outside);
        }
        Self::assemble(draft, settled, options)
    }

    fn assemble(mut draft: Draft, settled: Settled, options: &Options) -> Result<Self> {
        let Settled { chain, reading, values } = settled;
        let mut names = foldhash::HashSet::default();
        if let Some(repeated) = draft.rewards.iter().find(|reward| !names.insert(&reward.name)) {
            return Err(Error::Input(format!("{} has two rewards named {}; rename one", draft.file, repeated.name)));
        }
        let rewards = draft.rewards.iter().map(|reward| reward.settle(&draft, &values)).collect();
        let notices = [std::mem::take(&mut draft.notices), reading.notices(&draft)].concat();
        for states in draft.labels.values_mut() {
            states.sort_unstable();
            states.dedup();
        }
        // Without labels, PRISM starts at state 0.
        let initial = draft.labels.shift_remove("init").unwrap_or(if draft.custom == Custom::Explicit {
            vec![0]
        } else {
            Vec::new()
        });
        let labels = draft.labels.into_iter().collect();
        let model =
            Model { chain: Arc::new(chain), names: draft.names, initial, labels, rewards, variables: draft.variables };
        Ok(Self { name: draft.file, model, options: options.clone(), reading, notices })
    }
}

fn read_reward(name: &str, file: &Path, draft: &mut Draft, options: &Options) -> Result<DraftReward> {
    let (source, mut reward) = (Source::open(file)?, DraftReward::named(name));
    reward.is_outside = true;
    let is_explicit = companions::split_name(file).is_some_and(|(_, extension)| extension.ends_with("rew"));
    if is_explicit || source.lines().next().is_some_and(|line| rewards::heading(line.text).is_some()) {
        reward.add(&rewards::items(source.lines(), draft.states)?, draft)?;
    } else {
        table::read_reward(&source, options, &mut reward, draft)?;
    }
    Ok(reward)
}
