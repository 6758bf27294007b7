//! The theorem: the limit of the upper half's share, its 1/n term, and a bound on the rest.

use std::sync::OnceLock;

use rug::ops::DivRounding;
use rug::{Integer, Rational};

use super::board::{common_factor, moving_law};
use super::contraction;
use crate::games::dice::{Dice, Law};
use crate::number::decimal::scale_of_ten;
use crate::runtime::error::{Error, Result};

/// At this stride the bound's exponent is within 3% of the true error's on 16384 squares with 3d6.
const USUAL_STRIDE: u64 = 1024;

/// How the upper half's share behaves on large boards: upper = limit + slope/n + an error that
/// falls exponentially.
///
/// With μ and σ² the mean and variance of a roll that is not 0, the limit is μ/(2μ−1) and the
/// slope is −(3μ² − μ − σ²)/(μ(2μ−1)).
///
/// ```
/// use markovq::Rational;
/// use markovq::monopoly::Asymptotics;
///
/// let theorem = Asymptotics::new(&"1d6".parse()?)?;
/// assert_eq!(*theorem.limit(), Rational::from((7, 12)));
/// assert_eq!(*theorem.slope(), Rational::from((-13, 9)));
/// assert!(theorem.bound_exponent(16384)?.unwrap() < -1000);
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Asymptotics {
    dice: Dice,
    pub(super) steps: Law,
    limit: Rational,
    slope: Rational,
    longest_stride: OnceLock<Option<u64>>,
}

/// |upper − limit − slope/n| ≤ ((m + 3d − 4)/n) · τ^⌊(m−1)/stride⌋ ≤ 10^exponent
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) stride: u64,
    /// `None` if the bound is 0.
    pub(crate) exponent: Option<Integer>,
}

impl Asymptotics {
    /// # Errors
    /// [`Error::Undecided`] if the dice are outside the theorem: their faces share a factor.
    pub fn new(dice: &Dice) -> Result<Self> {
        let steps = Self::steps_within_theorem(dice).map_err(|reason| {
            Error::Undecided(format!("the dice {dice} are outside the theorem: {reason}"))
        })?;
        let mean = steps.moment(1);
        let variance = steps.moment(2) - mean.clone().square();
        let odd = mean.clone() * 2u32 - 1u32;
        Ok(Self {
            dice: dice.clone(),
            limit: mean.clone() / &odd,
            slope: (variance + &mean - mean.clone().square() * 3u32) / (mean * odd),
            steps,
            longest_stride: OnceLock::new(),
        })
    }

    /// The law of a roll that is not 0, or why the theorem does not apply.
    pub(crate) fn steps_within_theorem(dice: &Dice) -> std::result::Result<Law, String> {
        let steps = moving_law(dice).ok_or("the token never moves")?;
        match common_factor(&steps) {
            1 => Ok(steps),
            factor => Err(format!("every roll is a multiple of {factor}")),
        }
    }

    /// The limit of the upper half's share as the board grows.
    pub fn limit(&self) -> &Rational {
        &self.limit
    }

    /// The coefficient of 1/n.
    pub fn slope(&self) -> &Rational {
        &self.slope
    }

    /// A whole k with |upper − limit − slope/n| ≤ 10^k on a board of n `squares`, or `None` if
    /// the difference is proved to be 0. The cost hardly depends on the board.
    ///
    /// # Errors
    /// As for [`CornerBoard::new`](super::CornerBoard::new).
    pub fn bound_exponent(&self, squares: impl Into<Integer>) -> Result<Option<Integer>> {
        let board = super::CornerBoard::new(squares, self.dice.clone())?;
        Ok(self.bound(board.squares()).exponent)
    }

    /// limit + slope/n
    pub(crate) fn approximation(&self, squares: &Integer) -> Rational {
        self.slope.clone() / squares + &self.limit
    }

    /// `upper` − limit − slope/n, if that lies within the board's `bound`, as it must.
    pub(crate) fn checked_error(
        &self,
        squares: &Integer,
        upper: &Rational,
        bound: &Bound,
    ) -> Result<Rational> {
        let error = upper - self.approximation(squares);
        let radius = bound
            .exponent
            .as_ref()
            .and_then(Integer::to_i64)
            .map_or_else(Rational::new, scale_of_ten);
        if error.cmp_abs(&radius).is_gt() {
            return Err(Error::FailedCheck(format!(
                "on {squares} squares the exact share lies outside the theorem's bound"
            )));
        }
        Ok(error)
    }

    pub(crate) fn bound(&self, squares: &Integer) -> Bound {
        let distance = squares.clone() / 2u32 - 1u32;
        let factor = Rational::from((distance.clone() + 3 * (self.steps.largest() - 1), squares));
        let Some(longest) = self.longest_stride() else {
            let exponent = Some(contraction::exponent_of_bound(
                &factor,
                &1.into(),
                &Integer::new(),
            ));
            return Bound {
                stride: 0,
                exponent,
            };
        };
        // Equal strides that cover the distance leave almost nothing to the floor.
        let stride = (&distance / distance.clone().div_ceil(longest)).to_u64_wrapping();
        let coefficient = contraction::coefficient(&self.steps, stride);
        let exponent = (!coefficient.is_zero())
            .then(|| contraction::exponent_of_bound(&factor, &coefficient, &(distance / stride)));
        Bound { stride, exponent }
    }

    /// The usual stride, doubled for dice that mix slowly. `None` if none is affordable.
    fn longest_stride(&self) -> Option<u64> {
        *self.longest_stride.get_or_init(|| {
            let affordable = |stride: &u64| contraction::is_affordable(&self.steps, *stride);
            let mut stride = (0..=USUAL_STRIDE.ilog2())
                .map(|halvings| USUAL_STRIDE >> halvings)
                .find(affordable)?;
            while affordable(&(2 * stride))
                && contraction::coefficient(&self.steps, stride) > Rational::from((1, 1_000_000))
            {
                stride *= 2;
            }
            Some(stride)
        })
    }
}
