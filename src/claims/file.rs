//! A file of claims.

use std::path::Path;

use super::claim::Claim;
use super::entries;
use super::runs::Runs;
use crate::formats::toml_file::TomlFile;
use crate::formats::{source, text};
use crate::runtime::Context;
use crate::runtime::error::Result;

/// The claims of a TOML file, ready to be tried. They share the answers of their commands.
///
/// ```
/// use markovq::Context;
/// use markovq::claims::{ClaimsFile, Trial};
///
/// let text = "[[claim]]\nfor = { n = '1..9' }\nholds = 'n^2 <= 2^n'\nexpect = 'refuted'";
/// let file = ClaimsFile::parse(text, "claims.toml", &Context::new())?;
/// for claim in file.claims() {
///     let trial = Trial::run(claim)?;
///     assert_eq!(trial.verdict(), trial.expected());
/// }
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClaimsFile {
    title: Option<String>,
    claims: Vec<Claim>,
}

impl ClaimsFile {
    /// Reads the file at `path`, or standard input for `-`, as [`ClaimsFile::parse`] does.
    ///
    /// # Errors
    /// The file cannot be read, or has a mistake.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<Self> {
        let path = path.as_ref();
        let text = text::decode(source::read_bytes(path, context)?);
        Self::parse(&text, path, context)
    }

    /// Reads `text` as if it stood at `path`: errors name that file, and the files that its claims
    /// name lie relative to it. Nothing is solved.
    ///
    /// # Errors
    /// A mistake in the TOML, or any error of [`Claim::new`], with its line.
    pub fn parse(text: &str, path: impl AsRef<Path>, context: &Context) -> Result<Self> {
        let path = path.as_ref();
        let name = &path.display().to_string();
        let (title, statements) = entries::read(TomlFile { name, text })?;
        let runs = Runs::new(path.parent().unwrap_or(Path::new("")), context);
        let mut claims = Vec::new();
        for statement in statements {
            claims.push(Claim::sharing(statement, runs.clone())?);
        }
        Ok(Self { title, claims })
    }

    /// The file's title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its claims, in order. There is at least one, and no two have the same name.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }
}
