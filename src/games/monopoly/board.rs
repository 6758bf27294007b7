//! The board, and its Markov chain.

use rug::Integer;

use crate::chain::{Chain, Distribution};
use crate::games::dice::{Dice, Law};
use crate::linalg::Method;
use crate::linalg::sparse::MOST_ROWS;
use crate::number::Whole;
use crate::number::decimal::{in_brief, power_of_ten};
use crate::runtime::error::{Error, Result};
use crate::runtime::memory;

const MOST_SIZE_EXPONENT: usize = 100;

/// A number of squares, and the dice that move the token.
#[derive(Clone, Debug)]
pub struct CornerBoard {
    squares: Integer,
    dice: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Upper,
    Jail,
    Lower,
}

impl Region {
    pub(crate) const ALL: [Self; 3] = [Self::Upper, Self::Jail, Self::Lower];

    pub(crate) fn of(square: usize, squares: usize) -> Self {
        let jail = squares / 4;
        match square {
            _ if square == jail => Self::Jail,
            _ if jail < square && square < 3 * jail => Self::Upper,
            _ => Self::Lower,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|region| region.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Upper => "upper",
            Self::Jail => "jail",
            Self::Lower => "lower",
        }
    }
}

/// The law of a roll that is not 0. A roll of 0 only delays the token, so the long-run shares
/// depend on this law alone. `None` if the token never moves.
pub(super) fn moving_law(dice: &Dice) -> Option<Law> {
    Law::new(
        dice.law()
            .weights
            .iter()
            .filter(|(step, _)| *step > 0)
            .cloned(),
    )
}

/// The greatest common divisor of the steps.
pub(super) fn common_factor(steps: &Law) -> u64 {
    let common = steps
        .weights
        .iter()
        .fold(Integer::new(), |common, (step, _)| {
            common.gcd(&(*step).into())
        });
    common.to_u64_wrapping()
}

impl CornerBoard {
    /// # Errors
    /// [`Error::Input`] unless `squares` is a positive multiple of 4; [`Error::Limit`] past 10^100.
    pub fn new(squares: impl Into<Integer>, dice: Dice) -> Result<Self> {
        let squares: Integer = squares.into();
        let shown = || in_brief(&squares.clone().into());
        if squares > power_of_ten(MOST_SIZE_EXPONENT) {
            return Err(Error::Limit(format!(
                "{} squares are past the limit; use at most 10^{MOST_SIZE_EXPONENT}",
                shown()
            )));
        }
        if !squares.is_positive() || !squares.is_divisible_u(4) {
            let above = (squares.clone() / 4u32 + 1u32).max(1.into()) * 4u32;
            return Err(Error::Input(format!(
                "a board cannot have {} squares: its four corners need a positive multiple of 4, such as {above}",
                shown()
            )));
        }
        Ok(Self { squares, dice })
    }

    /// The number of squares.
    pub fn squares(&self) -> &Integer {
        &self.squares
    }

    /// The dice.
    pub fn dice(&self) -> &Dice {
        &self.dice
    }

    /// Whether no roll carries the token over half the board: 12w ≤ n for w ordinary dice.
    pub(crate) fn meets_papers_condition(&self) -> bool {
        self.squares >= 2 * self.dice.max()
    }

    /// The number of squares, if a chain of that size can be held.
    pub(crate) fn states(&self) -> Result<usize> {
        let moves = self
            .squares
            .clone()
            .min(self.dice.law().weights.len().into())
            * &self.squares;
        // A move is a column and a weight, held by rows and by columns.
        let bytes = moves * (2 * (4 + size_of::<Whole>()));
        memory::require(bytes.to_u128().unwrap_or(u128::MAX), || {
            self.describe_work()
        })?;
        let too_many = || {
            Error::Limit(format!(
                "a chain has at most {MOST_ROWS} states; use fewer squares"
            ))
        };
        self.squares
            .to_usize()
            .filter(|&states| states <= MOST_ROWS)
            .ok_or_else(too_many)
    }

    fn describe_work(&self) -> String {
        format!("solving all {} squares with {}", self.squares, self.dice)
    }

    /// The chain whose state i is square i. Nothing moves to Go To Jail.
    ///
    /// # Errors
    /// [`Error::Limit`] if it does not fit in memory.
    pub fn chain(&self) -> Result<Chain> {
        self.chain_in().map_err(Error::flattened)
    }

    pub(crate) fn chain_in(&self) -> Result<Chain> {
        let squares = self.states()?;
        let laps_removed = self
            .dice
            .law()
            .weights
            .iter()
            .map(|(step, weight)| (step % squares as u64, weight.clone()));
        let steps = Law::new(laps_removed).expect("the dice have an outcome");
        let (jail, go_to_jail) = (squares / 4, squares / 4 * 3);
        let weights: Vec<Whole> = steps
            .weights
            .iter()
            .map(|(_, weight)| weight.clone().into())
            .collect();
        let (mut chain, mut row) = (Chain::empty(), Vec::new());
        for square in 0..squares {
            let landings = steps
                .weights
                .iter()
                .map(|(step, _)| (square + *step as usize) % squares);
            row.extend(
                landings
                    .map(|to| if to == go_to_jail { jail } else { to })
                    .zip(weights.iter().cloned()),
            );
            chain.push_weights(&mut row);
        }
        Ok(chain)
    }

    /// Each square's long-run share of the time, for a token that starts on Go. Unless the faces
    /// share a factor this is the chain's only stationary distribution.
    ///
    /// ```
    /// use markovq::monopoly::CornerBoard;
    /// use markovq::{Method, Rational};
    ///
    /// let shares = CornerBoard::new(4, "1d2".parse()?)?.stationary(Method::Auto)?;
    /// assert_eq!(shares.probability(0), Rational::from((1, 6)));
    /// # Ok::<(), markovq::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`] if the answer does not fit in memory.
    pub fn stationary(&self, method: Method) -> Result<Distribution> {
        self.stationary_in(method).map_err(Error::flattened)
    }

    pub(crate) fn stationary_in(&self, method: Method) -> Result<Distribution> {
        self.require_room_for_shares()?;
        let chain = self.chain_in()?;
        // Modulo n/2 the token makes a plain walk on a subgroup. If that holds the jail, every
        // square that it visits leads to the jail; if not, it never jumps. So Go leads to one class.
        let reached = chain.reachable_from([0]);
        let mut classes = chain.closed_classes();
        classes.retain(|class| reached[class[0]]);
        match &classes[..] {
            [class] => chain.stationary_of_class(class, method, crate::runtime::process_context()),
            _ => Err(Error::FailedCheck(
                "Go leads to several closed classes".into(),
            )),
        }
    }

    /// The greatest common divisor of n/2 and the faces. The token stays on its multiples.
    fn lattice(&self) -> Integer {
        let factor = moving_law(&self.dice).map_or(0, |steps| common_factor(&steps));
        (self.squares.clone() / 2u32).gcd(&factor.into())
    }

    /// Whether other starts than Go can lead to other long-run shares.
    pub(crate) fn has_several_classes(&self) -> bool {
        self.lattice() != 1
    }

    /// The denominator is about W^(n/2), for dice with W equally likely ways. Cancellation can
    /// shorten it, so only half of that length is counted, and none where the walk is degenerate.
    pub(crate) fn require_room_for_shares(&self) -> Result<()> {
        let states = self.states()?;
        let lattice = self.lattice().to_usize_wrapping();
        let reaches_jail = (states / 4).is_multiple_of(lattice);
        let Some(steps) =
            moving_law(&self.dice).filter(|_| reaches_jail && self.meets_papers_condition())
        else {
            return Ok(());
        };
        let visited = (states / lattice) as u128;
        let bits = visited / 2 * (steps.total.significant_digits::<bool>() as u128 - 1);
        memory::require(visited * bits / 16, || self.describe_work())
    }
}
