//! Statements about every board: the theorem's bound for the large ones, exact values for the rest.

use std::cmp::Ordering;

use rayon::prelude::*;
use rug::Rational;

use super::polynomial::Identity;
use super::{Asymptotics, contraction};
use crate::runtime::error::{Error, Result};

/// The exact check may cost this many products modulo a prime, which take a few seconds.
const MOST_WORK: u128 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    /// upper(n) > lower(n)
    Leads,
    /// upper(n + 4) > upper(n)
    Rises,
    /// upper(n + 4) < upper(n)
    Falls,
}

/// A trend that is proved for every board of at least `from` squares.
#[derive(Clone, Debug)]
pub(crate) struct Threshold {
    pub(crate) trend: Trend,
    pub(crate) from: u64,
    /// Whether the trend fails on the next smaller board, or there is none.
    pub(crate) is_least: bool,
    /// The bound with this stride settles every board from `settled_from` on.
    pub(crate) stride: u64,
    pub(crate) settled_from: u64,
    /// The witnesses of the boards that were computed, ascending and ending at `settled_from`.
    pub(crate) boards: Vec<Identity>,
}

impl Trend {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Leads => "leads",
            Self::Rises => "rises",
            Self::Falls => "falls",
        }
    }
}

impl Threshold {
    /// The name of `from` in a certificate.
    pub(crate) fn name(&self) -> String {
        format!(
            "{}-from{}",
            self.trend.word(),
            if self.is_least { "" } else { "-at-most" }
        )
    }
}

impl Asymptotics {
    /// Whether upper rises or falls on large boards, which the sign of the slope decides.
    pub(crate) fn direction(&self) -> Result<Trend> {
        match self.slope().cmp0() {
            Ordering::Less => Ok(Trend::Rises),
            Ordering::Greater => Ok(Trend::Falls),
            Ordering::Equal => Err(Error::Undecided(
                "the slope is 0, so the bound does not say whether upper rises".into(),
            )),
        }
    }

    /// `trend` is `Leads`, or the [`Asymptotics::direction`].
    pub(crate) fn threshold(&self, trend: Trend) -> Result<Threshold> {
        let strides = std::iter::successors(Some(1), |stride| Some(stride + 1 + stride / 8));
        let mut affordable =
            strides.take_while(|&stride| contraction::is_affordable(&self.steps, 2 * stride));
        let too_slow = || {
            Error::Undecided(format!(
                "these dice mix too slowly for the bound to show that upper {}",
                trend.word()
            ))
        };
        let stride = affordable
            .find(|&stride| self.settles(trend, stride))
            .ok_or_else(too_slow)?;
        let settled_from = (2 * stride + 2).next_multiple_of(4);
        let mut threshold = Threshold {
            trend,
            from: settled_from,
            is_least: settled_from == 4,
            stride,
            settled_from,
            boards: Vec::new(),
        };

        // There are n/4 boards; each needs about n·log(W)/120 primes, at some 30·d² products each.
        let bits = self.steps.total.significant_digits::<bool>() as u128;
        if (u128::from(settled_from) * u128::from(self.steps.largest())).pow(2) * bits / 32
            > MOST_WORK
        {
            return Ok(threshold);
        }
        let exact = |quarter: u64| {
            let identity = Identity::find(&self.steps, 2 * quarter)?;
            Ok((identity.upper(&self.steps, 2 * quarter), identity))
        };
        let (uppers, boards): (Vec<Rational>, Vec<Identity>) = (1..=settled_from / 4)
            .into_par_iter()
            .map(exact)
            .collect::<Result<_>>()?;
        // uppers[k] belongs to 4(k + 1) squares.
        let fails = |&k: &usize| match trend {
            Trend::Leads => uppers[k] <= Rational::from((2 * k + 1, 4 * (k + 1))),
            Trend::Rises => uppers[k + 1] <= uppers[k],
            Trend::Falls => uppers[k + 1] >= uppers[k],
        };
        let last_failure = (0..uppers.len() - 1).rfind(fails);
        threshold.from = last_failure.map_or(4, |k| 4 * (k as u64 + 2));
        threshold.is_least = true;
        threshold.boards = boards[last_failure.unwrap_or(0)..].to_vec();
        Ok(threshold)
    }

    /// The test of the proof's corollary on trends: if it passes, the trend holds for n ≥ 2t + 2.
    fn settles(&self, trend: Trend, stride: u64) -> bool {
        let coefficient = contraction::coefficient(&self.steps, stride);
        let error = coefficient.clone() * (2 * stride + 3 * self.steps.largest());
        coefficient <= Rational::from((4, 9))
            && match trend {
                Trend::Leads => {
                    error
                        < (self.limit().clone() * 2u32 - 1u32) * (stride + 1) + self.slope() + 1u32
                }
                Trend::Rises => error * (2 * stride + 1) < -self.slope().clone(),
                Trend::Falls => error * (2 * stride + 1) < *self.slope(),
            }
    }
}
