//! `classify`

use std::ops::Range;
use std::path::Path;

use super::display;
use super::{Input, naming};
use crate::certificate::{Certificate, Citation, Question};
use crate::chain::{Classes, Model};
use crate::formats::ChainFile;
use crate::number::Value;
use crate::report::figure::{Bars, Drawing};
use crate::report::{
    Answer, Audience, Column, Part, Report, Style, Table, counted, prose, split_name, unknown_name,
};
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};

const OF_CHAIN: [&str; 6] = [
    "states",
    "transitions",
    "communicating",
    "classes",
    "transient",
    "reversible",
];
const OF_STATE: [&str; 4] = ["class", "recurrent", "period", "reversible"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(in crate::commands) fn read(self, folder: &Path) -> Result<Classification> {
        let file = self.input.read(folder)?;
        Ok(Classification {
            classes: Classes::of(&file.model.chain),
            file,
        })
    }
}

pub(in crate::commands) struct Classification {
    file: ChainFile,
    classes: Classes,
}

impl Classification {
    fn is_reversible(&self, class: usize) -> bool {
        self.classes.is_closed(class)
            && self
                .file
                .model
                .chain
                .is_reversible_in(self.classes.members(class))
    }

    /// The name as a certificate has it, its stem, and the class of its state.
    fn parse<'a>(&self, name: &'a str) -> Result<(String, &'a str, Option<usize>)> {
        match split_name(name) {
            (stem, None) if OF_CHAIN.contains(&stem) => Ok((name.into(), stem, None)),
            (stem, None) if OF_STATE.contains(&stem) => Err(Error::Input(format!(
                "{stem} needs a state; write {stem}[{}]",
                self.file.model.names.of(0)
            ))),
            (stem, Some(index)) if OF_STATE.contains(&stem) => {
                let state = naming::one_state(&self.file.model, index)?;
                Ok((
                    format!("{stem}[{}]", state.name),
                    stem,
                    Some(self.classes.holding(state.states[0])),
                ))
            }
            _ => Err(unknown_name(name, &self.stems())),
        }
    }

    fn count(&self, stem: &str, class: Option<usize>) -> usize {
        let (chain, classes) = (&self.file.model.chain, &self.classes);
        match (stem, class) {
            ("states", _) => chain.states(),
            ("transitions", _) => chain.transitions(),
            ("communicating", _) => classes.count(),
            ("classes", _) => classes.closed().count(),
            ("transient", _) => (0..chain.states())
                .filter(|&state| !classes.is_recurrent(state))
                .count(),
            (_, None) => classes
                .closed()
                .all(|class| self.is_reversible(class))
                .into(),
            ("class", Some(class)) => class + 1,
            ("recurrent", Some(class)) => classes.is_closed(class).into(),
            ("period", Some(class)) => classes.period(class),
            (_, Some(class)) => self.is_reversible(class).into(),
        }
    }

    fn summary(&self) -> String {
        let [
            states,
            transitions,
            communicating,
            closed,
            transient,
            reversible,
        ] = OF_CHAIN.map(|stem| self.count(stem, None));
        let size = format!(
            "The chain has {} and {}.",
            counted(states, "state", "states"),
            counted(transitions, "transition", "transitions")
        );
        if communicating == 1 {
            let period = match self.classes.period(0) {
                1 => "aperiodic".into(),
                period => format!("has period {period}"),
            };
            return format!(
                "{size} It is irreducible and {period}, and is {}reversible.",
                if reversible == 1 { "" } else { "not " }
            );
        }
        format!(
            "{size} Of its {communicating} communicating classes, {} closed; {} transient. {} closed class is reversible.",
            counted(closed, "is", "are"),
            counted(transient, "state is", "states are"),
            if reversible == 1 {
                "Every"
            } else {
                "Not every"
            },
        )
    }

    /// The closed classes come first.
    fn in_order(&self) -> Vec<usize> {
        self.classes
            .closed()
            .chain((0..self.classes.count()).filter(|&class| !self.classes.is_closed(class)))
            .collect()
    }
}

impl Answer for Classification {
    fn stems(&self) -> Vec<String> {
        OF_CHAIN
            .iter()
            .chain(&OF_STATE[..3])
            .map(|stem| stem.to_string())
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.parse(name)
            .map(|(_, stem, class)| Value::whole(self.count(stem, class)))
    }

    fn notices(&self) -> Vec<Notice> {
        self.file.notices.clone()
    }

    fn report(&self) -> Result<Report<'_>> {
        let (model, classes, order) = (&self.file.model, &self.classes, self.in_order());
        let of_class = move |class: usize| {
            vec![
                Value::whole(class + 1),
                Value::yes_or_no(classes.is_closed(class)),
                Value::whole(classes.period(class)),
            ]
        };
        let columns = |closed| {
            vec![
                Column::new("class", Style::Count),
                Column::new(closed, Style::Label),
                Column::new("period", Style::Count),
            ]
        };
        let more = [
            Column::new("reversible", Style::Label),
            Column::new("size", Style::Count),
            Column::new("states", Style::Label),
        ];
        let row = move |class: usize| {
            let (members, reversible) = (
                classes.members(class),
                if classes.is_closed(class) {
                    Value::yes_or_no(self.is_reversible(class))
                } else {
                    Value::text("")
                },
            );
            [
                of_class(class),
                vec![
                    reversible,
                    Value::whole(members.len()),
                    Value::text(display::listed(model, members)),
                ],
            ]
            .concat()
        };
        let title = prose!("Communicating classes; a state that is never returned to has period 0");
        let by_class = Table::lazy(
            "classes",
            title,
            [columns("closed"), more.into()].concat(),
            order.len(),
            move |range: Range<usize>| Vec::from(&order[range]).into_iter().map(row),
        );
        let cells = move |states: &[usize]| {
            states
                .iter()
                .map(|&state| of_class(classes.holding(state)))
                .collect()
        };
        let by_state = display::by_state(
            model,
            "states",
            prose!("The class of each state"),
            (0..model.states()).collect(),
            columns("recurrent"),
            cells,
        );
        Ok(Report {
            command: "classify",
            title: prose!("The classes of {}", self.file.name),
            parameters: display::parameters(&self.file),
            values: OF_CHAIN
                .map(|stem| (stem.into(), Value::whole(self.count(stem, None))))
                .into(),
            parts: vec![
                Part::Paragraph(prose!("{}", self.summary())),
                Part::Table(by_class),
                Part::Table(by_state.meant_for(Audience::Programs)),
            ],
            main_table: "states",
        })
    }

    fn figure(&self) -> Result<Drawing> {
        let bar = |class: usize| {
            let size = self.classes.members(class).len();
            (
                format!("class {}", class + 1),
                size as f64,
                format!(
                    "{size}, {}",
                    if self.classes.is_closed(class) {
                        "closed"
                    } else {
                        "transient"
                    }
                ),
            )
        };
        let title = if self.classes.count() > 40 {
            "States in each of the first 40 classes"
        } else {
            "States in each class"
        };
        Ok(Bars {
            title: title.into(),
            bars: self.in_order().into_iter().take(40).map(bar).collect(),
        }
        .draw())
    }

    fn model(&self) -> Result<Model> {
        Ok(self.file.model.clone())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let model = &self.file.model;
        let states = if Certificate::has_room_for(3 * model.states(), 0) {
            0..model.states()
        } else {
            0..0
        };
        let of_states = states.flat_map(|state| {
            OF_STATE[..3]
                .iter()
                .map(move |stem| format!("{stem}[{}]", model.names.of(state)))
        });
        OF_CHAIN
            .map(String::from)
            .into_iter()
            .chain(of_states)
            .try_for_each(|name| self.certify_value(&name, certificate).map(drop))
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let chain = certificate.chain(&self.file)?;
        let proof = certificate.question(chain, Question::Classes, || Ok(Vec::new()))?;
        Ok(Some(certificate.claim(
            proof,
            &self.parse(name)?.0,
            &self.value(name)?,
        )))
    }
}
