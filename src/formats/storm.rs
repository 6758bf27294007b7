//! Storm's explicit `.tra`: the type, then `from to probability`.

use super::draft::{Custom, Draft};
use super::entries::{refusal, require_dtmc};
use super::prism;
use super::source::Source;
use super::text::count;
use crate::runtime::error::Result;

pub(super) fn read(source: &Source) -> Result<Draft> {
    let mut draft = Draft::new(source, Custom::Explicit);
    for (index, line) in source.lines().enumerate() {
        let mut words = line.text.split_whitespace();
        match [(); 4].map(|()| words.next()) {
            [Some(kind), None, ..] if index == 0 => require_dtmc(kind, line.place)
                .unwrap_or_else(|| Err(line.unlike("the type dtmc")))?,
            [Some(from), Some(to), Some(value), None] => {
                let highest = count(from)
                    .zip(count(to))
                    .map(|(from, to)| from.max(to))
                    .ok_or_else(|| line.unlike("'from to probability'"))?;
                if highest >= draft.states {
                    draft.declare_states(&highest.saturating_add(1).to_string(), line.place)?;
                }
                draft.push(
                    draft.state(from, line.place)?,
                    draft.state(to, line.place)?,
                    value,
                    line.place,
                )?;
            }
            [.., Some(_)] if index == 0 => {
                return Err(line.place.mistake(refusal("a decision model (MDP)")));
            }
            _ => return Err(line.unlike("'from to probability'")),
        }
    }
    if source
        .lines()
        .next()
        .is_some_and(|line| line.text.contains(char::is_whitespace))
    {
        draft.doubts.refusal = prism::rates(&draft, "dtmc");
    }
    Ok(draft)
}
