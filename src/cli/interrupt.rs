//! Ctrl-C and SIGTERM.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::Cancel;

/// Schedulers and `timeout` signal both a process and its group. That is one request, not two.
const SAME_REQUEST: Duration = Duration::from_secs(1);

static FLAG: OnceLock<Cancel> = OnceLock::new();
static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// The flag that a signal raises. A later second signal ends the process.
///
/// Until the first call, signals end the process as usual. So call this only where the flag is
/// watched, and not before a read that may wait for ever.
pub(crate) fn cancel() -> Cancel {
    let install = || {
        let cancel = Cancel::new();
        let flag = cancel.clone();
        let mut first = None;
        // Where no handler can be installed, signals keep their usual effect.
        let _ = ctrlc::set_handler(move || {
            SIGNALLED.store(true, SeqCst);
            flag.cancel();
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
                std::process::exit(130);
            }
        });
        cancel
    };
    FLAG.get_or_init(install).clone()
}

/// Whether a signal has come. A run that raises the flag to stop itself is not interrupted.
pub(crate) fn is_raised() -> bool {
    SIGNALLED.load(SeqCst)
}
