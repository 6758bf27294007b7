//! Any chain, and the questions that it answers.
//!
//! A [`Model`] is a chain with its names, labels and rewards. Each question is one of its methods,
//! and returns an answer that solves only what is then asked of it, and only once. Every answer can
//! add its values to a [`Certificate`](crate::Certificate).
//!
//! ```
//! use markovq::model::{Model, Quantity};
//! use markovq::{Certificate, Context, ReadOptions};
//!
//! let context = Context::new();
//! let model = Model::open("data/examples/ruin.csv", &ReadOptions::default(), &context)?;
//! let reach = model.reach(model.select("broke,rich")?, model.start("one")?, &context)?;
//! assert_eq!(reach.steps()?.to_string(), "12/7");
//!
//! let mut certificate = Certificate::new();
//! reach.certify(Quantity::Steps, &mut certificate)?;
//! assert!(markovq::check::verify(&certificate.to_bytes()).is_ok());
//! # Ok::<(), markovq::Error>(())
//! ```

mod accuracy;
mod after;
mod ask;
mod classification;
mod condition;
mod description;
mod hypergammon;
mod long_run;
mod parameters;
mod reach;
mod selection;
mod size;
mod strategy;

pub use crate::chain::{Kind, Measure, Moment, Quantity, Start};
pub use crate::formats::write::Format;
pub use crate::formats::{Entry, Listing};
pub use crate::number::Side;
pub use accuracy::Accuracy;
pub(crate) use accuracy::Wanted;
pub use after::After;
pub use ask::{Inquiry, Outcome};
pub(crate) use ask::{Standing, reaching};
pub use classification::{Class, ClassQuantity, Classification};
pub use description::Model;
pub(crate) use long_run::needs_start;
pub use long_run::{LongRun, LongRunQuantity};
pub use parameters::{Aspect, ExtendedFunction};
pub use reach::{Reach, ReachQuantity};
pub use selection::Selection;
pub(crate) use size::Size;
