//! How much memory the process has, and how much it could get.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// Four fifths of what the process could get when it first asked.
pub(super) fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| available() / 5 * 4)
}

fn available() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = room_in_groups(&membership, Path::new("/sys/fs/cgroup"));
    let known = [machine, groups, address_space()].into_iter().flatten();
    known.min().unwrap_or(u64::MAX)
}

/// The limit that `ulimit -v` sets, if there is one.
pub(crate) fn address_space() -> Option<u64> {
    #[cfg(unix)]
    if let Ok(bytes) = rlimit::Resource::AS.get_soft() {
        return (bytes != rlimit::INFINITY).then_some(bytes);
    }
    None
}

/// The least room under the limit of any control group that holds the process. `membership` has a
/// line `ID:CONTROLLERS:PATH` for each hierarchy. sysinfo reads only the root group, which misses
/// the limit of a batch job or a systemd unit.
fn room_in_groups(membership: &str, mount: &Path) -> Option<u64> {
    let mut rooms = Vec::new();
    for line in membership.lines() {
        let (root, path, limit_file, used_key) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => (mount.to_path_buf(), path, "memory.max", "anon "),
            [_, controllers, path] if controllers.split(',').any(|name| name == "memory") => {
                let root = mount.join("memory");
                (root, path, "memory.limit_in_bytes", "total_rss ")
            }
            _ => continue,
        };
        for group in Path::new(path.trim_start_matches('/')).ancestors() {
            let read = |file| fs::read_to_string(root.join(group).join(file)).unwrap_or_default();
            let Ok(limit) = read(limit_file).trim().parse::<u64>() else {
                continue;
            };
            // The cache of files is given up on demand, so only the other memory counts as used.
            let statistics = read("memory.stat");
            let mut lines = statistics.lines();
            let used = lines.find_map(|line| line.strip_prefix(used_key)?.parse().ok());
            rooms.push(limit.saturating_sub(used.unwrap_or(0)));
        }
    }
    rooms.into_iter().min()
}

/// The process's resident memory; 0 where the system does not tell.
pub(crate) fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Hands back to the system what the allocator keeps for later, where it has a way to.
pub(super) fn return_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "no safe interface reaches glibc's allocator")]
    // SAFETY: malloc_trim takes the allocator's own locks, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/memory.max", "1000\n"),
            ("jobs/memory.stat", "file 500\nanon 100\nanon_thp 7\n"),
            ("jobs/mine/memory.max", "max\n"),
            ("jobs/other/memory.max", "5\n"),
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
            ("memory/old/memory.stat", "rss 1\ntotal_rss 50\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        for (membership, room) in [
            ("0::/jobs/mine\n", Some(900)),
            ("3:cpu:/jobs/other\n4:memory:/old\n0::/\n", Some(650)),
            // A container sees its own group as the root, under whatever path.
            ("4:memory:/docker/1f\n", Some(9000)),
            ("0::/\n", None),
        ] {
            assert_eq!(room_in_groups(membership, mount.path()), room);
        }
    }
}
