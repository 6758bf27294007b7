//! `backgammon evaluate`

use std::path::Path;

use super::estimating::{Question, QuestionArguments, add_probabilities, after_probabilities};
use super::facts::diagram;
use crate::answer::{Answer, Command, Page, Values};
use crate::games::backgammon::{Cube, Decision, Evaluation};
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::prose;
use crate::runtime::error::Result;
use crate::runtime::{Cached, Context};

pub(super) struct Evaluating {
    question: Question,
    evaluation: Cached<Evaluation>,
}

impl Evaluating {
    pub(super) fn read(
        arguments: &QuestionArguments,
        folder: &Path,
        context: &Context,
    ) -> Result<Answer> {
        let (question, mut notices) = arguments.read(Cube::Centred, folder, context)?;
        if let Some(roll) = question.board.match_id.and_then(|id| id.roll()) {
            let unused = format!(
                "this is the position before the roll; 'backgammon play' uses the Match ID's {roll}"
            );
            notices.push(unused.into());
        }
        let evaluation = Cached::default();
        Ok(Answer::new(
            Self {
                question,
                evaluation,
            },
            context,
        )
        .noting(notices))
    }

    fn evaluation(&self) -> Result<&Evaluation> {
        let Question {
            board,
            ply,
            stakes,
            engine,
            ..
        } = &self.question;
        self.evaluation.get(|| engine.evaluate(board, *ply, stakes))
    }

    /// The cube action, as players say it.
    fn action(&self) -> Result<&str> {
        let evaluation = self.evaluation()?;
        Ok(
            match [Decision::Double, Decision::Take].map(|it| evaluation.says_yes(it)) {
                [_, None] => "no access to the cube",
                [Some(true), Some(true)] => "double, take",
                [Some(true), Some(false)] => "double, pass",
                [_, Some(true)] => "no double, take",
                [_, Some(false)] => "too good to double, pass",
            },
        )
    }
}

impl Command for Evaluating {
    fn values(values: &mut Values<Self>) {
        values.about.name = "backgammon evaluate";
        values.about.certifies = false;
        add_probabilities(values, |this| Ok(this.evaluation()?.probabilities));
        let help = "The roller's equity at the stakes, with the right cube action now";
        values.plain("equity", help, |this| {
            this.evaluation().map(Evaluation::equity)
        });
        for (cube, help) in [
            (
                Cube::Owned,
                "Its equity per unit of a cube that it owns, with no double in this turn",
            ),
            (Cube::Centred, "The same with a centred cube"),
            (Cube::Opponents, "The same if the opponent owns the cube"),
        ] {
            values.plain(cube.name(), help, move |this| {
                this.evaluation().map(|it| it.equity_with(cube))
            });
        }
        for decision in Decision::ALL {
            let stem = decision.name();
            values.plain(stem, format!("Whether to {stem}: yes or no"), move |this| {
                this.evaluation()
                    .map(|it| it.says_yes(decision).map(Value::yes_or_no))
            });
            values.plain(
                format!("{stem}-gain"),
                "What yes gains there over no",
                move |this| this.evaluation().map(|it| it.gain(decision)),
            );
        }
    }

    fn headline(&self) -> Result<Vec<String>> {
        let mut names = after_probabilities(&["equity"]);
        if self.evaluation()?.equity_with(Cube::Owned).is_some() {
            names.extend(["owned", "centred", "opponent-owns"].map(String::from));
        }
        if self.evaluation()?.gain(Decision::Double).is_some() {
            for decision in Decision::ALL {
                names.extend([decision.name().into(), format!("{}-gain", decision.name())]);
            }
        }
        Ok(names)
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        page.begin(prose!("The position {}", self.question.board), "summary");
        let method = self.question.describe(page);
        page.paragraph(method.then(prose!(
            " The cube action seems to be: *{}*.",
            self.action()?
        )));
        page.summary(|| self.headline())
    }

    fn figure(&self) -> Result<Drawing> {
        Ok(diagram(
            &self.question.board,
            &format!("Estimated cube action: {}", self.action()?),
        ))
    }
}
