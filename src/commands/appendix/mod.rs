//! `appendix`: the choice of what goes into it.

mod claims;
mod folder;
mod paper;
mod tables;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::verify::Verification;
use crate::answer::{Command, Status};
use crate::claims::ClaimsFile;
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice, Remedy};
use folder::{Files, Folder};

const PAPERS_CLAIMS: &str = include_str!("../../../data/claims/monopoly-paper.toml");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A TOML file of your own claims, tables and reports, in place of the Monopoly paper
    #[arg(value_name = "CLAIMS")]
    claims: Option<PathBuf>,
    /// The paper's large boards
    #[arg(long, value_name = "N", num_args = 1.., default_value = "2^6..2^14", conflicts_with = "claims")]
    squares: Vec<String>,
    /// The dice on them: 2d6, d20+d4, d{1,1,2,3} or d{1:7,3:2,6}
    #[arg(long, value_name = "D", num_args = 1.., default_values = ["1d6", "2d6", "3d6"], conflicts_with = "claims")]
    dice: Vec<String>,
    /// Also write a file for Lean for each theorem and report that can have one
    #[arg(long, requires = "claims")]
    with_lean: bool,
}

pub(crate) struct Appendix {
    pub(crate) files: Files,
    /// How the claims came out.
    pub(crate) status: Status,
    pub(crate) notices: Vec<Notice>,
}

impl Arguments {
    pub(crate) fn build(&self, digits: usize, context: &Context) -> Result<Appendix> {
        let (file, path) = self.file(context)?;
        let verification = Verification::of_file(&file, path, context);
        let mut status = verification.status()?;
        if context.is_interrupted() {
            return Err(Error::undecided("interrupted; nothing was written"));
        }
        let (mut folder, mut notices) =
            (Folder::new(digits, self.with_lean), verification.notices());
        let is_users = self.claims.is_some();
        if !is_users {
            notices.extend(paper::add(&mut folder, &self.squares, &self.dice, context)?);
        }
        if !file.claims().is_empty() {
            let heading = if is_users {
                "Claims"
            } else {
                "The paper's statements"
            };
            folder.labelled_section(heading, if is_users { "verdicts" } else { heading });
            let trials = verification.trials()?;
            for (number, trial) in (1..).zip(trials) {
                claims::add_claim(&mut folder, trial, number, &file.theorems)?;
                claims::add_values(&mut folder, trial, is_users)?;
            }
            notices.extend(claims::add_certificate(&mut folder, trials)?);
        }
        if !verification.tables.is_empty() {
            folder.section("Tables");
        }
        for (number, table) in (1..).zip(&verification.tables) {
            notices.extend(tables::add_table(&mut folder, table.tabulation()?, number)?);
        }
        if !file.excerpts.is_empty() {
            folder.section("Reports");
        }
        for (number, excerpt) in (1..).zip(&file.excerpts) {
            let (outcome, notice) = tables::add_report(&mut folder, excerpt, number)?;
            status = status.max(outcome);
            notices.extend(excerpt.answer.notices().into_iter().chain(notice));
        }
        let title = file.title.as_deref();
        let title = match is_users {
            true => title.unwrap_or("Claims and their values"),
            false => "Exact values for Monopoly's corner model",
        };
        let notices = Vec::from_iter(IndexSet::<Notice>::from_iter(notices));
        // A theorem has its notices among its hypotheses.
        let of_theorems = Vec::from_iter(file.theorems.iter().flat_map(|it| it.answer.notices()));
        let is_own = |notice: &&Notice| {
            of_theorems.iter().all(|it| {
                !notice
                    .message(Remedy::as_flag)
                    .ends_with(&it.message(Remedy::as_flag))
            })
        };
        Ok(Appendix {
            files: folder.finish(title, notices.iter().filter(is_own)),
            status,
            notices,
        })
    }

    fn file(&self, context: &Context) -> Result<(ClaimsFile, &Path)> {
        Ok(match &self.claims {
            Some(path) => (ClaimsFile::open(path, context)?, path.as_path()),
            None => {
                let path = Path::new("monopoly-paper.toml");
                (ClaimsFile::parse(PAPERS_CLAIMS, path, context)?, path)
            }
        })
    }
}
