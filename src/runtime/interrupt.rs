//! Ctrl-C, for work that has something to show when it is stopped half way.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static HEEDED: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Runs `work`, which promises to return soon after [`is_requested`] turns true.
pub(crate) fn heeding<T>(work: impl FnOnce() -> T) -> T {
    HEEDED.store(true, SeqCst);
    let result = work();
    HEEDED.store(false, SeqCst);
    result
}

/// Asks the work to wind up. False if nothing is listening, or it was asked before.
pub(crate) fn request() -> bool {
    HEEDED.load(SeqCst) && !REQUESTED.swap(true, SeqCst)
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(SeqCst)
}
