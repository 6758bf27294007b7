//! The variance of a race's result. Where two choices tie, it depends on which is made: here a
//! player does not double, takes, and plays to the lowest index.

use foldhash::HashMap;
use rug::{Integer, Rational};

use super::two_sided::Turn;
use super::{Cube, Position, Roll, TwoSided};
use crate::runtime::error::Result;

/// The numerators of mean squares, per unit of the cube squared.
struct Squares<'a> {
    race: &'a TwoSided,
    one: Integer,
    known: HashMap<(Turn, Cube), Integer>,
}

impl Squares<'_> {
    /// Before the roller has decided whether to double.
    fn of(&mut self, turn: Turn, cube: Cube) -> Result<Integer> {
        if turn.places.contains(&0) || cube == Cube::Absent {
            return Ok(self.one.clone());
        }
        if let Some(known) = self.known.get(&(turn, cube)) {
            return Ok(known.clone());
        }
        let TwoSided {
            sides,
            table,
            context,
        } = self.race;
        context.poll()?;
        let equities = (cube != Cube::Opponents).then(|| table.equities(sides, turn));
        let square = match equities.filter(|equities| equities.doubling_gain(cube).is_positive()) {
            Some(equities) if equities.taking_gain().is_negative() => self.one.clone(),
            Some(_) => self.of(turn, Cube::Opponents)? * 4u32,
            None => {
                let mut sum = Integer::new();
                for (number, roll) in Roll::all().enumerate() {
                    let next = turn.after(table.best(sides, turn, number, cube));
                    sum += self.of(next, cube.turned())? * roll.ways();
                }
                sum.div_exact_u(36)
            }
        };
        self.known.insert((turn, cube), square.clone());
        Ok(square)
    }
}

impl TwoSided {
    /// With the right cube action in this turn too.
    pub(crate) fn variance(
        &self,
        roller: Position,
        opponent: Position,
        cube: Cube,
    ) -> Result<Rational> {
        let (turn, one) = (
            self.turn(roller, opponent),
            self.equities(roller, opponent).one,
        );
        let square = Squares {
            race: self,
            one: one.clone(),
            known: HashMap::default(),
        }
        .of(turn, cube)?;
        Ok(Rational::from((square, &one))
            - Rational::from((self.table.value(turn, cube), one)).square())
    }
}
