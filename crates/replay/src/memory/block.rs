//! Allocations of this driver, and handing out parts of them.

use std::ptr::NonNull;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use vkreel_codec::chain;
use vkreel_device::Gpu;
use vkreel_device::host_memory::HostBlock;
use vulkanalia::prelude::v1_0::*;

use crate::Result;

/// Drivers limit the number of allocations, so small resources share ones of this size.
const SHARED_SIZE: u64 = 16 << 20;
const PAGE: usize = 4096;

/// One allocation. It is mapped, and starts as zeros, if the host is to use it.
pub(crate) struct Block {
    gpu: Gpu,
    pub handle: vk::DeviceMemory,
    pub size: u64,
    pub type_index: u32,
    mapping: Option<NonNull<u8>>,
    /// The pages that it imports, which must outlive it.
    _pages: Option<HostBlock>,
}

// SAFETY: Only the thread that has the replayer uses the mapping.
unsafe impl Send for Block {}
// SAFETY: As above.
unsafe impl Sync for Block {}

impl Block {
    /// # Safety
    /// `info` is valid for the device, imports `pages` if there are any, and names coherent memory if `is_mapped`.
    pub unsafe fn new(
        gpu: &Gpu,
        info: &vk::MemoryAllocateInfo,
        is_mapped: bool,
        pages: Option<HostBlock>,
    ) -> Result<Self> {
        // SAFETY: The caller vouches for the info, and the mapping covers the allocation.
        unsafe {
            let has_contents = pages.is_some() || chain::find::<vk::ImportMemoryFdInfoKHR>(info.next).is_some();
            let handle = gpu.allocate_memory(info, None)?;
            let size = info.allocation_size;
            let type_index = info.memory_type_index;
            let mut block = Self {
                gpu: gpu.clone(),
                handle,
                size,
                type_index,
                mapping: None,
                _pages: pages,
            };
            if is_mapped {
                let start = gpu.map_memory(handle, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
                block.mapping = NonNull::new(start.cast());
            }
            if let Some(start) = block.mapping.filter(|_| !has_contents) {
                let flags = gpu.memory_types()[type_index as usize].property_flags;
                let bytes = std::slice::from_raw_parts_mut(start.as_ptr(), size as usize);
                // Reading a page that was never touched takes no memory, but reading uncached memory is slow.
                let is_cached = flags.contains(vk::MemoryPropertyFlags::HOST_CACHED);
                for page in bytes
                    .chunks_mut(PAGE)
                    .filter(|page| !is_cached || **page != [0; PAGE][..page.len()])
                {
                    page.fill(0);
                }
            }
            Ok(block)
        }
    }

    pub(super) fn of_kind(gpu: &Gpu, kind: BlockKind, size: u64) -> Result<Self> {
        let mut flags = vk::MemoryAllocateFlagsInfo::builder().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let mut info = vk::MemoryAllocateInfo::builder()
            .allocation_size(size)
            .memory_type_index(kind.type_index);
        if kind.has_address {
            info = info.push_next(&mut flags);
        }
        // SAFETY: The info is complete, and a kind that is mapped has coherent memory.
        unsafe { Self::new(gpu, &info, kind.is_mapped, None) }
    }

    /// `None` outside the block, or if it is not mapped.
    fn place(&self, offset: u64, length: usize) -> Option<*mut u8> {
        let start = self
            .mapping
            .filter(|_| offset.checked_add(length as u64).is_some_and(|end| end <= self.size))?;
        Some(start.as_ptr().wrapping_add(offset as usize))
    }

    pub fn write(&self, offset: u64, data: &[u8]) -> Option<()> {
        // SAFETY: The place is inside the mapping.
        self.place(offset, data.len())
            .map(|place| unsafe { place.copy_from_nonoverlapping(data.as_ptr(), data.len()) })
    }

    /// The caller has waited for whatever work writes these bytes.
    pub fn bytes(&self, offset: u64, length: usize) -> Option<&[u8]> {
        // SAFETY: The place is inside the mapping.
        self.place(offset, length)
            .map(|place| unsafe { std::slice::from_raw_parts(place, length) })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: The program has freed the memory, or destroyed all that was moved here.
        unsafe { self.gpu.free_memory(self.handle, None) };
    }
}

/// What resources must have in common to share a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockKind {
    pub type_index: u32,
    pub is_mapped: bool,
    /// Tiled images must keep a distance from other resources.
    pub is_tiled: bool,
    pub has_address: bool,
}

/// Hands out room for moved resources. A block is freed with the last resource in it.
#[derive(Default)]
pub(super) struct SubAllocator {
    /// The block that is being filled, and its first free byte.
    open: FxHashMap<BlockKind, (Weak<Block>, u64)>,
}

impl SubAllocator {
    pub fn take(&mut self, gpu: &Gpu, kind: BlockKind, needs: vk::MemoryRequirements) -> Result<(Arc<Block>, u64)> {
        if let Some((block, free)) = self.open.get_mut(&kind)
            && let Some(block) = block.upgrade()
            && let offset = free.next_multiple_of(needs.alignment.max(1))
            && offset.saturating_add(needs.size) <= block.size
        {
            *free = offset + needs.size;
            return Ok((block, offset));
        }
        let is_shared = needs.size < SHARED_SIZE / 4;
        let block = Arc::new(Block::of_kind(
            gpu,
            kind,
            if is_shared { SHARED_SIZE } else { needs.size },
        )?);
        if is_shared {
            self.open.insert(kind, (Arc::downgrade(&block), needs.size));
        }
        Ok((block, 0))
    }
}
