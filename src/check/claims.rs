//! Comparing what a proof claims with what the checker derived.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use super::document::Claim;
use super::fraction::{Fraction, integer};
use super::model::Described;
use super::polynomial::Function;
use super::{Rejection, Result, quoted, require, safe};

/// What is known of a value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Known {
    Exact(Fraction),
    /// Within 10^k of the fraction.
    Near(Fraction, BigInt),
    Infinite {
        negative: bool,
    },
    Function(Function),
}

pub(super) const INFINITE: Known = Known::Infinite { negative: false };

impl Known {
    pub(super) fn read(claim: &Claim) -> Result<Self> {
        Ok(match (claim.value.as_str(), &claim.radius_exponent) {
            ("inf" | "-inf", None) => Self::Infinite {
                negative: claim.value != "inf",
            },
            (value, None) if value.contains(',') => Self::Function(Function::read(value)?),
            (value, None) => Self::Exact(Fraction::read(value)?),
            (value, Some(exponent)) => Self::Near(Fraction::read(value)?, integer(exponent)?),
        })
    }

    pub(super) fn whole(number: impl Into<BigInt>) -> Self {
        Self::Exact(Fraction::whole(number))
    }

    fn follows_from(&self, derived: &Self) -> bool {
        match (self, derived) {
            (Self::Near(centre, radius), Self::Near(true_centre, true_radius)) => {
                centre == true_centre && radius >= true_radius
            }
            (Self::Exact(value), Self::Function(function)) => {
                Function::constant(value) == *function
            }
            _ => self == derived,
        }
    }
}

impl fmt::Display for Known {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write!(out, "{value}"),
            Self::Function(function) => write!(out, "{function}"),
            Self::Near(centre, exponent) => {
                write!(out, "{centre} ± 10^{}", Fraction::whole(exponent.clone()))
            }
            Self::Infinite { negative } => out.write_str(if *negative { "-inf" } else { "inf" }),
        }
    }
}

/// An accepted proof. Later proofs may cite its values.
pub(super) struct Proved {
    pub(super) statement: String,
    /// Names the model exactly, in a few words.
    pub(super) subject: String,
    pub(super) values: Vec<(String, Known)>,
    /// The chain that it built, if any.
    pub(super) chain: Option<Arc<Described>>,
}

impl Proved {
    /// A statement with no values to cite.
    pub(super) fn saying(statement: String) -> Self {
        Self {
            statement,
            subject: String::new(),
            values: Vec::new(),
            chain: None,
        }
    }

    pub(super) fn about(self, chain: Described) -> Self {
        Self {
            chain: Some(Arc::new(chain)),
            ..self
        }
    }

    /// The chain that the earlier proof with this `index` built.
    pub(super) fn chain(earlier: &[Self], index: usize) -> Result<&Described> {
        let chain = earlier
            .get(index)
            .and_then(|proof| proof.chain.as_deref())
            .filter(|model| model.family.is_none());
        chain.ok_or_else(|| {
            Rejection::Refuted(format!("no earlier proof {index} has a chain of numbers"))
        })
    }

    /// Tests each claim against the value that `derive` gives its name, and appends the claims
    /// to `opening` to make the statement.
    pub(super) fn from_claims(
        opening: String,
        subject: String,
        claims: &[Claim],
        mut derive: impl FnMut(&str) -> Result<Option<Known>>,
    ) -> Result<Self> {
        const MOST_SHOWN: usize = 8;
        let mut values = Vec::new();
        for claim in claims {
            let unknown = || {
                Rejection::Malformed(format!(
                    "this proof has no value named {}",
                    quoted(&claim.name)
                ))
            };
            let (claimed, derived) = (
                Known::read(claim)?,
                derive(&claim.name)?.ok_or_else(unknown)?,
            );
            require(claimed.follows_from(&derived), || {
                format!(
                    "{} is {derived}, which is not the claimed {claimed}",
                    safe(&claim.name)
                )
            })?;
            values.push((claim.name.clone(), claimed));
        }
        if values.is_empty() {
            return Err(Rejection::Malformed("it claims nothing".into()));
        }
        let shown: Vec<String> = values
            .iter()
            .take(MOST_SHOWN)
            .map(|(name, value)| format!("{} = {value}", safe(name)))
            .collect();
        let rest = match values.len().saturating_sub(MOST_SHOWN) {
            0 => String::new(),
            more => format!(", and {more} more as claimed"),
        };
        Ok(Self {
            statement: format!("{opening} {}{rest}.", shown.join(", ")),
            subject,
            values,
            chain: None,
        })
    }

    /// The value `name` of the earlier proof with this `index`.
    pub(super) fn cited<'a>(
        earlier: &'a [Self],
        index: usize,
        name: &str,
    ) -> Result<(&'a Self, &'a Known)> {
        let found = earlier.get(index).and_then(|proof| {
            Some((
                proof,
                &proof.values.iter().find(|(claimed, _)| claimed == name)?.1,
            ))
        });
        found.ok_or_else(|| {
            Rejection::Refuted(format!("no earlier proof {index} claims {}", quoted(name)))
        })
    }
}

/// `pi[sun]` is `("pi", Some("sun"))`.
pub(super) fn split(name: &str) -> (&str, Option<&str>) {
    let indexed = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
    indexed.map_or((name, None), |(stem, index)| (stem, Some(index)))
}

/// The numbers in `stem[1,2]`.
pub(super) fn indices(name: &str, stem: &str) -> Option<Vec<usize>> {
    let inside = name
        .strip_prefix(stem)?
        .strip_prefix('[')?
        .strip_suffix(']')?;
    inside.split(',').map(|index| index.parse().ok()).collect()
}
