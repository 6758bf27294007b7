//! The winning chances at which to take and to double, for money and in a match.

use rug::Rational;

use super::MatchTable;
use crate::runtime::error::{Error, Result};

/// Of one player's wins, the shares that are at least gammons, and that are backgammons.
pub(crate) struct Gammons(pub(crate) Rational, pub(crate) Rational);

/// The points that the taker and the doubler need, and the cube before the double.
pub(crate) struct Score {
    pub(crate) taker: i64,
    pub(crate) doubler: i64,
    pub(crate) cube: i64,
}

pub(crate) struct TakePoints {
    /// The taker's chance at which taking and passing are equal, if the cube is never used again.
    pub(crate) dead: Rational,
    /// The doubler's chance at which a taken double equals none, if the cube is never used again.
    pub(crate) double: Rational,
    /// What a gammon on the doubled cube adds to a win, in units of a loss turned into a win: the
    /// taker's, then the doubler's.
    pub(crate) gammon_prices: [Rational; 2],
}

impl Gammons {
    /// The mean of `value`, which is given the size of the win.
    fn mean(&self, value: impl Fn(i64) -> Result<Rational>) -> Result<Rational> {
        let shares = [
            1u32 - self.0.clone(),
            self.0.clone() - &self.1,
            self.1.clone(),
        ];
        (1..)
            .zip(shares)
            .map(|(size, share)| Ok(value(size)? * share))
            .sum()
    }

    fn size(&self) -> Rational {
        self.0.clone() + &self.1 + 1u32
    }
}

impl TakePoints {
    /// For money: (L − 1/2)/(W + L + x/2), where x is the life of the cube.
    pub(crate) fn with_cube_life([taker, doubler]: &[Gammons; 2], life: &Rational) -> Rational {
        (doubler.size() - Rational::from((1, 2)))
            / (taker.size() + doubler.size() + life.clone() / 2u32)
    }

    pub(crate) fn for_money(gammons: &[Gammons; 2]) -> Result<Self> {
        Self::new(gammons, |points| Ok(points.into()))
    }

    /// If a player needs one point, the Crawford game is over, as it has no cube.
    pub(crate) fn in_match(
        gammons: &[Gammons; 2],
        &Score {
            taker,
            doubler,
            cube,
        }: &Score,
        table: &MatchTable,
    ) -> Result<Self> {
        let is_after_crawford = taker.min(doubler) == 1;
        Self::new(gammons, |points| {
            table.chance(
                taker - cube * points.max(0),
                doubler + cube * points.min(0),
                is_after_crawford,
            )
        })
    }

    /// `worth` is to the taker, of winning some multiple of the cube.
    fn new(
        [taker, doubler]: &[Gammons; 2],
        worth: impl Fn(i64) -> Result<Rational>,
    ) -> Result<Self> {
        let ratio = |top: Rational, bottom: Rational| match bottom.is_positive() {
            true => Ok(top / bottom),
            false => Err(Error::Input(
                "by this table, winning a game or doubling changes nothing at this score".into(),
            )),
        };
        let [won, won_doubled] = [1, 2].map(|stake| taker.mean(|size| worth(stake * size)));
        let [lost, lost_doubled] = [1, 2].map(|stake| doubler.mean(|size| worth(-stake * size)));
        let (won_doubled, lost_doubled) = (won_doubled?, lost_doubled?);
        let (risk, gain, swing) = (
            won_doubled.clone() - won?,
            lost? - &lost_doubled,
            worth(2)? - worth(-2)?,
        );
        Ok(Self {
            dead: ratio(worth(-1)? - &lost_doubled, won_doubled - &lost_doubled)?,
            double: ratio(risk.clone(), risk + gain)?,
            gammon_prices: [
                ratio(worth(4)? - worth(2)?, swing.clone())?,
                ratio(worth(-2)? - worth(-4)?, swing)?,
            ],
        })
    }
}
