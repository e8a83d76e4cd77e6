//! How much memory the process may use, and how much of that is left for searches.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Code, stacks, buffers and waiting results, none of which the searches' ledger sees.
const BASE_FOOTPRINT: u64 = 9 << 20;
/// A thread's stack, its level on the largest board, and the blocks that the allocator keeps for it.
const THREAD_FOOTPRINT: u64 = 1 << 20;
/// The default where the system does not tell its size.
const FALLBACK: u64 = 2 << 30;

/// Half of the machine, or three quarters of the process's control group if that is less.
///
/// It ignores what is free at the moment, so that equal commands run under equal limits.
pub(crate) fn default_size() -> u64 {
    let Ok(mut system) = System::new() else { return FALLBACK };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory() / 2).filter(|&half| half > 0).unwrap_or(FALLBACK);
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    group.map_or(machine, |group| machine.min(group.total_memory / 4 * 3))
}

/// What searches may hold if the whole process is to stay within `size`.
pub(crate) fn for_searches(size: u64, threads: usize) -> usize {
    let bytes = size
        .saturating_sub(BASE_FOOTPRINT + THREAD_FOOTPRINT * threads as u64 + size / 64)
        .max(size / 4);
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

/// Has the allocator give large blocks back as they are freed, if what it would keep matters.
///
/// Left alone, glibc keeps up to 64 MiB for each thread. That saves time, so it stays where it is
/// at most a tenth of `size`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn tune_allocator(size: u64, threads: usize) {
    const KEPT_FOR_A_THREAD: u64 = 64 << 20;
    if size / 10 < KEPT_FOR_A_THREAD * threads as u64 {
        // Each thread may still keep a few blocks below the threshold.
        let threshold = (size / 256 / threads as u64).clamp(128 << 10, 32 << 20) as i32;
        // SAFETY: this changes only how later blocks are allocated.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, threshold);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * threshold);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn tune_allocator(_size: u64, _threads: usize) {}
