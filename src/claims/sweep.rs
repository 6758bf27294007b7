//! Trying a claim's cases in parallel, up to the first that fails.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::Claim;
use crate::number::formula::Comparison;
use crate::report::Status;
use crate::runtime::Context;
use crate::runtime::Remedy;
use crate::runtime::error::ErrorKind;
use crate::runtime::error::{Error, Result};

/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// A formula of the greatest length is evaluated to a depth of a thousand calls.
const STACK_BYTES: usize = 16 << 20;

pub(crate) enum Finding {
    Holds,
    Fails(Box<Comparison>),
    /// With the reason.
    Undecided(Error),
}

/// What was found, by the number of the case. It is the same for any number of threads, unless
/// it was interrupted.
pub(crate) struct Sweep {
    /// Nothing after the first failure.
    pub(crate) findings: BTreeMap<usize, Finding>,
    /// Whether cases were left that could have changed the verdict or the counterexample.
    pub(crate) was_interrupted: bool,
}

/// Whether `error` concerns one case alone, so that the others can still be tried.
fn leaves_undecided(error: &Error) -> bool {
    use ErrorKind::{Effort, Memory, TooLarge, Undecided};
    matches!(error.kind(), TooLarge | Effort | Memory | Undecided)
}

fn try_case(claim: &Claim, case: usize) -> Result<Finding> {
    match claim.decide(case) {
        Ok((outcome, _)) => Ok(match outcome.holds {
            Some(true) => Finding::Holds,
            Some(false) => Finding::Fails(Box::new(outcome.comparison)),
            None => Finding::Undecided(Error::Undecided(format!(
                "the enclosures do not settle {}",
                outcome.comparison.text
            ))),
        }),
        Err(reason) if leaves_undecided(&reason) => Ok(Finding::Undecided(reason)),
        Err(error) => Err(match claim.describe(case) {
            setting if setting.is_empty() => error,
            setting => error.within(&format!("with {setting}")),
        }
        .within(&claim.statement.holds.place)),
    }
}

impl Sweep {
    /// # Errors
    /// That of the first case with bad input, unless an earlier one refutes the claim.
    pub(crate) fn run(claim: &Arc<Claim>, context: &Context) -> Result<Self> {
        // The pool is its own, so that cases which are abandoned half way hold up nothing else.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads())
            .stack_size(STACK_BYTES)
            .build();
        let pool = pool.map_err(|cause| {
            Error::Limit(format!("cannot start the threads: {cause}"))
                .with(Remedy::new("lower {}", "threads"))
        })?;
        let end = Arc::new(AtomicUsize::new(claim.cases.len()));
        let (sender, receiver) = mpsc::channel();
        let (shared, shared_end, next) = (Arc::clone(claim), Arc::clone(&end), AtomicUsize::new(0));
        let task = context.task("cases", Some(claim.cases.len()));
        let watched = context.clone();
        pool.spawn_broadcast(move |_| {
            let cases = std::iter::repeat_with(|| next.fetch_add(1, SeqCst));
            for case in cases
                .take_while(|&case| case < shared_end.load(SeqCst) && !watched.is_interrupted())
            {
                let found = watched.poll().and_then(|()| try_case(&shared, case));
                if matches!(found, Err(_) | Ok(Finding::Fails(_))) {
                    shared_end.fetch_min(case + 1, SeqCst);
                }
                // Nobody listens once the verdict is known.
                let _ = sender.send((case, found));
            }
        });

        let (mut found, mut in_a_row) = (BTreeMap::new(), 0);
        while in_a_row < end.load(SeqCst) {
            match receiver.recv_timeout(PATIENCE) {
                Ok((case, finding)) => drop(found.insert(case, finding)),
                Err(RecvTimeoutError::Timeout) if !context.is_interrupted() => {
                    context.poll()?;
                    continue;
                }
                Err(_) => break,
            }
            task.advance(1)?;
            while found.contains_key(&in_a_row) {
                in_a_row += 1;
            }
        }
        let end = end.load(SeqCst);
        let findings = found
            .into_iter()
            .take_while(|(case, _)| *case < end)
            .map(|(case, finding)| Ok((case, finding?)));
        Ok(Self {
            findings: findings.collect::<Result<_>>()?,
            was_interrupted: in_a_row < end,
        })
    }

    pub(crate) fn counterexample(&self) -> Option<(usize, &Comparison)> {
        match self.findings.last_key_value()? {
            (case, Finding::Fails(comparison)) => Some((*case, comparison)),
            _ => None,
        }
    }

    pub(crate) fn undecided(&self) -> impl Iterator<Item = (usize, &Error)> {
        self.findings
            .iter()
            .filter_map(|(case, finding)| match finding {
                Finding::Undecided(reason) => Some((*case, reason)),
                _ => None,
            })
    }

    pub(crate) fn verdict(&self) -> Status {
        match self.counterexample() {
            Some(_) => Status::Refuted,
            None if self.was_interrupted || self.undecided().next().is_some() => Status::Undecided,
            None => Status::Holds,
        }
    }
}
