//! The formulas that stand in for a match equity table.

use rug::{Integer, Rational};

use super::match_equity::MatchTable;

/// A formula for the leader's chance to win a match, from the lead D and the trailer's score T.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shortcut {
    /// 0.5 + 0.87·D/(T+6), and in the Crawford game 0.525 + 0.57·D/(T+2).
    Janowski,
    /// 0.5 + 0.85·D/(T+6), and in the Crawford game 0.55 + 0.55·D/(T+2).
    JanowskiOriginal,
    /// (50 + D·N)%, where N is Neil's number for T. It ends at T = 15, and has no Crawford game.
    Neil,
}

/// A part of a match, for which a [`Shortcut`] has a formula of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The leader needs more than 1 point.
    BeforeCrawford,
    /// The leader needs 1 point.
    Crawford,
}

/// The percentage points for each point of the lead. They are linear between the listed scores.
fn neils_number(trailer: usize) -> Option<Rational> {
    const LISTED: [(usize, usize); 7] = [(3, 10), (4, 9), (5, 8), (6, 7), (8, 6), (11, 5), (15, 4)];
    for (&(low, at_low), &(high, at_high)) in LISTED.iter().zip(&LISTED[1..]) {
        if (low..=high).contains(&trailer) {
            let weighted = at_low * (high - trailer) + at_high * (trailer - low);
            return Some((weighted, high - low).into());
        }
    }
    None
}

impl Shortcut {
    pub(crate) const ALL: [Self; 3] = [Self::Janowski, Self::JanowskiOriginal, Self::Neil];

    /// `janowski`, `janowski-original` or `neil`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Janowski => "janowski",
            Self::JanowskiOriginal => "janowski-original",
            Self::Neil => "neil",
        }
    }

    /// The chance of a player who needs `leader` points against `trailer`. It has none unless that
    /// player leads, and the formula covers the score.
    pub fn chance(self, leader: usize, trailer: usize) -> Option<Rational> {
        if leader == 0 || leader >= trailer {
            return None;
        }
        let lead = trailer - leader;
        let (thousandths, hundredths, offset) = match (self, leader) {
            (Self::Janowski, 1) => (525, 57, 2),
            (Self::Janowski, _) => (500, 87, 6),
            (Self::JanowskiOriginal, 1) => (550, 55, 2),
            (Self::JanowskiOriginal, _) => (500, 85, 6),
            (Self::Neil, 1) => return None,
            (Self::Neil, _) => return Some((neils_number(trailer)? * lead + 50u32) / 100u32),
        };
        let slope = Rational::from((hundredths, 100)) / (Integer::from(trailer) + offset);
        Some(Rational::from((thousandths, 1000)) + slope * lead)
    }

    /// Its chance less that of `table`, at a score that both have.
    pub fn error(self, table: &MatchTable, leader: usize, trailer: usize) -> Option<Rational> {
        Some(self.chance(leader, trailer)? - table.equity(leader, trailer)?)
    }

    /// The size of its greatest error in one stage, with the first score that has it: the points
    /// that the leader and the trailer need. There is none if it covers no such score of `table`.
    pub fn greatest_error(
        self,
        table: &MatchTable,
        stage: Stage,
    ) -> Option<(Rational, [usize; 2])> {
        let leaders = match stage {
            Stage::Crawford => 1..=1,
            Stage::BeforeCrawford => 2..=table.length(),
        };
        let mut greatest: Option<(Rational, [usize; 2])> = None;
        for leader in leaders {
            for trailer in leader + 1..=table.length() {
                let Some(size) = self.error(table, leader, trailer).map(Rational::abs) else {
                    continue;
                };
                if greatest.as_ref().is_none_or(|(known, _)| size > *known) {
                    greatest = Some((size, [leader, trailer]));
                }
            }
        }
        greatest
    }
}
