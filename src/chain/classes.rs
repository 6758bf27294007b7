//! Closed classes, and which of them a state can reach.

use super::Chain;
use crate::linalg::components::Components;

impl Chain {
    /// The sets of states that communicate and are never left, each in ascending order, sorted by
    /// their first state. Every chain has at least one. The cost is linear in the chain's size.
    pub fn closed_classes(&self) -> Vec<Vec<usize>> {
        let components = Components::find(&self.weights);
        let stays = |&state: &usize| self.weights.row(state).all(|(to, _)| components.together(state, to));
        let closed = components.iter().filter(|members| members.iter().all(stays));
        let mut classes: Vec<Vec<usize>> = closed.map(<[usize]>::to_vec).collect();
        classes.sort_unstable();
        classes
    }

    /// For each state, whether some path leads to it from `start`.
    pub(crate) fn reachable_from(&self, start: usize) -> Vec<bool> {
        let mut reached = vec![false; self.states()];
        reached[start] = true;
        let mut frontier = vec![start];
        while let Some(state) = frontier.pop() {
            for (to, _) in self.weights.row(state) {
                if !std::mem::replace(&mut reached[to], true) {
                    frontier.push(to);
                }
            }
        }
        reached
    }
}
