//! A register of the work under way. The command line shows it; nothing here prints.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

struct State {
    label: &'static str,
    total: Option<u64>,
    done: AtomicU64,
}

static RUNNING: Mutex<Vec<Arc<State>>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Arc<State>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A piece of work, listed until it is dropped.
pub(crate) struct Task(Arc<State>);

impl Task {
    /// `label` names what is counted; `total` is how many there will be, if that is known.
    pub(crate) fn start(label: &'static str, total: Option<usize>) -> Self {
        let state = Arc::new(State {
            label,
            total: total.map(|total| total as u64),
            done: AtomicU64::new(0),
        });
        running().push(Arc::clone(&state));
        Self(state)
    }

    pub(crate) fn advance(&self, count: usize) {
        self.0.done.fetch_add(count as u64, Relaxed);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        running().retain(|state| !Arc::ptr_eq(state, &self.0));
    }
}

/// The oldest two tasks under way, in words.
pub(crate) fn describe() -> String {
    let in_words = |state: &Arc<State>| {
        let (label, done) = (state.label, state.done.load(Relaxed));
        match state.total {
            Some(total) => format!("{label}: {done} of {total}"),
            None => format!("{label}: {done}"),
        }
    };
    let tasks: Vec<String> = running().iter().take(2).map(in_words).collect();
    tasks.join(", ")
}
