//! The process-wide memory limit.

use std::sync::OnceLock;

use super::Remedy;
use super::error::{Error, ErrorKind, Result};

static LIMIT: OnceLock<u64> = OnceLock::new();

/// Replaces the default limit. It has effect only before the first work.
pub(crate) fn set_limit(bytes: u64) {
    LIMIT.get_or_init(|| bytes);
}

/// The limit in bytes: by default four fifths of what the process could get.
pub(crate) fn limit() -> u64 {
    *LIMIT.get_or_init(|| available() / 5 * 4)
}

fn available() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let container = system.cgroup_limits().map(|group| group.total_memory);
    #[cfg(unix)]
    let process = rlimit::Resource::AS.get_soft().ok();
    #[cfg(not(unix))]
    let process = None;
    let known = [machine, container, process].into_iter().flatten();
    known.min().unwrap_or(u64::MAX)
}

/// Refuses `work` if it needs more than the limit. `bytes` must not overstate the need: a
/// worst-case bound would refuse large chains with short answers.
pub(crate) fn require(bytes: u128, work: impl FnOnce() -> String) -> Result<()> {
    if bytes <= u128::from(limit()) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Memory,
        format!(
            "{} needs over {} of memory and the limit is {}",
            work(),
            describe(bytes),
            describe(limit().into()),
        ),
    )
    .with(Remedy::new("ask for less or raise {}", "max-memory")))
}

/// A number of bytes in the largest unit that leaves two digits, rounded down.
pub(crate) fn describe(bytes: u128) -> String {
    let mut amount = bytes;
    for unit in ["bytes", "kB", "MB", "GB", "TB", "PB"] {
        if amount < 10_000 {
            return format!("{amount} {unit}");
        }
        amount /= 1000;
    }
    format!("{amount} EB")
}
