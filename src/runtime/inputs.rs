//! The files read by code that is handed no context.

use std::path::Path;

/// Notes a file in the [process's context](super::process_context).
pub(crate) fn record(path: &Path) {
    super::process_context().record_input(path);
}
