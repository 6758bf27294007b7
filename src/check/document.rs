//! The shape of a certificate. Unknown and repeated keys are refused.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Rejection, Result, quoted};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<Proofs> {
    format: String,
    version: u64,
    proofs: Proofs,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Proof {
    Stationary {
        model: Model,
        witness: Shares,
        claims: Vec<Claim>,
    },
    After {
        model: Model,
        claims: Vec<Claim>,
    },
    Regions {
        model: Model,
        witness: Identity,
        claims: Vec<Claim>,
    },
    Limit {
        dice: String,
        claims: Vec<Claim>,
    },
    Bound {
        model: Model,
        witness: Stride,
        claims: Vec<Claim>,
    },
    Conjecture {
        dice: String,
        formula: Vec<Token>,
        verdict: Conclusion,
        claims: Vec<Claim>,
    },
    Threshold {
        dice: String,
        trend: Trend,
        witness: Tail,
        claims: Vec<Claim>,
    },
    Formula {
        formula: Vec<Token>,
        holds: bool,
    },
    Chain(Listing),
    Classes {
        chain: usize,
        claims: Vec<Claim>,
    },
    LongRun {
        chain: usize,
        from: Option<Start>,
        limit: Option<String>,
        witness: Vec<Solution>,
        claims: Vec<Claim>,
    },
    Convergence {
        chain: usize,
        from: Start,
        witness: Vec<Solution>,
        claims: Vec<Claim>,
    },
    Reach(Journey),
    Distribution {
        chain: usize,
        from: Start,
        steps: usize,
        claims: Vec<Claim>,
    },
    Ladders(Ladders),
    Race(Race),
    Classic(Classic),
    Bearoff {
        position: [usize; 6],
        opponent: Option<[usize; 6]>,
        claims: Vec<Claim>,
    },
    BearoffRace {
        position: [usize; 6],
        opponent: [usize; 6],
        claims: Vec<Claim>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Classic {
    pub(super) squares: usize,
    pub(super) jail: usize,
    pub(super) go_to_jail: usize,
    pub(super) utilities: String,
    pub(super) decks: Vec<Deck>,
    pub(super) sides: usize,
    pub(super) doubles: bool,
    pub(super) three_doubles: bool,
    pub(super) reroll: bool,
    /// Without it, the jail is only visited.
    pub(super) pay: Option<String>,
    pub(super) witness: Shares,
    pub(super) claims: Vec<Claim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Deck {
    pub(super) squares: String,
    pub(super) cards: Vec<Card>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Card {
    pub(super) count: u32,
    pub(super) next: Option<String>,
    #[serde(rename = "move")]
    pub(super) steps: Option<usize>,
    #[serde(default)]
    pub(super) jail: bool,
    pub(super) rent_times: Option<u32>,
    pub(super) rent_dice: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ladders {
    pub(super) last: usize,
    pub(super) dice: String,
    pub(super) overshoot: Overshoot,
    pub(super) jumps: String,
    pub(super) coin: String,
    pub(super) face: Option<usize>,
    /// The mean from every square, to show that no other use of the coin is better.
    pub(super) best: Option<Solution>,
    pub(super) claims: Option<Vec<Claim>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Overshoot {
    Stay,
    Win,
    Bounce,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Race {
    pub(super) chain: usize,
    pub(super) from: Start,
    pub(super) target: String,
    pub(super) players: usize,
    pub(super) claims: Vec<Claim>,
}

/// A chain written out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Listing {
    pub(super) names: Names,
    pub(super) parameter: Option<String>,
    /// A value of the parameter at which every probability is positive.
    pub(super) sample: Option<String>,
    pub(super) rows: Vec<String>,
    pub(super) labels: Vec<Label>,
    pub(super) rewards: Vec<Reward>,
    pub(super) reading: Reading,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Names {
    NumberedFrom(u8),
    Given(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Label {
    pub(super) name: String,
    pub(super) states: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reward {
    pub(super) name: String,
    pub(super) values: String,
    pub(super) outside: bool,
}

/// How the chain is said to differ from its file. Only the file can confirm it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Reading {
    pub(crate) by_columns: bool,
    pub(crate) repairs: Vec<[String; 2]>,
    pub(crate) normalized: bool,
    pub(crate) absorbing: usize,
    /// The options that it was read with.
    #[cfg_attr(
        not(feature = "solver"),
        expect(dead_code, reason = "only the solver reads files to compare")
    )]
    pub(crate) options: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    pub(super) states: String,
    /// Without them, each state is as likely.
    pub(super) weights: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Journey {
    pub(super) chain: usize,
    pub(super) from: Start,
    pub(super) target: String,
    pub(super) label: Option<String>,
    pub(super) quantity: Quantity,
    pub(super) reward: Option<String>,
    pub(super) limit: Option<String>,
    pub(super) witness: Vec<Solution>,
    pub(super) claims: Vec<Claim>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Quantity {
    Probability,
    Steps,
    Variance,
    Reward,
    Visits,
    Time,
}

/// The unknowns of a cut, each times `scale`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Solution {
    pub(super) scale: String,
    pub(super) cut: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "game", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Model {
    MonopolyCorners { squares: String, dice: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Claim {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) radius_exponent: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Shares {
    pub(super) denominator: String,
    pub(super) cut: Vec<CutState>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CutState {
    pub(super) state: usize,
    pub(super) numerator: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Identity {
    pub(super) resultant: String,
    pub(super) cofactor: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stride {
    pub(super) stride: u32,
    /// An earlier proof of the exact share, to be compared with the bound.
    pub(super) exact: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Conclusion {
    Proved,
    Refuted,
    Outside,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Trend {
    Leads,
    Rises,
    Falls,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tail {
    pub(super) stride: u32,
    /// For consecutive boards, of which the last is the first that the bound settles.
    pub(super) boards: Vec<Identity>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Token {
    Word(String),
    Cited(Citation),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Citation {
    pub(super) proof: usize,
    pub(super) name: String,
}

pub(super) fn read(certificate: &[u8]) -> Result<Vec<Proof>> {
    // Editors on Windows add a byte-order mark.
    let json = certificate
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(certificate);
    let malformed = |error: serde_json::Error| {
        let reason: String = error
            .to_string()
            .chars()
            .take(300)
            .filter(|c| !c.is_control())
            .collect();
        Rejection::Malformed(reason)
    };
    // The version decides how the rest is read, so it is looked at first.
    let header: Document<IgnoredAny> = serde_json::from_slice(json).map_err(malformed)?;
    if (header.format.as_str(), header.version) != ("markovq-certificate", 1) {
        return Err(Rejection::Malformed(format!(
            "it is version {} of {}, and this checker reads version 1 of \"markovq-certificate\"",
            header.version,
            quoted(&header.format)
        )));
    }
    let document: Document<Vec<Proof>> = serde_json::from_slice(json).map_err(malformed)?;
    if document.proofs.is_empty() {
        return Err(Rejection::Malformed("it holds no proof".into()));
    }
    Ok(document.proofs)
}
