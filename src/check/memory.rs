//! How much memory the process uses, and how much more it can get.

use std::fs;
use std::path::Path;

/// Amounts of memory, in bytes.
#[derive(Clone, Copy)]
pub struct Memory {
    pub resident: u64,
    /// Addresses, used or not. This is what `ulimit -v` bounds.
    pub mapped: u64,
}

/// What the process has now; 0 where the system does not say.
pub fn used() -> Memory {
    let stats = memory_stats::memory_stats();
    Memory {
        resident: stats.map_or(0, |stats| stats.physical_mem as u64),
        mapped: stats.map_or(0, |stats| stats.virtual_mem as u64),
    }
}

/// What a process that has `used` so much can get besides. Only Linux says; elsewhere there is no
/// bound.
pub fn available(used: Memory) -> Memory {
    let machine = number_after("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes * 1024);
    let group = group_limit().map(|limit| limit.saturating_sub(used.resident));
    let mut mapped = u64::MAX;
    for name in ["Max address space", "Max data size"] {
        if let Some(limit) = number_after("/proc/self/limits", name) {
            mapped = mapped.min(limit.saturating_sub(used.mapped));
        }
    }
    Memory {
        resident: machine.into_iter().chain(group).min().unwrap_or(u64::MAX),
        mapped,
    }
}

/// The least limit of the process's control group and of the groups above it.
fn group_limit() -> Option<u64> {
    let mut limits = Vec::new();
    for line in fs::read_to_string("/proc/self/cgroup").ok()?.lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for level in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.extend(number_after(Path::new(root).join(level).join(file), ""));
        }
    }
    limits.into_iter().min()
}

/// The number that follows `key` at the start of a line of the file.
fn number_after(path: impl AsRef<Path>, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}
