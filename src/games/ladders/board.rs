//! The board, the dice, and where a roll takes the token.

use std::collections::BTreeMap;

use crate::games::dice::Dice;
use crate::runtime::error::{Error, Result};
use crate::runtime::memory;

const MOST_SQUARES: usize = 1_000_000;

/// What a roll past the last square does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Overshoot {
    /// It costs the turn
    Stay,
    /// It wins
    Win,
    /// The token walks back by the excess
    Bounce,
}

impl Overshoot {
    pub(crate) fn name(self) -> &'static str {
        ["stay", "win", "bounce"][self as usize]
    }
}

/// A chute or a ladder, and where the user wrote it.
pub(crate) struct Jump {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) place: String,
}

/// The token starts on 0, and the game ends on `last`.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) last: usize,
    pub(crate) dice: Dice,
    pub(crate) overshoot: Overshoot,
    /// None starts on 0 or on `last`.
    pub(crate) jumps: BTreeMap<usize, usize>,
}

impl Board {
    pub(crate) fn new(
        last: usize,
        dice: Dice,
        overshoot: Overshoot,
        jumps: &[Jump],
    ) -> Result<Self> {
        if last == 0 {
            return Err(Error::Input("a board needs at least one square".into()));
        }
        if last > MOST_SQUARES {
            return Err(Error::Limit(format!(
                "{last} squares are past the limit of {MOST_SQUARES}"
            )));
        }
        if overshoot == Overshoot::Bounce && dice.max() > last as u64 + 1 {
            return Err(Error::Input(format!(
                "a roll of {} would bounce back past the start of {last} squares; use smaller dice",
                dice.max()
            )));
        }
        let moves = dice
            .law()
            .weights
            .iter()
            .map(|(roll, _)| (last as u128).saturating_sub((*roll).into()))
            .sum::<u128>();
        memory::require(20 * moves, || {
            format!("a board of {last} squares with {dice}")
        })?;
        let mut board = Self {
            last,
            dice,
            overshoot,
            jumps: BTreeMap::new(),
        };
        jumps.iter().try_for_each(|jump| {
            board
                .add(jump.from, jump.to)
                .map_err(|error| error.within(&jump.place))
        })?;
        Ok(board)
    }

    pub(crate) fn add(&mut self, from: usize, to: usize) -> Result<()> {
        let why = match self.jumps.get(&from) {
            _ if from.max(to) > self.last => {
                format!(
                    "is off the board, which has no square {}, but ends on {}",
                    from.max(to),
                    self.last
                )
            }
            _ if from == self.last => "starts on the last square, where the game is over".into(),
            _ if from == 0 => "starts on 0, where the token only begins".into(),
            _ if from == to => "goes nowhere".into(),
            Some(other) => format!("is a second one from {from}, after {from}:{other}; remove one"),
            None => {
                self.jumps.insert(from, to);
                return Ok(());
            }
        };
        Err(Error::Input(format!("the jump {from}:{to} {why}")))
    }

    pub(crate) fn notices(&self) -> Vec<String> {
        const MOST_NAMED: usize = 5;
        let chained: Vec<_> = self
            .jumps
            .iter()
            .filter_map(|(from, to)| Some((from, to, self.jumps.get(to)?)))
            .collect();
        let named = chained.iter().take(MOST_NAMED).map(|(from, to, next)| {
            format!(
                "the jump {from}:{to} ends where {to}:{next} begins, which is then not followed"
            )
        });
        let rest = chained.len().saturating_sub(MOST_NAMED);
        named
            .chain((rest > 0).then(|| format!("{rest} more jumps end where another begins")))
            .collect()
    }

    /// Where `roll` puts the token, before any coin or jump. `None` if the turn is lost.
    pub(super) fn landing(&self, square: usize, roll: u64) -> Option<usize> {
        match (square + roll as usize, self.overshoot) {
            (end, _) if end <= self.last => Some(end),
            (_, Overshoot::Stay) => None,
            (_, Overshoot::Win) => Some(self.last),
            (end, Overshoot::Bounce) => Some(2 * self.last - end),
        }
    }

    /// Where a token that lands on `square` comes to rest.
    pub(super) fn resting(&self, square: usize) -> usize {
        self.jumps.get(&square).copied().unwrap_or(square)
    }

    /// Where a turn without a coin ends.
    pub(super) fn after(&self, square: usize, roll: u64) -> usize {
        self.landing(square, roll)
            .map_or(square, |landing| self.resting(landing))
    }

    /// The squares on which a turn can end, ascending: all but those that only start a jump.
    pub(crate) fn resting_squares(&self) -> Vec<usize> {
        let mut rests = vec![true; self.last + 1];
        self.jumps.keys().for_each(|&from| rests[from] = false);
        self.jumps.values().for_each(|&to| rests[to] = true);
        (0..=self.last).filter(|&square| rests[square]).collect()
    }
}
