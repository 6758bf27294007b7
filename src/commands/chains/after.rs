//! `after`

use std::path::Path;

use super::display;
use super::input::Input;
use super::naming::{self, OnModel};
use crate::certificate::Certificate;
use crate::chain::{self, Chain};
use crate::commands::driver::{self, Command, Page, Values};
use crate::model::{self, Model, Start};
use crate::report::figure::Drawing;
use crate::report::{Answer, Audience, Column, Style, counted, prose};
use crate::runtime::error::{Error, Result};
use crate::runtime::{Context, Notice};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many steps to take
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    steps: usize,
    /// A state, or a distribution such as 0=1/3,1=2/3 [default: the file's initial states]
    #[arg(long, value_name = "START", allow_hyphen_values = true)]
    from: Option<String>,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(in crate::commands) fn read(
        self,
        folder: &Path,
        context: &Context,
    ) -> Result<Box<dyn Answer>> {
        Chain::require_steps(self.steps)?;
        let model = self.input.open(folder, &self.input.options(), context)?;
        model.chain()?;
        let Some(start) = naming::start(&model, self.from.as_deref())?.or(model.initial()) else {
            let (file, first) = (model.name(), model.state_name(0).unwrap_or_default());
            return Err(Error::Input(format!(
                "{file} has no initial state; add, for example, --from {first}"
            )));
        };
        let (after, steps) = (model.after(start.clone(), self.steps, context)?, self.steps);
        Ok(driver::answer(
            After {
                model,
                start,
                steps,
                after,
            },
            context,
        ))
    }
}

pub(super) struct After {
    model: Model,
    start: Start,
    steps: usize,
    after: model::After,
}

impl OnModel for After {
    fn subject(&self) -> &Model {
        &self.model
    }
}

impl Command for After {
    const NAME: &'static str = "after";

    fn values(values: &mut Values<Self>) {
        values
            .indexed(
                "p",
                naming::states(),
                "The chance of being there",
                |this, states| this.after.probability(states),
            )
            .certified(|this, states, certificate| this.after.certify(states, certificate));
    }

    fn report<'a>(&'a self, page: &mut Page<'a>) -> Result<()> {
        let (model, from) = (&self.model, self.model.describe(&self.start));
        let title = prose!(
            "{} after {} from {}",
            model.name(),
            counted(self.steps, "step", "steps"),
            from
        );
        display::begin(page, model, title, "states");
        page.parameter("from", from);
        page.parameter("steps", self.steps);
        page.table_for(Audience::Everyone, "states", || {
            let chances = self.after.distribution()?;
            let cells = |states: &[usize]| {
                let chances = chances.probabilities_of(states[0]..states[0] + states.len());
                chances
                    .into_iter()
                    .map(|chance| vec![chance.into()])
                    .collect()
            };
            let (title, columns) = (
                prose!("The chance of each state"),
                vec![Column::new("probability", Style::Number)],
            );
            Ok(display::by_state(
                model,
                "states",
                title,
                (0..model.states()).collect(),
                columns,
                cells,
            ))
        })
    }

    fn certify_tables(&self, certificate: &mut Certificate) -> Result<()> {
        self.after.certify_all(certificate)
    }

    fn notices(&self) -> Vec<Notice> {
        self.model
            .notices()
            .iter()
            .cloned()
            .chain(naming::notice_of_start(&self.start))
            .collect()
    }

    fn figure(&self) -> Result<Drawing> {
        let title = format!("Chance after {}", counted(self.steps, "step", "steps"));
        Ok(display::bars(
            &self.model,
            &title,
            self.after.distribution()?.probabilities(),
        ))
    }

    fn model(&self) -> Result<chain::Labelled> {
        Ok(self.model.labelled().clone())
    }
}
