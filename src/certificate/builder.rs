//! A list of proofs, each made once, and the claims that rest on them.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use rug::{Integer, Rational};

use crate::check::document::{Claim, Document, Member, Proof, Recurrence, Series, Token};
use crate::number::formula::Step;
use crate::number::multivariate::Monomial;
use crate::number::{Function, Multivariate, Value};
use crate::runtime::error::{Error, Result};

/// Proofs that [`check`](crate::check) can verify without the solver. The `certify` methods of the
/// answers add to it, and what two claims share is proved once.
#[derive(Clone, Debug, Default)]
pub struct Certificate {
    pub(super) proofs: Vec<Proof>,
    /// The number of the proof that has each subject.
    by_subject: HashMap<String, usize>,
    claimed: HashSet<Citation>,
}

/// A claim, by the number of its proof and its name there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Citation {
    pub(super) proof: usize,
    pub(super) name: String,
}

impl Citation {
    /// The place of its proof in the certificate, from 0.
    pub fn proof(&self) -> usize {
        self.proof
    }

    /// Its name in that proof.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// What stands for a `part` of a certificate, so that it is added once.
pub(super) fn key(part: impl serde::Serialize) -> String {
    serde_json::to_string(&part).expect("a certificate has only strings as keys")
}

/// The variant that a certificate calls `name`.
pub(super) fn named<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_value(name.into()).expect("the format has this name")
}

fn claims(proof: &mut Proof) -> &mut Vec<Claim> {
    use Proof::*;
    match proof {
        After { claims, .. } | Limit { claims, .. } | Conjecture { claims, .. } => claims,
        Threshold { claims, .. } | Bearoff { claims, .. } | BearoffRace { claims, .. } => claims,
        Stationary(proof) => &mut proof.claims,
        Regions(proof) => &mut proof.claims,
        Bound(proof) => &mut proof.claims,
        Property(proof) => &mut proof.claims,
        AllSizes(proof) => &mut proof.claims,
        Size(proof) | Classes(proof) => &mut proof.claims,
        LongRun(proof) => &mut proof.claims,
        Convergence(proof) => &mut proof.claims,
        Reach(proof) => &mut proof.claims,
        Distribution(proof) => &mut proof.claims,
        Race(proof) => &mut proof.claims,
        Classic(proof) => &mut proof.claims,
        Ladders(proof) => proof.claims.get_or_insert_default(),
        Chain(_)
        | Program(_)
        | Strategy(_)
        | Formula { .. }
        | ConjectureForAll { .. }
        | ClosedForm(_)
        | Track(_) => {
            unreachable!("the solver makes no claim in such a proof")
        }
    }
}

impl Certificate {
    /// One with no proof yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of a `proof` that is cheap to make. It is added if it is new.
    pub(super) fn add(&mut self, proof: Proof) -> usize {
        let next = self.proofs.len();
        let number = *self.by_subject.entry(key(&proof)).or_insert(next);
        self.proofs.extend((number == next).then_some(proof));
        number
    }

    /// The number of the proof that `key` stands for, if it has been added.
    pub(super) fn known(&self, key: &str) -> Option<usize> {
        self.by_subject.get(key).copied()
    }

    /// The number of the proof that `key` stands for, which is made if it is new.
    pub(super) fn add_once(
        &mut self,
        key: String,
        make: impl FnOnce() -> Result<Proof>,
    ) -> Result<usize> {
        if let Some(number) = self.known(&key) {
            return Ok(number);
        }
        self.proofs.push(make()?);
        self.by_subject.insert(key, self.proofs.len() - 1);
        Ok(self.proofs.len() - 1)
    }

    /// Claims that the value `name` of a proof is `value`.
    pub(crate) fn claim(&mut self, proof: usize, name: &str, value: &Value) -> Citation {
        let citation = Citation {
            proof,
            name: name.into(),
        };
        if self.claimed.insert(citation.clone()) {
            let (value, radius_exponent) = match value {
                Value::Exact(exact) => (fraction(exact), None),
                Value::Enclosed(near) => {
                    (fraction(&near.centre), Some(integer(&near.radius_exponent)))
                }
                Value::Function(ratio, _) => (function(ratio), None),
                Value::Infinite { .. } | Value::Text(_) | Value::Estimated(_) => {
                    (value.to_string(), None)
                }
            };
            claims(&mut self.proofs[proof]).push(Claim {
                name: name.into(),
                value,
                radius_exponent,
            });
        }
        citation
    }

    /// Whether to claim each of `count` values of about `bits` bits. If not, the witness still
    /// implies them, and the certificate stays small.
    pub(crate) fn has_room_for(count: usize, bits: usize) -> bool {
        count.saturating_mul(bits.max(256)) <= 1 << 22
    }

    /// Whether it has no proof.
    pub fn is_empty(&self) -> bool {
        self.proofs.is_empty()
    }

    /// Writes it as JSON, in many small pieces.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let document = Document {
            format: "markovq-certificate".into(),
            version: 1,
            proofs: &self.proofs,
        };
        serde_json::to_writer_pretty(&mut out, &document)?;
        writeln!(out)
    }

    /// What [`Certificate::write`] writes, and [`check::verify`](crate::check::verify) reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("memory can be written");
        bytes
    }
}

/// For a field of 32 bits.
pub(super) fn narrowed(number: u64) -> Result<u32> {
    let too_large = |_| Error::too_large(format!("{number} is too large for a certificate"));
    number.try_into().map_err(too_large)
}

/// Decimal while a person could read it, then hexadecimal, which is read in linear time.
pub(super) fn integer(number: &Integer) -> String {
    match number.significant_digits::<u64>() {
        ..=6 => number.to_string(),
        _ => format!("{number:#x}"),
    }
}

pub(crate) fn fraction(value: &Rational) -> String {
    match value.is_integer() {
        true => integer(value.numer()),
        false => format!("{}/{}", integer(value.numer()), integer(value.denom())),
    }
}

/// In one variable, the coefficients from the constant up. In several, each term with its exponents.
pub(super) fn polynomial(value: &Multivariate) -> String {
    let term = |(powers, coefficient): &(Monomial, Integer)| {
        let powers = powers.iter().map(|power| format!("^{power}"));
        integer(coefficient) + &String::from_iter(powers)
    };
    match value.degrees().len() {
        0 => integer(value.leading()),
        1 => Vec::from_iter(value.univariate().coefficients().iter().map(integer)).join(","),
        _ => Vec::from_iter(value.terms().iter().map(term)).join(","),
    }
}

pub(super) fn function(value: &Function) -> String {
    match (polynomial(value.numer()), polynomial(value.denom())) {
        (numer, denom) if denom == "1" => numer,
        (numer, denom) => format!("{numer}/{denom}"),
    }
}

/// The tokens of a formula's `steps`, with `name` giving the token of each name.
pub(super) fn postfix(steps: Vec<Step>, name: &impl Fn(&str) -> Token) -> Vec<Token> {
    let token = |step: Step| match step {
        Step::Number(number) => Token::Word(fraction(&number)),
        Step::Symbol(symbol) => Token::Word(symbol.into()),
        Step::Name(text) => name(&text),
        Step::Index(depth) => Token::Word(format!("k{}", depth + 1)),
        Step::Series(kind, term) => Token::Series(Series {
            series: kind.into(),
            term: postfix(term, name),
        }),
        Step::Recurrence {
            first,
            initial,
            step,
            body,
        } => Token::Recurrence(Recurrence {
            first,
            initial: initial
                .into_iter()
                .map(|value| postfix(value, name))
                .collect(),
            step: postfix(step, name),
            body: postfix(body, name),
        }),
        Step::Member(depth) => Token::Member(Member {
            sequence: depth + 1,
        }),
    };
    steps.into_iter().map(token).collect()
}

/// The `items` with spaces between them.
pub(super) fn spaced(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(" ")
}
