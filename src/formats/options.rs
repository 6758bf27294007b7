//! The options for reading a chain.

use super::Parameter;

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
    /// Give a value to the parameter of entries such as 1-p
    #[arg(long, value_name = "p=VALUE", value_parser = Parameter::with_value)]
    pub(crate) at: Option<Parameter>,
}

impl Options {
    /// As the command line spells them.
    pub(crate) fn words(&self) -> Vec<String> {
        fn spelt(flag: &str, choice: Option<impl clap::ValueEnum>) -> Option<String> {
            Some(format!(
                "--{flag}={}",
                choice?.to_possible_value()?.get_name()
            ))
        }
        let at = self
            .at
            .as_ref()
            .and_then(|at| Some(format!("--at={}={}", at.name, at.value.as_ref()?)));
        let flags = [
            ("--strict", self.strict),
            ("--normalize", self.normalize),
            ("--absorbing", self.absorbing),
        ];
        let choices = [
            spelt("by", self.by),
            spelt("layout", self.layout),
            spelt("decimal", self.decimal),
            at,
        ];
        flags
            .map(|(flag, is_set)| is_set.then(|| flag.into()))
            .into_iter()
            .chain(choices)
            .flatten()
            .collect()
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
