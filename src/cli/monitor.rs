//! The thread that shows progress and enforces the memory limit.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{drafts, signals};

use crate::runtime::{interrupt, memory, progress};

const TICK: Duration = Duration::from_millis(25);
/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);
/// What shells report for an interrupt.
const INTERRUPTED: i32 = 130;

/// The progress line, while there may be one.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn line() -> MutexGuard<'static, Option<ProgressBar>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() {
    if io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        *line() = style
            .ok()
            .map(|style| ProgressBar::new_spinner().with_style(style));
    }
    // Without the handler or the thread the work is as right, only less tidy when it is stopped.
    signals::install(|| {
        if !interrupt::request() {
            hide_progress();
            drafts::abandon(INTERRUPTED)
        }
    });
    let _ = std::thread::Builder::new().spawn(watch);
}

fn watch() {
    let began = Instant::now();
    loop {
        std::thread::sleep(TICK);
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        if let Err(limit) = memory::require(used as u128, || "this work".into()) {
            hide_progress();
            drafts::abandon(super::complain(&limit).into());
        }
        if let Some(line) = line().as_ref().filter(|_| began.elapsed() > PATIENCE) {
            line.set_message(progress::describe());
            line.tick();
        }
    }
}

pub(super) fn hide_progress() {
    if let Some(line) = line().take() {
        line.finish_and_clear();
    }
}

/// Runs `print` with the progress line out of its way.
pub(super) fn above_progress(print: impl FnOnce()) {
    match line().as_ref() {
        Some(line) => line.suspend(print),
        None => print(),
    }
}
