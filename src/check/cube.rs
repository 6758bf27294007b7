//! The race of two bear-offs for money. The game has no cycle, so the checker works back from its end.

use num_bigint::BigInt;

use super::bearoff::{Position, Tree, rolls};
use super::claims::{Known, Proved, split};
use super::document::Claim;
use super::fraction::Fraction;
use super::{Result, within_limit};

const CUBES: [&str; 4] = ["cubeless", "owned", "centred", "opponent-owns"];
/// Each of [`CUBES`] as the other player sees it.
const TURNED: [usize; 4] = [0, 3, 2, 1];

/// For each cube, the numerators of the mean and of the mean square of the roller's result.
#[derive(Clone)]
struct Values {
    means: [BigInt; 4],
    squares: [BigInt; 4],
}

impl Values {
    /// With no double in this turn. `next` gives the opponent's values after each result. Of
    /// several best plays, the first is made.
    fn of_roll<'a>(results: &[Vec<usize>], next: impl Fn(usize) -> &'a Self) -> Self {
        let mut sums = Self {
            means: Default::default(),
            squares: Default::default(),
        };
        for (results, (_, ways)) in results.iter().zip(rolls()) {
            for (cube, turned) in TURNED.into_iter().enumerate() {
                for best in results
                    .iter()
                    .map(|&result| next(result))
                    .min_by_key(|values| &values.means[turned])
                    .into_iter()
                    .cycle()
                    .take(ways as usize)
                {
                    sums.means[cube] -= &best.means[turned];
                    sums.squares[cube] += &best.squares[turned];
                }
            }
        }
        Self {
            means: sums.means.map(|sum| sum / 36),
            squares: sums.squares.map(|sum| sum / 36),
        }
    }

    /// The mean and the mean square after a double. On a tie it is taken.
    fn doubled(&self, one: &BigInt) -> (BigInt, BigInt) {
        Some((&self.means[3] * 2, &self.squares[3] * 4))
            .filter(|(taken, _)| taken <= one)
            .unwrap_or((one.clone(), one.clone()))
    }

    /// With a double wherever it is allowed and gains.
    fn decided(mut self, one: &BigInt) -> Self {
        let (mean, square) = self.doubled(one);
        for cube in [1, 2] {
            if mean > self.means[cube] {
                (self.means[cube], self.squares[cube]) = (mean.clone(), square.clone());
            }
        }
        self
    }
}

pub(super) fn check(roller: Position, opponent: Position, claims: &[Claim]) -> Result<Proved> {
    let (own, other) = (Tree::new(roller)?, Tree::new(opponent)?);
    within_limit(
        own.positions.len() as u128 * other.positions.len() as u128,
        24,
        "the number of pairs of positions",
    )?;
    let one = BigInt::from(36).pow(own.depth + other.depth);
    let ended = |sign: i8| Values {
        means: [(); 4].map(|()| &one * sign),
        squares: [(); 4].map(|()| one.clone()),
    };

    // replies[a][b] is with the opponent to roll from b, against the roller's a.
    let mut replies = vec![vec![ended(-1); other.positions.len()]];
    for results in &own.results[1..own.positions.len()] {
        let rolling =
            |second: usize| Values::of_roll(results, |first| &replies[first][second]).decided(&one);
        let row: Vec<Values> = [ended(-1)]
            .into_iter()
            .chain((1..other.positions.len()).map(rolling))
            .collect();
        let replying = other.results[1..]
            .iter()
            .map(|results| Values::of_roll(results, |second| &row[second]).decided(&one));
        replies.push([ended(1)].into_iter().chain(replying).collect());
    }
    let (results, reply) = (&own.results[own.start()], |first: usize| {
        &replies[first][other.start()]
    });
    let values = Values::of_roll(results, reply);
    let (decided, (doubled, _)) = (values.clone().decided(&one), values.doubled(&one));

    let subject = format!("the race of {roller:?} against {opponent:?}");
    let opening = format!(
        "In {subject}, for money without gammons and with best play by both, where excess[roll,result] is a play's cost in cubeless equity:"
    );
    let over_one = |top: BigInt| Fraction {
        top,
        bottom: one.clone(),
    };
    Proved::from_claims(opening, subject, claims, |name| {
        let (stem, index) = split(name);
        let value = match (
            name,
            CUBES.iter().position(|cube| *cube == index.unwrap_or(stem)),
            own.named_play(name, "excess"),
        ) {
            ("win", ..) => Fraction {
                top: &one + &values.means[0],
                bottom: &one * 2,
            },
            ("redouble-gain", ..) => over_one(&doubled - &values.means[1]),
            ("double-gain", ..) => over_one(&doubled - &values.means[2]),
            ("take-gain", ..) => over_one(&one - &values.means[3] * 2),
            (_, Some(cube), _) if index.is_none() => over_one(values.means[cube].clone()),
            (_, Some(cube), _) if stem == "variance" => {
                let mean = over_one(decided.means[cube].clone());
                &over_one(decided.squares[cube].clone()) - &(&mean * &mean)
            }
            (.., Some((roll, result))) => over_one(
                results[roll]
                    .iter()
                    .map(|&other| &reply(result).means[0] - &reply(other).means[0])
                    .max()
                    .unwrap_or_default(),
            ),
            _ => return Ok(None),
        };
        Ok(Some(Known::Exact(value)))
    })
}
