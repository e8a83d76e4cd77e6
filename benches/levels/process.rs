//! Runs a process under a deadline, and measures it.

use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// What a process used, and how it ended.
pub struct Usage {
    /// User and system time. Where the system does not tell, the time on the clock.
    pub cpu: Duration,
    pub wall: Duration,
    /// The largest resident size, or 0 where the system does not tell.
    pub peak_bytes: u64,
    /// `None` after a signal.
    pub code: Option<i32>,
    pub killed: bool,
}

pub fn run(command: &mut Command, deadline: Duration) -> io::Result<Usage> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let mut killed = false;
    loop {
        if let Some(usage) = reap(&mut child, start.elapsed())? {
            return Ok(Usage { killed, ..usage });
        }
        if !killed && start.elapsed() > deadline {
            killed = true;
            child.kill()?;
        }
        std::thread::sleep(
            (start.elapsed() / 50).clamp(Duration::from_micros(200), Duration::from_millis(20)),
        );
    }
}

#[cfg(unix)]
fn reap(child: &mut Child, wall: Duration) -> io::Result<Option<Usage>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and both pointers are valid for the call.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1_000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1_024 };
    Ok((reaped > 0).then(|| Usage {
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        wall,
        peak_bytes: usage.ru_maxrss as u64 * unit,
        code: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
        killed: false,
    }))
}

#[cfg(not(unix))]
fn reap(child: &mut Child, wall: Duration) -> io::Result<Option<Usage>> {
    let usage = |code| Usage { cpu: wall, wall, peak_bytes: 0, code, killed: false };
    Ok(child.try_wait()?.map(|status| usage(status.code())))
}

/// Caps the address space of a program that has no memory option, where the system can.
pub fn cap_memory(_command: &mut Command, _bytes: u64) {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;
        let limit = libc::rlimit { rlim_cur: _bytes as _, rlim_max: _bytes as _ };
        // SAFETY: `setrlimit` is a bare system call, and so is safe between fork and exec.
        unsafe {
            _command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_AS, &limit) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            });
        }
    }
}
