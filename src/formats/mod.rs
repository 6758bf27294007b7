//! Files in and out.

pub(crate) mod text;
