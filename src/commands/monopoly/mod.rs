//! The commands on Monopoly.

pub(super) mod regions;
