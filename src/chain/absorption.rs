//! Where a chain ends up from a start, and whether its distribution settles there.

use std::collections::BTreeSet;
use std::sync::Arc;

use rug::Rational;

use super::{Chain, Classes, Start, Visits};
use crate::linalg::Method;
use crate::runtime::Cached;
use crate::runtime::Context;
use crate::runtime::error::Result;

pub(crate) struct Absorption {
    chain: Arc<Chain>,
    classes: Arc<Classes>,
    pub(crate) start: Start,
    method: Method,
    context: Context,
    /// The closed classes that the start leads to, ascending.
    pub(crate) reached: Vec<usize>,
    /// For each of `periods`, the visits to the transient states.
    visits: Vec<(usize, Cached<Visits>)>,
    chances: Cached<Vec<(usize, Rational)>>,
}

impl Absorption {
    pub(crate) fn new(
        chain: Arc<Chain>,
        classes: Arc<Classes>,
        start: Start,
        method: Method,
        context: &Context,
    ) -> Self {
        let is_reached = chain.reachable_from(start.states());
        let reached: Vec<usize> = classes
            .closed()
            .filter(|&class| is_reached[classes.members(class)[0]])
            .collect();
        let periods: BTreeSet<usize> = reached
            .iter()
            .map(|&class| classes.period(class))
            .chain([1])
            .collect();
        let visits = periods
            .into_iter()
            .map(|period| (period, Cached::default()))
            .collect();
        Self {
            chain,
            classes,
            start,
            method,
            context: context.clone(),
            reached,
            visits,
            chances: Cached::default(),
        }
    }

    /// The visits that decide absorption. `None` if there is only one class to end in.
    pub(crate) fn transient_visits(&self) -> Result<Option<&Visits>> {
        (self.reached.len() > 1).then(|| self.visits(0)).transpose()
    }

    /// The visits that decide convergence: one for each period above 1, ascending.
    pub(crate) fn periodic_visits(&self) -> Result<Vec<&Visits>> {
        (1..self.visits.len())
            .map(|index| self.visits(index))
            .collect()
    }

    fn visits(&self, index: usize) -> Result<&Visits> {
        let (period, visits) = &self.visits[index];
        visits.get(|| {
            Visits::new(
                &self.chain,
                &self.start,
                |state| !self.classes.is_recurrent(state),
                *period,
                self.method,
                &self.context,
            )
        })
    }

    /// The chance of ending in `class`.
    pub(crate) fn chance(&self, class: usize) -> Result<Rational> {
        let Ok(place) = self.reached.binary_search(&class) else {
            return Ok(Rational::new());
        };
        let Some(visits) = self.transient_visits()? else {
            return Ok(1.into());
        };
        let class_of = |(state, _)| {
            self.classes
                .is_recurrent(state)
                .then(|| self.classes.holding(state))
        };
        Ok(self
            .chances
            .get(|| Ok(visits.exits(&self.chain, &self.start, class_of)))?[place]
            .1
            .clone())
    }

    /// Whether p(t) has a limit. Once in a class of period d, phase − t stays the same modulo d,
    /// so it has one exactly if all d values of that difference are equally likely in each class.
    pub(crate) fn converges(&self) -> Result<bool> {
        for (index, &(period, _)) in self.visits.iter().enumerate().skip(1) {
            let offset = |(state, time): (usize, usize)| {
                let class = self.classes.holding(state);
                let counts = self.classes.is_closed(class) && self.classes.period(class) == period;
                counts.then(|| (class, (self.classes.phase(state) + period - time) % period))
            };
            let chances = self.visits(index)?.exits(&self.chain, &self.start, offset);
            let mut by_class = chances.chunk_by(|one, next| one.0.0 == next.0.0);
            if !by_class.all(|offsets| {
                offsets.len() == period && offsets.iter().all(|(_, chance)| *chance == offsets[0].1)
            }) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
