//! Keeps shadows from stopping a program that spins on mapped memory, and makes no call, until the GPU writes there.
//! Vulkan does not promise that this works, but drivers let it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use vkreel_platform::{own_process, signals};

use super::memory::MappedMemory;
use crate::session::Session;
use crate::support::lock;

const TICK: Duration = Duration::from_millis(20);
/// The pause after a refresh is at least this many times as long as it took.
const REST: u32 = 20;

/// A driver may take its mappings away at exit, from a device that the program has not destroyed.
static IS_EXITING: AtomicBool = AtomicBool::new(false);

extern "C" fn stop() {
    IS_EXITING.store(true, Relaxed);
}

/// Starts the thread, which ends with the device. The program's signals never go to it.
pub fn start(memory: &Arc<Mutex<MappedMemory>>) {
    let memory = Arc::downgrade(memory);
    own_process::on_exit(stop);
    signals::spawn_unsignalled("vkreel", move || refresh_while_quiet(&memory)).ok();
}

fn refresh_while_quiet(memory: &Weak<Mutex<MappedMemory>>) {
    Session::mark_own_thread();
    let mut submits = 0;
    let mut pause = TICK;
    let mut cost = Duration::ZERO;
    let mut due = Instant::now();
    loop {
        std::thread::sleep(TICK);
        let Some(memory) = memory.upgrade().filter(|_| !IS_EXITING.load(Relaxed)) else {
            return;
        };
        let mut memory = lock(&memory);
        let now = Instant::now();
        if std::mem::replace(&mut submits, memory.progress.batch_count()) != submits {
            pause = TICK;
            due = now + cost * REST;
        } else if now >= due {
            memory.show_unfinished();
            cost = now.elapsed();
            pause = pause.max(cost * REST) * 2;
            due = now + pause;
        }
    }
}
