//! What every layer shares while it works: errors, interrupts, the memory limit and progress.

mod cached;
pub(crate) mod error;
pub(crate) mod inputs;
pub(crate) mod interrupt;
pub(crate) mod memory;
pub(crate) mod progress;
mod remedy;

pub(crate) use cached::Cached;
pub use remedy::{Notice, Remedy};
