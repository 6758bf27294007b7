//! The functions of `reach`.

use std::sync::Arc;

use super::{Name, Subject};
use crate::certificate::{Certificate, Question};
use crate::chain::{FamilyReach, Quantity, Start};
use crate::commands::chains::naming;
use crate::commands::chains::reach::Route;
use crate::formats::FamilyFile;
use crate::number::{Approach, Function};
use crate::report::Prose;
use crate::runtime::Context;
use crate::runtime::error::Result;

pub(in crate::commands::chains) struct Reaching {
    route: Route,
    from_origin: FamilyReach,
    /// For the states that the origin does not lead to.
    from_anywhere: (Start, FamilyReach),
}

impl Reaching {
    pub(in crate::commands::chains) fn new(
        FamilyFile { support, family }: &FamilyFile,
        route: Route,
        context: &Context,
    ) -> Self {
        let rewards = route
            .reward
            .map(|reward| family.per_step(&support.model.rewards[reward]))
            .unwrap_or_default();
        let from = |start: &Start| {
            FamilyReach::new(
                Arc::clone(family),
                &route.target,
                start.states(),
                rewards.clone(),
                context,
            )
        };
        let everywhere = Start::uniform(&Vec::from_iter(0..support.model.states()));
        let (from_origin, anywhere) = (from(&route.origin.start), from(&everywhere));
        Self {
            from_origin,
            from_anywhere: (everywhere, anywhere),
            route,
        }
    }

    /// The quantity of `name`, its state if it has one, and a question that covers that.
    fn question(
        &self,
        file: &FamilyFile,
        (stem, index): &Name,
    ) -> Result<(Quantity, Option<usize>, &Start, &FamilyReach)> {
        let quantity = Quantity::ALL
            .into_iter()
            .find(|quantity| quantity.name() == *stem)
            .expect("each stem is a quantity");
        let state = index
            .as_ref()
            .map(|index| naming::one_state(&file.support.model, index))
            .transpose()?
            .map(|named| named.states[0]);
        Ok(
            match state.is_none_or(|state| self.from_origin.covers(state)) {
                true => (quantity, state, &self.route.origin.start, &self.from_origin),
                false => (
                    quantity,
                    state,
                    &self.from_anywhere.0,
                    &self.from_anywhere.1,
                ),
            },
        )
    }
}

impl Subject for Reaching {
    const COMMAND: &'static str = "reach";

    fn stems(&self) -> &'static [&'static str] {
        &["probability", "steps", "variance", "reward"][..self.route.quantities().len()]
    }

    fn name(&self, file: &FamilyFile, stem: &'static str, index: Option<&str>) -> Result<Name> {
        let model = &file.support.model;
        if index.is_none() && self.route.origin.is_several {
            return Err(self.route.several_starts(model, stem, ""));
        }
        Ok((
            stem,
            index
                .map(|index| naming::one_state(model, index))
                .transpose()?
                .map(|named| named.name),
        ))
    }

    fn shown(&self, file: &FamilyFile) -> Vec<Name> {
        let indices: Vec<Option<String>> = match self.route.origin.is_several {
            true => self
                .route
                .origin
                .start
                .states()
                .map(|state| Some(file.support.model.names.of(state).into()))
                .collect(),
            false => vec![None],
        };
        self.stems()
            .iter()
            .flat_map(|&stem| indices.iter().map(move |index| (stem, index.clone())))
            .collect()
    }

    fn function(&self, file: &FamilyFile, name: &Name) -> Result<Option<Function>> {
        let (quantity, state, start, reach) = self.question(file, name)?;
        reach.value(quantity, state.map(Start::at).as_ref().unwrap_or(start))
    }

    fn proof(
        &self,
        file: &FamilyFile,
        name: &Name,
        limit: Option<&Approach>,
        certificate: &mut Certificate,
    ) -> Result<usize> {
        let ((quantity, _, start, reach), chain) =
            (self.question(file, name)?, certificate.family(file)?);
        let question: Question = self.route.question(&file.support.model, start, name.0);
        certificate.question_on_family(chain, question, limit, || reach.witnesses(quantity))
    }

    fn heading(&self, file: &FamilyFile) -> (Prose, Vec<(&'static str, String)>) {
        self.route.heading(&file.support)
    }

    fn notice(&self) -> Option<String> {
        self.route.notice()
    }
}
