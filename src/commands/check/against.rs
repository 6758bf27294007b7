//! Tying a certificate's chains to the user's files.

use std::path::{Path, PathBuf};

use super::Finding;
use super::comparison::compare_chain;
use crate::check::{CertifiedChain, Origin, Verdict, escaped};
use crate::commands::flag;
use crate::formats::{ChainFile, Opened, Options};
use crate::runtime::error::{Error, ErrorKind, Result};

/// The files, each read once with each set of options: standard input cannot be read twice.
#[derive(Default)]
struct Files<'a>(Vec<(&'a Path, &'a [String], Result<Opened>)>);

impl<'a> Files<'a> {
    /// The outer error is about the options, and the inner one about the file.
    fn open(&mut self, path: &'a Path, words: &'a [String]) -> Result<&Result<Opened>> {
        let is_same = |(own, with, _): &(&Path, &[String], _)| *own == path && *with == words;
        let place = self.0.iter().position(is_same).unwrap_or(self.0.len());
        if place == self.0.len() {
            let opened = Opened::open(
                path,
                &Options::from_words(words)?,
                crate::runtime::process_context(),
            );
            self.0.push((path, words, opened));
        }
        Ok(&self.0[place].2)
    }
}

/// A sentence for each certified chain and the file that it is in. Every chain must be in one of
/// the files at `paths`, and every file must hold one of the chains.
pub(super) fn compare(verdict: &Verdict, paths: &[PathBuf]) -> Result<Finding<Vec<String>>> {
    if paths.is_empty() {
        return Ok(Ok(Vec::new()));
    }
    if verdict.chains.is_empty() {
        return Err(Error::Input(
            "the certificate builds no chain to compare with a file; leave out --against".into(),
        ));
    }
    let (mut files, mut ties) = (Files::default(), Vec::new());
    let mut is_used = vec![false; paths.len()];
    for certified in &verdict.chains {
        let mut reasons = Vec::new();
        for (path, is_used) in paths.iter().zip(&mut is_used) {
            let opened = match files.open(path, recorded_options(certified))? {
                Ok(opened) => opened,
                // It may be the file of another chain, with other options.
                Err(unreadable) if unreadable.kind() == ErrorKind::Input && paths.len() > 1 => {
                    reasons.push(unreadable.message(flag));
                    continue;
                }
                Err(error) => return Err(error.clone()),
            };
            let (file, _) = opened.parts();
            match compare_chain(certified, opened) {
                Ok(caveats) => {
                    *is_used = true;
                    ties.push(tie(certified, file, &caveats));
                }
                Err(difference) => reasons.push(format!("{}: {difference}", file.name)),
            }
        }
        if reasons.len() == paths.len() {
            let (proof, reasons) = (certified.model.proof, reasons.join("; nor in "));
            return Ok(Err(format!(
                "The chain of proof {proof} is not the one in {reasons}."
            )));
        }
    }
    if let Some(place) = is_used.iter().position(|is_used| !is_used) {
        let unused = paths[place].display();
        return Ok(Err(format!("No certified chain is the one in {unused}.")));
    }
    Ok(Ok(ties))
}

fn recorded_options(certified: &CertifiedChain) -> &[String] {
    match &certified.origin {
        Origin::Listing { reading, .. } => &reading.options,
        Origin::Ladders | Origin::Monopoly(_) => &[],
    }
}

fn tie(certified: &CertifiedChain, file: &ChainFile, caveats: &[String]) -> String {
    let proof = certified.model.proof;
    let mut text = format!("The chain of proof {proof} is the one in {}", file.name);
    for (place, option) in recorded_options(certified).iter().enumerate() {
        text += if place == 0 {
            ", when that is read with "
        } else {
            " "
        };
        text += &escaped(option);
    }
    text += ".";
    for notice in file.notices() {
        text += &format!(" Note: {notice}.");
    }
    for caveat in caveats {
        text += &format!(" {caveat}");
    }
    text
}
