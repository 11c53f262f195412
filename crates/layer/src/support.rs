//! Locks that outlive a panic, the program's arrays, and finding our state from a handle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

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

/// # Safety
/// `start` is null or valid for `count` elements during `'a`.
pub unsafe fn slice<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: The caller vouches for it.
    if count == 0 || start.is_null() {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(start, count as usize) }
    }
}

/// The loader's table pointer, which a dispatchable handle shares with its instance or device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(usize);

impl Key {
    /// # Safety
    /// `handle` is null or a live dispatchable handle.
    pub unsafe fn of(handle: usize) -> Self {
        // SAFETY: Such a handle points to an object that starts with the table pointer.
        Self(if handle == 0 {
            0
        } else {
            unsafe { *(handle as *const usize) }
        })
    }
}

/// The live instances or devices.
pub struct Registry<T>(RwLock<Vec<(Key, Arc<T>)>>);

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self(RwLock::new(Vec::new()))
    }

    pub fn insert(&self, key: Key, value: Arc<T>) {
        write(&self.0).push((key, value));
    }

    pub fn find(&self, key: Key) -> Option<Arc<T>> {
        read(&self.0)
            .iter()
            .rfind(|entry| entry.0 == key)
            .map(|entry| entry.1.clone())
    }

    pub fn remove(&self, key: Key) {
        write(&self.0).retain(|entry| entry.0 != key);
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        read(&self.0).iter().map(|entry| entry.1.clone()).collect()
    }
}
