//! The options for reading a chain.

use std::fmt;
use std::str::FromStr;

use super::parameter::Assignment;
use crate::runtime::error::Error;

/// What settles a file that can be read in more than one way.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the file")]
pub(crate) struct Options {
    /// Refuse any repair of rounded decimals or of states without a move
    #[arg(long, conflicts_with_all = ["normalize", "absorbing", "simplest"])]
    pub(crate) strict: bool,
    /// Take each decimal as the simplest fraction that rounds to it, as 1/6 for 0.1667
    #[arg(long)]
    pub(crate) simplest: bool,
    /// Divide each row by its sum, as for counts or for measured shares
    #[arg(long, alias = "normalise")]
    pub(crate) normalize: bool,
    /// Let a state without a move, or without a row, stay where it is
    #[arg(long)]
    pub(crate) absorbing: bool,
    /// Whether a matrix has the moves out of a state in its rows or its columns
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub(crate) by: Option<Axis>,
    /// Whether a table is a matrix, a list of moves, or an observed path on each line
    #[arg(long, ignore_case = true)]
    pub(crate) layout: Option<Layout>,
    /// The columns of a list of moves, by their headings or their numbers from 1
    #[arg(long, value_name = "FROM,TO,WEIGHT")]
    pub(crate) columns: Option<ColumnNames>,
    /// Keep a row or a column that looks like totals, as a state
    #[arg(long)]
    pub(crate) no_totals: bool,
    /// The sheet of a workbook [default: the first that is not empty]
    #[arg(long, value_name = "NAME")]
    pub(crate) sheet: Option<String>,
    /// A table's decimal mark; the other mark then groups thousands
    #[arg(long, value_name = "MARK", ignore_case = true)]
    pub(crate) decimal: Option<Mark>,
    /// Give values to the parameters of entries such as 1-p or a/(a+b)
    #[arg(long, value_name = "a=VALUE,b=VALUE", value_delimiter = ',')]
    pub(crate) at: Vec<Assignment>,
}

impl Options {
    /// As a certificate records them.
    pub(crate) fn words(&self) -> Vec<String> {
        fn name(choice: impl clap::ValueEnum) -> Option<String> {
            Some(choice.to_possible_value()?.get_name().into())
        }
        let flags = [
            ("strict", self.strict),
            ("simplest", self.simplest),
            ("normalize", self.normalize),
            ("absorbing", self.absorbing),
            ("no-totals", self.no_totals),
        ];
        let assignments: Vec<String> = self.at.iter().map(Assignment::to_string).collect();
        let choices = [
            ("by", self.by.and_then(name)),
            ("layout", self.layout.and_then(name)),
            ("columns", self.columns.as_ref().map(ColumnNames::to_string)),
            ("sheet", self.sheet.clone()),
            ("decimal", self.decimal.and_then(name)),
            (
                "at",
                Some(assignments.join(",")).filter(|_| !assignments.is_empty()),
            ),
        ];
        let flags = flags
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(flag, _)| format!("--{flag}"));
        let choices = choices
            .into_iter()
            .filter_map(|(option, value)| Some(format!("--{option}={}", value?)));
        flags.chain(choices).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Rows => Self::Columns,
            Self::Columns => Self::Rows,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Columns => "columns",
        }
    }

    /// What one line along this axis is called.
    pub(super) fn line(self) -> &'static str {
        self.name().trim_end_matches('s')
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Layout {
    Matrix,
    Edges,
    Sequences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Mark {
    Point,
    Comma,
}

/// The columns from, to and weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ColumnNames(pub(super) [String; 3]);

impl FromStr for ColumnNames {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names: Vec<String> = text.split(',').map(|name| name.trim().into()).collect();
        let three = names.try_into().map(Self);
        three.map_err(|_| Error::Input("name three columns, as in from,to,count or 2,1,3".into()))
    }
}

impl fmt::Display for ColumnNames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(","))
    }
}
