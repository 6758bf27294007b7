//! `backgammon hyper`

use super::facts::diagram;
use super::reading;
use crate::answer::{Answer, Command, Index, Page, Values};
use crate::games::backgammon::{Board, Hypergammon, Roll};
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{Style, Table, prose};
use crate::runtime::Context;
use crate::runtime::error::Result;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The checkers of each side at the start: 1, 2 or 3
    #[arg(long, value_name = "K")]
    checkers: usize,
    /// A Position ID, or the roller's checkers on the points 1 to 24 and the bar [default: the
    /// start]
    position: Option<String>,
    /// The opponent's checkers, counted from its own home
    opponent: Option<String>,
    /// Also rank every play of this roll, such as 6-1
    #[arg(long)]
    roll: Option<Roll>,
}

impl Arguments {
    pub(super) fn read(self, context: &Context) -> Result<Answer> {
        let read = |first| reading::both_sides(first, self.opponent.as_deref());
        let board = self.position.as_deref().map(read).transpose()?;
        let hyper = Hyper {
            game: Hypergammon::new(self.checkers, board, context)?,
            arguments: self,
        };
        Ok(Answer::new(hyper, context).noting(board.iter().flat_map(Board::notices).collect()))
    }
}

pub(super) struct Hyper {
    arguments: Arguments,
    game: Hypergammon,
}

const ROLL: Index<Hyper, Roll> = Index {
    form: "ROLL",
    help: reading::ROLL_HELP,
    read: |this, name| reading::roll(name, this.arguments.roll),
};

impl Hyper {
    fn best(&self, roll: Roll) -> Result<Value> {
        let best = self
            .game
            .plays(roll)?
            .into_iter()
            .filter(|(.., is_best)| *is_best);
        Ok(Value::text(
            Vec::from_iter(best.map(|(play, ..)| play.to_string())).join(" or "),
        ))
    }
}

impl Command for Hyper {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon hyper";
        values.about.ignores_case = true;
        values
            .plain("cubeless", "The roller's equity, with any roll", |this| {
                this.game.cubeless()
            })
            .certified(|this, (), into| {
                let is_small = this.arguments.checkers == 1;
                is_small.then(|| this.game.certify(into)).transpose()
            });
        let help = "The same if the roll is no double, as a game's first is not";
        values.plain("opening", help, |this| this.game.opening());
        let help = "The best play, with any that the enclosures cannot tell from it";
        values.indexed("play", ROLL, help, |this, &roll| this.best(roll));
    }

    fn further_values(&self, values: &mut Values<Self>) {
        values.about.certifies = self.arguments.checkers == 1;
    }

    fn headline(&self) -> Result<Vec<String>> {
        Ok(vec!["cubeless".into(), "opening".into()])
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let (checkers, board) = (self.arguments.checkers, self.game.board());
        page.begin(
            prose!("The position {} in {}-checker hypergammon", board, checkers),
            "summary",
        );
        page.parameter("checkers", checkers);
        page.parameter("position", board);
        page.paragraph(prose!(
            "Both play their best, without a cube. A gammon counts 2 and a backgammon 3. Cubeless \
             is the roller's equity with any roll, and opening is that if the roll is no double."
        ));
        page.summary(|| self.headline())?;
        let Some(roll) = self.arguments.roll else {
            let table = Table::of("best", prose!("The best play of each roll"), || {
                Ok(Roll::all())
            })
            .label("roll", |roll| *roll)
            .column("play", Style::Label, |&roll| self.best(roll))
            .column("equity", Style::Estimate, |&roll| {
                self.game
                    .plays(roll)
                    .map(|mut plays| plays.swap_remove(0).1)
            });
            return page.add(table);
        };
        let table = Table::of("plays", prose!("The plays of {}", roll), || {
            self.game.plays(roll)
        })
        .label("play", |(play, ..)| play.to_string())
        .column("equity", Style::Estimate, |(_, equity, _)| equity.clone())
        .label("after", |(play, ..)| play.after);
        page.add(table)
    }

    fn figure(&self) -> Result<Drawing> {
        let title = format!("{}-checker hypergammon", self.arguments.checkers);
        Ok(diagram(&self.game.board(), &title))
    }

    fn aim_for_digits(&mut self, digits: usize) {
        self.game.digits = self.game.digits.max(digits);
    }
}
