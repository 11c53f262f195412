//! Holds the program's other threads back while a keyframe is taken, so that what the recorder knows and what the
//! driver has been told are the same.

use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use vkreel_commands::{Class, class};
use vkreel_schema::Command;

use crate::support::lock;

/// A present may last as long as a whole frame on a software driver.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
pub struct Gate {
    inside: AtomicUsize,
    is_closed: AtomicBool,
    closer: Mutex<()>,
}

/// A call that has passed the gate, and has not returned.
pub struct OpenCall<'a>(&'a Gate);

/// Holds calls back until it is dropped.
pub struct ClosedGate<'a> {
    gate: &'a Gate,
    /// No other thread is in a call that the gate holds back.
    pub is_still: bool,
    _closer: MutexGuard<'a, ()>,
}

/// Calls that only wait, look or make something new change nothing that a keyframe reads, and may take for ever.
fn is_held_back(command: Command) -> bool {
    !matches!(class(command), Class::Observe | Class::Retrieve | Class::Create)
}

impl Gate {
    /// Waits while the gate is closed.
    pub fn enter(&self, command: Command) -> Option<OpenCall<'_>> {
        if !is_held_back(command) || IS_INSIDE.replace(true) {
            return None;
        }
        self.inside.fetch_add(1, SeqCst);
        if self.is_closed.load(SeqCst) {
            drop(self.lock_closer());
        }
        Some(OpenCall(self))
    }

    /// A thread that waits does not count as inside.
    fn lock_closer(&self) -> MutexGuard<'_, ()> {
        self.inside.fetch_sub(IS_INSIDE.get().into(), SeqCst);
        let closer = lock(&self.closer);
        self.inside.fetch_add(IS_INSIDE.get().into(), SeqCst);
        closer
    }

    /// Waits for the calls that other threads are in, unless `is_hopeless` says that one of them may never end.
    pub fn close(&self, is_hopeless: impl Fn() -> bool) -> ClosedGate<'_> {
        let closer = self.lock_closer();
        let began = Instant::now();
        self.is_closed.store(true, SeqCst);
        let is_still = loop {
            let is_still = self.inside.load(SeqCst) == usize::from(IS_INSIDE.get());
            if is_still || began.elapsed() > CLOSE_TIMEOUT || is_hopeless() {
                break is_still;
            }
            std::thread::sleep(Duration::from_micros(100));
        };
        ClosedGate {
            gate: self,
            is_still,
            _closer: closer,
        }
    }
}

impl Drop for OpenCall<'_> {
    fn drop(&mut self) {
        IS_INSIDE.set(false);
        self.0.inside.fetch_sub(1, SeqCst);
    }
}

impl Drop for ClosedGate<'_> {
    fn drop(&mut self) {
        self.gate.is_closed.store(false, SeqCst);
    }
}
