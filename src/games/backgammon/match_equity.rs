//! Tables of the chance to win a match, and the formulas that stand in for them.

use rug::Rational;

use crate::runtime::error::{Error, Result};

/// All chances are the first player's, and scores are the points still needed.
pub(crate) struct MatchTable {
    pub(crate) name: String,
    /// Square. Row and column 1 are the Crawford game.
    pub(crate) before: Vec<Vec<Rational>>,
    /// For each player, the chance when trailing after the Crawford game. It may be shorter.
    pub(crate) after: [Vec<Rational>; 2],
}

impl MatchTable {
    /// Each game is even, and the share `gammons` of them are gammons. Before the Crawford game,
    /// the share `doubled` is played for twice the stake. After it the trailer doubles at once,
    /// and the leader takes or passes as is better.
    pub(crate) fn of_model(length: usize, gammons: &Rational, doubled: &Rational) -> Self {
        let mixed =
            |plain: Rational, other: Rational, share: &Rational| (other - &plain) * share + plain;
        let mut after: Vec<Rational> = vec![(1, 2).into()];
        let trailing = |after: &[Rational], needs: usize, won: usize| {
            needs
                .checked_sub(won + 1)
                .map_or(1.into(), |place| after[place].clone())
        };
        for needs in 2..=length {
            let taken = mixed(
                trailing(&after, needs, 2),
                trailing(&after, needs, 4),
                gammons,
            ) / 2u32;
            after.push(taken.min(trailing(&after, needs, 1)));
        }
        let crawford = |needs: usize| {
            mixed(
                trailing(&after, needs, 1),
                trailing(&after, needs, 2),
                gammons,
            ) / 2u32
        };
        let mut before = vec![vec![Rational::new(); length]; length];
        for (own, other) in (1..=length).flat_map(|own| (1..=length).map(move |other| (own, other)))
        {
            let both_ways = |points: usize| {
                let won = own
                    .checked_sub(points + 1)
                    .map_or(Rational::from(1), |row| before[row][other - 1].clone());
                (won + other
                    .checked_sub(points + 1)
                    .map_or(Rational::new(), |column| before[own - 1][column].clone()))
                    / 2u32
            };
            let game = |stake: usize| mixed(both_ways(stake), both_ways(2 * stake), gammons);
            before[own - 1][other - 1] = match (own, other) {
                (1, needs) => 1u32 - crawford(needs),
                (needs, 1) => crawford(needs),
                _ => mixed(game(1), game(2), doubled),
            };
        }
        Self {
            name: format!(
                "the model with the gammon rate {gammons} and {doubled} of the games doubled"
            ),
            before,
            after: [after.clone(), after],
        }
    }

    /// The chance at a score, which is 1 or 0 once a player needs nothing.
    pub(crate) fn chance(&self, own: i64, other: i64, is_after_crawford: bool) -> Result<Rational> {
        let entry = |row: Option<&Vec<Rational>>, needs: i64| row?.get(needs as usize - 1).cloned();
        let found = match (own, other) {
            (..=0, _) => Some(1.into()),
            (_, ..=0) => Some(0.into()),
            (_, 1) if is_after_crawford => entry(Some(&self.after[0]), own),
            (1, _) if is_after_crawford => {
                entry(Some(&self.after[1]), other).map(|chance| 1u32 - chance)
            }
            _ => entry(self.before.get(own as usize - 1), other),
        };
        let when = if is_after_crawford {
            " after the Crawford game"
        } else {
            ""
        };
        found.ok_or_else(|| {
            Error::Input(format!(
                "{} has no entry for {own}-away against {other}-away{when}",
                self.name
            ))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shortcut {
    Janowski,
    JanowskiOriginal,
    Neil,
}

impl Shortcut {
    pub(crate) const ALL: [Self; 3] = [Self::Janowski, Self::JanowskiOriginal, Self::Neil];

    pub(crate) fn name(self) -> &'static str {
        ["janowski", "janowski-original", "neil"][self as usize]
    }

    /// The leader's chance. `None` where it says nothing.
    pub(crate) fn chance(self, leader: usize, trailer: usize) -> Option<Rational> {
        /// The trailer's score, and the percentage points for each point of the lead.
        const NEILS: [(usize, usize); 7] =
            [(3, 10), (4, 9), (5, 8), (6, 7), (8, 6), (11, 5), (15, 4)];
        let lead = trailer.checked_sub(leader).filter(|lead| *lead > 0)?;
        let formula = |base: u32, slope: usize, offset: usize| {
            Rational::from((base, 1000)) + Rational::from((slope * lead, 100 * (trailer + offset)))
        };
        Some(match (self, leader) {
            (Self::Janowski, 1) => formula(525, 57, 2),
            (Self::Janowski, _) => formula(500, 87, 6),
            (Self::JanowskiOriginal, 1) => formula(550, 55, 2),
            (Self::JanowskiOriginal, _) => formula(500, 85, 6),
            (Self::Neil, 1) => return None,
            (Self::Neil, _) => {
                let &[(low, above), (high, below)] = NEILS
                    .windows(2)
                    .find(|pair| (pair[0].0..=pair[1].0).contains(&trailer))?
                else {
                    return None;
                };
                let number = Rational::from((
                    above * (high - trailer) + below * (trailer - low),
                    high - low,
                ));
                (number * lead + 50u32) / 100u32
            }
        })
    }
}
