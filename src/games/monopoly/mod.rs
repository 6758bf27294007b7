//! The corner model of Monopoly: a ring of n squares on which only Go To Jail has any effect.
//!
//! Go is square 0, the jail n/4 and Go To Jail 3n/4. A step is one roll, and a token that lands
//! on Go To Jail moves to the jail. *Upper* is the squares strictly between those two corners;
//! *lower* is the rest, without the jail.
//!
//! ```
//! use markovq::monopoly::{Asymptotics, CornerBoard};
//! use markovq::{Dice, Rational};
//!
//! let dice: Dice = "2d6".parse()?;
//! let regions = CornerBoard::new(1024, dice.clone())?.regions()?;
//! assert_eq!(regions.jail, Rational::from((2, 1024)));
//!
//! let theorem = Asymptotics::new(&dice)?;
//! assert_eq!(*theorem.limit(), Rational::from((7, 13)));
//! assert!(regions.upper < *theorem.limit());
//! # Ok::<(), markovq::Error>(())
//! ```

mod asymptotics;
mod board;
mod contraction;
pub(crate) mod extrapolation;
pub(crate) mod guess;
pub(crate) mod polynomial;
pub(crate) mod regions;
#[cfg(test)]
mod tests;
pub(crate) mod trend;

pub use asymptotics::Asymptotics;
pub(crate) use asymptotics::Bound;
pub use board::CornerBoard;
pub(crate) use board::Region;
pub use regions::Regions;
