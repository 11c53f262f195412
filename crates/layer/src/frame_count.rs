//! The number of the current frame, which all of a process's devices share.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};

use crate::support::lock;

#[derive(Default)]
pub struct FrameCount {
    state: Mutex<FrameState>,
    /// The recorder could not use the last boundary, and wants a stop before the frame's first work.
    pub is_stop_put_off: AtomicBool,
}

#[derive(Default)]
pub struct FrameState {
    pub current: u64,
    pub has_submit: bool,
    pub has_had_swapchain: bool,
    /// A swapchain has been made or presented since the program last marked the end of a frame.
    pub is_presenting: bool,
}

impl FrameCount {
    pub fn lock(&self) -> MutexGuard<'_, FrameState> {
        lock(&self.state)
    }

    pub fn current(&self) -> u64 {
        self.lock().current
    }
}
