//! The outcome of a test that a false certificate fails.

/// What was found to hold, or the reason why it does not. That is a verdict, and so not an `Error`.
pub(super) type Finding<T> = Result<T, String>;
