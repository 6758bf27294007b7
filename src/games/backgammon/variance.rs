//! The variance of a race's result. Where two choices tie, it depends on which is made: here a
//! player does not double, takes, and plays to the lowest index.

use foldhash::HashMap;
use rug::{Integer, Rational};

use super::cube::{Action, Cube, Decision};
use super::race_table::RaceTable;
use super::roll::Roll;
use super::side::Turn;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// E[X²] − E[X]², where X is the roller's result with the right cube action in this turn too.
pub(super) fn variance(
    table: &dyn RaceTable,
    turn: Turn,
    cube: Cube,
    context: &Context,
) -> Result<Rational> {
    let mut squares = MeanSquares {
        table,
        one: table.scale(),
        known: HashMap::default(),
        context,
    };
    let mean_square = Rational::from((squares.of(turn, cube)?, table.scale()));
    let mean = Rational::from((table.value(turn, cube), table.scale()));
    Ok(mean_square - mean.square())
}

/// The numerators of E[X²], per unit of the cube squared.
struct MeanSquares<'a> {
    table: &'a dyn RaceTable,
    one: Integer,
    known: HashMap<(Turn, Cube), Integer>,
    context: &'a Context,
}

impl MeanSquares<'_> {
    /// Before the roller has decided whether to double.
    fn of(&mut self, turn: Turn, cube: Cube) -> Result<Integer> {
        if turn.is_over() || cube == Cube::Absent {
            return Ok(self.one.clone());
        }
        if let Some(known) = self.known.get(&(turn, cube)) {
            return Ok(known.clone());
        }
        self.context.poll()?;
        let square = match self.reply_to_double(turn, cube) {
            Some(Action::No) => self.one.clone(),
            Some(Action::Tie | Action::Yes) => self.of(turn, Cube::Opponents)? * 4u32,
            None => {
                let mut sum = Integer::new();
                for (number, roll) in Roll::all().enumerate() {
                    let next = self.table.after_best_play(turn, number, cube);
                    sum += self.of(next, cube.turned())? * roll.ways();
                }
                sum.div_exact_u(36)
            }
        };
        self.known.insert((turn, cube), square.clone());
        Ok(square)
    }

    /// Whether the opponent takes, if the roller doubles.
    fn reply_to_double(&self, turn: Turn, cube: Cube) -> Option<Action> {
        let decision = match cube {
            Cube::Centred => Decision::Double,
            Cube::Owned => Decision::Redouble,
            Cube::Absent | Cube::Opponents => return None,
        };
        let equities = self.table.equities(turn);
        (equities.action(decision) == Action::Yes).then(|| equities.action(Decision::Take))
    }
}
