//! The host's memory into which builds' inputs are copied, and the limit on all that is kept.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use vulkanalia::vk;

use crate::{Gpu, HostBuffer};

/// What one device may hold, in staging buffers and outside them.
const MAX_BYTES: u64 = 4 << 30;
/// Small builds share a buffer of this size, as a device has few allocations.
const SHARED_SIZE: u64 = 8 << 20;
/// Staging buffers that are not in use are freed beyond this.
const MAX_SPARE_BYTES: u64 = 256 << 20;

/// The bytes that a device holds. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Budget(Arc<AtomicU64>);

/// A part of the budget, until it is dropped.
pub(super) struct Claim(Budget, u64);

impl Budget {
    pub fn claim(&self, size: u64) -> Option<Claim> {
        let before = self.0.fetch_add(size, Relaxed);
        Some(Claim(self.clone(), size)).filter(|_| before + size <= MAX_BYTES)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.0.fetch_sub(self.1, Relaxed);
    }
}

struct StagingBuffer {
    host: HostBuffer,
    _claim: Claim,
}

// SAFETY: Through a shared reference the mapping is only read.
unsafe impl Sync for StagingBuffer {}

/// Bytes of a staging buffer, which nothing else gets while this lives.
pub(super) struct Room {
    buffer: Arc<StagingBuffer>,
    pub offset: u64,
    size: u64,
}

impl Room {
    pub fn handle(&self) -> vk::Buffer {
        self.buffer.host.handle()
    }

    /// The work that writes them has finished.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer.host.bytes()[self.offset as usize..][..self.size as usize]
    }
}

/// Each buffer, with the bytes that have been given out since it was last unused.
#[derive(Default)]
pub(super) struct Staging(Mutex<Vec<(Arc<StagingBuffer>, u64)>>);

impl Staging {
    pub fn room(&self, gpu: &Gpu, budget: &Budget, size: u64) -> Option<Room> {
        let mut buffers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut spare = 0;
        buffers.retain_mut(|(buffer, used)| {
            let is_unused = Arc::strong_count(buffer) == 1;
            if is_unused {
                (*used, spare) = (0, spare + buffer.host.size());
            }
            !is_unused || spare <= MAX_SPARE_BYTES
        });
        let has_room = |(buffer, used): &(Arc<StagingBuffer>, u64)| used + size <= buffer.host.size();
        let index = buffers.iter().position(has_room).or_else(|| {
            let size = size.max(1).next_multiple_of(SHARED_SIZE);
            let _claim = budget.claim(size)?;
            let host = HostBuffer::new(gpu, size, vk::BufferUsageFlags::empty()).ok()?;
            buffers.push((Arc::new(StagingBuffer { host, _claim }), 0));
            Some(buffers.len() - 1)
        })?;
        let (buffer, used) = &mut buffers[index];
        Some(Room {
            buffer: buffer.clone(),
            offset: std::mem::replace(used, *used + size),
            size,
        })
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
