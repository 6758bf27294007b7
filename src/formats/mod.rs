//! Chains in files. A reader fills a `Draft` with what its file says, and `reading` turns that into
//! a chain, by one rule for every format. A table is first split by `cells`, and `table` makes a
//! draft for each layout that fits. `docs/files.md` states the procedure.

mod cells;
mod choices;
mod companions;
mod detect;
mod draft;
mod drn;
mod entries;
mod file;
mod headings;
mod json;
mod labels;
pub(crate) mod ladders;
mod listing;
mod load;
mod margins;
mod market;
pub(crate) mod match_record;
pub(crate) mod match_table;
pub(crate) mod monopoly;
mod options;
mod parameter;
mod prism;
mod program;
mod reading;
mod rewards;
pub(crate) mod source;
mod storm;
pub(crate) mod strategy;
mod table;
pub(crate) mod terms;
pub(crate) mod text;
pub(crate) mod toml_file;
mod weights;
mod workbook;
pub(crate) mod write;

pub(crate) use file::{ChainFile, Followed};
pub use listing::{Entry, Listing};
pub use options::{Axis, ColumnNames, Layout, Mark, Options};
pub use parameter::Assignment;
