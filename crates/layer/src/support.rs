//! Locks that outlive a panic, and finding our state from a handle.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};
use std::time::Duration;

/// How long the layer waits for the GPU. The work may be several frames on a software driver.
pub const GPU_TIMEOUT: Duration = Duration::from_secs(60);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(guard)) => Some(guard.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

pub fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the default if the work panics, which must not reach the program.
pub fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

/// Tells the user something. Unlike `eprintln!`, it does not panic if the program has closed the stream.
pub fn warn(text: impl Display) {
    writeln!(io::stderr(), "vkreel: {text}").ok();
}

/// The loader's table pointer, which a dispatchable handle shares with its instance or device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DispatchKey(usize);

impl DispatchKey {
    /// # Safety
    /// `handle` is null or a live dispatchable handle.
    pub unsafe fn of(handle: usize) -> Self {
        // SAFETY: Such a handle points to an object that starts with the table pointer.
        Self(unsafe { (handle as *const usize).as_ref() }.map_or(0, |table| *table))
    }
}

/// The live instances or devices.
pub struct Registry<T>(RwLock<Vec<(DispatchKey, Arc<T>)>>);

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self(RwLock::new(Vec::new()))
    }

    pub fn insert(&self, key: DispatchKey, value: Arc<T>) {
        write(&self.0).push((key, value));
    }

    pub fn find(&self, key: DispatchKey) -> Option<Arc<T>> {
        Some(read(&self.0).iter().rfind(|entry| entry.0 == key)?.1.clone())
    }

    pub fn remove(&self, key: DispatchKey) {
        write(&self.0).retain(|entry| entry.0 != key);
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        read(&self.0).iter().map(|entry| entry.1.clone()).collect()
    }
}
