//! A model with a parameter: its answers as rational functions, and their limits and poles.

mod aspect;
mod long_run;
mod range;
mod reach;

pub use aspect::{Aspect, Asymptote, ExtendedFunction};
pub use long_run::SymbolicLongRun;
pub use range::{Side, Symbolic};
pub use reach::SymbolicReach;
