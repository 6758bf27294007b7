//! Any position of both sides, from counts of checkers or from a Position ID.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use rug::Integer;

use super::match_id::MatchId;
use super::position::POINTS;
use super::{MOST_CHECKERS, Position};
use crate::runtime::error::{Error, Result, quoted};

/// The points 1 to 24, and the bar.
const PLACES: usize = 25;

/// One side's checkers, counted from its own home.
pub(super) type Checkers = [u8; PLACES];

#[derive(Clone, Copy)]
pub(crate) struct Board {
    /// The roller's first.
    pub(super) sides: [Checkers; 2],
    /// What followed the Position ID.
    match_id: Option<MatchId>,
}

/// One side has checkers on exactly m points, and the other may use the rest, its bar and its tray.
pub(crate) fn legal_positions() -> Integer {
    let (choose, checkers) = (
        |all: usize, some: usize| Integer::from(all).binomial(some as u32),
        MOST_CHECKERS,
    );
    (0..=checkers)
        .map(|m| choose(24, m) * choose(checkers + 1, m + 1) * choose(checkers + 25 - m, checkers))
        .sum()
}

pub(super) fn pips(checkers: &Checkers) -> usize {
    checkers
        .iter()
        .zip(1..)
        .map(|(&count, point)| usize::from(count) * point)
        .sum()
}

fn too_many(text: &str, count: u128) -> Error {
    Error::Input(format!(
        "{} has {count} checkers on one side, and a side has at most {MOST_CHECKERS}",
        quoted(text)
    ))
}

fn read_counts(text: &str) -> Result<Checkers> {
    let counts: Option<Vec<u64>> = text
        .split(',')
        .map(|count| count.trim().parse().ok())
        .collect();
    let unknown = || {
        Error::Input(format!(
            "{} is not a position; write the checkers on each point from 1, as in 2,2,2,3,3,3",
            quoted(text)
        ))
    };
    let counts = counts
        .filter(|counts| (POINTS..=PLACES).contains(&counts.len()))
        .ok_or_else(unknown)?;
    match counts.iter().map(|&count| u128::from(count)).sum() {
        total if total > MOST_CHECKERS as u128 => Err(too_many(text, total)),
        _ => Ok(std::array::from_fn(|place| {
            counts.get(place).map_or(0, |&count| count as u8)
        })),
    }
}

/// The opponent's places, then the roller's: for each, a 1 for each checker and then a 0.
fn read_id(text: &str) -> Result<[Checkers; 2]> {
    let malformed =
        |why: &str| Error::Input(format!("{} is not a Position ID: {why}", quoted(text)));
    let base64 = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let bytes = base64
        .decode(text.trim())
        .ok()
        .filter(|bytes| bytes.len() == 10);
    let bytes = bytes.ok_or_else(|| {
        malformed("one has 14 characters of Base64, as 4HPwATDgc/ABMA does; or write counts, as in 2,2,2,3,3,3")
    })?;
    let (mut counts, mut place) = ([[0; PLACES]; 2], 0);
    for is_checker in (0..80).map(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1) {
        match (is_checker, place < 2 * PLACES) {
            (true, true) => counts[1 - place / PLACES][place % PLACES] += 1,
            (true, false) => return Err(malformed("it has checkers after the last point")),
            (false, _) => place += 1,
        }
    }
    match counts
        .iter()
        .map(|side| side.iter().map(|&count| u128::from(count)).sum())
        .max()
    {
        Some(most) if most > MOST_CHECKERS as u128 => Err(too_many(text, most)),
        _ => Ok(counts),
    }
}

impl Board {
    pub(crate) fn opening() -> Self {
        let mut side = [0; PLACES];
        [(24, 2), (13, 5), (8, 3), (6, 5)]
            .into_iter()
            .for_each(|(point, count)| side[point - 1] = count);
        Self {
            sides: [side; 2],
            match_id: None,
        }
    }

    pub(super) fn of(positions: [Position; 2]) -> Self {
        Self {
            sides: positions.map(|position| {
                std::array::from_fn(|place| position.0.get(place).copied().unwrap_or(0))
            }),
            match_id: None,
        }
    }

    /// The roller's counts and perhaps the opponent's, or one Position ID, perhaps with `:` and a
    /// Match ID after it.
    pub(crate) fn read(first: &str, second: Option<&str>) -> Result<Self> {
        let (first, match_id) = match first.split_once(':') {
            Some((position, rest)) if second.is_none() => (position, Some(MatchId::read(rest)?)),
            _ => (first, None),
        };
        let sides = match second {
            None if !first.contains(',') => read_id(first)?,
            _ => [
                read_counts(first)?,
                second.map_or(Ok([0; PLACES]), read_counts)?,
            ],
        };
        match (1..PLACES).find(|&point| sides[0][point - 1] > 0 && sides[1][PLACES - 1 - point] > 0)
        {
            Some(point) => Err(Error::Input(format!(
                "both sides have checkers on the roller's point {point}"
            ))),
            None => Ok(Self { sides, match_id }),
        }
    }

    /// What a Match ID says that the answers about the checkers leave out.
    pub(crate) fn notices(&self) -> Vec<String> {
        self.match_id.iter().map(MatchId::notice).collect()
    }

    pub(crate) fn pips(&self) -> [usize; 2] {
        self.sides.each_ref().map(pips)
    }

    /// Whether a checker has still to pass one of the other side.
    pub(crate) fn has_contact(&self) -> bool {
        let [own, other] = self
            .sides
            .map(|side| side.iter().rposition(|&count| count > 0));
        own.zip(other)
            .is_some_and(|(own, other)| own + other + 2 > PLACES)
    }

    /// The position of the roller, 0, or of the opponent, 1.
    pub(crate) fn bearing_off(&self, side: usize) -> Result<Position> {
        let (home, outside) = self.sides[side].split_at(POINTS);
        match outside.iter().rposition(|&count| count > 0) {
            _ if self.has_contact() => Err(Error::Input(
                "the position has contact, and so no exact value within reach; 'backgammon facts' counts its pips"
                    .into(),
            )),
            Some(place) => Err(Error::Input(format!(
                "{} has a checker on point {}, outside the home board; 'backgammon facts' gives the counts for such a race",
                ["the roller", "the opponent"][side],
                POINTS + place + 1
            ))),
            None => Ok(Position(std::array::from_fn(|place| home[place]))),
        }
    }
}
