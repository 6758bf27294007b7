//! An edition: its squares, their prices and rents, and its decks.

use super::Deck;
use crate::games::monopoly::Region;

#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) name: String,
    /// The token starts on the first.
    pub(crate) squares: Vec<Square>,
    pub(crate) jail: usize,
    pub(crate) go_to_jail: usize,
    pub(crate) decks: Vec<Deck>,
}

#[derive(Clone)]
pub(crate) struct Square {
    pub(crate) name: String,
    pub(crate) property: Option<Property>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Street,
    Railroad,
    Utility,
}

/// The properties of a group have the same kind, and as many rents.
#[derive(Clone)]
pub(crate) struct Property {
    pub(crate) kind: Kind,
    pub(crate) group: String,
    pub(crate) price: u64,
    pub(crate) house: u64,
    /// For a street, by its houses from none up. For the others, by how many of the group are owned,
    /// from one up; a utility's is for each pip of the roll.
    pub(crate) rents: Vec<u64>,
}

impl Board {
    /// Upper is the squares after the jail and before Go To Jail.
    pub(crate) fn region(&self, square: usize) -> Region {
        let past_jail =
            |square: usize| (square + self.squares.len() - self.jail) % self.squares.len();
        match past_jail(square) {
            0 => Region::Jail,
            steps if steps < past_jail(self.go_to_jail) => Region::Upper,
            _ => Region::Lower,
        }
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = (usize, &Property)> + Clone {
        self.squares
            .iter()
            .enumerate()
            .filter_map(|(square, own)| Some((square, own.property.as_ref()?)))
    }
}
