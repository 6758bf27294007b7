//! Decks and their cards.

#[derive(Clone, Debug)]
pub(crate) struct Deck {
    pub(crate) name: String,
    /// Where it is drawn from, ascending. No square has two decks.
    pub(crate) squares: Vec<usize>,
    pub(crate) cards: Vec<Card>,
}

#[derive(Clone, Debug)]
pub(crate) struct Card {
    /// Positive.
    pub(crate) count: u64,
    pub(crate) effect: Effect,
    pub(crate) rent: Rent,
    /// Where the user wrote it.
    pub(crate) place: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Stay,
    Jail,
    /// On to the next of these squares, which are ascending.
    Next(Vec<usize>),
    /// On by this many squares, fewer than the board has.
    Move(usize),
}

/// What is paid on the square that a card leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rent {
    /// This many times its rent.
    Times(u64),
    /// This many times a fresh roll.
    Dice(u64),
}
