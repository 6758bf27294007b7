//! `backgammon take`

use std::path::Path;

use rug::Rational;

use super::reading;
use super::table_options::{POINTS, TableOptions};
use crate::answer::{Answer, Command, Index, Name, Page, Values};
use crate::games::backgammon::{Gammons, Player, Score, TakePoints};
use crate::report::prose;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Of the taker's wins and of the doubler's, the shares that are gammons or better
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], default_values = ["0", "0"], value_parser = reading::share, action = clap::ArgAction::Set)]
    gammons: Vec<Rational>,
    /// The shares of those wins that are backgammons
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], default_values = ["0", "0"], value_parser = reading::share, action = clap::ArgAction::Set)]
    backgammons: Vec<Rational>,
    /// For money, the life of the cube in the practical take point: 0 is dead and 1 fully live
    #[arg(long, value_name = "X", default_value = "2/3", value_parser = reading::share, conflicts_with = "score")]
    cube_life: Rational,
    /// The points that the taker and the doubler need [default: a game for money]
    #[arg(long, num_args = 2, value_names = ["TAKER", "DOUBLER"], value_parser = clap::value_parser!(u32).range(POINTS), action = clap::ArgAction::Set)]
    score: Option<Vec<u32>>,
    /// In a match, the cube before the double
    #[arg(long, default_value = "1", requires = "score", value_parser = clap::value_parser!(u32).range(POINTS))]
    cube: u32,
    #[command(flatten)]
    table: TableOptions,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        let wins =
            |who: usize| Gammons::new(self.gammons[who].clone(), self.backgammons[who].clone());
        let (taker, doubler) = (wins(0)?, wins(1)?);
        let (points, table_name, notices) = if let Some(&[taking, doubling]) = self.score.as_deref()
        {
            let score = Score::new(taking, doubling, self.cube)?;
            let length = taking.max(doubling) as usize;
            let (table, mut notices) = self.table.read(folder, length, context)?;
            if self.table.is_model() {
                let crude =
                    "the match equities are those of a crude model; --met takes a table from play";
                notices.push(crude.into());
            }
            notices.extend(score.notices());
            let points = TakePoints::in_match(&taker, &doubler, score, &table)?;
            (points, table.name, notices)
        } else if self.table.is_model() {
            let points = TakePoints::for_money(&taker, &doubler, &self.cube_life)?;
            (points, String::new(), Vec::new())
        } else {
            return Err(Error::input("--met is for a match; add --score"));
        };
        let take = Take {
            arguments: self,
            points,
            table_name,
        };
        Ok(Answer::new(take, context).noting(notices))
    }
}

pub(super) struct Take {
    arguments: Arguments,
    points: TakePoints,
    /// Of the match equity table, in a match.
    table_name: String,
}

const WINNER: Index<Take, Player> = Index {
    form: "WINNER",
    help: "taker or doubler",
    read: |_, name| {
        let role = |player| ["doubler", "taker"][player as usize];
        reading::one_of(&Player::BOTH, role, name.word(), name)
    },
};

fn is_for_money(this: &Take, name: Name) -> Result<()> {
    match this.arguments.score {
        None => Ok(()),
        Some(_) => Err(name.unknown("a match has only the take point 'dead'")),
    }
}

impl Command for Take {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon take";
        values.about.certifies = false;
        values.about.ignores_case = true;
        let help = "The least chance with which to take, if the cube is never used again";
        values.plain("dead", help, |this| this.points.dead.clone());
        let help = "For money, that with a fully live cube";
        let live = |this: &Self| this.points.live.clone();
        values.plain("live", help, live).requires(is_for_money);
        let help = "For money, that with the life of --cube-life";
        let point = |this: &Self| this.points.practical.clone();
        values
            .plain("practical", help, point)
            .requires(is_for_money);
        let help = "The doubler's chance from which a last double gains, if it is taken";
        let point = |this: &Self| this.points.double_point.clone();
        values.plain("double-point", help, point);
        let help = "The doubler's chance above which the double is passed";
        values.plain("cash-point", help, |this| this.points.cash_point());
        let help = "What a gammon adds to a win, in units of a loss turned into a win";
        values.indexed("gammon-price", WINNER, help, |this, &winner| {
            this.points.gammon_prices[winner as usize].clone()
        });
    }

    fn headline(&self) -> Result<Vec<String>> {
        let mut names = vec!["dead"];
        if self.arguments.score.is_none() {
            names.extend(["live", "practical"]);
        }
        names.extend(["double-point", "cash-point"]);
        names.extend(["gammon-price[taker]", "gammon-price[doubler]"]);
        Ok(names.into_iter().map(String::from).collect())
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let arguments = &self.arguments;
        page.list("gammons", &arguments.gammons);
        page.list("backgammons", &arguments.backgammons);
        let mut meaning =
            prose!("Dead is the least chance with which to take, if the cube is never used again.");
        if let Some(&[taker, doubler]) = arguments.score.as_deref() {
            let title = prose!(
                "Taking a cube of {} at {}-away against {}-away, by {}",
                2 * arguments.cube,
                taker,
                doubler,
                self.table_name
            );
            page.begin(title, "summary");
            page.list("score", [taker, doubler]);
            page.parameter("cube", arguments.cube);
            page.parameter("table", &self.table_name);
        } else {
            page.begin(prose!("Take points for money"), "summary");
            page.parameter("cube-life", &arguments.cube_life);
            meaning = meaning.then(prose!(
                " Live is that with a fully live cube, and practical with a cube life of ${}$.",
                arguments.cube_life
            ));
        }
        page.paragraph(meaning.then(prose!(
            " The doubler needs the double point to gain by a last double, and is passed above the \
             cash point. A gammon price is what a gammon adds to a win, in units of a loss turned \
             into a win."
        )));
        page.summary(|| self.headline())
    }
}
