//! Communicating classes, their periods, and reversibility.

use std::collections::{HashMap, VecDeque};

use num_integer::Integer;

use super::Result;
use super::chain::Chain;
use super::claims::{Known, Proved, split};
use super::document::Claim;
use super::fraction::Fraction;
use super::model::Cited;

/// The classes, in the order of their first states.
pub(super) struct Classes {
    pub(super) members: Vec<Vec<usize>>,
    pub(super) class_of: Vec<usize>,
    pub(super) is_closed: Vec<bool>,
    pub(super) periods: Vec<usize>,
    /// The length of a path from each state to the first that was found of its class.
    pub(super) distances: Vec<usize>,
}

impl Classes {
    /// By Kosaraju's two searches, on the moves between the states that `counts`.
    pub(super) fn new(chain: &Chain, counts: impl Fn(usize) -> bool) -> Self {
        const NONE: usize = usize::MAX;
        let states = chain.states();
        // 1. Order the states by when a depth-first search leaves them.
        let (mut finished, mut is_seen) = (Vec::new(), vec![false; states]);
        let mut stack: Vec<(usize, bool)> = (0..states).map(|state| (state, false)).collect();
        while let Some((state, is_leaving)) = stack.pop() {
            if is_leaving {
                finished.push(state);
            } else if !std::mem::replace(&mut is_seen[state], true) {
                stack.push((state, true));
                stack.extend(
                    chain
                        .successors(state)
                        .filter(|&to| counts(state) && counts(to))
                        .map(|to| (to, false)),
                );
            }
        }

        // 2. From the last to be left, search backwards: each search finds one class.
        let (mut roots, mut distances) = (vec![NONE; states], vec![0; states]);
        for &root in finished.iter().rev() {
            let mut frontier = if roots[root] == NONE {
                vec![root]
            } else {
                continue;
            };
            roots[root] = root;
            while let Some(state) = frontier.pop() {
                for from in chain
                    .sources(state)
                    .filter(|&from| counts(from) && counts(state))
                {
                    if roots[from] == NONE {
                        (roots[from], distances[from]) = (root, distances[state] + 1);
                        frontier.push(from);
                    }
                }
            }
        }

        // 3. A cycle's length is the sum, along it, of 1 + distance(to) − distance(from).
        let mut classes = Self {
            members: Vec::new(),
            class_of: Vec::new(),
            is_closed: Vec::new(),
            periods: Vec::new(),
            distances,
        };
        let mut class_of_root = vec![NONE; states];
        for state in 0..states {
            if class_of_root[roots[state]] == NONE {
                class_of_root[roots[state]] = classes.members.len();
                classes.members.push(Vec::new());
                classes.is_closed.push(true);
                classes.periods.push(0);
            }
            let class = class_of_root[roots[state]];
            classes.members[class].push(state);
            classes.class_of.push(class);
            for to in chain.successors(state) {
                if roots[to] == roots[state] && counts(state) {
                    classes.periods[class] = classes.periods[class]
                        .gcd(&classes.distances[state].abs_diff(classes.distances[to] + 1));
                } else {
                    classes.is_closed[class] = false;
                }
            }
        }
        classes
    }

    pub(super) fn closed(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&class| self.is_closed[class])
    }

    pub(super) fn is_recurrent(&self, state: usize) -> bool {
        self.is_closed[self.class_of[state]]
    }
}

/// Whether some positive u has u(s)·weight(s, t) = u(t)·weight(t, s) throughout a closed class.
fn is_reversible(chain: &Chain, class: &[usize]) -> bool {
    let moves = |state: usize| {
        chain.outgoing[state]
            .iter()
            .filter(move |(to, _)| *to != state)
    };
    let back = |from: usize, to: usize| {
        chain.outgoing[to]
            .binary_search_by_key(&from, |(successor, _)| *successor)
            .ok()
            .map(|place| &chain.outgoing[to][place].1)
    };
    let pairs = class
        .iter()
        .flat_map(|&state| moves(state).map(move |(to, _)| (state, *to)));
    if !pairs.clone().all(|(from, to)| back(from, to).is_some()) {
        return false;
    }
    // On a tree each move fixes one more u, and nothing is left to fail.
    if pairs.count() == 2 * (class.len() - 1) {
        return true;
    }
    let (mut units, mut frontier) = (
        HashMap::from([(class[0], Fraction::whole(1))]),
        VecDeque::from([class[0]]),
    );
    while let Some(state) = frontier.pop_front() {
        for (to, weight) in moves(state) {
            let ratio = Fraction {
                top: weight.clone(),
                bottom: back(state, *to).cloned().unwrap_or_default(),
            };
            let balancing = &units[&state] * &ratio.reduced();
            match units.get(to) {
                Some(known) if *known != balancing => return false,
                Some(_) => {}
                None => {
                    units.insert(*to, balancing);
                    frontier.push_back(*to);
                }
            }
        }
    }
    true
}

pub(super) fn check(Cited { index, model }: Cited, claims: &[Claim]) -> Result<Proved> {
    let (chain, mut known) = (&model.chain, HashMap::new());
    let classes = Classes::new(chain, |_| true);
    let mut reversible = |class: usize| {
        classes.is_closed[class]
            && *known
                .entry(class)
                .or_insert_with(|| is_reversible(chain, &classes.members[class]))
    };
    let opening = format!(
        "In chain {index}, where classes counts the closed ones, and 1 is yes and 0 is no:"
    );
    Proved::from_claims(opening, format!("chain {index}"), claims, |name| {
        let (stem, state) = split(name);
        Ok(Some(Known::whole(
            match (
                stem,
                state.map(|state| Some(classes.class_of[model.state(state)?])),
            ) {
                ("states", None) => chain.states(),
                ("transitions", None) => chain.outgoing.iter().map(Vec::len).sum(),
                ("classes", None) => classes.closed().count(),
                ("communicating", None) => classes.members.len(),
                ("transient", None) => (0..chain.states())
                    .filter(|&state| !classes.is_recurrent(state))
                    .count(),
                ("reversible", None) => classes.closed().all(&mut reversible).into(),
                ("class", Some(Some(class))) => class + 1,
                ("period", Some(Some(class))) => classes.periods[class],
                ("recurrent", Some(Some(class))) => classes.is_closed[class].into(),
                ("reversible", Some(Some(class))) => reversible(class).into(),
                _ => return Ok(None),
            },
        )))
    })
}
