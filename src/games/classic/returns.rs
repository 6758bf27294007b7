//! What each property and each group earns, at each level of building.

use rug::{Integer, Rational};

use super::{Board, Game, Kind, Property};
use crate::runtime::error::Result;

/// The number of houses that a hotel stands for.
const HOTEL: usize = 5;

/// A property, or a whole group, at one level.
pub(crate) struct Holding {
    /// `None` for a group.
    pub(crate) square: Option<usize>,
    pub(crate) group: String,
    pub(crate) level: String,
    /// The price, and the houses.
    pub(crate) outlay: Integer,
    /// Each square, with the rent on its deed.
    pub(crate) deeds: Vec<(usize, u64)>,
    /// It has one more house on each square than the holding before it.
    pub(crate) adds_houses: bool,
}

/// Each level's name, its houses, and the rent on the deed. A whole group doubles a bare street's.
fn levels(property: &Property) -> Vec<(String, usize, u64)> {
    let rents = property.rents.iter().copied().enumerate();
    if property.kind != Kind::Street {
        return rents
            .map(|(others, rent)| (format!("own{}", others + 1), 0, rent))
            .collect();
    }
    let built = rents.skip(1).map(|(houses, rent)| {
        (
            if houses == HOTEL {
                "hotel".into()
            } else {
                format!("{houses}h")
            },
            houses,
            rent,
        )
    });
    [
        ("single".into(), 0, property.rents[0]),
        ("group".into(), 0, 2 * property.rents[0]),
    ]
    .into_iter()
    .chain(built)
    .collect()
}

impl Holding {
    /// The properties in the board's order, then the groups. The levels of each are ascending.
    pub(crate) fn all(board: &Board) -> Vec<Self> {
        let of = |square: Option<usize>, members: &[(usize, &Property)], level: usize| {
            let (name, houses, _) = levels(members[0].1).swap_remove(level);
            Self {
                square,
                group: members[0].1.group.clone(),
                level: name,
                outlay: members
                    .iter()
                    .map(|(_, own)| Integer::from(own.house) * houses + own.price)
                    .sum(),
                deeds: members
                    .iter()
                    .map(|(square, own)| (*square, levels(own)[level].2))
                    .collect(),
                adds_houses: houses > 0,
            }
        };
        let (mut alone, mut groups) = (Vec::new(), Vec::new());
        for (square, property) in board.properties() {
            let count = levels(property).len();
            alone.extend((0..count).map(|level| of(Some(square), &[(square, property)], level)));
            let members: Vec<_> = board
                .properties()
                .filter(|(_, other)| other.group == property.group)
                .collect();
            let first_level = if property.kind == Kind::Street {
                1
            } else {
                count - 1
            };
            groups.extend(
                (first_level..count)
                    .filter(|_| members[0].0 == square)
                    .map(|level| of(None, &members, level)),
            );
        }
        alone.into_iter().chain(groups).collect()
    }
}

/// The returns on some holdings, in their order.
pub(crate) struct Returns {
    /// For each roll of one opponent.
    pub(crate) rents: Vec<Rational>,
    /// The rolls that repay the outlay; `None` for never.
    pub(crate) recoups: Vec<Option<Rational>>,
    /// The rolls in which the last house on each square repays itself; `None` for never.
    pub(crate) house_recoups: Vec<Option<Rational>>,
    /// From 1, by the rolls that repay the outlay, among the properties or among the groups.
    pub(crate) ranks: Vec<usize>,
}

impl Returns {
    /// `holdings` are [`Holding::all`] of the game's board.
    pub(crate) fn new(game: &Game, holdings: &[Holding]) -> Result<Self> {
        let traffic = game.traffic()?;
        let of_deed = |&(square, rent): &(usize, u64)| {
            let (own, kind) = (
                &traffic[square],
                game.board.squares[square]
                    .property
                    .as_ref()
                    .map(|property| property.kind),
            );
            Rational::from(rent)
                * if kind == Some(Kind::Utility) {
                    &own.pips
                } else {
                    &own.landings
                }
                + &own.fixed
        };
        let rents: Vec<Rational> = holdings
            .iter()
            .map(|holding| holding.deeds.iter().map(of_deed).sum())
            .collect();
        let rolls = |outlay: Integer, rent: Rational| rent.is_positive().then(|| outlay / rent);
        let recoups: Vec<_> = holdings
            .iter()
            .zip(&rents)
            .map(|(holding, rent)| rolls(holding.outlay.clone(), rent.clone()))
            .collect();
        let of_house = |place: usize| {
            let before = place
                .checked_sub(1)
                .filter(|_| holdings[place].adds_houses)?;
            rolls(
                holdings[place].outlay.clone() - &holdings[before].outlay,
                rents[place].clone() - &rents[before],
            )
        };
        let key = |place: usize| {
            (
                holdings[place].square.is_none(),
                recoups[place].is_none(),
                &recoups[place],
            )
        };
        let mut sorted: Vec<_> = (0..holdings.len()).map(key).collect();
        sorted.sort();
        let rank = |place: usize| {
            sorted.partition_point(|other| *other < key(place))
                - sorted.partition_point(|other| !other.0 & key(place).0)
                + 1
        };
        let (ranks, house_recoups) = (
            (0..holdings.len()).map(rank).collect(),
            (0..holdings.len()).map(of_house).collect(),
        );
        Ok(Self {
            rents,
            recoups,
            house_recoups,
            ranks,
        })
    }
}
