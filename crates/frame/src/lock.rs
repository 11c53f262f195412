//! Locks the caches.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The caches are whole between any two statements, so a panic elsewhere does not spoil them.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
