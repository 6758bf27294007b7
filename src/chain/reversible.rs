//! Reversibility, by Kolmogorov's criterion.

use std::collections::VecDeque;

use rug::Rational;

use super::Chain;

impl Chain {
    /// Whether π(s)·P(s, t) = π(t)·P(t, s) throughout a closed class. It does not solve for π.
    pub(crate) fn is_reversible_in(&self, class: &[usize]) -> bool {
        let neighbours = |state: usize| self.weights.row(state).filter(move |&(to, _)| to != state);
        if !class
            .iter()
            .all(|&state| neighbours(state).all(|(to, _)| self.weight(to, state).is_some()))
        {
            return false;
        }
        // A tree has no cycle to fail on, and its shares may be very long.
        if class
            .iter()
            .map(|&state| neighbours(state).count())
            .sum::<usize>()
            == 2 * (class.len() - 1)
        {
            return true;
        }
        // Detailed balance fixes π(s)/total(s) along a spanning tree; every other move must agree.
        let mut units: Vec<Option<Rational>> = vec![None; class.len()];
        units[0] = Some(1.into());
        let mut frontier = VecDeque::from([(class[0], Rational::from(1))]);
        while let Some((state, unit)) = frontier.pop_front() {
            for (to, weight) in neighbours(state) {
                let back = self.weight(to, state).expect("every move has its reverse");
                let balancing = Rational::from((weight.to_integer(), back.to_integer())) * &unit;
                match &mut units[class.partition_point(|&member| member < to)] {
                    Some(known) if *known != balancing => return false,
                    Some(_) => {}
                    unknown => frontier.push_back((to, unknown.insert(balancing).clone())),
                }
            }
        }
        true
    }
}
