//! The questions about one side's bear-off.

use rug::Rational;

use super::one_sided::OneSidedDatabase;
use super::play::Play;
use super::position::Position;
use super::roll::Roll;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context};

/// One side bearing off in the fewest rolls on average, which need not win a race most often.
///
/// The first question solves every position of so many checkers. Its methods fail only if the
/// context stops that work. Of plays that tie, the one whose result has the lowest
/// [index](Position::index) is made.
///
/// ```
/// use markovq::backgammon::BearOff;
/// use markovq::{Context, Rational};
///
/// let bear_off = BearOff::new("0,1,0,0,1,0".parse()?, &Context::new());
/// assert_eq!(bear_off.mean()?, Rational::from((239, 162)));
/// assert_eq!(bear_off.exactly(1)?, Rational::from((19, 36)));
/// assert_eq!(bear_off.best_plays("2-1".parse()?)?[0].to_string(), "2/off 5/4");
/// # Ok::<(), markovq::Error>(())
/// ```
#[derive(Debug)]
pub struct BearOff {
    position: Position,
    database: Cached<OneSidedDatabase>,
    context: Context,
}

/// What [`BearOff::certify`] can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BearOffQuantity {
    /// [`BearOff::mean`]
    Mean,
    /// [`BearOff::wastage`]
    Wastage,
    /// [`BearOff::exactly`]
    Exactly(usize),
    /// [`BearOff::within`]
    Within(usize),
    /// That each of [`BearOff::best_plays`] is legal, and that no play is better.
    BestPlays(Roll),
}

impl BearOff {
    /// Solves nothing yet.
    pub fn new(position: Position, context: &Context) -> Self {
        Self {
            position,
            database: Cached::default(),
            context: context.clone(),
        }
    }

    /// The position from which it starts.
    pub fn position(&self) -> Position {
        self.position
    }

    fn database(&self) -> Result<&OneSidedDatabase> {
        let solve = || OneSidedDatabase::solve(self.position.checkers(), &self.context);
        self.database.get(solve)
    }

    /// The rolls that it needs on average.
    pub fn mean(&self) -> Result<Rational> {
        self.database()?.mean(self.position)
    }

    /// The pips of those rolls, beyond the pip count.
    pub fn wastage(&self) -> Result<Rational> {
        self.database()?.wastage(self.position)
    }

    /// The numbers of rolls that it can take, ascending.
    pub fn possible_rolls(&self) -> Result<Vec<usize>> {
        self.database()?.possible_rolls(self.position)
    }

    /// The chance that it takes exactly so many `rolls`.
    pub fn exactly(&self, rolls: usize) -> Result<Rational> {
        self.database()?.exactly(self.position, rolls)
    }

    /// The chance that it takes at most so many `rolls`.
    pub fn within(&self, rolls: usize) -> Result<Rational> {
        let mut chance = Rational::new();
        for possible in self.possible_rolls()? {
            if possible <= rolls {
                chance += self.exactly(possible)?;
            }
        }
        Ok(chance)
    }

    /// A play for each result of `roll`, from the best. Each is worth the mean rolls then left.
    pub fn plays(&self, roll: Roll) -> Result<Vec<Play<Rational>>> {
        Ok(self.database()?.ranking(self.position, roll)?.all())
    }

    /// Those of [`BearOff::plays`] that tie for the best.
    pub fn best_plays(&self, roll: Roll) -> Result<Vec<Play<Rational>>> {
        Ok(self.database()?.ranking(self.position, roll)?.best())
    }
}
