//! The files that have been read, so that no output takes the place of one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn read() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    READ.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `-` is standard input.
pub(crate) fn record(path: &Path) {
    read().insert(path.into());
}

/// The name of an input that is the same regular file as `path`, through any link.
pub(crate) fn same_as(path: &Path) -> Option<String> {
    // Opening a pipe to compare it would wait for its other end.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let output = regular(path)?;
    read().iter().find_map(|input| {
        let (handle, name) = match input.to_str() {
            Some("-") => (Handle::stdin().ok()?, "standard input".into()),
            _ => (regular(input)?, input.display().to_string()),
        };
        (handle == output).then_some(name)
    })
}
