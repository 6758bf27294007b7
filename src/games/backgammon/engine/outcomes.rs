//! Estimated probabilities of the ways in which a game can end, and what they are worth.

use std::array::from_fn;

use crate::games::backgammon::checkers::Sides;

pub(super) const OUTCOMES: usize = 5;

/// For one player: a win, a gammon won, a backgammon won, a gammon lost and a backgammon lost.
/// Wins include gammons, and gammons include backgammons.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcomes(pub(super) [f32; OUTCOMES]);

impl Outcomes {
    /// A game that is lost by so many points.
    pub(super) fn lost(points: usize) -> Self {
        Self([0., 0., 0., (points > 1).into(), (points > 2).into()])
    }

    /// 1 for each outcome that the roller can still come to, and 0 for the others.
    #[inline(always)]
    pub(super) fn possible(sides: &Sides) -> Self {
        let [won, lost] = [&sides.opponent, &sides.roller].map(|loser| {
            let gammon = loser.on(0) == 0;
            let backgammon = gammon && (sides.has_contact() || loser.risks_backgammon());
            [gammon, backgammon].map(f32::from)
        });
        Self([1., won[0], won[1], lost[0], lost[1]])
    }

    /// For the other player.
    #[inline(always)]
    pub(super) fn turned(self) -> Self {
        let [win, gammon, backgammon, lost, lost_backgammon] = self.0;
        Self([1. - win, lost, lost_backgammon, gammon, backgammon])
    }

    /// `self + factor · other`
    #[inline(always)]
    pub(super) fn plus(self, factor: f32, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] + factor * other.0[index]))
    }
}

/// What each of the [`Outcomes`] adds to a player's equity, which is −1 for a plain loss and 1 for
/// a plain win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Payoff(pub(super) [f32; OUTCOMES]);

impl Payoff {
    pub(super) const MONEY: Self = Self([2., 1., 1., -1., -1.]);

    /// For the other player.
    pub(super) fn turned(self) -> Self {
        let [win, gammon, backgammon, lost, lost_backgammon] = self.0;
        Self([win, -lost, -lost_backgammon, -gammon, -backgammon])
    }

    #[inline(always)]
    pub(super) fn equity(self, outcomes: Outcomes) -> f32 {
        let terms = self.0.iter().zip(outcomes.0);
        terms.fold(-1., |sum, (worth, probability)| sum + worth * probability)
    }
}
