//! Device memory, addressed as the program addressed it.
//!
//! Each of the program's allocations has a home: one allocation of this driver, with the same offsets. A resource
//! that does not fit there on this GPU is moved to room of its own, and the host's reads and writes follow it.
//! Memory that the host uses is always coherent, so there is nothing to flush.

mod allocate;
mod bind;
mod block;
mod host_access;
mod linear;
mod pointers;
mod sharing;
mod sparse;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_codec::DeviceFacts;
use vkreel_codec::ids::{BufferId, Id, MemoryId, ObjectId};
use vkreel_device::Gpu;
use vkreel_platform::memory::MemoryHandle;
use vkreel_state::ByteRanges;
use vulkanalia::vk;

use self::block::{Block, SubAllocator};
use self::pointers::Pointers;
use crate::options::Notes;
use crate::portable::memory_type_flags;
use crate::{ReplayError, Result};

pub(crate) const SHARED: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

pub(crate) struct Memories {
    gpu: Gpu,
    /// Empty if the capture does not tell.
    recorded_types: Vec<vk::MemoryPropertyFlags>,
    /// The GPU and the driver are those of the capture.
    pub is_same_gpu: bool,
    allocations: FxHashMap<MemoryId, Allocation>,
    /// By resource, its allocations and its offsets in them.
    bound: FxHashMap<ObjectId, Vec<(MemoryId, u64)>>,
    sub_allocator: SubAllocator,
    pub pointers: Pointers,
    /// What the next allocation imports.
    next_import: Option<MemoryHandle>,
    /// A buffer's address differs from the program's.
    pub has_other_addresses: bool,
    /// The buffers, not yet bound, whose addresses the capture does not hold, so that they cannot be compared.
    untold_addresses: FxHashSet<BufferId>,
    /// Something reads memory through addresses.
    pub uses_addresses: bool,
    notes: Notes,
}

pub(crate) struct Allocation {
    size: u64,
    /// As the program knew them.
    flags: vk::MemoryPropertyFlags,
    has_address: bool,
    /// Where the capture says that it lay.
    recorded_address: Option<u64>,
    /// Its home was made at the address that the capture gives.
    has_recorded_address: bool,
    /// On another GPU it is made when it is first needed, as images never stay there.
    home: Option<Arc<Block>>,
    /// Where its sparse resources are, if they cannot be at home.
    stand_in: Option<StandIn>,
    /// By offset and id.
    residents: BTreeMap<(u64, ObjectId), Resident>,
    /// The size of the largest resident so far, which bounds the search for those that overlap a range.
    longest: u64,
    has_moved_any: bool,
}

struct StandIn {
    block: Block,
    /// The bytes that sparse buffers have had.
    of_buffers: ByteRanges,
}

/// A resource that is bound to an allocation.
struct Resident {
    end: u64,
    is_buffer: bool,
    is_written_by_gpu: bool,
    moved: Option<Moved>,
}

struct Moved {
    block: Arc<Block>,
    offset: u64,
    size: u64,
    /// In order of `recorded`. A tiled image has none.
    spans: Vec<Span>,
}

/// Bytes that lie together both in the program's allocation and in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    recorded: u64,
    real: u64,
    length: u64,
}

impl Moved {
    /// For each part of `range` that is here, its offset in the block and its place in `range`.
    fn parts(&self, range: Range<u64>) -> impl Iterator<Item = (u64, Range<usize>)> {
        let first = self
            .spans
            .partition_point(|span| span.recorded + span.length <= range.start);
        self.spans[first..]
            .iter()
            .take_while(move |span| span.recorded < range.end)
            .filter_map(move |span| {
                let start = span.recorded.max(range.start);
                let end = (span.recorded + span.length).min(range.end);
                let place = (start - range.start) as usize..end.checked_sub(range.start)? as usize;
                (start < end).then_some((span.real + (start - span.recorded), place))
            })
    }

    fn write(&self, offset: u64, data: &[u8]) {
        for (real, part) in self.parts(offset..offset + data.len() as u64) {
            self.block.write(real, &data[part]);
        }
    }

    fn read(&self, offset: u64, data: &mut [u8]) {
        for (real, part) in self.parts(offset..offset + data.len() as u64) {
            if let Some(bytes) = self.block.bytes(real, part.len()) {
                data[part].copy_from_slice(bytes);
            }
        }
    }
}

impl Allocation {
    fn is_host_visible(&self) -> bool {
        self.flags.contains(vk::MemoryPropertyFlags::HOST_VISIBLE)
    }

    /// With their offsets.
    fn overlapping(&self, range: Range<u64>) -> impl Iterator<Item = (u64, &Resident)> {
        let near = self
            .residents
            .range((range.start.saturating_sub(self.longest), Id::NULL)..(range.end, Id::NULL));
        near.filter(move |(_, resident)| resident.end > range.start)
            .map(|((start, _), resident)| (*start, resident))
    }
}

impl Memories {
    pub fn new(gpu: &Gpu, recorded: Option<&DeviceFacts>, is_same_gpu: bool, notes: Notes) -> Self {
        let types = recorded.map(|facts| memory_type_flags(&facts.memory));
        Self {
            gpu: gpu.clone(),
            recorded_types: types.unwrap_or_default(),
            is_same_gpu,
            allocations: FxHashMap::default(),
            bound: FxHashMap::default(),
            sub_allocator: SubAllocator::default(),
            pointers: Pointers::default(),
            next_import: None,
            has_other_addresses: false,
            untold_addresses: FxHashSet::default(),
            uses_addresses: false,
            notes,
        }
    }

    fn allocation(&self, memory: MemoryId) -> Result<&Allocation> {
        self.allocations
            .get(&memory)
            .ok_or_else(|| ReplayError::Invalid(format!("memory {memory} does not exist")))
    }

    /// The device address that an allocation had, if the capture tells.
    pub fn recorded_address(&self, memory: MemoryId) -> Option<u64> {
        self.allocations.get(&memory)?.recorded_address
    }

    /// Whether `memory` is an allocation, and one of the resources in it passes `test`.
    pub fn has_resident(&self, memory: MemoryId, test: impl Fn(ObjectId) -> bool) -> bool {
        self.allocations
            .get(&memory)
            .is_some_and(|allocation| allocation.residents.keys().any(|(_, id)| test(*id)))
    }

    pub fn free(&mut self, memory: MemoryId) {
        self.allocations.remove(&memory);
        self.pointers.forget(memory, 0..u64::MAX);
    }

    pub fn take_all(&mut self) -> Vec<Allocation> {
        self.allocations.drain().map(|(_, allocation)| allocation).collect()
    }

    /// The resource has been destroyed. What the GPU wrote to it stays in the program's memory.
    pub fn unbind(&mut self, resource: ObjectId) {
        for (memory, offset) in self.bound.remove(&resource).unwrap_or_default() {
            let Some(allocation) = self.allocations.get_mut(&memory) else {
                continue;
            };
            let Some(resident) = allocation.residents.remove(&(offset, resource)) else {
                continue;
            };
            if let (Some(moved), Some(home), true) = (resident.moved, &allocation.home, resident.is_written_by_gpu) {
                for span in &moved.spans {
                    moved
                        .block
                        .bytes(span.real, span.length as usize)
                        .and_then(|bytes| home.write(span.recorded, bytes));
                }
            }
        }
    }

    /// Different addresses matter only once something uses addresses.
    pub fn note_addresses(&mut self, are_different: bool, are_used: bool) {
        self.has_other_addresses |= are_different;
        self.uses_addresses |= are_used;
    }

    /// Takes note of a buffer whose address is the program's only if both it and its memory are made as they were.
    pub fn expect_address(&mut self, buffer: BufferId, is_made_alike: bool) {
        self.untold_addresses.insert(buffer);
        self.has_other_addresses |= !is_made_alike;
    }

    /// Work that follows a stale address can crash the driver, so none is run.
    pub fn check_addresses(&self) -> Result<()> {
        if self.has_other_addresses && self.uses_addresses {
            let why = "the program uses buffer device addresses, and this driver cannot give the same ones again";
            return Err(ReplayError::Unsupported(why.to_owned()));
        }
        Ok(())
    }
}
