//! What every layer shares while it works: errors, notices, and the context with its limits.

mod cached;
mod context;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod progress;
mod remedy;

pub(crate) use cached::Cached;
pub use context::Context;
pub(crate) use context::Pace;
pub use remedy::{Notice, Remedy};

/// The command line's context, for code that is not handed one.
pub(crate) fn process_context() -> &'static Context {
    static CONTEXT: std::sync::OnceLock<Context> = std::sync::OnceLock::new();
    CONTEXT.get_or_init(Context::new)
}
