//! Runs long work without the GIL, and gives it up at Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Tells work whether anyone still waits for it.
pub struct Caller(Weak<()>);

impl Caller {
    pub fn has_left(&self) -> bool {
        self.0.strong_count() == 0
    }
}

/// Runs Python's signal handlers, and gives what they raise.
pub fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

/// Runs `work` on a thread of its own. If a signal's handler raises meanwhile, the thread is left to end by itself.
pub fn on_thread<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Caller) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (waiting, (sender, results)) = (Arc::new(()), mpsc::channel());
    let caller = Caller(Arc::downgrade(&waiting));
    let thread = std::thread::Builder::new()
        .name("vkreel".to_owned())
        .stack_size(8 << 20);
    thread.spawn(move || sender.send(without_panic(|| work(caller))).ok())?;
    py.detach(move || {
        loop {
            match results.recv_timeout(SIGNAL_INTERVAL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => check_signals()?,
                Err(error) => return Err(errors::internal(error)),
            }
        }
    })
}

/// PyO3's own exception for a panic is not an `Exception`, so it would end a script that catches `vkreel.Error`.
pub fn without_panic<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(errors::internal(text.unwrap_or("a panic")))
    })
}
