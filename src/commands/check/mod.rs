//! `check`

mod against;

use std::path::PathBuf;

use crate::certificate::{Certificate, Citation};
use crate::check::{self, Rejection};
use crate::formats::source;
use crate::number::Value;
use crate::report::{
    Answer, Audience, Column, Part, Report, Status, Style, Table, prose, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Task;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A file written by --certificate, or - for standard input
    #[arg(value_name = "CERTIFICATE")]
    file: PathBuf,
    /// Also check that the certified chain is the one in FILE; repeat it for several chains
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
}

impl Arguments {
    pub(super) fn read(self) -> Result<Check> {
        Ok(Check {
            file: self.file,
            against: self.against,
            outcome: Cached::default(),
        })
    }
}

pub(super) struct Check {
    file: PathBuf,
    against: Vec<PathBuf>,
    /// What is proved, or the reason why the certificate is false.
    outcome: Cached<std::result::Result<Vec<String>, String>>,
}

impl Check {
    fn outcome(&self) -> Result<&std::result::Result<Vec<String>, String>> {
        self.outcome.get(|| {
            let text = source::read_bytes(&self.file)?;
            let _task = Task::start("certificates checked", Some(1));
            match check::verify(&text) {
                Ok(verdict) => Ok(against::compare(&verdict, &self.against)?
                    .map(|ties| [verdict.statements(), &ties].concat())),
                Err(Rejection::Refuted(reason)) => Ok(Err(reason)),
                Err(limit @ Rejection::TooLarge(_)) => {
                    Err(Error::Limit(format!("{}: {limit}", self.file.display())))
                }
                Err(malformed) => Err(Error::Input(format!(
                    "{}: {malformed}",
                    self.file.display()
                ))),
            }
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
