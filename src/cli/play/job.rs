//! Work on another thread, which the screen never waits for.

use std::thread::{self, JoinHandle};

use crate::Cancel;

/// Dropping a job cancels it.
pub(super) struct BackgroundJob<T> {
    cancel: Cancel,
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> BackgroundJob<T> {
    pub fn start(work: impl FnOnce(Cancel) -> T + Send + 'static) -> Self {
        let cancel = Cancel::new();
        let flag = cancel.clone();
        Self { cancel, thread: Some(thread::spawn(move || work(flag))) }
    }

    /// Asks the work to end soon, with what it has.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub fn is_running(&self) -> bool {
        self.thread.is_some()
    }

    /// The result, once. It is an error if the work panicked.
    pub fn poll(&mut self) -> Option<thread::Result<T>> {
        self.thread.take_if(|thread| thread.is_finished()).map(JoinHandle::join)
    }
}

impl<T> Drop for BackgroundJob<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
