//! The values that each state gives to the variables of a PRISM model.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableValue {
    Integer(i64),
    Boolean(bool),
}

impl FromStr for VariableValue {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(Self::Boolean)
            .or_else(|_| text.parse().map(Self::Integer))
    }
}

impl fmt::Display for VariableValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(out),
            Self::Boolean(value) => value.fmt(out),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variables {
    /// There is at least one.
    pub(crate) names: Vec<String>,
    /// State after state, a value for each name.
    pub(crate) values: Vec<VariableValue>,
}

impl Variables {
    pub(crate) fn states(&self) -> impl ExactSizeIterator<Item = &[VariableValue]> {
        self.values.chunks_exact(self.names.len())
    }

    /// `(3,false)`, as PRISM writes a state.
    pub(crate) fn tuple(&self, state: usize) -> String {
        let own = self.states().nth(state).unwrap_or_default();
        format!(
            "({})",
            own.iter()
                .map(VariableValue::to_string)
                .collect::<Vec<_>>()
                .join(",")
        )
    }

    /// The states that meet a condition such as `s=7 & d=6`, `done` or `!done`, if it is one.
    pub(crate) fn meeting(&self, condition: &str) -> Option<Vec<usize>> {
        let tests: Vec<_> = condition
            .split('&')
            .map(|part| self.test(part.trim()))
            .collect::<Option<_>>()?;
        let meets =
            |values: &[VariableValue]| tests.iter().all(|&(place, value)| values[place] == value);
        Some(
            self.states()
                .enumerate()
                .filter(|(_, values)| meets(values))
                .map(|(state, _)| state)
                .collect(),
        )
    }

    /// A variable's place, and the value that `text` asks of it.
    fn test(&self, text: &str) -> Option<(usize, VariableValue)> {
        let bare = text
            .strip_prefix('!')
            .map_or((text, "true"), |name| (name, "false"));
        let (name, value) = text.split_once('=').unwrap_or(bare);
        let place = self.names.iter().position(|known| known == name.trim())?;
        let value: VariableValue = value.trim_start_matches('=').trim().parse().ok()?;
        // A value of another type would match nothing, and is a mistake.
        let is_alike =
            std::mem::discriminant(&value) == std::mem::discriminant(self.values.get(place)?);
        is_alike.then_some((place, value))
    }
}
