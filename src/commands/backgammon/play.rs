//! `backgammon play`

use std::path::Path;

use super::estimating::{Question, QuestionArguments, add_probabilities, after_probabilities};
use super::facts::diagram;
use crate::answer::{Answer, Command, Page, Values};
use crate::games::backgammon::{Cube, RankedPlay, Roll};
use crate::number::{Estimate, Value};
use crate::report::figure::Drawing;
use crate::report::{Style, Table, prose};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Cached, Context, Remedy};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The dice, such as 6-1 [default: the Match ID's]
    #[arg(long)]
    roll: Option<Roll>,
    #[command(flatten)]
    question: QuestionArguments,
}

impl Arguments {
    pub(super) fn read(self, folder: &Path, context: &Context) -> Result<Answer> {
        let (question, notices) = self.question.read(Cube::Absent, folder, context)?;
        let Some(roll) = self.roll.or_else(|| question.board.match_id?.roll()) else {
            let remedy = Remedy::new("give them, as in {}", "roll").valued("6-1");
            return Err(Error::input("a play needs the dice").with(remedy));
        };
        let plays = Cached::default();
        Ok(Answer::new(
            Playing {
                question,
                roll,
                plays,
            },
            context,
        )
        .noting(notices))
    }
}

pub(super) struct Playing {
    question: Question,
    roll: Roll,
    plays: Cached<Vec<RankedPlay>>,
}

impl Playing {
    fn plays(&self) -> Result<&Vec<RankedPlay>> {
        let Question {
            board,
            ply,
            stakes,
            engine,
            ..
        } = &self.question;
        self.plays
            .get(|| engine.plays(board, self.roll, *ply, stakes))
    }

    fn best(&self) -> Result<&RankedPlay> {
        Ok(&self.plays()?[0])
    }
}

impl Command for Playing {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon play";
        values.about.certifies = false;
        let help = "The exact number of legal plays with different results";
        values.plain("plays", help, |this| {
            this.question.board.plays(this.roll).len()
        });
        values.plain("best", "The play that is estimated to be best", |this| {
            this.best().map(|best| Value::text(&best.play))
        });
        let help = "The Position ID of its result, with the opponent to roll";
        values.plain("after", help, |this| {
            this.best().map(|best| Value::text(best.play.after))
        });
        let help = "Its equity, at the score and with the cube if those are given";
        values.plain("equity", help, |this| this.best().map(|best| best.equity));
        add_probabilities(values, |this| Ok(this.best()?.probabilities));
    }

    fn headline(&self) -> Result<Vec<String>> {
        Ok(after_probabilities(&["plays", "best", "after", "equity"]))
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        page.begin(
            prose!("The roll {} in {}", self.roll, self.question.board),
            "plays",
        );
        page.parameter("roll", self.roll);
        let (best, method) = (self.best()?, self.question.describe(page));
        page.paragraph(
            method.then(match self.question.board.plays(self.roll).len() {
                0 => prose!(" *The roll cannot be played.*"),
                1 => prose!(" The only legal play is *{}*.", best.play),
                count => prose!(
                    " Of {} legal plays, the best seems to be *{}*.",
                    count,
                    best.play
                ),
            }),
        );
        let style = Style::Rounded(3);
        let loss = |play: &&RankedPlay| Estimate::new(best.equity.value() - play.equity.value());
        let table = Table::of("plays", prose!("The plays, from the best"), || self.plays())
            .label("play", |ranked| ranked.play.to_string())
            .column("ply", Style::Count, |ranked| ranked.ply)
            .column("equity", style, |ranked| ranked.equity)
            .column("loss", style, loss)
            .column("win", style, |ranked| ranked.probabilities.win)
            .label("after", |ranked| ranked.play.after);
        page.add(table)
    }

    fn figure(&self) -> Result<Drawing> {
        let title = format!(
            "{} to play; estimated best: {}",
            self.roll,
            self.best()?.play
        );
        Ok(diagram(&self.question.board, &title))
    }
}
