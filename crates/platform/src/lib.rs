//! What vkreel needs of the operating system, which no other crate names. A port adds a folder beside `linux` that has
//! the same public items.
//!
//! ```
//! let own = std::process::id();
//! assert!(vkreel_platform::process::is_running(own));
//! ```
#![allow(unsafe_code)]

mod descriptions;
#[cfg(target_os = "linux")]
mod linux;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use descriptions::{Host, Module};
#[cfg(target_os = "linux")]
pub use linux::*;

/// Locks a mutex even if a thread has panicked with it, so that one failure does not spread to other threads.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
