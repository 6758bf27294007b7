//! `after`

use std::path::Path;

use super::Input;
use super::display;
use super::naming::{self, Named, Origin};
use crate::certificate::{Certificate, Citation, Question};
use crate::chain::{Chain, Distribution, Model};
use crate::formats::ChainFile;
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{
    Answer, Column, Part, Report, Style, counted, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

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
    pub(in crate::commands) fn read(self, folder: &Path, context: &Context) -> Result<After> {
        Chain::require_steps(self.steps)?;
        let file = self.input.read(folder)?;
        let origin = match (&self.from, &file.model.initial[..]) {
            (Some(text), _) => Origin::read(&file.model, text)?,
            (None, []) => {
                return Err(Error::Input(format!(
                    "{} has no initial state; add, for example, --from {}",
                    file.name,
                    file.model.names.of(0)
                )));
            }
            (None, initial) => Origin::among(initial),
        };
        Ok(After {
            file,
            origin,
            steps: self.steps,
            context: context.clone(),
            chances: Cached::default(),
        })
    }
}

pub(in crate::commands) struct After {
    file: ChainFile,
    origin: Origin,
    steps: usize,
    context: Context,
    chances: Cached<Distribution>,
}

impl After {
    fn chances(&self) -> Result<&Distribution> {
        self.chances.get(|| {
            self.file
                .model
                .chain
                .after_start(&self.origin.start, self.steps, &self.context)
        })
    }

    fn parse(&self, name: &str) -> Result<Named> {
        match split_name(name) {
            ("p", Some(index)) => naming::named(&self.file.model, index),
            _ => Err(unknown_name(name, &["p[STATE]".into()])),
        }
    }

    fn proof(&self, certificate: &mut Certificate) -> Result<usize> {
        let chain = certificate.chain(&self.file)?;
        certificate.question(
            chain,
            Question::Distribution(&self.origin.start, self.steps),
            || Ok(Vec::new()),
        )
    }
}

impl Answer for After {
    fn stems(&self) -> Vec<String> {
        vec!["p".into()]
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(self.chances()?.total(self.parse(name)?.states).into())
    }

    fn notices(&self) -> Vec<Notice> {
        [
            self.file.notices.clone(),
            Notice::each(self.origin.notice()),
        ]
        .concat()
    }

    fn report(&self) -> Result<Report<'_>> {
        let (model, chances, from) = (
            &self.file.model,
            self.chances()?,
            self.origin.describe(&self.file.model),
        );
        let cells = |states: &[usize]| {
            chances
                .probabilities_of(states[0]..states[0] + states.len())
                .into_iter()
                .map(|chance| vec![chance.into()])
                .collect()
        };
        let columns = vec![Column::new("probability", Style::Number)];
        let table = display::by_state(
            model,
            "states",
            prose!("The chance of each state"),
            (0..model.states()).collect(),
            columns,
            cells,
        );
        Ok(Report {
            command: "after",
            title: prose!(
                "{} after {} from {}",
                self.file.name,
                counted(self.steps, "step", "steps"),
                from
            ),
            parameters: [
                display::parameters(&self.file),
                vec![("from", from), ("steps", self.steps.to_string())],
            ]
            .concat(),
            values: Vec::new(),
            parts: vec![Part::Table(table)],
            main_table: "states",
        })
    }

    fn figure(&self) -> Result<Drawing> {
        Ok(display::bars(
            &self.file.model,
            &format!("Chance after {}", counted(self.steps, "step", "steps")),
            self.chances()?.probabilities(),
        ))
    }

    fn model(&self) -> Result<Model> {
        Ok(self.file.model.clone())
    }

    /// There is no witness to imply them, so every state is claimed.
    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let proof = self.proof(certificate)?;
        for (state, chance) in self.chances()?.probabilities().into_iter().enumerate() {
            certificate.claim(
                proof,
                &format!("p[{}]", self.file.model.names.of(state)),
                &chance.into(),
            );
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let proof = self.proof(certificate)?;
        Ok(Some(certificate.claim(
            proof,
            &format!("p[{}]", self.parse(name)?.name),
            &self.value(name)?,
        )))
    }
}
