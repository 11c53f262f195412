//! Counts VMA's blocks and allocations as they come and go.

use std::collections::BTreeMap;

use vulkanalia::vk::{self, Handle};
use vulkanalia_vma::vma::VmaAllocationInfo;

use super::{AllocatedType, AllocatorPeaks, AllocatorResult};
use crate::history::{Gpu, Layout, MemoryTypeId, NONE, Step};

#[derive(Clone, Copy, Default)]
struct Counts {
    blocks: i64,
    allocations: i64,
    unused_ranges: i64,
    bytes: i64,
    used_bytes: i64,
}

impl Counts {
    /// What an empty block adds, with a `sign` of 1, or takes away.
    fn of_block(sign: i64, size: u64) -> Self {
        Self {
            blocks: sign,
            unused_ranges: sign,
            bytes: sign * size as i64,
            ..Self::default()
        }
    }

    fn of_allocation(sign: i64, size: u64, unused_ranges: i64) -> Self {
        Self {
            allocations: sign,
            unused_ranges: sign * unused_ranges,
            used_bytes: sign * size as i64,
            ..Self::default()
        }
    }
}

#[derive(Clone, Default)]
struct Gauge {
    now: Counts,
    peaks: AllocatorPeaks,
}

impl Gauge {
    #[inline(always)]
    fn add(&mut self, change: Counts) {
        let now = &mut self.now;
        now.blocks += change.blocks;
        now.allocations += change.allocations;
        now.unused_ranges += change.unused_ranges;
        now.bytes = now.bytes.saturating_add(change.bytes);
        now.used_bytes = now.used_bytes.saturating_add(change.used_bytes);
    }

    #[inline]
    fn sample(&mut self) {
        let Self { now, peaks } = self;
        let raise = |peak: &mut u64, value: i64| *peak = (*peak).max(value.max(0) as u64);
        raise(&mut peaks.blocks, now.blocks);
        raise(&mut peaks.allocations, now.allocations);
        raise(&mut peaks.unused_ranges, now.unused_ranges);
        raise(&mut peaks.bytes, now.bytes);
        raise(&mut peaks.used_bytes, now.used_bytes);
        raise(&mut peaks.unused_bytes, now.bytes.saturating_sub(now.used_bytes));
    }
}

/// What is kept only when statistics are asked for.
struct Details {
    heap_of_type: Vec<usize>,
    heaps: Vec<Gauge>,
    types: Vec<Gauge>,
    /// The end of each allocation by its block and offset. A block also has an empty one at its own end.
    taken: BTreeMap<(u64, u64), u64>,
}

impl Details {
    #[inline(never)]
    fn add(&mut self, memory_type: u32, change: Counts) {
        self.heaps[self.heap_of_type[memory_type as usize]].add(change);
        self.types[memory_type as usize].add(change);
    }

    /// How many more unused ranges there are with this allocation than without, while `taken` is without it.
    fn ranges_added_by(&self, memory: u64, offset: u64, end: u64) -> i64 {
        let before = self.taken.range((memory, 0)..(memory, offset)).next_back();
        let after = self.taken.range((memory, end)..).next();
        let before = before.map_or(0, |(_, end)| *end);
        let after = after.map_or(end, |((_, offset), _)| *offset);
        i64::from(before < offset) + i64::from(end < after) - 1
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub step: Step,
    total: Gauge,
    /// The most bytes allocated, and the most used of them.
    peak: (i64, i64),
    allocated: Vec<AllocatedType>,
    details: Option<Details>,
    /// Only on a simulated device, whose memory handles count from 1.
    pub layout: Option<Layout>,
}

impl Ledger {
    pub fn new(gpu: &Gpu, wants_details: bool) -> Self {
        let details = wants_details.then(|| Details {
            heap_of_type: gpu.types.iter().map(|kind| kind.heap as usize).collect(),
            heaps: vec![Gauge::default(); gpu.heaps.len()],
            types: vec![Gauge::default(); gpu.types.len()],
            taken: BTreeMap::new(),
        });
        let allocated = (0..gpu.types.len() as u32).map(|memory_type| AllocatedType {
            memory_type,
            ..Default::default()
        });
        Self {
            allocated: allocated.collect(),
            details,
            ..Self::default()
        }
    }

    #[inline(always)]
    fn add(&mut self, memory_type: u32, change: Counts) {
        self.total.add(change);
        if let Some(details) = &mut self.details {
            details.add(memory_type, change);
        }
    }

    pub fn add_block(&mut self, memory_type: u32, memory: vk::DeviceMemory, size: u64) {
        let allocated = &mut self.allocated[memory_type as usize];
        (allocated.blocks, allocated.block_bytes) = (allocated.blocks + 1, allocated.block_bytes.saturating_add(size));
        self.add(memory_type, Counts::of_block(1, size));
        if let Some(details) = &mut self.details {
            details.taken.insert((memory.as_raw(), size), size);
        }
        if let Some(layout) = &mut self.layout {
            let index = memory_type as u8;
            layout.allocate(self.step, memory.as_raw(), size, MemoryTypeId { gpu: 0, index });
        }
    }

    pub fn remove_block(&mut self, memory_type: u32, memory: vk::DeviceMemory, size: u64) {
        self.add(memory_type, Counts::of_block(-1, size));
        if let Some(details) = &mut self.details {
            details.taken.remove(&(memory.as_raw(), size));
        }
        if let Some(layout) = &mut self.layout {
            layout.free(self.step, memory.as_raw() as u32 - 1);
        }
    }

    /// Returns its binding in the layout, if one is kept.
    #[inline]
    pub fn add_allocation(&mut self, resource: u32, place: &VmaAllocationInfo) -> u32 {
        let memory = place.deviceMemory.as_raw();
        let offset = place.offset;
        let size = place.size;
        let unused_ranges = self.details.as_mut().map_or(0, |details| {
            let added = details.ranges_added_by(memory, offset, offset + size);
            details.taken.insert((memory, offset), offset + size);
            added
        });
        self.add(place.memoryType, Counts::of_allocation(1, size, unused_ranges));
        self.layout.as_mut().map_or(NONE, |layout| {
            layout.bind(self.step, resource, memory as u32 - 1, offset..offset + size, size)
        })
    }

    #[inline]
    pub fn remove_allocation(&mut self, binding: u32, place: &VmaAllocationInfo) {
        let memory = place.deviceMemory.as_raw();
        let offset = place.offset;
        let size = place.size;
        let unused_ranges = self.details.as_mut().map_or(0, |details| {
            details.taken.remove(&(memory, offset));
            details.ranges_added_by(memory, offset, offset + size)
        });
        self.add(place.memoryType, Counts::of_allocation(-1, size, unused_ranges));
        if let Some(layout) = &mut self.layout {
            layout.unbind(self.step, binding, size);
        }
    }

    /// Takes the figures after a call into the peaks.
    #[inline]
    pub fn sample(&mut self) {
        self.total.sample();
        self.peak = self.peak.max((self.total.now.bytes, self.total.now.used_bytes));
        if let Some(details) = &mut self.details {
            details.heaps.iter_mut().for_each(Gauge::sample);
            details.types.iter_mut().for_each(Gauge::sample);
        }
    }

    pub fn report(&self, result: &mut AllocatorResult) {
        let peaks = &self.total.peaks;
        for allocated in self.allocated.iter().filter(|allocated| allocated.blocks > 0) {
            result.blocks += allocated.blocks;
            result.block_bytes = result.block_bytes.saturating_add(allocated.block_bytes);
            result.types.push(allocated.clone());
        }
        (result.peak_blocks, result.peak_bytes, result.peak_used_bytes) = (peaks.blocks, peaks.bytes, peaks.used_bytes);
        result.waste_bytes = self.peak.0.saturating_sub(self.peak.1) as u64;
        if let Some(details) = &self.details {
            let mut add = |scope, peaks: &AllocatorPeaks| result.statistics.push(AllocatorPeaks { scope, ..*peaks });
            add("total".to_owned(), peaks);
            for (word, scopes) in [("heap", &details.heaps), ("type", &details.types)] {
                for (index, scope) in scopes.iter().enumerate().filter(|(_, scope)| scope.peaks.blocks > 0) {
                    add(format!("{word} {index}"), &scope.peaks);
                }
            }
        }
    }
}
