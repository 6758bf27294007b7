//! Backgammon: exact bear-offs, proved hypergammon, and estimates for the full game.
//!
//! | question | start from |
//! |---|---|
//! | Pip counts, and what the rules of thumb say of a race | [`Board`], [`Rule::advice`] |
//! | The rolls that one side needs, and its best plays | [`BearOff`] |
//! | The winning probability, equities, cube action and best plays of two sides | [`Race`] |
//! | The same for every position | [`OneSidedDatabase`], [`TwoSidedDatabase`] |
//! | How often the rules of thumb are wrong | [`Audit`] |
//! | When to take and to double | [`TakePoints`] |
//! | The probability of winning a match | [`MatchTable`], [`Shortcut`] |
//! | The legal plays of any position, and the probability of a hit | [`Board::plays`], [`Board::hit`] |
//! | The game with up to three checkers a side | [`Hypergammon`] |
//! | Estimates with contact: plays, cube actions, rollouts and ratings | [`Engine`] |
//!
//! A die moves a checker by its number, or bears off from the highest point if it is larger, and a
//! double is played four times. Races are for money, with no beavers and no gammons.
//!
//! ```
//! use markovq::backgammon::{Action, Decision, Race, RaceQuantity};
//! use markovq::{Certificate, Context, Rational};
//!
//! // Jacoby's paradox: the position is a double, but no redouble.
//! let race = Race::new("0,1,0,0,1,0".parse()?, "0,0,0,0,0,1".parse()?, &Context::new())?;
//! assert_eq!(race.action(Decision::Double)?, Action::Yes);
//! assert_eq!(race.action(Decision::Redouble)?, Action::No);
//! assert!(race.win()? > Rational::from((1, 2)));
//!
//! let mut certificate = Certificate::new();
//! race.certify(RaceQuantity::Gain(Decision::Redouble), &mut certificate)?;
//! assert!(markovq::check::verify(&certificate.to_bytes()).is_ok());
//! # Ok::<(), markovq::Error>(())
//! ```

mod audit;
mod bear_off;
mod board;
mod checkers;
#[cfg(test)]
mod contact_tests;
mod cube;
mod engine;
mod hypergammon;
mod match_equity;
mod match_id;
mod moves;
mod notation;
mod one_sided;
mod play;
mod position;
mod race;
mod race_table;
mod record;
mod roll;
mod rules;
mod scaled;
mod shortcut;
mod side;
mod take;
#[cfg(test)]
mod tests;
mod two_sided;
mod variance;

pub use audit::{Audit, Record};
pub use bear_off::{BearOff, BearOffQuantity};
pub use board::{Board, LegalPlay, Player, legal_positions};
pub use cube::{Action, Cube, Decision, Equities};
pub(crate) use engine::MAX_PLY;
pub use engine::{
    Engine, Evaluation, Mistake, Probabilities, RankedPlay, Rating, Rollout, RolloutOptions,
    Stakes, Weights,
};
pub use hypergammon::Hypergammon;
pub(crate) use match_equity::MAX_POINTS;
pub use match_equity::MatchTable;
pub use one_sided::OneSidedDatabase;
pub use play::Play;
pub(crate) use position::MAX_CHECKERS;
pub use position::Position;
pub use race::{Race, RaceQuantity};
pub use record::MatchRecord;
pub(crate) use record::{Act, GameRecord};
pub use roll::Roll;
pub use rules::{Advice, Rule};
pub use shortcut::Shortcut;
pub use take::{Gammons, Score, TakePoints};
pub use two_sided::TwoSidedDatabase;
