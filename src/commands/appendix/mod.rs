//! `appendix`: the choice of what goes into it.

mod claims;
mod folder;
mod paper;

use std::path::{Path, PathBuf};

use super::driver::Command;
use super::verify::Verification;
use crate::claims::ClaimsFile;
use crate::report::Status;
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice};
use folder::{Files, Folder};

const PAPERS_CLAIMS: &str = include_str!("../../../data/claims/monopoly-paper.toml");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A TOML file of your own claims, in place of the Monopoly paper
    #[arg(value_name = "CLAIMS")]
    claims: Option<PathBuf>,
}

pub(crate) struct Appendix {
    pub(crate) files: Files,
    /// How the claims came out.
    pub(crate) status: Status,
    pub(crate) notices: Vec<Notice>,
}

impl Arguments {
    pub(crate) fn build(&self, digits: usize, context: &Context) -> Result<Appendix> {
        let verification = self.verification(context)?;
        let status = verification.status()?;
        if context.is_interrupted() {
            return Err(Error::Undecided("interrupted; nothing was written".into()));
        }
        let mut folder = Folder::new(digits);
        let is_own = self.claims.is_some();
        let title = if is_own {
            folder.section("Verdicts");
            let title = verification.title.as_deref();
            title.unwrap_or("Claims and their exact values")
        } else {
            paper::add(&mut folder, context)?;
            folder.section("The paper's statements");
            "Exact values for Monopoly's corner model"
        };
        claims::add_verdicts(&mut folder, &verification, context)?;
        if is_own {
            folder.section("Values");
        }
        claims::add_values(&mut folder, verification.trials()?, is_own)?;
        let mut notices = verification.notices();
        notices.extend(claims::add_certificate(
            &mut folder,
            verification.trials()?,
        )?);
        Ok(Appendix {
            files: folder.finish(title),
            status,
            notices,
        })
    }

    fn verification(&self, context: &Context) -> Result<Verification> {
        let (file, path) = match &self.claims {
            Some(path) => (ClaimsFile::open(path, context)?, path.as_path()),
            None => {
                let path = Path::new("monopoly-paper.toml");
                (ClaimsFile::parse(PAPERS_CLAIMS, path, context)?, path)
            }
        };
        Ok(Verification::of_file(&file, path, context))
    }
}
