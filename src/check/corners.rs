//! The corner model of Monopoly, rebuilt from its rules.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::chain::Chain;
use super::claims::{Known, Proved, indices};
use super::dice::{Dice, Law};
use super::document::{Claim, Model, Shares};
use super::fraction::{Fraction, integer};
use super::model::Described;
use super::walk::Walk;
use super::{Result, require, within_limit};

pub(super) struct Board {
    pub(super) squares: BigInt,
    pub(super) dice: Dice,
    /// The start of a sentence about it.
    pub(super) opening: String,
    pub(super) subject: String,
}

impl Board {
    pub(super) fn read(model: &Model) -> Result<Self> {
        let Model::MonopolyCorners {
            squares,
            dice: notation,
        } = model;
        let squares = integer(squares)?;
        within_limit(
            squares.bits().into(),
            9,
            "the number of bits in the board's size",
        )?;
        require(squares.is_positive() && (&squares % 4u32).is_zero(), || {
            format!("a board cannot have {squares} squares")
        })?;
        let opening =
            format!("In Monopoly's corner model with {squares} squares and the dice {notation},");
        Ok(Self {
            subject: format!("{squares} squares, {notation}"),
            squares,
            dice: Dice::read(notation)?,
            opening,
        })
    }

    /// The number of squares, if it is at most 2^`limit_log2`.
    pub(super) fn size(&self, limit_log2: u32) -> Result<usize> {
        let squares = u128::try_from(&self.squares).unwrap_or(u128::MAX);
        within_limit(squares, limit_log2, "the number of squares")?;
        Ok(squares as usize)
    }

    fn chain(&self) -> Result<Chain> {
        let n = self.size(24)?;
        let rolls = Law::new(
            self.dice
                .law
                .0
                .iter()
                .map(|(roll, weight)| (roll % n, weight.clone())),
        );
        let words = 1 + rolls.total().bits() / 256;
        within_limit(
            n as u128 * rolls.0.len() as u128 * u128::from(words),
            26,
            "the size of the chain",
        )?;
        let landing = |square: usize| {
            if square % n == n / 4 * 3 {
                n / 4
            } else {
                square % n
            }
        };
        Chain::new(n, |square| {
            Ok(Law::new(rolls.0.iter().map(|(roll, weight)| {
                (landing(square + roll), weight.clone())
            })))
        })
    }
}

pub(super) fn stationary(model: &Model, witness: &Shares, claims: &[Claim]) -> Result<Proved> {
    let board = Board::read(model)?;
    let chain = board.chain()?;
    let (numerators, denominator) = chain.stationary(witness)?;
    let which = if chain.is_only_stationary(&numerators, 0)? {
        "the witness gives every square's share in the only stationary distribution:"
    } else {
        "which has several closed classes, the witness gives every square's long-run share from Go:"
    };
    let (jail, go_to_jail) = (chain.states() / 4, chain.states() / 4 * 3);
    let proved = Proved::from_claims(
        format!("{} {which}", board.opening),
        board.subject,
        claims,
        |name| {
            let numerator = match (name, indices(name, "pi").as_deref()) {
                ("upper", _) => numerators[jail + 1..go_to_jail].iter().sum(),
                ("jail", _) => numerators[jail].clone(),
                ("lower", _) => numerators[..jail]
                    .iter()
                    .chain(&numerators[go_to_jail..])
                    .sum(),
                (_, Some(&[square])) if square < numerators.len() => numerators[square].clone(),
                _ => match indices(name, "rate").as_deref() {
                    Some(&[square]) if square < numerators.len() => {
                        &numerators[square] * numerators.len()
                    }
                    _ => return Ok(None),
                },
            };
            Ok(Some(Known::Exact(Fraction::new(
                numerator,
                denominator.clone(),
            )?)))
        },
    )?;
    Ok(proved.about(Described::numbered(chain)))
}

/// Recomputes each claimed `p[step,square]` from Go.
pub(super) fn after(model: &Model, claims: &[Claim]) -> Result<Proved> {
    let board = Board::read(model)?;
    let chain = board.chain()?;
    let mut wanted: Vec<(usize, usize, &str)> = Vec::new();
    for claim in claims {
        if let Some(&[step, square]) = indices(&claim.name, "p").as_deref() {
            wanted.extend((square < chain.states()).then_some((step, square, claim.name.as_str())));
        }
    }
    wanted.sort_unstable();
    let (mut walk, mut derived) = (
        Walk::new(&chain, &[(0, Fraction::whole(1))]),
        HashMap::new(),
    );
    for (step, square, name) in wanted {
        walk.advance_to(step)?;
        derived.insert(name, Known::Exact(walk.chance(&[square])));
    }
    let opening = format!(
        "{} where p[t,i] is the chance of square i after t rolls from Go:",
        board.opening
    );
    let proved = Proved::from_claims(opening, board.subject, claims, |name| {
        Ok(derived.get(name).cloned())
    })?;
    Ok(proved.about(Described::numbered(chain)))
}
