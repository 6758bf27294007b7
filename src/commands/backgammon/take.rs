//! `backgammon take`

use std::path::Path;

use rug::Rational;

use super::match_equity::{MOST_POINTS, TableOptions};
use super::read_share;
use crate::games::backgammon::{Gammons, Score, TakePoints};
use crate::number::Value;
use crate::report::{Listed, Part, Report, Table, prose};
use crate::runtime::error::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Of the taker's wins and of the doubler's, the shares that are gammons or better
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], default_values = ["0", "0"], value_parser = read_share, action = clap::ArgAction::Set)]
    gammons: Vec<Rational>,
    /// The shares of those wins that are backgammons
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], default_values = ["0", "0"], value_parser = read_share, action = clap::ArgAction::Set)]
    backgammons: Vec<Rational>,
    /// For money, the life of the cube in the practical take point: 0 is dead and 1 fully live
    #[arg(long, value_name = "X", default_value = "2/3", value_parser = read_share, conflicts_with = "score")]
    cube_life: Rational,
    /// The points that the taker and the doubler need [default: a game for money]
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], value_parser = clap::value_parser!(i64).range(1..=MOST_POINTS), action = clap::ArgAction::Set)]
    score: Option<Vec<i64>>,
    /// In a match, the cube before the double
    #[arg(long, default_value = "1", requires = "score", value_parser = clap::value_parser!(i64).range(1..=MOST_POINTS))]
    cube: i64,
    #[command(flatten)]
    table: TableOptions,
}

impl Arguments {
    fn score(&self) -> Result<Option<Score>> {
        let Some(&[taker, doubler]) = self.score.as_deref() else {
            return if self.table.met.is_some() {
                Err(Error::Input("--met is for a match; add --score".into()))
            } else {
                Ok(None)
            };
        };
        match self.cube {
            cube if cube.count_ones() != 1 => {
                Err(Error::Input(format!("--cube: {cube} is not a power of 2")))
            }
            cube if cube >= doubler => Err(Error::Input(format!(
                "the doubler needs {doubler}, and so has no use for a cube above {cube}"
            ))),
            cube => Ok(Some(Score {
                taker,
                doubler,
                cube,
            })),
        }
    }

    pub(super) fn read(self, folder: &Path) -> Result<Listed> {
        let gammons = [0, 1].map(|player| {
            Gammons(
                self.gammons[player].clone(),
                self.backgammons[player].clone(),
            )
        });
        if gammons
            .iter()
            .any(|Gammons(gammons, backgammons)| backgammons > gammons)
        {
            return Err(Error::Input(
                "--gammons includes the backgammons, so it cannot be the smaller".into(),
            ));
        }
        let both = |shares: &[Rational]| format!("{} {}", shares[0], shares[1]);
        let mut parameters = vec![
            ("gammons", both(&self.gammons)),
            ("backgammons", both(&self.backgammons)),
        ];
        let (points, live, title, notices) = match self.score()? {
            None => {
                parameters.push(("cube-life", self.cube_life.to_string()));
                let live = [("live", &Rational::from(1)), ("practical", &self.cube_life)]
                    .map(|(name, life)| (name, TakePoints::with_cube_life(&gammons, life)));
                (
                    TakePoints::for_money(&gammons)?,
                    live.to_vec(),
                    prose!("Take points for money"),
                    Vec::new(),
                )
            }
            Some(score) => {
                let (table, mut notices) = self
                    .table
                    .read(folder, score.taker.max(score.doubler) as usize)?;
                notices.extend(self.table.met.is_none().then(|| {
                        "the match equities are those of a crude model; --met takes a table from play".into()
                    }));
                notices.extend(
                    (score.taker == 1).then(|| {
                        "the taker needs 1, so the Crawford game is taken to be over".into()
                    }),
                );
                parameters.extend([
                    ("score", format!("{} {}", score.taker, score.doubler)),
                    ("cube", score.cube.to_string()),
                    ("table", table.name.clone()),
                ]);
                let title = prose!(
                    "Taking a cube of {} at {}-away against {}-away, by {}",
                    2 * score.cube,
                    score.taker,
                    score.doubler,
                    table.name
                );
                (
                    TakePoints::in_match(&gammons, &score, &table)?,
                    Vec::new(),
                    title,
                    notices,
                )
            }
        };
        let TakePoints {
            dead,
            double,
            gammon_prices: [taker, doubler],
        } = points;
        let cash = 1u32
            - live
                .last()
                .map_or(&dead, |(_, practical)| practical)
                .clone();
        let of_life = (!live.is_empty()).then(|| {
            prose!(
                " Live is that with a fully live cube, and practical with a cube life of ${}$.",
                self.cube_life
            )
        });
        let rest = [
            ("double-point", double),
            ("cash-point", cash),
            ("gammon-price[taker]", taker),
            ("gammon-price[doubler]", doubler),
        ];
        let values = [("dead", dead)]
            .into_iter()
            .chain(live)
            .chain(rest)
            .map(|(name, value)| (name.into(), Value::Exact(value)))
            .collect();
        let meaning = prose!("Dead is the least chance with which to take, if the cube is never used again.").then(of_life.unwrap_or_default()).then(prose!(
            " The doubler needs the double point to gain by a last double, and is passed above the cash point. A gammon price is what a gammon adds to a win, in units of a loss turned into a win."
        ));
        Ok(Listed::new(values, notices, move |values| Report {
            command: "backgammon take",
            title: title.clone(),
            parameters: parameters.clone(),
            values: values.to_vec(),
            parts: vec![
                Part::Paragraph(meaning.clone()),
                Part::Table(Table::summary(values)),
            ],
            main_table: "summary",
        }))
    }
}
