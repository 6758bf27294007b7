//! The line of progress on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::runtime::Context;

/// The line, while there may be one.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn line() -> MutexGuard<'static, Option<ProgressBar>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the line if standard error is a terminal. Nothing shows until [`update`].
pub(super) fn prepare() {
    if io::stderr().is_terminal()
        && let Ok(style) = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
    {
        *line() = Some(ProgressBar::new_spinner().with_style(style));
    }
}

pub(super) fn update(context: &Context) {
    if let Some(line) = line().as_ref() {
        let oldest = context.progress().into_iter().take(2);
        let tasks: Vec<String> = oldest.map(|task| task.to_string()).collect();
        line.set_message(tasks.join(", "));
        line.tick();
    }
}

/// Removes the line for good.
pub(super) fn hide() {
    if let Some(line) = line().take() {
        line.finish_and_clear();
    }
}

/// Runs `print` with the line out of its way.
pub(super) fn above(print: impl FnOnce()) {
    match line().as_ref() {
        Some(line) => line.suspend(print),
        None => print(),
    }
}
