//! Why a certificate is not accepted.

use std::time::Duration;

/// Why a certificate is not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is well formed, but does not prove what it claims.
    #[error("the certificate is rejected: {0}")]
    Refuted(String),
    /// It is not a certificate of a known version.
    #[error("the certificate is malformed: {0}")]
    Malformed(String),
    /// Checking it would take more than the checker's stated limits.
    #[error("the certificate is past the checker's limits: {0}")]
    TooLarge(String),
    /// The check was stopped after this much time. The certificate may yet be true.
    #[error("checking the certificate takes over {} s, the limit of time", .0.as_secs_f64())]
    OutOfTime(Duration),
    /// The check needs more than this many bytes. The certificate may yet be true.
    #[error("checking the certificate needs over {} MB, the limit of memory", *.0 as f64 / 1e6)]
    OutOfMemory(u64),
    /// The caller stopped the check. The certificate may yet be true.
    #[error("the check was cancelled")]
    Cancelled,
}

impl Rejection {
    /// The exit status that reports this: 1 if it is refuted, 2 if it is malformed, and 3 if the
    /// check did not come to a verdict.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Refuted(_) => 1,
            Self::Malformed(_) => 2,
            Self::TooLarge(_) | Self::OutOfTime(_) | Self::OutOfMemory(_) | Self::Cancelled => 3,
        }
    }

    pub(super) fn in_proof(mut self, number: usize) -> Self {
        if let Self::Refuted(reason) | Self::Malformed(reason) | Self::TooLarge(reason) = &mut self
        {
            *reason = format!("proof {number}: {reason}");
        }
        self
    }
}

pub type Result<T> = std::result::Result<T, Rejection>;

pub fn refuted(reason: impl Into<String>) -> Rejection {
    Rejection::Refuted(reason.into())
}

pub fn malformed(reason: impl Into<String>) -> Rejection {
    Rejection::Malformed(reason.into())
}

/// Returns from the rule with a refutation, whose reason is formatted from the other arguments,
/// unless the first argument is true.
macro_rules! require {
    ($holds:expr, $($reason:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return Err(refuted(format!($($reason)+)));
        }
    }};
}
pub(super) use require;

/// Stops, before any work, unless `amount` is at most 2^`limit_log2`.
pub fn within_limit(amount: u128, limit_log2: u32, what: &str) -> Result<()> {
    if amount > 1 << limit_log2 {
        let reason = format!("{what} is over 2^{limit_log2}");
        return Err(Rejection::TooLarge(reason));
    }
    Ok(())
}

/// Text from the certificate, made safe and short for the reason of a rejection.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!("\"{}\"", start.escape_default())
}
