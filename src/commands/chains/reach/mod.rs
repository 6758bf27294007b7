//! `reach`

mod report;
mod route;

use std::path::Path;
use std::sync::Arc;

use super::Input;
use super::naming::{self, Named};
use super::symbolic::{self, LimitOption, Symbolic};
use crate::certificate::{Certificate, Citation};
use crate::chain::{Chain, Classes, Effort, Model, Quantity, Reach, Start, Visits};
use crate::commands::solver::Solver;
use crate::commands::timing::{self, Outline, Timing};
use crate::formats::{ChainFile, Opened};
use crate::linalg::{Method, Witness};
use crate::number::Value;
use crate::report::figure::Drawing;
use crate::report::{Answer, Report, split_name, unknown_name};
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result};
pub(super) use route::Route;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A label, a list of states such as 2,5, or values of PRISM's variables such as 's=7 & d=6'
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    target: String,
    /// A state, several, or a distribution such as 0=1/3,1=2/3 [default: the file's initial states, else all]
    #[arg(long, value_name = "START", allow_hyphen_values = true)]
    from: Option<String>,
    /// One of the chain's rewards, or a file of them [default: its only one]
    #[arg(long, value_name = "NAME|FILE")]
    reward: Option<String>,
    /// Also show the distribution of the time, up to T steps
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    steps: Option<usize>,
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
        self.steps.map_or(Ok(()), Chain::require_steps)?;
        let opened = self
            .input
            .open(folder, self.reward.as_deref(), self.near.limit.as_ref())?;
        let route = Route::read(
            opened.parts().0,
            &self.target,
            self.from.as_deref(),
            self.reward.as_deref(),
        )?;
        match opened {
            Opened::Parametric(_) if self.steps.is_some() => Err(Error::Input(
                "--steps needs a chain of numbers; add --at".into(),
            )),
            Opened::Parametric(file) => {
                let subject = symbolic::Reaching::new(&file, route, context);
                Ok(Box::new(Symbolic::new(file, subject, self.near.limit)?))
            }
            Opened::Plain(_) if route.origin.is_several && self.steps.is_some() => {
                Err(needs_one_start("--steps"))
            }
            Opened::Plain(file) => Ok(Box::new(Reaching {
                file,
                route,
                horizon: self.steps,
                method: self.solver.method,
                context: context.clone(),
                from_origin: Cached::default(),
                from_anywhere: Cached::default(),
                visits: Cached::default(),
                outline: Cached::default(),
            })),
        }
    }
}

fn needs_one_start(what: &str) -> Error {
    Error::Input(format!(
        "{what} needs one start, and there are several; choose with --from"
    ))
}

struct Reaching {
    file: ChainFile,
    route: Route,
    horizon: Option<usize>,
    method: Method,
    context: Context,
    from_origin: Cached<Reach>,
    /// For the states that the origin does not lead to.
    from_anywhere: Cached<Reach>,
    visits: Cached<(Classes, Visits)>,
    outline: Cached<Outline>,
}

enum Name {
    Mean(Quantity),
    From(Quantity, Named),
    Extreme {
        quantity: Quantity,
        is_greatest: bool,
    },
    Visits(Named),
    Time(timing::Name),
}

impl Reaching {
    fn question(&self, sources: impl IntoIterator<Item = usize>) -> Result<Reach> {
        let model = &self.file.model;
        let rewards = self
            .route
            .reward
            .map(|reward| model.rewards[reward].per_step(&model.chain))
            .unwrap_or_default();
        Ok(Reach::new(
            Arc::clone(&model.chain),
            &self.route.target,
            sources,
            self.method,
            &self.context,
        )
        .with_rewards(rewards))
    }

    fn reach(&self) -> Result<&Reach> {
        self.from_origin
            .get(|| self.question(self.route.origin.start.states()))
    }

    fn reach_covering(&self, state: usize) -> Result<&Reach> {
        if self.reach()?.covers(state) {
            self.reach()
        } else {
            self.from_anywhere
                .get(|| self.question(0..self.file.model.states()))
        }
    }

    fn visits(&self) -> Result<&(Classes, Visits)> {
        self.visits.get(|| {
            let classes = Classes::of(&self.file.model.chain);
            self.reach()?
                .visits(&classes, &self.route.origin.start)
                .map(|visits| (classes, visits))
        })
    }

    fn timing(&self) -> Result<Timing<'_>> {
        Ok(Timing {
            reach: self.reach()?,
            start: &self.route.origin.start,
            unit: "steps",
        })
    }

    fn outline(&self) -> Result<&Outline> {
        self.outline.get(|| self.timing()?.outline(Effort::Slight))
    }

    fn parse(&self, name: &str) -> Result<Name> {
        let (model, (stem, index)) = (&self.file.model, split_name(name));
        let extreme = stem
            .split_once('-')
            .filter(|(end, _)| ["max", "min"].contains(end));
        let quantity = Quantity::ALL
            .into_iter()
            .find(|quantity| quantity.name() == extreme.map_or(stem, |(_, rest)| rest));
        let parsed = match (quantity, extreme, index) {
            (Some(Quantity::Reward), ..) if self.route.reward.is_none() => {
                let names: Vec<&str> = model
                    .rewards
                    .iter()
                    .map(|reward| reward.name.as_str())
                    .collect();
                let choice = if names.is_empty() {
                    "FILE".into()
                } else {
                    format!("and one of {}", names.join(", "))
                };
                return Err(Error::Input(format!(
                    "{stem} needs a reward; add --reward {choice}"
                )));
            }
            (Some(quantity), Some((end, _)), None) => Name::Extreme {
                quantity,
                is_greatest: end == "max",
            },
            (Some(quantity), None, Some(index)) => {
                Name::From(quantity, naming::one_state(model, index)?)
            }
            (Some(_), None, None) if self.route.origin.is_several => {
                return Err(self.route.several_starts(
                    model,
                    stem,
                    &format!(", max-{stem} or min-{stem}"),
                ));
            }
            (Some(quantity), None, None) => Name::Mean(quantity),
            (_, _, Some(index)) if stem == "visits" => Name::Visits(naming::named(model, index)?),
            _ => Name::Time(
                timing::Name::parse(name)
                    .unwrap_or_else(|| Err(unknown_name(name, &self.stems())))?,
            ),
        };
        if self.route.origin.is_several && matches!(parsed, Name::Visits(_) | Name::Time(_)) {
            Err(needs_one_start(stem))
        } else {
            Ok(parsed)
        }
    }

    fn proof(
        &self,
        certificate: &mut Certificate,
        from: &Start,
        quantity: &str,
        solutions: impl FnOnce() -> Result<Vec<Witness>>,
    ) -> Result<usize> {
        let chain = certificate.chain(&self.file)?;
        certificate.question(
            chain,
            self.route.question(&self.file.model, from, quantity),
            solutions,
        )
    }

    fn proof_of_time(&self, certificate: &mut Certificate) -> Result<usize> {
        self.proof(certificate, &self.route.origin.start, "time", || {
            self.reach()?.witnesses(Quantity::Probability)
        })
    }

    fn proof_of_visits(&self, certificate: &mut Certificate) -> Result<usize> {
        self.proof(certificate, &self.route.origin.start, "visits", || {
            Ok(vec![self.visits()?.1.solution.witness()])
        })
    }
}

impl Answer for Reaching {
    fn stems(&self) -> Vec<String> {
        let prefixed = |prefix| {
            self.route
                .quantities()
                .iter()
                .map(move |quantity| format!("{prefix}{}", quantity.name()))
        };
        let others = ["visits"]
            .into_iter()
            .chain(timing::STEMS)
            .map(String::from);
        prefixed("")
            .chain(others)
            .chain(prefixed("max-"))
            .chain(prefixed("min-"))
            .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.parse(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        match self.parse(name)? {
            Name::Mean(quantity) => self.reach()?.value(quantity, &self.route.origin.start),
            Name::From(quantity, named) => self
                .reach_covering(named.states[0])?
                .value(quantity, &Start::at(named.states[0])),
            Name::Extreme {
                quantity,
                is_greatest,
            } => self.reach()?.extreme(
                quantity,
                &Vec::from_iter(self.route.origin.start.states()),
                is_greatest,
            ),
            Name::Visits(named) => {
                let (classes, visits) = self.visits()?;
                Ok(self.reach()?.visits_to(classes, visits, &named.states))
            }
            Name::Time(name) => self.timing()?.value(&name),
        }
    }

    fn notices(&self) -> Vec<Notice> {
        [self.file.notices.clone(), Notice::each(self.route.notice())].concat()
    }

    fn report(&self) -> Result<Report<'_>> {
        report::build(self)
    }

    fn figure(&self) -> Result<Drawing> {
        if self.route.origin.is_several {
            return Err(needs_one_start("--plot"));
        }
        self.timing()?.figure(
            self.horizon
                .map_or_else(|| self.outline().map(|outline| outline.horizon), Ok)?,
        )
    }

    fn model(&self) -> Result<Model> {
        Ok(self.file.model.clone())
    }

    fn certify(&self, certificate: &mut Certificate) -> Result<()> {
        let (names, reach, start) = (
            &self.file.model.names,
            self.reach()?,
            &self.route.origin.start,
        );
        for &quantity in self.route.quantities() {
            let stem = quantity.name();
            if !self.route.origin.is_several {
                self.certify_value(stem, certificate)?;
                continue;
            }
            ["max", "min"].iter().try_for_each(|end| {
                self.certify_value(&format!("{end}-{stem}"), certificate)
                    .map(drop)
            })?;
            let proof = self.proof(certificate, start, stem, || reach.witnesses(quantity))?;
            for state in start
                .states()
                .take_while(|_| Certificate::has_room_for(self.file.model.states(), 4096))
            {
                certificate.claim(
                    proof,
                    &format!("{stem}[{}]", names.of(state)),
                    &reach.value(quantity, &Start::at(state))?,
                );
            }
        }
        if self.route.origin.is_several {
            return Ok(());
        }
        // A witness implies the visits to every state, so only the first are claimed.
        let (classes, visits) = self.visits()?;
        for state in reach.passed().take(100) {
            let proof = self.proof_of_visits(certificate)?;
            certificate.claim(
                proof,
                &format!("visits[{}]", names.of(state)),
                &reach.visits_to(classes, visits, &[state]),
            );
        }
        let mut of_time = self.outline()?.values();
        of_time.extend(self.timing()?.values_up_to(self.horizon)?);
        for (name, value) in of_time {
            let proof = self.proof_of_time(certificate)?;
            certificate.claim(proof, &name.claimed(), &value);
        }
        Ok(())
    }

    fn certify_value(&self, name: &str, certificate: &mut Certificate) -> Result<Option<Citation>> {
        let (start, reach) = (&self.route.origin.start, self.reach()?);
        let (proof, claimed) = match self.parse(name)? {
            Name::Mean(quantity) | Name::Extreme { quantity, .. } => (
                self.proof(certificate, start, quantity.name(), || {
                    reach.witnesses(quantity)
                })?,
                name.into(),
            ),
            Name::From(quantity, Named { name, states }) => {
                let everywhere = (!reach.covers(states[0]))
                    .then(|| Start::uniform(&Vec::from_iter(0..self.file.model.states())));
                let solutions = || self.reach_covering(states[0])?.witnesses(quantity);
                (
                    self.proof(
                        certificate,
                        everywhere.as_ref().unwrap_or(start),
                        quantity.name(),
                        solutions,
                    )?,
                    format!("{}[{name}]", quantity.name()),
                )
            }
            Name::Visits(named) => (
                self.proof_of_visits(certificate)?,
                format!("visits[{}]", named.name),
            ),
            Name::Time(name) => (self.proof_of_time(certificate)?, name.claimed()),
        };
        Ok(Some(certificate.claim(proof, &claimed, &self.value(name)?)))
    }
}
