//! A ring of bytes in memory that two processes share.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use rustix::fs::{self, MemfdFlags, SealFlags};
use rustix::mm::{self, MapFlags, ProtFlags};

use crate::Switches;

/// Holds a few frames of a draw-heavy program. A longer message passes through in pieces.
pub(crate) const CAPACITY: u64 = 8 << 20;
/// A recorder that sleeps is woken by this many unread bytes, and otherwise by its timer.
pub(crate) const WAKING_BACKLOG: u64 = CAPACITY / 8;
const HEADER_SIZE: usize = 4096;
const SIZE: usize = HEADER_SIZE + CAPACITY as usize;

/// Keeps what one side writes often out of the cache lines of the other.
#[repr(C, align(128))]
pub(crate) struct Side {
    /// The bytes that this side has written or read since the start.
    pub position: AtomicU64,
    /// 0 unless this side waits for the other. The sender's is then 1, and a futex. The recorder's is the number of
    /// unread bytes at which it wants to be woken.
    pub is_waiting: AtomicU32,
}

/// Starts as zeros, and any bytes are a valid value.
#[repr(C)]
pub(crate) struct Header {
    pub sender: Side,
    pub receiver: Side,
    pub switches: Switches,
    pub has_exited: AtomicBool,
}

pub(crate) struct Ring(NonNull<u8>);

// SAFETY: The header is atomics, and the positions in it say which side may touch which bytes.
unsafe impl Send for Ring {}
// SAFETY: As above.
unsafe impl Sync for Ring {}

impl Ring {
    pub fn create() -> io::Result<(Self, OwnedFd)> {
        let memory = fs::memfd_create("vkreel-journal", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
        fs::ftruncate(&memory, SIZE as u64)?;
        // Memory that shrank would kill the recorder with SIGBUS.
        fs::fcntl_add_seals(&memory, SealFlags::SHRINK)?;
        Ok((Self::map(&memory)?, memory))
    }

    pub fn map(memory: impl AsFd) -> io::Result<Self> {
        const { assert!(size_of::<Header>() <= HEADER_SIZE) };
        if fs::fstat(&memory)?.st_size != SIZE as i64 {
            return Err(io::Error::other("the journal has the wrong size"));
        }
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: The kernel picks a free address.
        let start = unsafe { mm::mmap(std::ptr::null_mut(), SIZE, access, MapFlags::SHARED, memory, 0)? };
        NonNull::new(start.cast())
            .map(Self)
            .ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    pub fn header(&self) -> &Header {
        // SAFETY: The mapping starts with the header and lives as long as `self`.
        unsafe { self.0.cast().as_ref() }
    }

    /// Where the byte at `position` lies, and how many of the `wanted` ones follow it before the ring wraps.
    pub fn span(&self, position: u64, wanted: u64) -> (*mut u8, usize) {
        let offset = position % CAPACITY;
        (
            self.0.as_ptr().wrapping_add(HEADER_SIZE + offset as usize),
            wanted.min(CAPACITY - offset) as usize,
        )
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: The ring owns this mapping.
        unsafe { mm::munmap(self.0.as_ptr().cast(), SIZE).ok() };
    }
}
