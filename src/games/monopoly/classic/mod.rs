//! Monopoly with its cards, its doubles and its jail. `docs/classic.md` has the rules.
//!
//! ```
//! use markovq::monopoly::classic::{Board, Game, Level, Returns, Rules, Spot, Unit};
//! use markovq::{Context, Rational};
//!
//! let game = Game::new(Board::us(), Rules::default(), &Context::new())?;
//! assert!(game.share(Spot::Square(24), Unit::Roll)? > Rational::from((3, 100)));
//!
//! let returns = Returns::new(game)?;
//! let best = returns.ranked_groups()?[0];
//! assert_eq!((best.group(), best.level()), ("Orange", Level::Hotel));
//! # Ok::<(), markovq::Error>(())
//! ```

mod board;
mod cards;
mod draws;
mod game;
mod holdings;
mod returns;
mod rules;
mod states;
mod traffic;

pub use board::{Board, Kind, Property, Square};
pub(crate) use cards::{Card, Deck, Effect, Rent};
pub use game::{Game, Spot, Unit};
pub use holdings::Level;
pub(super) use returns::rolls_to_repay;
pub use returns::{Holding, Returns};
pub use rules::{Doubles, Jail, Rules};
