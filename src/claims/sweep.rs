//! Trying a claim's cases in parallel, up to the first that fails.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::claim::Claim;
use super::threads::own_pool;
use crate::number::formula::Comparison;
use crate::runtime::error::{Error, ErrorKind, Result};

/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(super) enum Finding {
    Holds,
    Fails(Box<Comparison>),
    /// With the reason.
    Undecided(Error),
}

/// What was found. It is the same for any number of threads, unless it was interrupted.
#[derive(Debug)]
pub(super) struct Sweep {
    /// By the number of the case. There is nothing after the first failure.
    pub(super) findings: BTreeMap<usize, Finding>,
    /// Whether cases were left that could have changed the verdict or the counterexample.
    pub(super) was_interrupted: bool,
}

/// A case's number, and how it came out.
type Tried = (usize, Result<Finding>);

/// The cases that remain to be tried: `next..end`.
struct Queue {
    next: AtomicUsize,
    /// It is lowered to just past any case that fails or is in error.
    end: AtomicUsize,
}

impl Sweep {
    /// # Errors
    /// That of the first case with bad input, unless an earlier one refutes the claim.
    pub(super) fn run(claim: &Claim) -> Result<Self> {
        let queue = Arc::new(Queue {
            next: AtomicUsize::new(0),
            end: AtomicUsize::new(claim.cases().len()),
        });
        let (sender, receiver) = mpsc::channel();
        // On threads of their own, cases that are abandoned half way hold up nothing else.
        let pool = own_pool()?;
        let (shared_claim, shared_queue) = (claim.clone(), Arc::clone(&queue));
        pool.spawn_broadcast(move |_| work(&shared_claim, &shared_queue, &sender));
        let sweep = Self::gather(claim, &queue, &receiver);
        // After a stop, a thread that has not seen it must not go on once the context is resumed.
        queue.end.store(0, SeqCst);
        sweep
    }

    /// Waits until every case before the queue's end has been tried, or for an interrupt.
    fn gather(claim: &Claim, queue: &Queue, receiver: &Receiver<Tried>) -> Result<Self> {
        let context = &claim.context;
        let task = context.task("cases", Some(claim.cases().len()));
        let mut tried = BTreeMap::new();
        let mut first_missing = 0;
        while first_missing < queue.end.load(SeqCst) {
            match receiver.recv_timeout(PATIENCE) {
                Ok((case, finding)) => {
                    tried.insert(case, finding);
                    task.advance(1)?;
                }
                Err(RecvTimeoutError::Timeout) if !context.is_interrupted() => context.poll()?,
                Err(_) => break,
            }
            while tried.contains_key(&first_missing) {
                first_missing += 1;
            }
        }
        let end = queue.end.load(SeqCst);
        let needed = tried.into_iter().take_while(|(case, _)| *case < end);
        let findings = needed.map(|(case, finding)| Ok((case, finding?)));
        Ok(Self {
            findings: findings.collect::<Result<_>>()?,
            was_interrupted: first_missing < end,
        })
    }
}

/// What each thread does.
fn work(claim: &Claim, queue: &Queue, sender: &Sender<Tried>) {
    loop {
        let case = queue.next.fetch_add(1, SeqCst);
        if case >= queue.end.load(SeqCst) || claim.context.is_interrupted() {
            return;
        }
        let finding = try_case(claim, case);
        if matches!(finding, Err(_) | Ok(Finding::Fails(_))) {
            queue.end.fetch_min(case + 1, SeqCst);
        }
        // Nobody listens once the verdict is known.
        let _ = sender.send((case, finding));
    }
}

fn try_case(claim: &Claim, number: usize) -> Result<Finding> {
    claim.context.poll()?;
    let case = claim.case(number);
    let outcome = match claim.condition.decide(case) {
        Ok((outcome, _)) => outcome,
        Err(reason) if concerns_one_case(&reason) => return Ok(Finding::Undecided(reason)),
        Err(mut error) => {
            if !case.names.is_empty() {
                error = error.within(&format!("with {case}"));
            }
            return Err(claim.statement().holds.source.locate(error));
        }
    };
    Ok(match outcome.holds {
        Some(true) => Finding::Holds,
        Some(false) => Finding::Fails(Box::new(outcome.comparison)),
        None => {
            let why = format!("the enclosures do not settle {}", outcome.comparison.text);
            Finding::Undecided(Error::Undecided(why))
        }
    })
}

/// Whether the other cases can still be tried after `error`.
fn concerns_one_case(error: &Error) -> bool {
    use ErrorKind::{Effort, Memory, TooLarge, Undecided};
    matches!(error.kind(), TooLarge | Effort | Memory | Undecided)
}
