//! The questions about a race of two bear-offs.

use rug::Rational;

use super::board::{Player, game_over};
use super::cube::{Action, Cube, Decision, Equities};
use super::one_sided::OneSidedDatabase;
use super::play::{self, Play};
use super::position::{MAX_CHECKERS, Position};
use super::race_table::{self, RaceTable};
use super::roll::Roll;
use super::side::{Turn, reachable_from};
use super::variance::variance;
use crate::number::Value;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context, Notice};

/// Two sides bearing off for money, with best play and best use of the cube by both.
///
/// The first question solves every pair of positions that the race can reach, at 128 to 384 bytes
/// a pair. Its methods fail only if the context stops that work, or has too little memory for it.
/// [`RaceQuantity::OneSidedWin`] needs little.
#[derive(Debug)]
pub struct Race {
    /// The roller's first.
    pub(crate) positions: [Position; 2],
    /// With the equities of the race itself.
    table: Cached<(Box<dyn RaceTable>, Equities)>,
    context: Context,
}

/// What [`Race::value`] gives and [`Race::certify`] proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RaceQuantity {
    /// [`Race::win`]
    Win,
    /// The roller's probability of winning if each side plays for the fewest rolls, whatever the
    /// other has. This is not two-sided best play.
    OneSidedWin,
    /// One of [`Race::equities`].
    Equity(Cube),
    /// The variance of the result, with the right cube action in this turn too. In a tie a player
    /// does not double, takes, and plays to the lowest [index](Position::index).
    Variance(Cube),
    /// [`Race::gain`], whose sign is [`Race::action`].
    Gain(Decision),
    /// The plays of a roll that tie for the best without a cube.
    BestPlays(Roll),
}

impl Race {
    /// The race in which `roller` is to roll. It solves nothing yet. It fails if a side has no
    /// checker.
    pub fn new(roller: Position, opponent: Position, context: &Context) -> Result<Self> {
        let positions = [roller, opponent];
        for (player, position) in Player::BOTH.into_iter().zip(positions) {
            if position.is_finished() {
                return Err(game_over(player));
            }
        }
        Ok(Self {
            positions,
            table: Cached::default(),
            context: context.clone(),
        })
    }

    /// What the answers leave out: a gammon, where one is still possible.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        let has_all = |side: &Position| side.checkers() == MAX_CHECKERS;
        let gammon =
            "a side has borne off no checker, so a gammon is still possible; it is left out";
        Notice::each(self.positions.iter().any(has_all).then_some(gammon))
    }

    /// Whether the other side may finish before one side is sure to have borne off a checker. The
    /// equities, which leave gammons out, are then not those of a game for money.
    pub(crate) fn risks_gammon(&self) -> bool {
        let risks = |side: usize| {
            let (position, opponent) = (self.positions[side], self.positions[1 - side]);
            let bears_off = |roll| {
                let results = position.results(roll);
                results.iter().any(|left| left.checkers() < MAX_CHECKERS)
            };
            // Two rolls always bear off a checker, and no roll bears off more than four.
            let rolls_needed = || if Roll::all().all(bears_off) { 1 } else { 2 };
            position.checkers() == MAX_CHECKERS
                && opponent.checkers() <= 4 * (rolls_needed() + side - 1)
        };
        risks(0) || risks(1)
    }

    fn table(&self) -> Result<&(Box<dyn RaceTable>, Equities)> {
        self.table.get(|| {
            let [roller, opponent] = self.positions;
            let (first, second) = rayon::join(
                || reachable_from(roller, &self.context),
                || reachable_from(opponent, &self.context),
            );
            let table = race_table::solve(first?, second?, &self.context)?;
            let equities = table.equities(table.turn(roller, opponent));
            Ok((table, equities))
        })
    }

    /// The roller's equities with no double in this turn.
    pub fn equities(&self) -> Result<&Equities> {
        Ok(&self.table()?.1)
    }

    /// The roller's probability of winning without a cube.
    pub fn win(&self) -> Result<Rational> {
        Ok(self.equities()?.win())
    }

    /// What yes gains over no for the player who decides, per unit of the cube. A double meets the
    /// better reply.
    pub fn gain(&self, decision: Decision) -> Result<Rational> {
        let equities = self.equities()?;
        Ok((equities.gain(decision), &equities.scale).into())
    }

    /// The right answer to `decision`.
    pub fn action(&self, decision: Decision) -> Result<Action> {
        Ok(self.equities()?.action(decision))
    }

    /// The value of `quantity`.
    pub fn value(&self, quantity: RaceQuantity) -> Result<Value> {
        let ([roller, opponent], context) = (self.positions, &self.context);
        Ok(Value::Exact(match quantity {
            RaceQuantity::Win => self.win()?,
            RaceQuantity::OneSidedWin => {
                let checkers = roller.checkers().max(opponent.checkers());
                OneSidedDatabase::solve(checkers, context)?.win(roller, opponent)?
            }
            RaceQuantity::Equity(cube) => self.equities()?.of(cube),
            RaceQuantity::Variance(cube) => {
                let table = &*self.table()?.0;
                variance(table, table.turn(roller, opponent), cube, context)?
            }
            RaceQuantity::Gain(decision) => self.gain(decision)?,
            RaceQuantity::BestPlays(roll) => return self.plays(roll).map(play::alternatives),
        }))
    }

    /// A play for each result of `roll`, from the best without a cube. Each is worth the equities
    /// of the player who has made it, before the opponent decides whether to double.
    pub fn plays(&self, roll: Roll) -> Result<Vec<Play<Equities>>> {
        let ([roller, opponent], table) = (self.positions, &self.table()?.0);
        let worth = |result: Position| {
            let places = table.turn(result, opponent).places;
            let reply = Turn { roller: 1, places };
            Equities {
                numerators: Cube::ALL.map(|cube| -table.value(reply, cube.turned())),
                scale: table.scale(),
            }
        };
        let cost = |equities: &Equities| -equities.numerator(Cube::Absent).clone();
        Ok(play::ranked(roller, roll, worth, cost))
    }
}
