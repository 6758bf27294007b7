//! Where a token that lands on a square comes to rest, after all the cards that it draws.

use std::collections::BTreeMap;

use rug::Rational;

use super::Board;
use crate::runtime::error::{Error, Result};

#[derive(Clone)]
pub(crate) struct Deck {
    pub(crate) name: String,
    /// Where it is drawn from, ascending. No square has two decks.
    pub(crate) squares: Vec<usize>,
    pub(crate) cards: Vec<Card>,
}

#[derive(Clone)]
pub(crate) struct Card {
    /// Positive.
    pub(crate) count: u64,
    pub(crate) effect: Effect,
    pub(crate) rent: Rent,
    /// Where the user wrote it.
    pub(crate) place: String,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Effect {
    Stay,
    Jail,
    /// On to the next of these squares, which are ascending.
    Next(Vec<usize>),
    /// On by this many squares, fewer than the board has.
    Move(usize),
}

/// What is paid on the square that a card leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rent {
    /// This many times its rent.
    Times(u64),
    /// This many times a fresh roll.
    Dice(u64),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Rest(usize, Rent),
    Jail,
}

/// The chances of each end, and of drawing again on each square.
#[derive(Clone, Default)]
struct Draw {
    ends: BTreeMap<End, Rational>,
    again: BTreeMap<usize, Rational>,
}

impl Draw {
    fn add(&mut self, chance: &Rational, other: &Self) {
        other
            .ends
            .iter()
            .for_each(|(end, own)| *self.ends.entry(*end).or_default() += chance.clone() * own);
        other.again.iter().for_each(|(square, own)| {
            *self.again.entry(*square).or_default() += chance.clone() * own
        });
    }
}

impl Board {
    /// Refuses cards that send a token round for ever.
    pub(crate) fn require_cards_to_end(&self) -> Result<()> {
        self.ends().map(drop)
    }

    /// For each square, the chance of each end for a token that lands there.
    pub(super) fn ends(&self) -> Result<Vec<BTreeMap<End, Rational>>> {
        let decks: BTreeMap<usize, &Deck> = self
            .decks
            .iter()
            .flat_map(|deck| deck.squares.iter().map(move |&square| (square, deck)))
            .collect();
        let surely = |end: End| Draw {
            ends: [(end, 1.into())].into(),
            ..Draw::default()
        };
        let land = |square: usize, rent: Rent| match square {
            _ if square == self.go_to_jail => surely(End::Jail),
            _ if decks.contains_key(&square) => Draw {
                again: [(square, 1.into())].into(),
                ..Draw::default()
            },
            _ => surely(End::Rest(square, rent)),
        };
        let mut draws: BTreeMap<usize, Draw> = BTreeMap::new();
        for (&square, deck) in &decks {
            let size: u64 = deck.cards.iter().map(|card| card.count).sum();
            for card in &deck.cards {
                let outcome = match &card.effect {
                    Effect::Stay => surely(End::Rest(square, card.rent)),
                    Effect::Jail => surely(End::Jail),
                    Effect::Next(squares) => land(
                        *squares
                            .iter()
                            .find(|&&next| next > square)
                            .unwrap_or(&squares[0]),
                        card.rent,
                    ),
                    Effect::Move(steps) => land((square + steps) % self.squares.len(), card.rent),
                };
                draws
                    .entry(square)
                    .or_default()
                    .add(&(card.count, size).into(), &outcome);
            }
        }
        // Gauss and Jordan's elimination: each square's draw is solved, and put into all the others.
        for (&square, deck) in &decks {
            let mut own = draws.remove(&square).unwrap_or_default();
            let leaves = Rational::from(1) - own.again.remove(&square).unwrap_or_default();
            if leaves.is_zero() {
                let why = format!(
                    "from square {square}, the cards of {} send a token round for ever; add one that lets it rest",
                    deck.name
                );
                return Err(Error::Input(why).within(&deck.cards[0].place));
            }
            let mut solved = Draw::default();
            solved.add(&leaves.recip(), &own);
            for other in draws.values_mut() {
                other
                    .again
                    .remove(&square)
                    .into_iter()
                    .for_each(|chance| other.add(&chance, &solved));
            }
            draws.insert(square, solved);
        }
        Ok((0..self.squares.len())
            .map(|square| {
                draws
                    .remove(&square)
                    .unwrap_or_else(|| land(square, Rent::Times(1)))
                    .ends
            })
            .collect())
    }
}
