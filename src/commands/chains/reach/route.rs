//! The start, the target and the reward that `reach` is asked about.

use crate::certificate::{Journey, Question};
use crate::chain::{Model, Quantity, Start};
use crate::commands::chains::naming::{self, Origin};
use crate::formats::ChainFile;
use crate::number::formula::suggestion;
use crate::report::{Prose, prose};
use crate::runtime::error::{Error, Result, quoted};

pub(in crate::commands::chains) struct Route {
    pub(in crate::commands::chains) target: Vec<usize>,
    target_text: String,
    label: Option<String>,
    pub(in crate::commands::chains) origin: Origin,
    /// By its place in the model.
    pub(in crate::commands::chains) reward: Option<usize>,
}

fn choose_reward(file: &ChainFile, name: Option<&str>) -> Result<Option<usize>> {
    let names: Vec<String> = file
        .model
        .rewards
        .iter()
        .map(|reward| reward.name.clone())
        .collect();
    let Some(name) = name else {
        return Ok((names.len() == 1).then_some(0));
    };
    let outside = file
        .model
        .rewards
        .iter()
        .position(|reward| reward.is_outside);
    outside
        .or(names.iter().position(|known| known == name))
        .map(Some)
        .ok_or_else(|| {
            let hint = if names.is_empty() {
                format!("{} has none", file.name)
            } else {
                suggestion(name, &names)
            };
            Error::Input(format!(
                "--reward: there is no reward or file {}; {hint}",
                quoted(name)
            ))
        })
}

impl Route {
    pub(super) fn read(
        file: &ChainFile,
        target_text: &str,
        from: Option<&str>,
        reward: Option<&str>,
    ) -> Result<Self> {
        let model = &file.model;
        let target = naming::set(model, target_text).map_err(|error| error.within("--target"))?;
        let label = naming::named(model, target_text)
            .ok()
            .map(|found| found.name)
            .filter(|name| model.state(name).is_none());
        let origin = match (from, &model.initial[..]) {
            (Some(text), _) => Origin::read(model, text)?,
            (None, []) => Origin::among(&Vec::from_iter(0..model.states())),
            (None, initial) => Origin::among(initial),
        };
        Ok(Self {
            target,
            target_text: target_text.into(),
            label,
            origin,
            reward: choose_reward(file, reward)?,
        })
    }

    pub(in crate::commands::chains) fn quantities(&self) -> &'static [Quantity] {
        &Quantity::ALL[..if self.reward.is_some() { 4 } else { 3 }]
    }

    /// Why there is no one value `stem`. `others` are names to try, beside that for the first start.
    pub(in crate::commands::chains) fn several_starts(
        &self,
        model: &Model,
        stem: &str,
        others: &str,
    ) -> Error {
        let first = self
            .origin
            .start
            .states()
            .next()
            .map(|state| model.names.of(state))
            .unwrap_or_default();
        Error::Input(format!(
            "there are several starts; ask for {stem}[{first}]{others}, or choose with --from"
        ))
    }

    pub(in crate::commands::chains) fn question<'a>(
        &'a self,
        model: &'a Model,
        from: &'a Start,
        quantity: &'a str,
    ) -> Question<'a> {
        let reward = self
            .reward
            .filter(|_| quantity == "reward")
            .map(|reward| model.rewards[reward].name.as_str());
        Question::Reach(
            Journey {
                from,
                target: &self.target,
                label: self.label.as_deref(),
            },
            quantity,
            reward,
        )
    }

    /// A report's title, and its parameters beside the file's.
    pub(in crate::commands::chains) fn heading(
        &self,
        file: &ChainFile,
    ) -> (Prose, Vec<(&'static str, String)>) {
        let from = self.origin.describe(&file.model);
        let title = prose!(
            "Reaching {} in {}, from {}",
            self.target_text,
            file.name,
            from
        );
        let reward = self
            .reward
            .map(|reward| ("reward", file.model.rewards[reward].name.clone()));
        (
            title,
            [("target", self.target_text.clone()), ("from", from)]
                .into_iter()
                .chain(reward)
                .collect(),
        )
    }

    pub(in crate::commands::chains) fn notice(&self) -> Option<String> {
        self.target
            .is_empty()
            .then(|| "no state is in the target".into())
    }
}
