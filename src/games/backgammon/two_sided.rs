//! The race of two bear-offs for money, with best play and best use of the cube by both.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rug::{Integer, Rational};
use ruint::Uint;

use super::scaled::{Thirtysixths, integer};
use super::{Position, Roll};
use crate::linalg::sparse::Sparse;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// Who may double, as the roller sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cube {
    Absent,
    Owned,
    Centred,
    Opponents,
}

impl Cube {
    pub(crate) const ALL: [Self; 4] = [Self::Absent, Self::Owned, Self::Centred, Self::Opponents];

    pub(crate) fn name(self) -> &'static str {
        ["cubeless", "owned", "centred", "opponent-owns"][self as usize]
    }

    /// As the other player sees it.
    pub(super) fn turned(self) -> Self {
        [Self::Absent, Self::Opponents, Self::Centred, Self::Owned][self as usize]
    }
}

/// The roller's equity for each [`Cube`], per unit of the cube, if there is no double in this turn.
pub(crate) struct Equities {
    pub(super) numerators: [Integer; 4],
    pub(super) one: Integer,
}

impl Equities {
    pub(crate) fn of(&self, cube: Cube) -> Rational {
        (&self.numerators[cube as usize], &self.one).into()
    }

    pub(crate) fn win(&self) -> Rational {
        (self.of(Cube::Absent) + 1u32) / 2u32
    }

    /// The numerator of what doubling gains, against the better reply.
    pub(super) fn doubling_gain(&self, cube: Cube) -> Integer {
        &self.one - self.taking_gain().max(Integer::new()) - &self.numerators[cube as usize]
    }

    /// The numerator of what taking gains over passing.
    pub(super) fn taking_gain(&self) -> Integer {
        self.one.clone()
            - &self.numerators[Cube::Opponents as usize]
            - &self.numerators[Cube::Opponents as usize]
    }
}

/// The positions that one player can come to, by their indices, and the plays from each.
pub(super) struct Side {
    pub(super) positions: Vec<Position>,
    /// Row 21·place + roll holds the places of the results, ascending.
    plays: Sparse<()>,
    /// The most rolls that any of them can take.
    longest: usize,
}

impl Side {
    fn reachable_from(start: Position, context: &Context) -> Result<Vec<Position>> {
        let (mut seen, mut found) = (BTreeSet::from([(start.index(), start.0)]), Vec::new());
        while let Some((index, counts)) = seen.pop_last() {
            context.poll()?;
            found.push(Position(counts));
            let results = Roll::all()
                .filter(|_| index > 0)
                .flat_map(|roll| Position(counts).results(roll));
            seen.extend(results.map(|after| (after.index(), after.0)));
        }
        Ok(found.into_iter().rev().collect())
    }

    fn new(positions: Vec<Position>, context: &Context) -> Result<Self> {
        let mut places = vec![0; positions.last().map_or(0, |last| last.index()) + 1];
        positions
            .iter()
            .enumerate()
            .for_each(|(place, position)| places[position.index()] = place);
        let (mut plays, mut longest) = (Sparse::new(), vec![0; positions.len()]);
        for (place, position) in positions.iter().enumerate() {
            context.poll()?;
            for results in Roll::all().map(|roll| position.results(roll)) {
                plays.push_row(results.iter().map(|after| (places[after.index()], ())));
                let rest = results
                    .iter()
                    .map(|after| longest[places[after.index()]])
                    .max();
                longest[place] = rest
                    .filter(|_| place > 0)
                    .map_or(0, |rest| longest[place].max(rest + 1));
            }
        }
        Ok(Self {
            positions,
            plays,
            longest: longest.into_iter().max().unwrap_or(0),
        })
    }

    pub(super) fn results(&self, place: usize, roll: usize) -> &[u32] {
        self.plays.columns(Roll::COUNT * place + roll)
    }

    fn place(&self, position: Position) -> usize {
        self.positions
            .partition_point(|other| other.index() < position.index())
    }
}

/// The player to roll, 0 or 1, and the places of the two players' positions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Turn {
    pub(super) roller: usize,
    pub(super) places: [usize; 2],
}

impl Turn {
    pub(super) fn after(mut self, result: u32) -> Self {
        self.places[self.roller] = result as usize;
        Self {
            roller: 1 - self.roller,
            ..self
        }
    }
}

/// A table of any width.
pub(super) trait Solved: Send + Sync {
    fn equities(&self, sides: &[Side; 2], turn: Turn) -> Equities;

    /// The result of the best play of a roll. Of several, it has the lowest index.
    fn best(&self, sides: &[Side; 2], turn: Turn, roll: usize, cube: Cube) -> u32;

    /// The numerator of the roller's equity with the best use of the cube in this turn too.
    fn value(&self, turn: Turn, cube: Cube) -> Integer;
}

/// Each number is 1 + an equity, times `one`.
struct Table<const BITS: usize, const WORDS: usize> {
    /// By the roller, and the two places: for each cube, the value that includes doubling now.
    values: [Vec<Vec<[Uint<BITS, WORDS>; 4]>>; 2],
    one: Uint<BITS, WORDS>,
    thirtysixths: Thirtysixths<BITS, WORDS>,
}

impl<const BITS: usize, const WORDS: usize> Table<BITS, WORDS> {
    fn solve(sides: &[Side; 2], rolls: usize, context: &Context) -> Result<Box<dyn Solved>> {
        let one = Uint::from(36).pow(Uint::from(rolls));
        let mut table = Self {
            values: Default::default(),
            one,
            thirtysixths: Thirtysixths::new(),
        };
        let task = context.task("positions", Some(sides[0].positions.len()));
        for first in 0..sides[0].positions.len() {
            // Player 0's rolls lead to earlier rows, and player 1's into the row just found.
            for roller in 0..2 {
                let value = |second| {
                    table.with_doubling(table.without_doubling(
                        sides,
                        Turn {
                            roller,
                            places: [first, second],
                        },
                    ))
                };
                let row = (0..sides[1].positions.len())
                    .into_par_iter()
                    .with_min_len(64)
                    .map(value)
                    .collect();
                table.values[roller].push(row);
            }
            task.advance(1)?;
        }
        Ok(Box::new(table))
    }

    #[inline]
    fn stored(&self, Turn { roller, places }: Turn) -> &[Uint<BITS, WORDS>; 4] {
        &self.values[roller][places[0]][places[1]]
    }

    fn without_doubling(&self, sides: &[Side; 2], turn: Turn) -> [Uint<BITS, WORDS>; 4] {
        let (own, two) = (turn.places[turn.roller], self.one + self.one);
        if turn.places.contains(&0) {
            return [if own == 0 { two } else { Uint::ZERO }; 4];
        }
        let mut sums = [Uint::ZERO; 4];
        for (number, roll) in Roll::all().enumerate() {
            let mut least = [two; 4];
            for &result in sides[turn.roller].results(own, number) {
                least
                    .iter_mut()
                    .zip(self.stored(turn.after(result)))
                    .for_each(|(least, value)| *least = *value.min(least));
            }
            (0..roll.ways()).for_each(|_| {
                sums.iter_mut()
                    .zip(least)
                    .for_each(|(sum, least)| *sum += least)
            });
        }
        Cube::ALL.map(|cube| two - self.thirtysixths.of(sums[cube.turned() as usize]))
    }

    fn with_doubling(
        &self,
        [cubeless, owned, centred, opponents]: [Uint<BITS, WORDS>; 4],
    ) -> [Uint<BITS, WORDS>; 4] {
        let doubled = (opponents + opponents)
            .saturating_sub(self.one)
            .min(self.one + self.one);
        [
            cubeless,
            owned.max(doubled),
            centred.max(doubled),
            opponents,
        ]
    }
}

impl<const BITS: usize, const WORDS: usize> Solved for Table<BITS, WORDS> {
    fn equities(&self, sides: &[Side; 2], turn: Turn) -> Equities {
        let one = integer(self.one);
        Equities {
            numerators: self
                .without_doubling(sides, turn)
                .map(|value| integer(value) - &one),
            one,
        }
    }

    fn best(&self, sides: &[Side; 2], turn: Turn, roll: usize, cube: Cube) -> u32 {
        let results = sides[turn.roller]
            .results(turn.places[turn.roller], roll)
            .iter()
            .copied();
        results
            .min_by_key(|&result| self.stored(turn.after(result))[cube.turned() as usize])
            .unwrap_or(0)
    }

    fn value(&self, turn: Turn, cube: Cube) -> Integer {
        integer(self.stored(turn)[cube as usize]) - integer(self.one)
    }
}

/// Every race between a position of the first side, which rolls, and one of the second.
pub(crate) struct TwoSided {
    pub(super) sides: [Side; 2],
    pub(super) table: Box<dyn Solved>,
    pub(super) context: Context,
}

impl TwoSided {
    /// The positions that this race can lead to.
    pub(crate) fn of_race(roller: Position, opponent: Position, context: &Context) -> Result<Self> {
        let (first, second) = rayon::join(
            || Side::reachable_from(roller, context),
            || Side::reachable_from(opponent, context),
        );
        Self::new(first?, second?, context)
    }

    pub(crate) fn of_all(checkers: usize, context: &Context) -> Result<Self> {
        Self::new(Position::all(checkers), Position::all(checkers), context)
    }

    fn new(first: Vec<Position>, second: Vec<Position>, context: &Context) -> Result<Self> {
        let pairs = first.len() as u128 * second.len() as u128;
        let require = |words: usize| {
            context.require_memory(pairs * 64 * words as u128, || {
                format!("a table of {pairs} pairs of positions")
            })
        };
        require(2)?;
        let (first, second) =
            rayon::join(|| Side::new(first, context), || Side::new(second, context));
        let sides = [first?, second?];
        // A game ends within so many rolls, whoever starts. A sum over the rolls is at most 72 times the scale.
        let rolls = (sides[0].longest + sides[1].longest)
            .saturating_sub(1)
            .min(2 * sides[0].longest.min(sides[1].longest));
        let words =
            (Integer::from(Integer::u_pow_u(36, rolls as u32)) * 72u32).significant_digits::<u64>();
        require(words)?;
        let table = match words {
            ..=2 => Table::<128, 2>::solve(&sides, rolls, context)?,
            3 => Table::<192, 3>::solve(&sides, rolls, context)?,
            4 => Table::<256, 4>::solve(&sides, rolls, context)?,
            _ => Table::<384, 6>::solve(&sides, rolls, context)?,
        };
        Ok(Self {
            sides,
            table,
            context: context.clone(),
        })
    }

    /// The first side's positions that have a checker, by their indices.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.sides[0].positions[1..]
    }

    pub(super) fn turn(&self, roller: Position, opponent: Position) -> Turn {
        Turn {
            roller: 0,
            places: [self.sides[0].place(roller), self.sides[1].place(opponent)],
        }
    }

    pub(crate) fn equities(&self, roller: Position, opponent: Position) -> Equities {
        self.table
            .equities(&self.sides, self.turn(roller, opponent))
    }

    /// The equity of the player who has just moved to `own`.
    pub(crate) fn after_play(&self, own: Position, opponent: Position, cube: Cube) -> Rational {
        let turn = Turn {
            roller: 1,
            ..self.turn(own, opponent)
        };
        (
            -self.table.value(turn, cube.turned()),
            self.table.equities(&self.sides, turn).one,
        )
            .into()
    }

    /// `fold` over every race in which both have a checker: one result for each of the roller's positions.
    pub(super) fn by_roller<T: Default + Send>(
        &self,
        fold: impl Fn(&mut T, [Position; 2], Equities) + Sync,
    ) -> Result<Vec<T>> {
        let of_roller = |first: usize| {
            self.context.poll()?;
            let mut result = T::default();
            for (second, &opponent) in self.sides[1].positions.iter().enumerate().skip(1) {
                let equities = self.table.equities(
                    &self.sides,
                    Turn {
                        roller: 0,
                        places: [first, second],
                    },
                );
                fold(
                    &mut result,
                    [self.sides[0].positions[first], opponent],
                    equities,
                );
            }
            Ok(result)
        };
        (1..self.sides[0].positions.len())
            .into_par_iter()
            .map(of_roller)
            .collect()
    }

    /// The sums of each equity over those races.
    pub(crate) fn sums(&self) -> Result<Equities> {
        let add = |sums: &mut [Integer; 4], terms: [Integer; 4]| {
            sums.iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += term)
        };
        let mut total = self.equities(Position::default(), Position::default());
        total.numerators = Default::default();
        self.by_roller(|sums, _, equities| add(sums, equities.numerators))?
            .into_iter()
            .for_each(|sums| add(&mut total.numerators, sums));
        Ok(total)
    }
}
