//! Ctrl-C, SIGTERM and hang-ups.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::Cancel;

/// Schedulers and `timeout` signal both a process and its group. That is one request, not two.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static FLAG: OnceLock<Cancel> = OnceLock::new();
static SIGNALLED: AtomicBool = AtomicBool::new(false);
static REPEATED: AtomicBool = AtomicBool::new(false);
/// The request that ends the process, from 1.
static FATAL_REQUEST: AtomicU32 = AtomicU32::new(2);

/// The flag that a signal raises. A later second signal ends the process.
///
/// Until the first call, signals end the process as usual. So call this only where the flag is
/// watched, and not before a read that may wait for ever.
pub(crate) fn cancel() -> Cancel {
    let install = || {
        let cancel = Cancel::new();
        let flag = cancel.clone();
        let (mut requests, mut latest) = (0, None::<Instant>);
        set_handler(move || {
            if latest.is_none_or(|latest| latest.elapsed() > SAME_REQUEST) {
                (requests, latest) = (requests + 1, Some(Instant::now()));
            }
            if requests >= FATAL_REQUEST.load(SeqCst) {
                crate::files::output::exit(130);
            }
            SIGNALLED.store(true, SeqCst);
            REPEATED.store(requests > 1, SeqCst);
            flag.cancel();
        });
        cancel
    };
    FLAG.get_or_init(install).clone()
}

/// For a command with nothing to finish: the first signal ends it, with exit code 130.
pub(crate) fn exit_on_signal() {
    FATAL_REQUEST.store(1, SeqCst);
    cancel();
}

/// For a run with results to store: a second signal only sets [`is_repeated`], and a third ends it.
pub(crate) fn outlive_second_signal() {
    FATAL_REQUEST.store(3, SeqCst);
}

/// Whether a second signal has come, so that nothing more should be waited for.
pub(crate) fn is_repeated() -> bool {
    REPEATED.load(SeqCst)
}

/// Where no handler can be installed, signals keep their usual effect.
#[cfg(not(unix))]
fn set_handler(handler: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(handler);
}

/// Where no handler can be installed, signals keep their usual effect. A signal that is ignored
/// stays ignored: a hang-up under `nohup`, or Ctrl-C in a script's background job.
#[cfg(unix)]
fn set_handler(handler: impl FnMut() + Send + 'static) {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let is_ignored = |&signal: &libc::c_int| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    };
    let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    let ignored = Vec::from_iter(signals.into_iter().filter(is_ignored));
    let _ = ctrlc::set_handler(handler);
    for signal in ignored {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// Whether a signal has come. A run that raises the flag to stop itself is not interrupted.
pub(crate) fn is_raised() -> bool {
    SIGNALLED.load(SeqCst)
}
