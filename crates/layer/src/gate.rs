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
const PATIENCE: Duration = Duration::from_secs(10);

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
pub struct Gate {
    inside: AtomicUsize,
    is_closed: AtomicBool,
    closer: Mutex<()>,
}

/// A thread's leave to make one call.
pub struct Pass<'a>(&'a Gate);

pub struct Closed<'a> {
    gate: &'a Gate,
    /// No other thread is in a call that the gate holds back.
    pub is_still: bool,
    _turn: MutexGuard<'a, ()>,
}

/// Calls that only wait, look or make something new change nothing that a keyframe reads, and may take for ever.
fn is_held_back(command: Command) -> bool {
    !matches!(class(command), Class::Observe | Class::Retrieve | Class::Create)
}

impl Gate {
    /// Waits while the gate is closed.
    pub fn enter(&self, command: Command) -> Option<Pass<'_>> {
        if !is_held_back(command) || IS_INSIDE.replace(true) {
            return None;
        }
        self.inside.fetch_add(1, SeqCst);
        if self.is_closed.load(SeqCst) {
            drop(self.wait_for_turn());
        }
        Some(Pass(self))
    }

    /// A thread that waits does not count as inside.
    fn wait_for_turn(&self) -> MutexGuard<'_, ()> {
        self.inside.fetch_sub(IS_INSIDE.get().into(), SeqCst);
        let turn = lock(&self.closer);
        self.inside.fetch_add(IS_INSIDE.get().into(), SeqCst);
        turn
    }

    /// Waits for the calls that other threads are in, unless `is_hopeless` says that one of them may never end.
    pub fn close(&self, is_hopeless: impl Fn() -> bool) -> Closed<'_> {
        let turn = self.wait_for_turn();
        let began = Instant::now();
        self.is_closed.store(true, SeqCst);
        let is_still = loop {
            let is_still = self.inside.load(SeqCst) == usize::from(IS_INSIDE.get());
            if is_still || began.elapsed() > PATIENCE || is_hopeless() {
                break is_still;
            }
            std::thread::sleep(Duration::from_micros(100));
        };
        Closed {
            gate: self,
            is_still,
            _turn: turn,
        }
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        IS_INSIDE.set(false);
        self.0.inside.fetch_sub(1, SeqCst);
    }
}

impl Drop for Closed<'_> {
    fn drop(&mut self) {
        self.gate.is_closed.store(false, SeqCst);
    }
}
