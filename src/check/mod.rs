//! The certificate checker.
//!
//! It uses nothing else of this crate, and its arithmetic is num-bigint's where the solver's is
//! GMP's. It rebuilds each model from its parameters and trusts no field. `docs/certificates.md`
//! specifies the format and gives the reason for each test.
//!
//! ```
//! let certificate = r#"{"format": "markovq-certificate", "version": 1, "proofs": [
//!     {"kind": "limit", "dice": "2d6", "claims": [{"name": "limit", "value": "7/13"}]}
//! ]}"#;
//! assert!(markovq::check::verify(certificate.as_bytes()).is_ok());
//! assert!(markovq::check::verify(certificate.replace("7/13", "7/12").as_bytes()).is_err());
//! ```

mod bearoff;
mod bound;
mod cards;
mod chain;
mod claims;
mod classes;
mod classic;
mod corners;
mod cube;
mod dice;
mod document;
mod equations;
mod family;
mod formula;
mod fraction;
mod functions;
mod ladders;
mod long_run;
mod model;
mod polynomial;
mod race;
mod reach;
mod regions;
mod theorem;
mod time;
mod trend;
mod visits;
mod walk;

use std::sync::Arc;

use claims::Proved;
use document::Proof;
pub(crate) use model::Described;
#[cfg(feature = "solver")]
pub(crate) use polynomial::Polynomial;

/// Why a certificate is not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is well formed, but does not prove what it claims.
    #[error("the certificate is rejected: {0}")]
    Refuted(String),
    /// It is not a certificate of a known version.
    #[error("the certificate is malformed: {0}")]
    Malformed(String),
    /// Checking it would take more than the checker's stated limits.
    #[error("the certificate is past the checker's limits: {0}")]
    TooLarge(String),
}

impl Rejection {
    /// The exit status that reports this: 1, 2 or 3, in the order of the variants.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Refuted(_) => 1,
            Self::Malformed(_) => 2,
            Self::TooLarge(_) => 3,
        }
    }

    fn in_proof(mut self, index: usize) -> Self {
        let (Self::Refuted(reason) | Self::Malformed(reason) | Self::TooLarge(reason)) = &mut self;
        *reason = format!("proof {index}: {reason}");
        self
    }
}

type Result<T> = std::result::Result<T, Rejection>;

/// Rejects the certificate, for `reason`, unless `holds`.
fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Rejection::Refuted(reason()))
    }
}

/// Stops, before any work, unless `amount` is at most 2^`limit_log2`.
fn within_limit(amount: u128, limit_log2: u32, what: &str) -> Result<()> {
    if amount <= 1 << limit_log2 {
        Ok(())
    } else {
        Err(Rejection::TooLarge(format!(
            "{what} is over 2^{limit_log2}"
        )))
    }
}

/// Text from the certificate, made safe and short for a message.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(60).collect::<String>())
}

/// A name from the certificate, quoted if it could pass for part of a sentence. Some
/// letters beyond ASCII look like a space or a sign.
fn safe(name: &str) -> String {
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "[],-_./".contains(c));
    if is_plain && !name.is_empty() {
        name.into()
    } else {
        format!("{name:?}")
    }
}

/// What an accepted certificate proves.
#[derive(Clone, Debug)]
pub struct Verdict {
    statements: Vec<String>,
    /// For each proof, the chain that it built.
    #[cfg_attr(
        not(feature = "solver"),
        expect(dead_code, reason = "only the solver reads files to compare")
    )]
    pub(crate) chains: Vec<Option<Arc<Described>>>,
}

impl Verdict {
    /// One sentence for each proof, built from what was checked. Of the certificate's own text it
    /// holds only names, in quotes unless they are plain.
    pub fn statements(&self) -> &[String] {
        &self.statements
    }
}

/// Checks every proof in `certificate`, which is JSON.
///
/// # Errors
/// The first test that fails, and the number of its proof, counted from 0.
pub fn verify(certificate: &[u8]) -> std::result::Result<Verdict, Rejection> {
    let mut proved: Vec<Proved> = Vec::new();
    for (index, proof) in document::read(certificate)?.iter().enumerate() {
        proved.push(check(proof, &proved).map_err(|rejection| rejection.in_proof(index))?);
    }
    let (statements, chains) = proved
        .into_iter()
        .map(|proof| (proof.statement, proof.chain))
        .unzip();
    Ok(Verdict { statements, chains })
}

fn check(proof: &Proof, earlier: &[Proved]) -> Result<Proved> {
    let cited = |index: &usize| {
        Ok(model::Cited {
            index: *index,
            model: Proved::chain(earlier, *index)?,
        })
    };
    let asked = |index: usize, limit| {
        let model = earlier.get(index)?.chain.as_deref()?;
        Some(functions::Asked {
            cited: model::Cited { index, model },
            family: model.family.as_ref()?,
            limit,
        })
    };
    let no_parameter = || Rejection::Malformed("a limit needs a chain with a parameter".into());
    match proof {
        Proof::Stationary {
            model,
            witness,
            claims,
        } => corners::stationary(model, witness, claims),
        Proof::After { model, claims } => corners::after(model, claims),
        Proof::Regions {
            model,
            witness,
            claims,
        } => regions::check(model, witness, claims),
        Proof::Limit { dice, claims } => theorem::limit(dice, claims),
        Proof::Bound {
            model,
            witness,
            claims,
        } => bound::check(model, witness, claims, earlier),
        Proof::Conjecture {
            dice,
            formula,
            verdict,
            claims,
        } => theorem::conjecture(dice, formula, *verdict, claims),
        Proof::Threshold {
            dice,
            trend,
            witness,
            claims,
        } => trend::check(dice, *trend, witness, claims),
        Proof::Formula { formula, holds } => formula::check(formula, *holds, earlier),
        Proof::Chain(listing) => match &listing.parameter {
            Some(parameter) => family::check(listing, parameter, earlier.len()),
            None => model::check(listing, earlier.len()),
        },
        Proof::Ladders(board) => ladders::check(board, earlier.len()),
        Proof::Classic(rules) => classic::check(rules),
        Proof::Bearoff {
            position,
            opponent,
            claims,
        } => bearoff::check(*position, *opponent, claims),
        Proof::BearoffRace {
            position,
            opponent,
            claims,
        } => cube::check(*position, *opponent, claims),
        Proof::Race(race) => race::check(cited(&race.chain)?, race),
        Proof::Classes { chain, claims } => classes::check(cited(chain)?, claims),
        Proof::LongRun {
            chain,
            from,
            limit,
            witness,
            claims,
        } => match asked(*chain, limit.as_deref()) {
            Some(asked) => asked.long_run(from.as_ref(), witness, claims),
            None if limit.is_some() => Err(no_parameter()),
            None => long_run::shares(cited(chain)?, from.as_ref(), witness, claims),
        },
        Proof::Convergence {
            chain,
            from,
            witness,
            claims,
        } => long_run::convergence(cited(chain)?, from, witness, claims),
        Proof::Reach(journey) => match asked(journey.chain, journey.limit.as_deref()) {
            Some(asked) => asked.reach(journey),
            None if journey.limit.is_some() => Err(no_parameter()),
            None => reach::check(cited(&journey.chain)?, journey),
        },
        Proof::Distribution {
            chain,
            from,
            steps,
            claims,
        } => walk::check(cited(chain)?, from, *steps, claims),
    }
}
