//! A match equity table from the engine's own model of the cube.

use rug::Rational;

use super::outcomes::Outcomes;
use super::stakes::Stakes;
use crate::games::backgammon::cube::Cube;
use crate::games::backgammon::match_equity::MatchTable;
use crate::runtime::Context;
use crate::runtime::error::Result;

/// Of 1000 games that the networks play to the end, so many are gammons or better, and backgammons.
const GAMMONS: u16 = 269;
const BACKGAMMONS: u16 = 12;

impl MatchTable {
    /// An estimate of the table for real play, up to a match of `length` points. Each game starts
    /// even, and Janowski's model values its cube. It fails if the length is not from 1 to 64, or
    /// the context stops the work.
    pub fn estimated(length: usize, context: &Context) -> Result<Self> {
        // From the Crawford game on the cube is no question, and the plain model serves.
        let mut table = Self::of_model(length, &(GAMMONS, 1000).into(), Rational::ZERO, context)?;
        table.name = "the estimated table".into();
        let [gammon, backgammon] = [GAMMONS, BACKGAMMONS].map(|count| f32::from(count) / 2000.);
        let even = Outcomes([0.5, gammon, backgammon, gammon, backgammon]);
        for away in 2..=length {
            for other in 2..=length {
                context.poll()?;
                let stakes =
                    Stakes::in_match([away as u32, other as u32], 1, Cube::Centred, &table)?;
                let win = Rational::from_f64((1. + stakes.by_janowski(even)) / 2.);
                table.before[away - 1][other - 1] = win.expect("a probability is finite");
            }
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimated_table_is_fair_and_near_the_published_one() {
        let table = MatchTable::estimated(64, &Context::new()).unwrap();
        let equity = |away, other| table.equity(away, other).unwrap().to_f64();
        for (away, other) in (1..64).flat_map(|away| (1..=64).map(move |other| (away, other))) {
            assert!((equity(away, other) + equity(other, away) - 1.).abs() < 1e-9);
            assert!(equity(away, other) >= equity(away + 1, other) - 1e-12);
        }
        // Entries of the Rockwell-Kazaross table.
        for (away, other, published) in [(2, 3, 0.599), (2, 5, 0.743), (4, 7, 0.700)] {
            assert!(
                (equity(away, other) - published).abs() < 0.015,
                "{away} {other}"
            );
        }
    }
}
