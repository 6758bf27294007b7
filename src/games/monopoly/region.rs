//! The three parts of a ring.

/// A part of the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    /// The squares after the jail and before Go To Jail.
    Upper,
    /// The jail.
    Jail,
    /// All other squares.
    Lower,
}

impl Region {
    /// The three regions, whose shares sum to 1.
    pub const ALL: [Self; 3] = [Self::Upper, Self::Jail, Self::Lower];

    /// `upper`, `jail` or `lower`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Upper => "upper",
            Self::Jail => "jail",
            Self::Lower => "lower",
        }
    }

    /// The region of `square` in the corner model.
    pub(crate) fn of(square: usize, squares: usize) -> Self {
        let jail = squares / 4;
        match square {
            _ if square == jail => Self::Jail,
            _ if jail < square && square < 3 * jail => Self::Upper,
            _ => Self::Lower,
        }
    }

    /// Its squares in the corner model, ascending.
    pub(super) fn members(self, squares: usize) -> impl Iterator<Item = usize> {
        (0..squares).filter(move |&square| Self::of(square, squares) == self)
    }
}
