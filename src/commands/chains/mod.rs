//! The commands on any chain from a file.

pub(super) mod after;
pub(super) mod classify;
pub(crate) mod convert;
mod display;
mod input;
mod naming;
pub(super) mod reach;
pub(super) mod stationary;
pub(super) mod symbolic;

use input::Input;
