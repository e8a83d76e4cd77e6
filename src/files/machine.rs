//! The memory and the threads that this machine gives a process, and the searches' part of them.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

/// Code, stacks, buffers and waiting results, none of which the searches' ledger sees.
const BASE_FOOTPRINT: u64 = 9 << 20;
/// A thread's stack, its level on the largest board, and the blocks that the allocator keeps for it.
const THREAD_FOOTPRINT: u64 = 1 << 20;
/// The default where the system does not tell its size.
const FALLBACK: u64 = 2 << 30;

/// One thread for each core that the process may use, under its affinity and its CPU quota.
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The bytes for the whole process: half of the machine's memory, or three quarters of the limit
/// of its control group if that is less.
///
/// What is free at the moment is ignored, so that equal commands run under equal limits.
pub fn default_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        let total = System::new().map_or(0, |mut system| {
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            system.total_memory()
        });
        let half = if total > 0 { total / 2 } else { FALLBACK };
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limit = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
        limit.map_or(half, |limit| half.min(limit / 4 * 3))
    });
    *BYTES
}

/// The lowest memory limit of the process's control groups and of their ancestors.
///
/// `groups` is the text of `/proc/self/cgroup`. sysinfo has a call for this, but it gives up on a
/// group that has no memory controller of its own, though the limit of its parent still holds.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(root.join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

/// The bytes that searches may hold, if the whole process is to stay within `size` bytes.
pub fn search_memory(size: u64, threads: usize) -> usize {
    let bytes = size
        .saturating_sub(BASE_FOOTPRINT + THREAD_FOOTPRINT * threads as u64 + size / 64)
        .max(size / 4);
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

/// Has the allocator give large blocks back as they are freed, if what it would keep matters to a
/// process of `size` bytes.
///
/// Left alone, glibc keeps up to 64 MiB for each thread. That saves time, so it is allowed where
/// it comes to at most a tenth of `size`.
pub fn tune_allocator(size: u64, threads: usize) {
    const KEPT_FOR_A_THREAD: u64 = 64 << 20;
    if size / 10 < KEPT_FOR_A_THREAD * threads as u64 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: this changes only how later blocks are allocated.
        unsafe {
            // Each thread may still keep a few blocks below the threshold.
            let threshold = (size / 256 / threads as u64).clamp(128 << 10, 32 << 20) as i32;
            libc::mallopt(libc::M_MMAP_THRESHOLD, threshold);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * threshold);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_above_the_process_holds() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "4000\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/job/step/task/cgroup.procs", ""),
            ("free/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
        ] {
            let path = mount.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let limit = |groups| cgroup_limit(groups, mount.path());
        assert_eq!(limit("0::/slurm/job/step/task\n"), Some(4000));
        assert_eq!(limit("0::/free\n"), None);
        // With version 1, a container sees its own group at the root, under the host's name for it.
        assert_eq!(limit("5:cpu:/slurm\n4:memory:/docker/1f\n0::/\n"), Some(7000));
    }
}
