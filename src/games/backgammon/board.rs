//! Any position of both sides, from counts of checkers or from a Position ID.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use rug::{Integer, Rational};

use super::checkers::{BAR, Checkers, Sides, mirrored};
use super::match_id::MatchId;
use super::moves::Played;
use super::notation::written;
use super::position::{MAX_CHECKERS, POINTS, Position, read_counts, require_one_side};
use super::roll::Roll;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Player {
    /// The one whose turn it is, and who may double.
    Roller,
    /// The other.
    Opponent,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::Roller, Self::Opponent];
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Roller => "the roller",
            Self::Opponent => "the opponent",
        })
    }
}

/// Both sides' checkers, anywhere on the board.
///
/// It is read from a Position ID of GNU Backgammon, which a colon and a Match ID may follow. The
/// counts of one side, as [`Board::from_counts`] reads them, give a board with no opponent. It prints
/// as its Position ID.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub(crate) sides: Sides,
    pub(crate) match_id: Option<MatchId>,
}

/// A legal way to play a roll. It prints as players write it, such as `bar/21* 13/7(2)`.
#[derive(Clone, Debug)]
pub struct LegalPlay {
    notation: String,
    /// Its result, with the other side to roll.
    pub after: Board,
}

impl LegalPlay {
    pub(super) fn new(before: &Sides, play: &Played) -> Self {
        Self {
            notation: written(before, play),
            after: play.after.into(),
        }
    }
}

impl fmt::Display for LegalPlay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.notation)
    }
}

/// The legal ways to place both sides' checkers, whatever the turn and the cube, and whether or not
/// a game can reach them.
pub fn legal_positions() -> Integer {
    let choose = |all: usize, some: usize| Integer::from(all).binomial(some as u32);
    let mut sum = Integer::new();
    // One side holds exactly `held` points, and the other may use the rest, its bar and its tray.
    for held in 0..=MAX_CHECKERS {
        let first_side = choose(24, held) * choose(MAX_CHECKERS + 1, held + 1);
        sum += first_side * choose(MAX_CHECKERS + 25 - held, MAX_CHECKERS);
    }
    sum
}

/// An ID has the opponent's places and then the roller's: for each, a 1 for each checker and a 0.
fn read_id(text: &str) -> Result<[[u8; BAR]; 2]> {
    let malformed =
        |why: &str| Error::input(format!("{} is not a Position ID: {why}", quoted(text)));
    let base64 = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let bytes = base64.decode(text.trim()).unwrap_or_default();
    if bytes.len() != 10 {
        return Err(malformed(
            "one has 14 characters of Base64, as 4HPwATDgc/ABMA does; or write counts, as in \
             2,2,2,3,3,3",
        ));
    }
    let (mut sides, mut place) = ([[0; BAR]; 2], 0);
    for bit in 0..80 {
        if bytes[bit / 8] >> (bit % 8) & 1 == 0 {
            place += 1;
        } else if place < 2 * BAR {
            sides[1 - place / BAR][place % BAR] += 1;
        } else {
            return Err(malformed("it has checkers after the last point"));
        }
    }
    let [roller, opponent] = sides.map(|side| side.iter().sum::<u8>());
    require_one_side(text, roller.max(opponent).into())?;
    Ok(sides)
}

impl From<Sides> for Board {
    fn from(sides: Sides) -> Self {
        Self {
            sides,
            match_id: None,
        }
    }
}

impl Board {
    /// From the roller's counts and then the opponent's.
    fn new(counts: [[u8; BAR]; 2], match_id: Option<MatchId>) -> Result<Self> {
        let [roller, opponent] = counts.map(|counts| Checkers::new(&counts, MAX_CHECKERS));
        let shared = roller.held & mirrored(opponent.held);
        if shared != 0 {
            let point = shared.trailing_zeros();
            let why = format!("both sides have checkers on the roller's point {point}");
            return Err(Error::input(why));
        }
        let sides = Sides { roller, opponent };
        Ok(Self { sides, match_id })
    }

    /// The start of a game.
    pub fn opening() -> Self {
        Sides::opening().into()
    }

    /// Two sides that are bearing off.
    pub fn from_positions(roller: Position, opponent: Position) -> Self {
        let [roller, opponent] =
            [roller, opponent].map(|side| Checkers::new(&side.0, MAX_CHECKERS));
        Sides { roller, opponent }.into()
    }

    /// Reads each side's checkers from its own point 1, as in `0,0,0,0,0,5,0,3`. A side lists at
    /// least six points, and its 25th place is the bar. It fails if a list is malformed or has too
    /// many checkers, or both sides are on one point.
    pub fn from_counts(roller: &str, opponent: &str) -> Result<Self> {
        Self::new([read_counts(roller)?, read_counts(opponent)?], None)
    }

    /// What a Match ID says that the answers about the checkers leave out.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        Notice::each(self.match_id.iter().map(MatchId::notice))
    }

    /// Whether a Match ID says that the game is part of a match.
    pub(crate) fn is_in_match(&self) -> bool {
        self.match_id.is_some_and(|id| id.match_length() > 0)
    }

    pub(crate) fn side(&self, player: Player) -> &Checkers {
        [&self.sides.roller, &self.sides.opponent][player as usize]
    }

    /// The pip count of `player`.
    pub fn pips(&self, player: Player) -> usize {
        self.side(player).pips()
    }

    /// Whether a checker has still to pass one of the other side.
    pub(crate) fn has_contact(&self) -> bool {
        self.sides.has_contact()
    }

    /// One play for each legal result of `roll`. There is none if the roll cannot be played.
    ///
    /// ```
    /// let opening = markovq::backgammon::Board::opening();
    /// let plays = opening.plays("6-5".parse()?);
    /// assert_eq!((plays.len(), plays[0].to_string()), (7, "24/13".into()));
    /// # Ok::<(), markovq::Error>(())
    /// ```
    pub fn plays(&self, roll: Roll) -> Vec<LegalPlay> {
        let plays = self.sides.plays(roll).into_iter();
        let moving = plays.filter(|play| !play.steps().is_empty());
        Vec::from_iter(moving.map(|play| LegalPlay::new(&self.sides, &play)))
    }

    /// The probability that the roll has a legal play that hits.
    pub fn hit(&self) -> Rational {
        let hits = |play: &Played| self.sides.hits(play) != 0;
        let rolls = Roll::all().filter(|&roll| self.sides.plays(roll).iter().any(hits));
        (rolls.map(Roll::ways).sum::<usize>(), 36).into()
    }

    /// Refuses a game that is over, or that can never go on.
    pub(crate) fn require_play(&self) -> Result<()> {
        if let Some(player) = Player::BOTH
            .into_iter()
            .find(|&player| self.pips(player) == 0)
        {
            return Err(game_over(player));
        }
        let can_move = |sides: Sides| (1..=6).any(|die| sides.steps(die).next().is_some());
        if can_move(self.sides) || can_move(self.sides.turned()) {
            return Ok(());
        }
        Err(Error::input(
            "neither side can ever move, so the game has no end",
        ))
    }

    /// Whether both sides have a checker, and there is no contact.
    pub fn is_race(&self) -> bool {
        !self.has_contact() && Player::BOTH.iter().all(|&player| self.pips(player) > 0)
    }

    /// The checkers of `player`, who is bearing off. It fails if there is contact, or the player
    /// has a checker outside the home board.
    pub fn position(&self, player: Player) -> Result<Position> {
        if self.has_contact() {
            let why = "the position has contact, and so no exact value within reach";
            return Err(Error::input(why));
        }
        let point = self.side(player).rearmost();
        if point > POINTS {
            let why = format!("{player} has a checker on point {point}, outside the home board");
            return Err(Error::input(why));
        }
        Ok(self.side(player).home_board())
    }
}

pub(super) fn game_over(winner: Player) -> Error {
    Error::input(format!("{winner} has no checker, so the game is over"))
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut key, mut bit) = (0u128, 0);
        for count in [self.sides.opponent.counts(), self.sides.roller.counts()].concat() {
            key |= ((1 << count) - 1) << bit;
            bit += count + 1;
        }
        out.write_str(&STANDARD_NO_PAD.encode(&key.to_le_bytes()[..10]))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (checkers, match_id) = match text.split_once(':') {
            Some((checkers, rest)) => (checkers, Some(MatchId::read(rest)?)),
            None => (text, None),
        };
        let sides = if checkers.contains(',') {
            [read_counts(checkers)?, [0; BAR]]
        } else {
            read_id(checkers)?
        };
        Self::new(sides, match_id)
    }
}
