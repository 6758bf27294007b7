//! Writing certificates. `docs/certificates.md` specifies the format.

mod builder;
mod monopoly;

pub(crate) use builder::{Certificate, Citation};
