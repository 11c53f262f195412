//! Lets a process fork while its other threads ask questions.
//!
//! Only the forking thread goes on in the child, so a lock or a half-built model of another thread would stay so for
//! ever. A fork therefore waits until the others are outside the library, or waiting for a worker. The counts are
//! atomics because a lock could be inherited locked itself.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use pyo3::prelude::*;

const POLL_INTERVAL: Duration = Duration::from_millis(1);

static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

/// While one exists, forks wait. Its thread must not hold or want the GIL.
pub struct Working(());

impl Working {
    pub fn begin() -> Self {
        enter();
        Self(())
    }

    /// Lets forks happen while `pause` runs, which may take the GIL.
    pub fn pause<T>(&self, pause: impl FnOnce() -> T) -> T {
        WORKING.fetch_sub(1, SeqCst);
        let result = pause();
        enter();
        result
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        WORKING.fetch_sub(1, SeqCst);
    }
}

fn enter() {
    loop {
        WORKING.fetch_add(1, SeqCst);
        if FORKING.load(SeqCst) == 0 {
            return;
        }
        WORKING.fetch_sub(1, SeqCst);
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Runs `work` without the GIL, and with no fork in the middle of it.
pub fn between_forks<T: Send>(py: Python<'_>, work: impl FnOnce(&Working) -> T + Send) -> T {
    py.detach(|| work(&Working::begin()))
}

#[pyfunction]
pub fn before_fork(py: Python<'_>) {
    FORKING.fetch_add(1, SeqCst);
    // The GIL is given up only if there is something to wait for.
    while WORKING.load(SeqCst) > 0 {
        py.detach(|| std::thread::sleep(POLL_INTERVAL));
    }
}

#[pyfunction]
pub fn after_fork_in_parent() {
    FORKING.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).ok();
}

#[pyfunction]
pub fn after_fork_in_child() {
    WORKING.store(0, SeqCst);
    FORKING.store(0, SeqCst);
}
