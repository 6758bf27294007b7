//! The shares of the three regions, and the choice of how to find them.

use rug::{Integer, Rational};

use super::board::{CornerBoard, Region, common_factor, moving_law};
use super::polynomial::{self, Identity};
use crate::chain::Distribution;
use crate::games::dice::Law;
use crate::linalg::Method;
use crate::runtime::error::{Error, Result};

/// The largest board whose regions are computed exactly. With 3d6 its fractions have five million
/// digits.
pub(crate) const LARGEST_EXACT_BOARD: u64 = 1 << 22;

/// The long-run shares of the three regions, which sum to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Regions {
    /// The squares after the jail and before Go To Jail.
    pub upper: Rational,
    /// The jail.
    pub jail: Rational,
    /// All other squares.
    pub lower: Rational,
}

/// How a board's regions are found.
pub(crate) enum Route {
    /// The steps, and half the board.
    Polynomial(Law, u64),
    GeneralSolver,
    /// Only the theorem's enclosure is within reach.
    Enclosure,
}

impl Regions {
    pub(crate) fn share(&self, region: Region) -> &Rational {
        match region {
            Region::Upper => &self.upper,
            Region::Jail => &self.jail,
            Region::Lower => &self.lower,
        }
    }

    pub(crate) fn jail_by_theorem(squares: &Integer) -> Rational {
        Rational::from((2, squares))
    }

    /// For dice within the theorem.
    pub(crate) fn from_upper(upper: Rational, squares: &Integer) -> Self {
        let jail = Self::jail_by_theorem(squares);
        let lower = 1u32 - jail.clone() - &upper;
        Self { upper, jail, lower }
    }
}

impl Region {
    pub(crate) fn share(self, shares: &Distribution) -> Rational {
        let squares = shares.states();
        shares.total((0..squares).filter(|&square| Self::of(square, squares) == self))
    }
}

impl CornerBoard {
    /// The exact shares of the three regions, for a token that starts on Go.
    ///
    /// Unless the faces share a factor this needs no chain, and a million squares take seconds.
    ///
    /// # Errors
    /// [`Error::Limit`] past 2^22 squares, or past fractions of twelve million digits: see
    /// [`Asymptotics`](super::Asymptotics) for those. Also if the work does not fit in memory.
    pub fn regions(&self) -> Result<Regions> {
        Ok(self.regions_with_identity().map_err(Error::flattened)?.0)
    }

    pub(crate) fn route(&self) -> Route {
        let Some(steps) = moving_law(self.dice()).filter(|steps| common_factor(steps) == 1) else {
            return Route::GeneralSolver;
        };
        match self
            .squares()
            .to_u64()
            .filter(|&squares| squares <= LARGEST_EXACT_BOARD)
        {
            // The polynomials have a term for each step up to the longest, whatever the board.
            Some(squares) if steps.largest() > squares => Route::GeneralSolver,
            Some(squares) if polynomial::is_within_reach(&steps, squares / 2) => {
                Route::Polynomial(steps, squares / 2)
            }
            _ => Route::Enclosure,
        }
    }

    /// The identity is there if the polynomial method was used.
    pub(crate) fn regions_with_identity(&self) -> Result<(Regions, Option<Identity>)> {
        match self.route() {
            Route::Polynomial(steps, half) => {
                let identity = Identity::find(&steps, half)?;
                let regions = Regions::from_upper(identity.upper(&steps, half), self.squares());
                Ok((regions, Some(identity)))
            }
            Route::GeneralSolver => {
                let shares = self.stationary_in(Method::Auto)?;
                let [upper, jail, lower] = Region::ALL.map(|region| region.share(&shares));
                Ok((Regions { upper, jail, lower }, None))
            }
            Route::Enclosure => Err(Error::Limit(format!(
                "{} squares with {} are past the limit for exact shares; use a smaller board, or the theorem's enclosure",
                self.squares(),
                self.dice()
            ))),
        }
    }
}
