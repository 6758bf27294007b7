//! The thread that shows progress and ends work that is past a limit and cannot stop itself.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{drafts, signals};

use crate::runtime::{Context, memory};

const TICK: Duration = Duration::from_millis(25);
/// Memory is filled no faster than this, so the nearer the limit is, the sooner it is measured again.
const MOST_BYTES_A_MILLISECOND: u64 = 4_000_000;
/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);
/// What shells report for an interrupt.
const INTERRUPTED: i32 = 130;

/// The progress line, while there may be one.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn line() -> MutexGuard<'static, Option<ProgressBar>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the work is over. Whoever holds the lock decides how the process ends.
static IS_FINISHED: Mutex<bool> = Mutex::new(false);

fn is_finished() -> MutexGuard<'static, bool> {
    IS_FINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start(context: &Context) {
    if io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        *line() = style
            .ok()
            .map(|style| ProgressBar::new_spinner().with_style(style));
    }
    // Without the handler or the thread the work is as right, only less tidy when it is stopped.
    let (interrupted, watched) = (context.clone(), context.clone());
    signals::install(move || {
        if !interrupted.interrupt() {
            hide_progress();
            drafts::abandon(INTERRUPTED)
        }
    });
    let _ = std::thread::Builder::new().spawn(move || watch(&watched));
}

/// One call to GMP can outlast any limit, so the limits are enforced from here too.
fn watch(context: &Context) {
    let began = Instant::now();
    let mut used = 0;
    loop {
        let room = context.max_memory().saturating_sub(used);
        std::thread::sleep(TICK.min(Duration::from_millis(1 + room / MOST_BYTES_A_MILLISECOND)));
        used = memory::resident();
        let fits = context.require_memory(used.into(), || "this work".into());
        if let Err(limit) = fits.and_then(|()| context.poll()) {
            let is_finished = is_finished();
            if *is_finished {
                return;
            }
            hide_progress();
            drafts::abandon(super::complain(&limit).into());
        }
        if let Some(line) = line().as_ref().filter(|_| began.elapsed() > PATIENCE) {
            let oldest = context.progress().into_iter().take(2);
            let tasks: Vec<String> = oldest.map(|task| task.to_string()).collect();
            line.set_message(tasks.join(", "));
            line.tick();
        }
    }
}

/// From here on no limit ends the process.
pub(super) fn finish() {
    *is_finished() = true;
    hide_progress();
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
