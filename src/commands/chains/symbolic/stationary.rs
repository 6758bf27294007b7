//! The functions of `stationary`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Name, Subject};
use crate::certificate::{Certificate, Question};
use crate::chain::{Classes, FamilyReach, Quantity, Shares};
use crate::commands::chains::naming::{self, Origin};
use crate::commands::chains::stationary::{heading, notice};
use crate::formats::FamilyFile;
use crate::number::{Approach, Function, Polynomial};
use crate::report::Prose;
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::error::{Error, Result};

pub(in crate::commands::chains) struct Stationary {
    classes: Classes,
    origin: Option<Origin>,
    /// For each closed class.
    shares: BTreeMap<usize, Cached<Shares>>,
    /// For each closed class that the origin leads to.
    ways_in: BTreeMap<usize, FamilyReach>,
    context: Context,
}

impl Stationary {
    pub(in crate::commands::chains) fn new(
        FamilyFile { family, .. }: &FamilyFile,
        origin: Option<Origin>,
        context: &Context,
    ) -> Self {
        let classes = Classes::of(&family.support);
        let sources = || origin.iter().flat_map(|origin| origin.start.states());
        let is_reached = family.support.reachable_from(sources());
        let way_in = |class: usize| {
            (
                class,
                FamilyReach::new(
                    Arc::clone(family),
                    &classes.members(class)[..1],
                    sources(),
                    Vec::new(),
                    context,
                ),
            )
        };
        let ways_in = classes
            .closed()
            .filter(|&class| is_reached[classes.members(class)[0]])
            .map(way_in)
            .collect();
        Self {
            shares: classes
                .closed()
                .map(|class| (class, Cached::default()))
                .collect(),
            classes,
            origin,
            ways_in,
            context: context.clone(),
        }
    }

    fn shares(&self, file: &FamilyFile, class: usize) -> Result<&Shares> {
        self.shares[&class].get(|| {
            file.family
                .shares_in_class(self.classes.members(class), &self.context)
        })
    }

    /// What a class's own distribution counts for.
    fn weight(&self, class: usize) -> Result<Function> {
        let chance = self
            .origin
            .as_ref()
            .zip(self.ways_in.get(&class))
            .map(|(origin, way)| way.value(Quantity::Probability, &origin.start));
        Ok(chance
            .transpose()?
            .flatten()
            .unwrap_or_else(|| Function::of(Polynomial::constant(self.origin.is_none()))))
    }

    fn total(
        &self,
        file: &FamilyFile,
        states: &[usize],
        weight: impl Fn(usize) -> Result<Function>,
    ) -> Result<Function> {
        let mut places: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &state in states
            .iter()
            .filter(|&&state| self.classes.is_recurrent(state))
        {
            places
                .entry(self.classes.holding(state))
                .or_default()
                .push(self.classes.place(state));
        }
        places
            .into_iter()
            .map(|(class, places)| Ok(&self.shares(file, class)?.of(&places) * &weight(class)?))
            .sum()
    }
}

impl Subject for Stationary {
    const COMMAND: &'static str = "stationary";

    fn stems(&self) -> &'static [&'static str] {
        &["classes", "pi", "return", "absorption"][..if self.origin.is_some() { 4 } else { 3 }]
    }

    fn name(&self, file: &FamilyFile, stem: &'static str, index: Option<&str>) -> Result<Name> {
        let model = &file.support.model;
        match (stem, index) {
            ("classes", None) => Ok((stem, None)),
            ("classes", Some(_)) => Err(Error::Input("classes takes no index".into())),
            (_, None) => Err(Error::Input(format!(
                "{stem} needs a state; write {stem}[{}]",
                model.names.of(0)
            ))),
            ("pi", Some(index)) => Ok((stem, Some(naming::named(model, index)?.name))),
            (_, Some(index)) => Ok((stem, Some(naming::one_state(model, index)?.name))),
        }
    }

    fn shown(&self, file: &FamilyFile) -> Vec<Name> {
        let model = &file.support.model;
        [("classes", None)]
            .into_iter()
            .chain((0..model.states()).map(|state| ("pi", Some(model.names.of(state).into()))))
            .collect()
    }

    fn function(&self, file: &FamilyFile, (stem, index): &Name) -> Result<Option<Function>> {
        let number = |value: usize| Function::of(Polynomial::constant(value));
        let Some(index) = index else {
            return Ok(Some(number(self.shares.len())));
        };
        let states = naming::named(&file.support.model, index)?.states;
        match *stem {
            "pi" => self
                .total(file, &states, |class| self.weight(class))
                .map(Some),
            "return" => Ok(self.total(file, &states, |_| Ok(number(1)))?.reciprocal()),
            _ => self.weight(self.classes.holding(states[0])).map(Some),
        }
    }

    fn proof(
        &self,
        file: &FamilyFile,
        _: &Name,
        limit: Option<&Approach>,
        certificate: &mut Certificate,
    ) -> Result<usize> {
        let (chain, question) = (
            certificate.family(file)?,
            Question::LongRun(self.origin.as_ref().map(|origin| &origin.start)),
        );
        certificate.question_on_family(chain, question, limit, || {
            let shares = self
                .classes
                .closed()
                .map(|class| Ok(&self.shares(file, class)?.units));
            shares
                .chain(
                    self.ways_in
                        .values()
                        .map(|way| Ok(way.witnesses(Quantity::Probability)?[0])),
                )
                .collect()
        })
    }

    fn heading(&self, file: &FamilyFile) -> (Prose, Vec<(&'static str, String)>) {
        heading(&file.support, self.origin.as_ref())
    }

    fn notice(&self) -> Option<String> {
        notice(self.origin.as_ref(), self.shares.len())
    }
}
