//! A register of the work under way. A client shows it; nothing here prints.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Context;
use super::error::Result;

/// How far a piece of work has come. It displays as `steps: 3 of 10`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is counted.
    pub label: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.label, self.done)?;
        match self.total {
            Some(total) => write!(out, " of {total}"),
            None => Ok(()),
        }
    }
}

#[derive(Debug)]
struct Counter {
    label: &'static str,
    total: Option<u64>,
    done: AtomicU64,
}

#[derive(Debug, Default)]
pub(super) struct Register(Mutex<Vec<Arc<Counter>>>);

impl Register {
    fn running(&self) -> MutexGuard<'_, Vec<Arc<Counter>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn snapshot(&self) -> Vec<Progress> {
        let read = |counter: &Arc<Counter>| Progress {
            label: counter.label,
            done: counter.done.load(Relaxed),
            total: counter.total,
        };
        self.running().iter().map(read).collect()
    }
}

/// A piece of work, listed until it is dropped.
pub(crate) struct Task {
    context: Context,
    counter: Arc<Counter>,
}

impl Task {
    pub(super) fn new(context: Context, label: &'static str, total: Option<usize>) -> Self {
        let counter = Arc::new(Counter {
            label,
            total: total.map(|total| total as u64),
            done: AtomicU64::new(0),
        });
        context.tasks().running().push(Arc::clone(&counter));
        Self { context, counter }
    }

    /// A task of the [process's context](super::process_context).
    pub(crate) fn start(label: &'static str, total: Option<usize>) -> Self {
        super::process_context().task(label, total)
    }

    /// Counts `count` more as done, and polls the context.
    pub(crate) fn advance(&self, count: usize) -> Result<()> {
        self.counter.done.fetch_add(count as u64, Relaxed);
        self.context.poll()
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        let mut running = self.context.tasks().running();
        running.retain(|counter| !Arc::ptr_eq(counter, &self.counter));
    }
}
