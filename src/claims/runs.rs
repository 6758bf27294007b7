//! The commands that claims run, with the latest answers kept for the next cases.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::report::Answer;
use crate::runtime::error::Result;

/// Reads a command from its words. It is a function of this program, never a shell.
pub(crate) type Runner = Box<dyn Fn(&[String]) -> Result<Box<dyn Answer>> + Send + Sync>;

/// Enough for a few runs in each of the cases under way; an answer can take gigabytes.
const MOST_KEPT: usize = 12;

type Kept = (Vec<String>, Arc<dyn Answer>);

pub(crate) struct Runs {
    runner: Runner,
    /// The least recently used comes first.
    kept: Mutex<VecDeque<Kept>>,
}

impl Runs {
    pub(crate) fn new(runner: Runner) -> Self {
        Self {
            runner,
            kept: Mutex::default(),
        }
    }

    pub(super) fn answer(&self, words: Vec<String>) -> Result<Arc<dyn Answer>> {
        let lock = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |kept: &VecDeque<Kept>| {
            kept.iter()
                .find(|(known, _)| *known == words)
                .map(|(_, answer)| Arc::clone(answer))
        };
        // Reading a command may read a large file, so no lock is held meanwhile.
        let known = find(&lock());
        let answer = known.map_or_else(|| (self.runner)(&words).map(Arc::from), Ok)?;
        let mut kept = lock();
        let answer = find(&kept).unwrap_or(answer);
        kept.retain(|(known, _)| *known != words);
        kept.push_back((words, Arc::clone(&answer)));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        Ok(answer)
    }
}
