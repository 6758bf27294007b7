//! `stationary`

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rug::Rational;

use super::Input;
use super::display;
use super::naming::{self, Named, Origin};
use super::symbolic::{self, LimitOption, Symbolic};
use crate::certificate::{Certificate, Citation, Question};
use crate::chain::{Classes, Distribution, LongRun, Model};
use crate::commands::solver::Solver;
use crate::formats::{ChainFile, Opened};
use crate::linalg::Method;
use crate::number::{Value, lowest_terms};
use crate::report::figure::Drawing;
use crate::report::{
    Answer, Column, Part, Prose, Report, Row, Style, Table, prose, split_name, unknown_name,
};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::Notice;
use crate::runtime::error::ErrorKind;
use crate::runtime::error::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The long run from a state, or from a distribution such as 0=1/3,1=2/3
    #[arg(long, value_name = "START", allow_hyphen_values = true)]
    from: Option<String>,
    #[command(flatten)]
    near: LimitOption,
    #[command(flatten)]
    solver: Solver,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub(in crate::commands) fn read(
        self,
        folder: &Path,
        context: &Context,
    ) -> Result<Box<dyn Answer>> {
        let (opened, method) = (
            self.input.open(folder, None, self.near.limit.as_ref())?,
            self.solver.method,
        );
        let origin = self
            .from
            .map(|text| Origin::read(&opened.parts().0.model, &text))
            .transpose()?;
        let file = match opened {
            Opened::Plain(file) => file,
            Opened::Parametric(file) => {
                let subject = symbolic::Stationary::new(&file, origin, context);
                return Ok(Box::new(Symbolic::new(file, subject, self.near.limit)?));
            }
        };
        let classes = Arc::new(Classes::of(&file.model.chain));
        let long_run = origin.as_ref().map(|origin| {
            LongRun::new(
                Arc::clone(&file.model.chain),
                Arc::clone(&classes),
                origin.start.clone(),
                method,
                context,
            )
        });
        let shares = classes
            .closed()
            .map(|class| (class, Cached::default()))
            .collect();
        Ok(Box::new(Stationary {
            file,
            classes,
            origin,
            long_run,
            method,
            context: context.clone(),
            shares,
        }))
    }
}

struct Stationary {
    file: ChainFile,
    classes: Arc<Classes>,
    origin: Option<Origin>,
    long_run: Option<LongRun>,
    method: Method,
    context: Context,
    /// For each closed class.
    shares: BTreeMap<usize, Cached<Distribution>>,
}

enum Name {
    Classes,
    Converges,
    Share(Named),
    Return(Named),
    Absorption(Named),
}

/// The report's title, and its parameters beside the file's.
pub(super) fn heading(
    file: &ChainFile,
    origin: Option<&Origin>,
) -> (Prose, Vec<(&'static str, String)>) {
    match origin.map(|origin| origin.describe(&file.model)) {
        Some(from) => (
            prose!("The long run of {} from {}", file.name, from),
            vec![("from", from)],
        ),
        None => (prose!("The long run of {}", file.name), Vec::new()),
    }
}

pub(super) fn notice(origin: Option<&Origin>, closed: usize) -> Option<String> {
    let several = || {
        format!(
            "there are {closed} closed classes, and each share is within its own; --from weighs them"
        )
    };
    origin.map_or_else(|| (closed > 1).then(several), Origin::notice)
}

fn return_time(share: Rational) -> Value {
    if share.is_zero() {
        Value::Infinite { negative: false }
    } else {
        share.recip().into()
    }
}

impl Stationary {
    fn shares(&self, class: usize) -> Result<&Distribution> {
        self.shares[&class].get(|| {
            self.file.model.chain.shares_in_class(
                self.classes.members(class),
                self.method,
                &self.context,
            )
        })
    }

    fn all_shares(&self) -> Result<BTreeMap<usize, &Distribution>> {
        self.classes
            .closed()
            .map(|class| Ok((class, self.shares(class)?)))
            .collect()
    }

    /// What a class's own distribution counts for.
    fn weight(&self, class: usize) -> Result<Rational> {
        self.long_run
            .as_ref()
            .map_or(Ok(self.classes.is_closed(class).into()), |long_run| {
                long_run.absorption(class)
            })
    }

    /// The recurrent ones among `states` by class, each with its place in that list.
    fn by_class(&self, states: &[usize]) -> BTreeMap<usize, Vec<(usize, usize)>> {
        let mut groups: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (index, &state) in states
            .iter()
            .enumerate()
            .filter(|(_, state)| self.classes.is_recurrent(**state))
        {
            groups
                .entry(self.classes.holding(state))
                .or_default()
                .push((index, state));
        }
        groups
    }

    fn total(
        &self,
        states: &[usize],
        weight: impl Fn(usize) -> Result<Rational>,
    ) -> Result<Rational> {
        let of_class = |(class, members): (usize, Vec<(usize, usize)>)| match weight(class)? {
            weight if weight.is_zero() => Ok(weight),
            weight => Ok(self.shares(class)?.total(
                members
                    .into_iter()
                    .map(|(_, state)| self.classes.place(state)),
            ) * weight),
        };
        self.by_class(states).into_iter().map(of_class).sum()
    }

    /// Gives each of some states its share within its class, and its long-run share.
    fn tabulator(&self) -> Result<impl Fn(&[usize]) -> Vec<[Rational; 2]>> {
        let shares = self.all_shares()?;
        let weights: BTreeMap<usize, Rational> = shares
            .keys()
            .map(|&class| Ok((class, self.weight(class)?)))
            .collect::<Result<_>>()?;
        Ok(move |states: &[usize]| {
            let mut found = vec![<[Rational; 2]>::default(); states.len()];
            for (class, members) in self.by_class(states) {
                let numerators: Vec<_> = members
                    .iter()
                    .map(|&(_, state)| shares[&class].numerators[self.classes.place(state)].clone())
                    .collect();
                for ((index, _), share) in members
                    .into_iter()
                    .zip(lowest_terms(&numerators, &shares[&class].denominator))
                {
                    found[index] = [share.clone(), share * &weights[&class]];
                }
            }
            found
        })
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let model = &self.file.model;
        match split_name(name) {
            ("converges" | "absorption", _) if self.long_run.is_none() => Err(Error::Input(
                format!("{name} depends on the start; add --from"),
            )),
            ("classes", None) => Ok(Name::Classes),
            ("converges", None) => Ok(Name::Converges),
            ("pi", Some(index)) => naming::named(model, index).map(Name::Share),
            ("return", Some(index)) => naming::one_state(model, index).map(Name::Return),
            ("absorption", Some(index)) => naming::one_state(model, index).map(Name::Absorption),
            (stem @ ("pi" | "return" | "absorption"), None) => Err(Error::Input(format!(
                "{stem} needs a state; write {stem}[{}]",
                model.names.of(0)
            ))),
            _ => Err(unknown_name(name, &self.stems())),
        }
    }

    /// `None` without a start, or past the limit for deciding it.
    fn converges(&self) -> Result<Option<bool>> {
        match self.long_run.as_ref().map(LongRun::converges).transpose() {
            Err(error) if error.kind() == ErrorKind::Effort => Ok(None),
            decided => decided,
        }
    }

    fn summary(&self) -> Result<Prose> {
        let closed = self.shares.len();
        let is_periodic = self
            .classes
            .closed()
            .any(|class| self.classes.period(class) > 1);
        let classes = match closed {
            1 => prose!("The chain has one closed class, and so one stationary distribution. "),
            _ => prose!(
                "The chain has {} closed classes. Each has its own stationary distribution, and every mixture of them is stationary. ",
                closed
            ),
        };
        Ok(classes.then(match (&self.origin, self.converges()?, is_periodic) {
            (Some(_), Some(true), _) => prose!("From this start, $p(t)$ converges to the long-run shares."),
            (Some(_), Some(false), _) => prose!("From this start, $p(t)$ does not converge, as a class is periodic; its mean over time tends to the long-run shares."),
            (Some(_), None, _) => prose!("Whether $p(t)$ converges from this start is past the limit for deciding it."),
            (None, _, false) if closed == 1 => prose!("The class is aperiodic, so $p(t)$ converges to it from every start."),
            (None, _, false) => prose!("All are aperiodic, so $p(t)$ converges from every start; `--from` gives its limit."),
            (None, _, true) => prose!("A class is periodic, so $p(t)$ need not converge; `--from` tells whether it does."),
        }))
    }

    fn table_of_classes(&self) -> Result<Table<'_>> {
        let mut columns = vec![
            Column::new("class", Style::Count),
            Column::new("size", Style::Count),
            Column::new("period", Style::Count),
            Column::new("states", Style::Label),
        ];
        columns.extend(
            self.origin
                .is_some()
                .then(|| Column::headed("absorption", prose!("chance to end here"), Style::Number)),
        );
        let row = |class: usize| {
            let members = self.classes.members(class);
            let counts = [class + 1, members.len(), self.classes.period(class)].map(Value::whole);
            let absorption = self
                .origin
                .as_ref()
                .map(|_| self.weight(class))
                .transpose()?;
            Ok(counts
                .into_iter()
                .chain([Value::text(display::listed(&self.file.model, members))])
                .chain(absorption.map(Value::from))
                .collect())
        };
        Ok(Table::new(
            "classes",
            prose!("Closed classes"),
            columns,
            self.classes.closed().map(row).collect::<Result<_>>()?,
        ))
    }

    fn proof(&self, certificate: &mut Certificate) -> Result<usize> {
        let chain = certificate.chain(&self.file)?;
        certificate.question(
            chain,
            Question::LongRun(self.origin.as_ref().map(|origin| &origin.start)),
            || {
                let shares = self.file.model.chain.shares_witness(
                    &self.classes,
                    &Vec::from_iter(self.all_shares()?.into_values()),
                );
                let visits = self
                    .long_run
                    .as_ref()
                    .map(LongRun::transient_visits)
                    .transpose()?
                    .flatten();
                Ok([shares]
                    .into_iter()
                    .chain(visits.map(|visits| visits.solution.witness()))
                    .collect())
            },
        )
    }
}

impl Answer for Stationary {
    fn stems(&self) -> Vec<String> {
        let stems = ["classes", "pi", "return", "converges", "absorption"];
        stems[..if self.origin.is_some() { 5 } else { 3 }]
            .iter()
            .map(|stem| stem.to_string())
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        Ok(match self.parse(name)? {
            Name::Classes => Value::whole(self.shares.len()),
            Name::Converges => Value::whole(
                self.long_run
                    .as_ref()
                    .map_or(Ok(false), LongRun::converges)?,
            ),
            Name::Share(named) => self
                .total(&named.states, |class| self.weight(class))?
                .into(),
            Name::Return(named) => return_time(self.total(&named.states, |_| Ok(1.into()))?),
            Name::Absorption(named) => self.weight(self.classes.holding(named.states[0]))?.into(),
        })
    }

    fn notices(&self) -> Vec<Notice> {
        [
            self.file.notices.clone(),
            Notice::each(notice(self.origin.as_ref(), self.shares.len())),
        ]
        .concat()
    }

    fn report(&self) -> Result<Report<'_>> {
        let (model, tabulate) = (&self.file.model, self.tabulator()?);
        let row = |(&state, [within, share]): (&usize, [Rational; 2])| -> Row {
            vec![
                Value::whole(self.classes.holding(state) + 1),
                share.into(),
                return_time(within),
            ]
        };
        let columns = vec![
            Column::new("class", Style::Count),
            Column::new("share", Style::Number),
            Column::headed("return", prose!("return time"), Style::Decimal),
        ];
        let title = prose!(
            "{} of each state, and its mean return time",
            if self.origin.is_some() {
                "Long-run share"
            } else {
                "Stationary share"
            }
        );
        let states = display::by_state(
            model,
            "states",
            title,
            (0..model.states()).collect(),
            columns,
            move |states| states.iter().zip(tabulate(states)).map(row).collect(),
        );
        let mut classes = self.table_of_classes()?;
        if self.classes.count() == 1 {
            classes = classes.meant_for(crate::report::Audience::Programs);
        }
        let (title, parameters) = heading(&self.file, self.origin.as_ref());
        Ok(Report {
            command: "stationary",
            title,
            parameters: [display::parameters(&self.file), parameters].concat(),
            values: [("classes".into(), Value::whole(self.shares.len()))]
                .into_iter()
                .chain(
                    self.converges()?
                        .map(|truth| ("converges".into(), Value::whole(truth))),
                )
                .collect(),
            parts: vec![
                Part::Paragraph(self.summary()?),
                Part::Table(classes),
                Part::Table(states),
            ],
            main_table: "states",
        })
    }

    fn figure(&self) -> Result<Drawing> {
        let shares = self.tabulator()?(&Vec::from_iter(0..self.file.model.states()));
        let title = if self.origin.is_none() && self.shares.len() > 1 {
            "Share within the class"
        } else {
            "Long-run share"
        };
        Ok(display::bars(
            &self.file.model,
            title,
            shares.into_iter().map(|[_, share]| share).collect(),
        ))
    }

    fn model(&self) -> Result<Model> {
        Ok(self.file.model.clone())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let (model, proof) = (&self.file.model, self.proof(certificate)?);
        self.certify_value("classes", certificate)?;
        if Certificate::has_room_for(
            model.states(),
            self.all_shares()?
                .values()
                .map(|shares| shares.bits())
                .max()
                .unwrap_or(0),
        ) {
            for (state, [_, share]) in self.tabulator()?(&Vec::from_iter(0..model.states()))
                .into_iter()
                .enumerate()
            {
                certificate.claim(
                    proof,
                    &format!("pi[{}]", model.names.of(state)),
                    &share.into(),
                );
            }
        }
        self.converges()?.map_or(Ok(()), |_| {
            self.certify_value("converges", certificate).map(drop)
        })
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (proof, claimed) = match (self.parse(name)?, &self.long_run) {
            (Name::Converges, Some(long_run)) => {
                let chain = certificate.chain(&self.file)?;
                let solutions = || {
                    Ok(long_run
                        .periodic_visits()?
                        .into_iter()
                        .map(|visits| visits.solution.witness())
                        .collect())
                };
                (
                    certificate.question(
                        chain,
                        Question::Convergence(&long_run.start),
                        solutions,
                    )?,
                    name.into(),
                )
            }
            (Name::Classes | Name::Converges, _) => (self.proof(certificate)?, name.into()),
            (Name::Share(named) | Name::Return(named) | Name::Absorption(named), _) => (
                self.proof(certificate)?,
                format!("{}[{}]", split_name(name).0, named.name),
            ),
        };
        Ok(Some(certificate.claim(proof, &claimed, &self.value(name)?)))
    }
}
