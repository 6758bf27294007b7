//! `check`

mod against;
mod comparison;
mod within;

use std::path::PathBuf;
use std::time::Duration;

use crate::certificate::{Certificate, Citation};
use crate::check::Detail;
use crate::formats::source;
use crate::number::Value;
use crate::report::{
    Answer, Audience, Column, Part, Report, Status, Style, Table, prose, unknown_name,
};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;
use crate::runtime::{Cached, process_context};

/// What was found to hold, or the reason why it does not.
type Finding<T> = std::result::Result<T, String>;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A file written by --certificate, or - for standard input
    #[arg(value_name = "CERTIFICATE")]
    file: PathBuf,
    /// Also check that the certified chain is the one in FILE; repeat it for several chains
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// Print every set and claim whole
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    max_time: MaxTime,
}

/// The value of the global `--max-time`. clap's `from_global` would panic where a claim's command
/// is parsed, which has no global options.
struct MaxTime(Option<Duration>);

impl clap::FromArgMatches for MaxTime {
    fn from_arg_matches(matches: &clap::ArgMatches) -> clap::error::Result<Self> {
        Ok(Self(
            matches.try_get_one("max_time").ok().flatten().copied(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> clap::error::Result<()> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for MaxTime {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

impl Arguments {
    pub(super) fn read(self) -> Result<Check> {
        Ok(Check {
            file: self.file,
            against: self.against,
            max_time: self.max_time.0,
            detail: if self.full {
                Detail::Full
            } else {
                Detail::Abridged
            },
            outcome: Cached::default(),
        })
    }
}

pub(super) struct Check {
    file: PathBuf,
    against: Vec<PathBuf>,
    detail: Detail,
    max_time: Option<Duration>,
    /// What is proved.
    outcome: Cached<Finding<Vec<String>>>,
}

impl Check {
    fn outcome(&self) -> Result<&Finding<Vec<String>>> {
        self.outcome.get(|| {
            let text = source::read_bytes(&self.file, process_context())?;
            let _task = Task::start("certificates checked", Some(1));
            let verdict = match within::verify(&text, self.detail, self.max_time, process_context())
            {
                Ok(Ok(verdict)) => verdict,
                Ok(Err(reason)) => return Ok(Err(reason)),
                Err(error) => return Err(error.within(&self.file.display().to_string())),
            };
            let ties = against::compare(&verdict, &self.against)?;
            Ok(ties.map(|ties| [verdict.statements(), &ties].concat()))
        })
    }
}

impl Answer for Check {
    fn stems(&self) -> Vec<String> {
        vec!["verdict".into()]
    }

    fn require_name(&self, name: &str) -> Result<()> {
        if name == "verdict" {
            Ok(())
        } else {
            Err(unknown_name(name, &self.stems()))
        }
    }

    fn value(&self, _: &str) -> Result<Value> {
        Ok(Value::text(if self.outcome()?.is_ok() {
            "holds"
        } else {
            "rejected"
        }))
    }

    fn status(&self) -> Result<Status> {
        Ok(if self.outcome()?.is_ok() {
            Status::Holds
        } else {
            Status::Refuted
        })
    }

    fn report(&self) -> Result<Report<'_>> {
        let (title, statements) = match self.outcome()? {
            Ok(statements) => (prose!("The certificate holds."), &statements[..]),
            Err(reason) => (
                prose!("The certificate is rejected."),
                std::slice::from_ref(reason),
            ),
        };
        let verdict = self.value("verdict")?;
        let rows = statements
            .iter()
            .map(|statement| vec![verdict.clone(), Value::text(statement)])
            .collect();
        let columns = vec![
            Column::new("verdict", Style::Label),
            Column::new("statement", Style::Label),
        ];
        let mut parts: Vec<Part> = statements
            .iter()
            .map(|statement| Part::Paragraph(prose!("{}", statement)))
            .collect();
        parts.push(Part::Table(
            Table::new("statements", title.clone(), columns, rows).meant_for(Audience::Programs),
        ));
        Ok(Report {
            command: "check",
            title,
            parameters: vec![("certificate", self.file.display().to_string())],
            values: vec![("verdict".into(), verdict)],
            parts,
            main_table: "statements",
        })
    }

    fn certify(&self, _: &mut Certificate) -> Result<()> {
        Err(Error::Input(
            "check writes no certificate; name the one to read, as in: markovq check FILE".into(),
        ))
    }

    fn certify_value(&self, _: &str, _: &mut Certificate) -> Result<Option<Citation>> {
        Ok(None)
    }
}
