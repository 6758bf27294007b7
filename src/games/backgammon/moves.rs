//! The legal plays of a roll, in any position.

use super::checkers::{ALL_POINTS, BAR, Sides, mirrored, places};
use super::position::POINTS;
use super::roll::Roll;

/// One way to play a roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Played {
    /// With the other side to roll.
    pub(crate) after: Sides,
    /// For each die that is played, the place that a checker leaves and the place that it reaches.
    steps: [[u8; 2]; 4],
    dice: u8,
}

impl Played {
    /// It has none if the roll cannot be played.
    pub(crate) fn steps(&self) -> &[[u8; 2]] {
        &self.steps[..usize::from(self.dice)]
    }
}

impl Sides {
    /// The points on which the roller may land.
    #[inline(always)]
    fn open_points(&self) -> u32 {
        ALL_POINTS & !mirrored(self.opponent.made)
    }

    /// The places from which the roller can play `die`, given the `open` points.
    #[inline(always)]
    fn sources(&self, open: u32, die: usize) -> u32 {
        let (held, rearmost) = (self.roller.held, self.roller.rearmost());
        let moving = held & open << die;
        match rearmost {
            BAR => moving & 1 << BAR,
            // A die that is too large bears off from the highest point.
            ..=POINTS => moving | held & 1 << die.min(rearmost),
            _ => moving,
        }
    }

    /// Each way to play one `die`, from the highest place: that place, and the checkers after it.
    pub(super) fn steps(&self, die: usize) -> impl Iterator<Item = (usize, Self)> {
        places(self.sources(self.open_points(), die)).map(move |from| {
            let mut next = *self;
            next.step(from, from.saturating_sub(die));
            (from, next)
        })
    }

    /// Moves one of the roller's checkers to a place that is not closed, and hits a blot there.
    #[inline(always)]
    fn step(&mut self, from: usize, to: usize) {
        self.roller.lift(from);
        self.roller.put(to);
        if to > 0 && self.opponent.held >> (BAR - to) & 1 == 1 {
            self.opponent.lift(BAR - to);
            self.opponent.put(BAR);
        }
    }

    /// Replaces `plays` by one play for each legal result of `roll`. If the roll cannot be played,
    /// that is one play with no step.
    pub(crate) fn play(&self, roll: Roll, plays: &mut Vec<Played>) {
        plays.clear();
        let mut search = Search {
            open: self.open_points(),
            is_double: roll.is_double(),
            most_pips: 0,
            steps: [[0; 2]; 4],
            plays,
        };
        if roll.is_double() {
            search.extend(self, &[roll.high; 4], 0, BAR);
        } else {
            search.extend(self, &[roll.high, roll.low], 0, BAR);
            search.extend(self, &[roll.low, roll.high], 0, BAR);
        }
    }

    /// The points, as the opponent numbers them, on which it has been hit by `play`.
    pub(super) fn hits(&self, play: &Played) -> u32 {
        self.opponent.held & !play.after.roller.held
    }

    /// [`Sides::play`], into a new list.
    pub(crate) fn plays(&self, roll: Roll) -> Vec<Played> {
        let mut plays = Vec::new();
        self.play(roll, &mut plays);
        plays
    }
}

struct Search<'a> {
    open: u32,
    is_double: bool,
    /// As many dice as possible must be played, and the larger if only one can be. Both rules say
    /// that the dice played have the greatest sum.
    most_pips: usize,
    steps: [[u8; 2]; 4],
    plays: &'a mut Vec<Played>,
}

impl Search<'_> {
    /// Plays the `dice` after the first `used`, from places up to `highest`. Moving the rear
    /// checker first never makes a play illegal, so no other order is needed.
    fn extend(&mut self, sides: &Sides, dice: &[usize], used: usize, highest: usize) {
        let die = dice[used];
        let sources = sides.sources(self.open, die) & ((2 << highest) - 1);
        if sources == 0 {
            self.keep(sides, &dice[..used]);
        }
        for from in places(sources) {
            let (mut next, to) = (*sides, from.saturating_sub(die));
            next.step(from, to);
            self.steps[used] = [from as u8, to as u8];
            if used + 1 == dice.len() {
                self.keep(&next, dice);
            } else {
                self.extend(&next, dice, used + 1, from);
            }
        }
    }

    #[inline(always)]
    fn keep(&mut self, sides: &Sides, dice: &[usize]) {
        let (pips, after) = (dice.iter().sum(), sides.turned());
        if pips > self.most_pips {
            self.most_pips = pips;
            self.plays.clear();
        }
        // The result of a double determines the places that it is played from.
        let is_new = || self.is_double || self.plays.iter().all(|play| play.after != after);
        if pips == self.most_pips && is_new() {
            self.plays.push(Played {
                after,
                steps: self.steps,
                dice: dice.len() as u8,
            });
        }
    }
}
