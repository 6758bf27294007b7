//! Rewards: PRISM's `.srew` and `.trew`, Storm's `.rew`, and tables with two or three columns.

use std::collections::BTreeMap;

use rug::Rational;

use super::draft::{Draft, DraftReward, declared_transitions, require_count};
use super::entries::Entry;
use super::source::{Line, Place};
use super::text::count;
use crate::chain::Reward;
use crate::number::Ratio;
use crate::runtime::error::{Result, quoted};

/// One line of a list of rewards.
pub(super) struct Item<'a> {
    pub(super) place: Place<'a>,
    pub(super) from: &'a str,
    pub(super) to: Option<&'a str>,
    pub(super) value: &'a str,
    pub(super) action: Option<&'a str>,
}

/// The name in PRISM's `# Reward structure "name"`, which is empty if it has none.
pub(super) fn heading(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?.trim_start();
    let is_heading = rest.get(..16)?.eq_ignore_ascii_case("reward structure");
    is_heading.then(|| rest[16..].trim_matches([':', ' ', '\t', '"']))
}

/// The items of a list in PRISM's or Storm's layout.
pub(super) fn items<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    states: usize,
) -> Result<Vec<Item<'a>>> {
    let (mut items, mut header) = (Vec::new(), None);
    for (index, line) in lines.filter(|line| !line.text.starts_with('#')).enumerate() {
        let item = |from, to, value, action| Item {
            place: line.place,
            from,
            to,
            value,
            action,
        };
        match line.text.split_whitespace().collect::<Vec<_>>()[..] {
            // No state has the number that is their count.
            [size, entries] if index == 0 && count(size).is_some_and(|size| size >= states) => {
                require_count(count(size).unwrap_or(0), states, "states", line.place)?;
                header = Some((declared_transitions(entries, line.place)?, line.place));
            }
            [from] if header.is_some() && count(from).is_some() => {}
            [from, ref row @ ..] if row.first().is_some_and(|first| first.contains(':')) => {
                let action = row.last().copied().filter(|last| !last.contains(':'));
                for pair in &row[..row.len() - usize::from(action.is_some())] {
                    let (value, to) = pair
                        .split_once(':')
                        .ok_or_else(|| line.unlike("'state reward:successor …'"))?;
                    items.push(item(from, Some(to), value, action));
                }
            }
            [state, value] => items.push(item(state, None, value, None)),
            [from, to, value] => items.push(item(from, Some(to), value, None)),
            [from, to, value, action] if !action.starts_with(|c: char| c.is_ascii_digit()) => {
                items.push(item(from, Some(to), value, Some(action)))
            }
            _ => return Err(line.unlike("'state reward' or 'from to reward'")),
        }
    }
    header.map_or(Ok(()), |(declared, place)| {
        require_count(declared, items.len(), "rewards", place)
    })?;
    if let Some(odd) = items
        .iter()
        .find(|item| item.to.is_some() != items[0].to.is_some())
    {
        return Err(odd.place.mistake(
            "rewards of states and of moves are mixed; give every line the same columns",
        ));
    }
    Ok(items)
}

impl DraftReward {
    pub(super) fn named(name: &str) -> Self {
        Self {
            name: super::text::tidy(name).into(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, items: &[Item], draft: &mut Draft) -> Result<()> {
        let mut of_moves: BTreeMap<(usize, usize), Vec<(&Item, Entry)>> = BTreeMap::new();
        let mut has_reward = vec![false; draft.states];
        for item in items {
            let (from, entry) = (
                draft.state(item.from, item.place)?,
                draft.entries.read(item.value, item.place)?,
            );
            match item.to {
                Some(to) => of_moves
                    .entry((from, draft.state(to, item.place)?))
                    .or_default()
                    .push((item, entry)),
                None if std::mem::replace(&mut has_reward[from], true) => {
                    return Err(item
                        .place
                        .mistake(format!("state {} has a reward already", quoted(item.from))));
                }
                None => self.states.push((from, entry)),
            }
        }
        let pair = |place: usize| {
            (
                draft.moves[place].from as usize,
                draft.moves[place].to as usize,
            )
        };
        let mut sorted: Vec<usize> = (0..if of_moves.is_empty() {
            0
        } else {
            draft.moves.len()
        })
            .collect();
        sorted.sort_by_key(|&place| pair(place));
        for (ends, rewards) in of_moves {
            let places = &sorted[sorted.partition_point(|&place| pair(place) < ends)
                ..sorted.partition_point(|&place| pair(place) <= ends)];
            self.add_to_pair(&rewards, places, draft)?;
        }
        Ok(())
    }

    /// `places` are the moves between one pair of states, and `rewards` the lines about that pair.
    fn add_to_pair(
        &mut self,
        rewards: &[(&Item, Entry)],
        places: &[usize],
        draft: &Draft,
    ) -> Result<()> {
        // PRISM writes no action beside a reward, so a line without one may be for any of the moves.
        let has_actions = rewards.iter().any(|(item, _)| item.action.is_some());
        for (index, &(item, entry)) in rewards.iter().enumerate() {
            let has_action =
                |place: &usize| draft.actions.get(place).map(|action| &**action) == item.action;
            let of_action: Vec<usize> = places.iter().copied().filter(has_action).take(2).collect();
            let chosen = match places.len() {
                0 if draft.entries.value(entry).is_zero() => continue,
                0 => Err("there is no such move"),
                _ if of_action.len() == 1 && has_actions => Ok(&of_action[..]),
                count if count == rewards.len() => Ok(&places[index..=index]),
                // In a table, a repeated move is one move.
                _ if rewards.len() == 1 && !draft.expects_repeats => Ok(places),
                1 => Err("that move has several rewards"),
                _ => {
                    Err("several moves join those states; give each its reward, or name the action")
                }
            };
            let complaint = |why: &str| {
                item.place.mistake(format!(
                    "the reward {} is from {} to {}, but {why}",
                    quoted(item.value),
                    quoted(item.from),
                    quoted(item.to.unwrap_or_default())
                ))
            };
            for &place in chosen.map_err(complaint)? {
                if self.moves.insert(place, entry).is_some() {
                    return Err(complaint("that move has several rewards"));
                }
            }
        }
        Ok(())
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.states
            .iter()
            .map(|(_, entry)| entry)
            .chain(self.moves.values())
            .copied()
    }

    /// `values` are the entries as the moves take them. Rewards are never repaired.
    pub(super) fn settle(&self, draft: &Draft, values: &[Ratio]) -> Reward {
        let written = |entry: Entry| draft.entries.value(entry).to_rational();
        let mut reward = Reward {
            name: self.name.clone(),
            is_outside: self.is_outside,
            ..Reward::default()
        };
        for &(state, entry) in &self.states {
            *reward.states.entry(state).or_default() += written(entry);
        }
        reward.states.retain(|_, value| !value.is_zero());
        // Moves between the same states merge, and their rewards are weighted by their chances.
        let pair = |place: usize| {
            (
                draft.moves[place].from as usize,
                draft.moves[place].to as usize,
            )
        };
        let chance = |place: usize| values[draft.moves[place].entry.index()].to_rational();
        let mut sums: BTreeMap<(usize, usize), (Rational, Rational)> = BTreeMap::new();
        for (&place, &entry) in &self.moves {
            sums.entry(pair(place)).or_default().0 += chance(place) * written(entry);
        }
        sums.retain(|_, (weighted, _)| !weighted.is_zero());
        for place in (0..draft.moves.len()).take_while(|_| !self.moves.is_empty()) {
            sums.entry(pair(place))
                .and_modify(|(_, total)| *total += chance(place));
        }
        reward.moves = sums
            .into_iter()
            .map(|(ends, (weighted, total))| (ends, weighted / total))
            .collect();
        reward
    }
}
