//! The published boards, reduced to the corner model.

use super::CornerBoard;

/// A published board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edition {
    /// 32 squares, 1d6.
    Fortnite,
    /// 36 squares, 2d6.
    Empire,
    /// 40 squares, 2d6.
    Classic,
    /// 52 squares, 3d6.
    Mega,
}

impl Edition {
    /// From the smallest board up.
    pub const ALL: &[Self] = &[Self::Fortnite, Self::Empire, Self::Classic, Self::Mega];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fortnite => "fortnite",
            Self::Empire => "empire",
            Self::Classic => "classic",
            Self::Mega => "mega",
        }
    }

    pub(crate) fn squares_and_dice(self) -> (u32, &'static str) {
        match self {
            Self::Fortnite => (32, "1d6"),
            Self::Empire => (36, "2d6"),
            Self::Classic => (40, "2d6"),
            Self::Mega => (52, "3d6"),
        }
    }

    /// Its size and its dice.
    pub fn board(self) -> CornerBoard {
        let (squares, dice) = self.squares_and_dice();
        let board = dice
            .parse()
            .and_then(|dice| CornerBoard::new(squares, dice));
        board.expect("each edition is a valid board")
    }
}
