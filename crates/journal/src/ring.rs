//! A ring of bytes in memory that two processes share.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use vkreel_platform::memory::{HostBlock, MemoryHandle};

use crate::Switches;

/// Holds a few frames of a draw-heavy program. A longer message passes through in pieces.
pub(crate) const CAPACITY: u64 = 8 << 20;
/// A recorder that sleeps is woken by this many unread bytes, and otherwise by its timer.
pub(crate) const WAKING_BACKLOG: u64 = CAPACITY / 8;
const HEADER_SIZE: usize = 4096;
const SIZE: u64 = HEADER_SIZE as u64 + CAPACITY;

/// Keeps what one side writes often out of the cache lines of the other.
#[repr(C, align(128))]
pub(crate) struct Side {
    /// The bytes that this side has written or read since the start.
    pub position: AtomicU64,
    /// 0 unless this side waits for the other. The sender's is then 1, and it sleeps on this word. The recorder's is the number of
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

/// The positions in the header say which side may touch which bytes.
pub(crate) struct Ring(HostBlock);

impl Ring {
    pub fn create() -> io::Result<(Self, MemoryHandle)> {
        HostBlock::create_shared(SIZE).map(|(block, memory)| (Self(block), memory))
    }

    pub fn open(memory: &MemoryHandle) -> io::Result<Self> {
        HostBlock::open_shared(memory, SIZE).map(Self)
    }

    pub fn header(&self) -> &Header {
        const { assert!(size_of::<Header>() <= HEADER_SIZE) };
        // SAFETY: The mapping starts with the header and lives as long as `self`.
        unsafe { &*self.0.as_ptr().cast() }
    }

    /// Where the byte at `position` lies, and how many of the `wanted` ones follow it before the ring wraps.
    pub fn span(&self, position: u64, wanted: u64) -> (*mut u8, usize) {
        let offset = position % CAPACITY;
        let place = self.0.as_ptr().wrapping_add(HEADER_SIZE + offset as usize);
        (place, wanted.min(CAPACITY - offset) as usize)
    }
}
