//! PRISM's explicit files: `.tra`, in the plain or the rows form, and `.pexp`.

use super::draft::{Custom, Draft, DraftReward, declared_transitions, require_count};
use super::entries::{refusal, require_dtmc};
use super::labels::{read_labels, read_variables};
use super::rewards;
use super::source::{Line, Source};
use crate::runtime::error::{Error, Result};

/// The words of a comment, in lower case.
fn comment(line: &Line) -> Option<String> {
    Some(line.text.strip_prefix('#')?.trim().to_ascii_lowercase())
}

fn starts_section(line: &Line) -> bool {
    comment(line).is_some_and(|words| {
        ["states", "labels", "state rewards", "transition rewards"].contains(&words.as_str())
    }) || rewards::heading(line.text).is_some()
}

/// The type in `# Transitions (DTMC)`.
pub(super) fn stated_type(line: &Line) -> Option<String> {
    Some(
        comment(line)?
            .strip_prefix("transitions")?
            .trim()
            .strip_prefix('(')?
            .strip_suffix(')')?
            .into(),
    )
}

pub(super) fn read(source: &Source) -> Result<Draft> {
    let mut draft = Draft {
        expects_repeats: true,
        ..Draft::new(source, Custom::Explicit)
    };
    let mut lines = source.lines().peekable();
    read_transitions(
        std::iter::from_fn(|| lines.next_if(|line| !starts_section(line))),
        source,
        &mut draft,
    )?;
    // The name in the heading just read, and the structure that the last state rewards went to.
    let (mut name, mut open) = ("", None);
    while let Some(title) = lines.next() {
        let section = std::iter::from_fn(|| lines.next_if(|line| !starts_section(line)));
        match (comment(&title).as_deref(), rewards::heading(title.text)) {
            (_, Some(heading)) => {
                name = heading;
                if let Some(stray) = section.into_iter().find(|line| !line.text.starts_with('#')) {
                    return Err(stray.unlike("'# State rewards' or '# Transition rewards'"));
                }
            }
            (Some("states"), _) => read_variables(section, &mut draft)?,
            (Some("labels"), _) => read_labels(section, &mut draft)?,
            (kind, _) => {
                let is_of_states = kind == Some("state rewards");
                let continued = open
                    .take()
                    .filter(|&earlier| earlier == name && !is_of_states)
                    .and_then(|_| draft.rewards.pop());
                let mut reward = continued.unwrap_or_else(|| DraftReward::named(name));
                reward.add(&rewards::items(section, draft.states)?, &mut draft)?;
                draft.rewards.push(reward);
                open = is_of_states.then_some(std::mem::take(&mut name));
            }
        }
    }
    Ok(draft)
}

fn read_transitions<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    source: &Source,
    draft: &mut Draft,
) -> Result<()> {
    let (mut header, mut words, mut is_typed) = (None, Vec::new(), false);
    for line in lines {
        if line.text.starts_with('#') {
            if let Some(kind) = stated_type(&line) {
                require_dtmc(&kind, line.place)
                    .unwrap_or_else(|| Err(line.unlike("the type DTMC")))?;
                is_typed = true;
            }
            continue;
        }
        words.clear();
        words.extend(line.text.split_whitespace());
        let first = draft.moves.len();
        let action = match (&header, &words[..]) {
            (None, [states, transitions]) => {
                draft.declare_states(states, line.place)?;
                header = Some((declared_transitions(transitions, line.place)?, line.place));
                None
            }
            (None, [_, _, _, ..]) => {
                return Err(line.place.mistake(refusal("a decision model (MDP)")));
            }
            (None, _) => return Err(line.unlike("the numbers of states and of transitions")),
            (_, ["-", state, "-"]) => {
                let state = draft.state(state, line.place)?;
                draft.label("init").push(state);
                None
            }
            (_, [from, row @ ..]) if row.first().is_none_or(|first| first.contains(':')) => {
                let (from, action) = (
                    draft.state(from, line.place)?,
                    row.last().filter(|last| !last.contains(':')),
                );
                for pair in &row[..row.len() - usize::from(action.is_some())] {
                    let (value, to) = pair
                        .rsplit_once(':')
                        .ok_or_else(|| line.unlike("'state probability:successor …'"))?;
                    draft.push(from, draft.state(to, line.place)?, value, line.place)?;
                }
                action
            }
            (_, [from, to, value, action @ ..]) => {
                draft.push(
                    draft.state(from, line.place)?,
                    draft.state(to, line.place)?,
                    value,
                    line.place,
                )?;
                if action.len() > 1
                    || action
                        .iter()
                        .any(|action| action.starts_with(|c: char| c.is_ascii_digit()))
                {
                    return Err(line.unlike("'from to probability', and perhaps an action"));
                }
                action.first()
            }
            _ => return Err(line.unlike("'from to probability'")),
        };
        if let Some(&action) = action {
            draft
                .actions
                .extend((first..draft.moves.len()).map(|place| (place, action.into())));
        }
    }
    let (declared, place) =
        header.ok_or_else(|| source.mistake("is empty: it has no transitions"))?;
    if !is_typed {
        draft.doubts.refusal = rates(draft, "# Transitions (DTMC)");
    }
    require_count(declared, draft.moves.len(), "transitions", place)
}

/// Without its type, a continuous-time chain looks like any other, but for its sums. This is the
/// refusal of a draft in which one is not 1. `heading` would state the type.
pub(super) fn rates(draft: &Draft, heading: &str) -> Option<Error> {
    let first = draft.moves.first()?;
    Some(draft.at(first.line).mistake(format!(
        "the entries out of a state do not sum to 1; if they are rates, {}; if they are not, start the file with the line '{heading}'",
        refusal("a continuous-time chain")
    )))
}
