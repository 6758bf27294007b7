//! The value of a position, from the networks and the tables, and by looking ahead.

use super::network::Trace;
use super::outcomes::{Outcomes, Payoff};
use super::tables::Tables;
use super::weights::Weights;
use crate::games::backgammon::checkers::Sides;
use crate::games::backgammon::moves::Played;
use crate::games::backgammon::roll::Roll;

/// Inside a search, the large network sees at most so many plays of a roll: the best by the small
/// network, within [`PRUNING_MARGIN`] of its first choice.
const MAX_UNPRUNED: usize = 4;
const PRUNING_MARGIN: f32 = 0.07;

/// One thread's evaluator.
pub(super) struct Search<'a> {
    weights: &'a Weights,
    tables: &'a Tables,
    trace: Trace,
    plays: Vec<Played>,
    /// The plays of the latest roll, by index: the equity and outcomes for whoever makes them.
    rough: Vec<(f32, Outcomes)>,
}

/// A play's result, and the probabilities there of the player who made it.
pub(super) type Choice = (Sides, Outcomes);

/// A position in the tree of a search.
pub(super) struct Node {
    pub(super) sides: Sides,
    /// The roller's.
    pub(super) outcomes: Outcomes,
    /// The result of each of [`Roll::all`]. A leaf has none.
    pub(super) replies: Vec<Node>,
}

impl<'a> Search<'a> {
    pub(super) fn new(weights: &'a Weights, tables: &'a Tables) -> Self {
        Self {
            weights,
            tables,
            trace: Trace::default(),
            plays: Vec::new(),
            rough: Vec::new(),
        }
    }

    /// The roller's probabilities, if the game is over or a table has them.
    pub(super) fn known(&self, sides: &Sides) -> Option<Outcomes> {
        let lost = sides.points_lost().map(Outcomes::lost);
        lost.or_else(|| Some(Outcomes([self.tables.win(sides)?, 0., 0., 0., 0.])))
    }

    fn estimate(&mut self, sides: &Sides, is_rough: bool) -> Outcomes {
        self.known(sides).unwrap_or_else(|| {
            let network = match (sides.has_contact(), is_rough) {
                (true, true) => &self.weights.pruning,
                (true, false) => &self.weights.contact,
                (false, _) => &self.weights.race,
            };
            network.evaluate(sides, &mut self.trace)
        })
    }

    /// The roller's probabilities at 0-ply.
    pub(super) fn evaluate(&mut self, sides: &Sides) -> Outcomes {
        self.estimate(sides, false)
    }

    /// Looks `ply` rolls ahead, each with its best play at 0-ply.
    pub(super) fn expand(&mut self, sides: Sides, ply: usize, payoff: Payoff) -> Node {
        let outcomes = self.evaluate(&sides);
        self.deepen(sides, outcomes, ply, payoff)
    }

    fn deepen(&mut self, sides: Sides, mut outcomes: Outcomes, ply: usize, payoff: Payoff) -> Node {
        let mut replies = Vec::new();
        if ply > 0 && sides.points_lost().is_none() {
            let mut choices = self.choices(&sides, payoff);
            for (after, outcomes) in &mut choices {
                let reply = self.deepen(*after, outcomes.turned(), ply - 1, payoff.turned());
                *outcomes = reply.outcomes.turned();
                replies.push(reply);
            }
            outcomes = mean(&choices);
        }
        Node {
            sides,
            outcomes,
            replies,
        }
    }

    /// The best play of each of [`Roll::all`].
    pub(super) fn choices(&mut self, sides: &Sides, payoff: Payoff) -> [Choice; Roll::COUNT] {
        let mut choices = [Choice::default(); Roll::COUNT];
        for (choice, roll) in choices.iter_mut().zip(Roll::all()) {
            *choice = self.choose(sides, roll, payoff);
        }
        choices
    }

    /// The best play of `roll` at 0-ply.
    pub(super) fn choose(&mut self, sides: &Sides, roll: Roll, payoff: Payoff) -> Choice {
        sides.play(roll, &mut self.plays);
        if let [Played { after, .. }] = self.plays[..] {
            return (after, self.estimate(&after, false).turned());
        }
        self.rough.clear();
        for index in 0..self.plays.len() {
            let after = self.plays[index].after;
            let outcomes = self.estimate(&after, true).turned();
            self.rough.push((payoff.equity(outcomes), outcomes));
        }
        let (mut best, mut greatest, mut floor) = (Choice::default(), f32::MIN, f32::MIN);
        for _ in 0..MAX_UNPRUNED {
            let index = first_greatest(self.rough.iter().map(|rough| rough.0));
            let (equity, mut outcomes) = self.rough[index];
            if equity < floor {
                break;
            }
            floor = floor.max(equity - PRUNING_MARGIN);
            self.rough[index].0 = f32::NEG_INFINITY;
            let after = self.plays[index].after;
            if after.has_contact() {
                outcomes = self.estimate(&after, false).turned();
            }
            if payoff.equity(outcomes) > greatest {
                (best, greatest) = ((after, outcomes), payoff.equity(outcomes));
            }
        }
        best
    }
}

/// The index of the greatest of some numbers, or of the first such.
pub(super) fn first_greatest(numbers: impl Iterator<Item = f32>) -> usize {
    let keep = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    numbers.enumerate().fold((0, f32::NEG_INFINITY), keep).0
}

/// The mean over the rolls.
pub(super) fn mean(choices: &[Choice; Roll::COUNT]) -> Outcomes {
    let mut sum = Outcomes::default();
    for ((_, outcomes), roll) in choices.iter().zip(Roll::all()) {
        sum = sum.plus(roll.ways() as f32, *outcomes);
    }
    Outcomes(sum.0.map(|sum| sum / 36.))
}

/// Throws two dice. Gives the roll, and its number in [`Roll::all`].
pub(super) fn throw(random: &mut fastrand::Rng) -> (Roll, usize) {
    let (one, other) = (random.u32(1..=6) as usize, random.u32(1..=6) as usize);
    let (high, low) = (one.max(other), one.min(other));
    (Roll { high, low }, high * (high - 1) / 2 + low - 1)
}
