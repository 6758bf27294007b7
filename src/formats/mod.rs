//! Chains in files. A reader fills a `Draft` with what its file says; `reading` turns that into
//! a chain, by one rule for every format.

mod companions;
mod detect;
mod draft;
mod drn;
mod entries;
mod games;
mod json;
mod labels;
pub(crate) mod ladders;
mod load;
mod market;
pub(crate) mod match_table;
pub(crate) mod monopoly;
mod options;
mod parameter;
mod prism;
mod reading;
mod rewards;
pub(crate) mod source;
mod storm;
mod table;
pub(crate) mod text;
pub(crate) mod toml_file;
pub(crate) mod write;

pub use load::ChainFile;
pub(crate) use load::Opened;
pub(crate) use options::{Axis, Layout, Mark, Options};
pub(crate) use parameter::{FamilyFile, Parameter};
