//! The length of a game, in turns.

use rug::Rational;

use super::Game;
use super::turns::extended;
use crate::chain::{Chain, Clock, Effort, Quantity, Start};
use crate::number::Extended;
use crate::runtime::error::{Error, Result};

/// Something to ask of the number of turns T.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Its mean, which is infinite if the game may never end.
    Mean,
    /// Its variance, likewise.
    Variance,
    /// The chance that the game ends.
    Probability,
    /// The least t with P(T ≤ t) at least this level, which is above 0 and at most 1.
    Quantile(Rational),
    /// The least t with the greatest P(T = t).
    Mode,
    /// The least t with P(T = t) above 0.
    Shortest,
    /// P(T ≤ t)
    Within(usize),
    /// P(T = t)
    Exactly(usize),
}

impl Measure {
    /// The quantile 1/2.
    pub fn median() -> Self {
        Self::Quantile((1, 2).into())
    }
}

impl Game {
    /// A measure of the whole game's length.
    ///
    /// # Errors
    /// If a level is not a chance, or a time is past 100,000 turns;
    /// [`ErrorKind::Effort`](crate::ErrorKind::Effort) if a quantile or the mode lies too far ahead.
    pub fn length(&self, measure: &Measure) -> Result<Extended> {
        self.length_from(0, measure)
    }

    /// A measure of the turns still to go, for a token that rests on `square`.
    ///
    /// # Errors
    /// As for [`Game::length`], and if no turn can end on `square`.
    pub fn length_from(&self, square: usize, measure: &Measure) -> Result<Extended> {
        self.length_with(Effort::Full, square, measure)
    }

    pub(crate) fn length_with(
        &self,
        effort: Effort,
        square: usize,
        measure: &Measure,
    ) -> Result<Extended> {
        let (turns, state) = (self.turns()?, self.state(square)?);
        let start = Start::at(state);
        let clock = || Clock::new(&turns.reach, &start);
        let at = |time: usize| Chain::require_steps(time).and_then(|()| clock().at(time));
        match measure {
            Measure::Mean => turns.value(Quantity::Steps, state),
            Measure::Variance => turns.value(Quantity::Variance, state),
            Measure::Probability => turns.value(Quantity::Probability, state),
            Measure::Quantile(level) if *level <= 0 || *level > 1 => Err(Error::Input(
                "a quantile's level is above 0 and at most 1".into(),
            )),
            Measure::Quantile(level) => clock().quantile(&start, level, effort).map(extended),
            Measure::Mode => clock().mode(effort).map(extended),
            Measure::Shortest => Ok(match turns.reach.shortest_path(&start) {
                Some(path) => Extended::Finite((path.len() - 1).into()),
                None => Extended::Infinite,
            }),
            Measure::Within(time) => Ok(at(*time)?.within().into()),
            Measure::Exactly(time) => Ok(at(*time)?.exactly().into()),
        }
    }

    /// Each square on which a turn can end, with the mean turns still to go from there.
    pub fn means(&self) -> Result<Vec<(usize, Extended)>> {
        let turns = self.turns()?;
        let mut means = Vec::with_capacity(turns.squares.len());
        for (state, &square) in turns.squares.iter().enumerate() {
            means.push((square, turns.value(Quantity::Steps, state)?));
        }
        Ok(means)
    }

    /// The square after each turn of a shortest game, if any game ends.
    pub fn shortest_game(&self) -> Result<Option<Vec<usize>>> {
        let turns = self.turns()?;
        let path = turns.reach.shortest_path(&Start::at(0));
        Ok(path.map(|states| turns.squares_of(&states[1..])))
    }
}
