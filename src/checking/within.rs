//! Running the checker, which knows nothing of a [`Context`], within one.

use super::finding::Finding;
use crate::check::{self, Detail, Limits, Rejection, Verdict};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::{Context, Remedy, memory};

/// The verdict, or the reason why the certificate is false. Where the context has no limit on
/// time, the checker keeps its own, which a stranger's certificate needs.
pub(super) fn verify(
    certificate: &[u8],
    detail: Detail,
    context: &Context,
) -> Result<Finding<Verdict>> {
    let _task = context.task("certificates checked", Some(1));
    // The context bounds the whole process, and the checker only what it adds.
    let room = context.max_memory().saturating_sub(memory::resident());
    let watched = context.clone();
    let limits = Limits::default()
        .with_time(context.max_time().unwrap_or(Limits::DEFAULT_TIME))
        .with_memory(room)
        .cancelled_when(move || watched.poll().is_err());

    let rejection = match check::verify_with(certificate, &limits, detail) {
        Ok(verdict) => return Ok(Ok(verdict)),
        Err(Rejection::Refuted(reason)) => return Ok(Err(reason)),
        Err(rejection) => rejection,
    };
    let why = rejection.to_string();
    let raise = |option| Remedy::new("raise {}", option);
    Err(match rejection {
        Rejection::OutOfTime(_) => Error::new(ErrorKind::Time, why).with(raise("max-time")),
        Rejection::OutOfMemory(_) => Error::new(ErrorKind::Memory, why).with(raise("max-memory")),
        Rejection::Cancelled => match context.poll() {
            Err(stop) => stop,
            Ok(()) => Error::new(ErrorKind::Cancelled, why),
        },
        Rejection::TooLarge(_) => Error::Limit(why),
        _ => Error::Input(why),
    })
}
