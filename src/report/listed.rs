//! An answer whose values are few and cheap, and so are all computed at once.

use super::{Answer, Report, split_name, unknown_name};
use crate::number::Value;
use crate::runtime::Notice;
use crate::runtime::error::{Error, Result, quoted};

type Values = [(String, Value)];
type Build = dyn Fn(&Values) -> Report<'_> + Send + Sync;

pub(crate) struct Listed {
    values: Vec<(String, Value)>,
    notices: Vec<Notice>,
    report: Box<Build>,
}

impl Listed {
    pub(crate) fn new(
        values: Vec<(String, Value)>,
        notices: Vec<Notice>,
        report: impl Fn(&Values) -> Report<'_> + Send + Sync + 'static,
    ) -> Self {
        Self {
            values,
            notices,
            report: Box::new(report),
        }
    }
}

impl Answer for Listed {
    fn stems(&self) -> Vec<String> {
        indexmap::IndexSet::<String>::from_iter(
            self.values
                .iter()
                .map(|(name, _)| split_name(name).0.into()),
        )
        .into_iter()
        .collect()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.value(name).map(drop)
    }

    fn value(&self, name: &str) -> Result<Value> {
        let bare = name.to_lowercase().replace(' ', "");
        let found = self
            .values
            .iter()
            .find(|(known, _)| *known == bare)
            .map(|(_, value)| value.clone());
        found.ok_or_else(|| {
            match self
                .values
                .iter()
                .rfind(|(known, _)| split_name(known).0 == split_name(name).0)
            {
                Some((alike, _)) => Error::Input(format!(
                    "there is no value {}; the last of its kind is {alike}",
                    quoted(name)
                )),
                None => unknown_name(name, &self.stems()),
            }
        })
    }

    fn notices(&self) -> Vec<Notice> {
        Notice::each(self.notices.clone())
    }

    fn report(&self) -> Result<Report<'_>> {
        Ok((self.report)(&self.values))
    }
}
