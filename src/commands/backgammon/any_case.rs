//! `facts`, `take` and `match` read the names of their values in any case, and ignore spaces.

use crate::number::Value;
use crate::report::{Answer, Report, Wanted};
use crate::runtime::Notice;
use crate::runtime::error::Result;

/// The answer of a command that has no figure, chain or certificate.
struct AnyCase(Box<dyn Answer>);

pub(super) fn any_case(answer: Box<dyn Answer>) -> Box<dyn Answer> {
    Box::new(AnyCase(answer))
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

impl Answer for AnyCase {
    fn stems(&self) -> Vec<String> {
        self.0.stems()
    }

    fn require_name(&self, name: &str) -> Result<()> {
        self.0.require_name(&plain(name))
    }

    fn value(&self, name: &str) -> Result<Value> {
        self.0.value(&plain(name))
    }

    fn report(&self) -> Result<Report<'_>> {
        self.0.report()
    }

    fn report_of(&self, wanted: Wanted) -> Result<Report<'_>> {
        self.0.report_of(wanted)
    }

    fn notices(&self) -> Vec<Notice> {
        self.0.notices()
    }
}
