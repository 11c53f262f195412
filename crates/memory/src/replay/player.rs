//! Plays calls through VMA.
//!
//! VMA asserts where it is misused, so a call reaches it only if the slots show that its objects are alive.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use vulkanalia::vk;
use vulkanalia_vma::vma::{self, VmaAllocation, VmaAllocationInfo, VmaAllocator, VmaPool};

use super::device::ReplayDevice;
use super::ledger::Ledger;
use super::lost::LosableResources;
use super::options::Strategy;
use super::translate::Translation;
use super::{Allocator, AllocatorResult};
use crate::Result;
use crate::history::{Call, History, NONE, Name, Notes, Operation, flags};

/// VMA counts an allocation's mappings in a byte.
const MAX_MAPPINGS: u8 = 127;

/// `vmaFlushAllocation` or `vmaInvalidateAllocation`.
type RangeFunction = unsafe extern "C" fn(VmaAllocator, VmaAllocation, u64, u64) -> vk::Result;

#[derive(Clone, Copy)]
pub(super) struct Allocation {
    /// Null unless the resource holds memory now.
    pub allocation: VmaAllocation,
    /// Its buffer or image, or 0.
    pub handle: u64,
    pub binding: u32,
    pub is_image: bool,
    pub is_bound: bool,
    pub mappings: u8,
}

impl Allocation {
    pub const EMPTY: Self = Self {
        allocation: null_mut(),
        handle: 0,
        binding: NONE,
        is_image: false,
        is_bound: false,
        mappings: 0,
    };
}

pub(super) struct Player<'a> {
    pub history: &'a History,
    pub target: &'a ReplayDevice,
    pub ledger: &'a RefCell<Ledger>,
    pub translation: Translation,
    pub vma: VmaAllocator,
    allocator: Allocator,
    pub slots: Vec<Allocation>,
    /// Each live pool, with all that it has held.
    pub pools: Vec<Option<(VmaPool, Vec<u32>)>>,
    /// The resources that have been allocated since the allocator was made.
    pub made: Vec<u32>,
    pub losable: LosableResources,
    pub applies_names: bool,
    /// What does not fit where it was asked for goes elsewhere, since it did fit in the program.
    pub is_lenient: bool,
    pub line: u32,
    pub frame: u32,
    name: Vec<u8>,
    pub result: AllocatorResult,
    pub notes: Notes,
}

impl<'a> Player<'a> {
    pub fn new(
        history: &'a History,
        target: &'a ReplayDevice,
        ledger: &'a RefCell<Ledger>,
        allocator: Allocator,
    ) -> Result<Self> {
        let mut player = Self {
            history,
            target,
            ledger,
            translation: Translation::new(history.gpu(), &target.gpu, allocator.strategy),
            vma: null_mut(),
            allocator,
            slots: vec![Allocation::EMPTY; history.resources.len()],
            pools: vec![None; history.pools.len()],
            made: Vec::with_capacity(history.resources.len()),
            losable: LosableResources::default(),
            applies_names: false,
            is_lenient: false,
            line: 0,
            frame: 0,
            name: Vec::new(),
            result: AllocatorResult::default(),
            notes: Notes::default(),
        };
        player.create_allocator()?;
        Ok(player)
    }

    fn create_allocator(&mut self) -> Result<()> {
        let block_size = self.allocator.block_size.unwrap_or(self.history.gpu().block_size);
        // SAFETY: The player borrows both, destroys the allocator when dropped, and holds no borrow across VMA's calls.
        self.vma = unsafe { self.target.create_allocator(block_size, self.ledger) }?;
        Ok(())
    }

    fn destroy_allocator(&mut self) {
        for resource in std::mem::take(&mut self.made) {
            self.free(resource);
        }
        (0..self.pools.len() as u32).for_each(|pool| self.destroy_pool(pool));
        // SAFETY: Its allocations and pools are gone, and VMA accepts null.
        unsafe { vma::vmaDestroyAllocator(std::mem::replace(&mut self.vma, null_mut())) }
    }

    #[inline]
    pub fn play(&mut self, step: u32, call: &Call) -> Result<()> {
        let history = self.history;
        (self.line, self.ledger.borrow_mut().step) = (call.line, step);
        if std::mem::replace(&mut self.frame, call.frame) != call.frame {
            // SAFETY: The allocator is alive.
            unsafe { vma::vmaSetCurrentFrameIndex(self.vma, call.frame) }
        }
        match call.operation {
            Operation::None => {}
            Operation::Allocate { first, count, name } => {
                (first..first + count).for_each(|it| self.allocate(it, None, name))
            }
            Operation::Free(resource) => self.free(resource),
            Operation::FreeList(list) => history.lists[list as usize]
                .iter()
                .for_each(|resource| self.free(*resource)),
            Operation::Rename(resource, name) => self.name_allocation(resource, name),
            Operation::Map(resource) => self.map(resource),
            Operation::Unmap(resource) => self.unmap(resource),
            Operation::Touch(resource) => self.touch(resource),
            Operation::Flush(resource, range) => self.synchronize(resource, range, vma::vmaFlushAllocation),
            Operation::Invalidate(resource, range) => self.synchronize(resource, range, vma::vmaInvalidateAllocation),
            Operation::Resize(resource, range) => {
                if self.place(resource).is_some() {
                    self.free(resource);
                    let [_, size] = history.ranges[range as usize];
                    self.allocate(resource, Some(size), history.resources[resource as usize].name);
                }
            }
            Operation::CreatePool(pool) => self.create_pool(pool),
            Operation::DestroyPool(pool) => self.destroy_pool(pool),
            Operation::NamePool(pool, name) => {
                if let (Some(pool), Some(name)) = (self.pool(pool), self.c_name(name)) {
                    // SAFETY: The pool is alive, and VMA copies the name.
                    unsafe { vma::vmaSetPoolName(self.vma, pool, name) }
                }
            }
            Operation::MakeLost(pool) => while self.lose_one(pool) {},
            Operation::Defragment(index) => self.defragment_as_recorded(&history.defragmentations[index as usize]),
            Operation::DestroyAllocator => {
                self.destroy_allocator();
                self.create_allocator()?;
            }
        }
        self.ledger.borrow_mut().sample();
        self.result.calls += 1;
        Ok(())
    }

    #[cold]
    pub fn fail(&mut self, what: &str, result: vk::Result) {
        self.result.failed_calls += 1;
        self.notes
            .add(format!("line {}: {what} failed with {result:?}", self.line));
    }

    /// Where a resource is, if it holds memory.
    #[inline]
    pub fn place(&self, resource: u32) -> Option<VmaAllocationInfo> {
        let allocation = self.slots[resource as usize].allocation;
        // SAFETY: A slot holds only a live allocation.
        (!allocation.is_null()).then(|| unsafe { self.place_of(allocation) })
    }

    /// # Safety
    /// The allocation is alive.
    #[inline]
    pub unsafe fn place_of(&self, allocation: VmaAllocation) -> VmaAllocationInfo {
        let mut place = std::mem::MaybeUninit::uninit();
        // SAFETY: VMA fills in every member.
        unsafe {
            vma::vmaGetAllocationInfo(self.vma, allocation, place.as_mut_ptr());
            place.assume_init()
        }
    }

    #[inline]
    pub fn pool(&self, pool: u32) -> Option<VmaPool> {
        Some(self.pools.get(pool as usize)?.as_ref()?.0)
    }

    fn create_pool(&mut self, index: u32) {
        if self.allocator.strategy != Strategy::Dedicated {
            let info = self.translation.pool(&self.history.pools[index as usize]);
            let mut pool = null_mut();
            // SAFETY: VMA checks the type and the counts.
            match unsafe { vma::vmaCreatePool(self.vma, &info, &mut pool) } {
                vk::Result::SUCCESS => self.pools[index as usize] = Some((pool, Vec::new())),
                result => self.fail("making a pool", result),
            }
        }
    }

    fn destroy_pool(&mut self, index: u32) {
        if let Some((pool, members)) = self.pools[index as usize].take() {
            members.into_iter().for_each(|resource| self.free(resource));
            // SAFETY: The pool is alive and empty.
            unsafe { vma::vmaDestroyPool(self.vma, pool) }
        }
    }

    /// The text lasts until the next call.
    #[inline]
    fn c_name(&mut self, name: Name) -> Option<*const c_char> {
        let text = self.history.names.get(name).filter(|_| self.applies_names)?;
        self.name.clear();
        // VMA's JSON writer refuses most control characters.
        self.name.extend(text.bytes().map(|byte| byte.max(b' ')).chain([0]));
        Some(self.name.as_ptr().cast())
    }

    #[inline]
    pub fn name_allocation(&mut self, resource: u32, name: Name) {
        let allocation = self.slots[resource as usize].allocation;
        if let Some(name) = self.c_name(name).filter(|_| !allocation.is_null()) {
            // SAFETY: The allocation is alive, and VMA copies the name.
            unsafe { vma::vmaSetAllocationName(self.vma, allocation, name) }
        }
    }

    fn map(&mut self, resource: u32) {
        let Some(place) = self.place(resource) else { return };
        let slot = &mut self.slots[resource as usize];
        if self.target.gpu.types[place.memoryType as usize].flags & vk::MemoryPropertyFlags::HOST_VISIBLE.bits() == 0 {
            self.notes
                .add("some allocations that the program mapped cannot be mapped here");
        } else if slot.mappings < MAX_MAPPINGS {
            // SAFETY: The allocation is alive and can be mapped.
            match unsafe { vma::vmaMapMemory(self.vma, slot.allocation, &mut null_mut()) } {
                vk::Result::SUCCESS => slot.mappings += 1,
                result => self.fail("mapping", result),
            }
        }
    }

    pub fn unmap(&mut self, resource: u32) {
        let slot = &mut self.slots[resource as usize];
        if slot.mappings > 0 {
            slot.mappings -= 1;
            // SAFETY: The allocation is alive and mapped.
            unsafe { vma::vmaUnmapMemory(self.vma, slot.allocation) }
        }
    }

    fn synchronize(&mut self, resource: u32, range: u32, call: RangeFunction) {
        let [offset, size] = self.history.ranges[range as usize];
        let Some(place) = self.place(resource) else { return };
        if !place.pMappedData.is_null() && offset < place.size {
            let allocation = self.slots[resource as usize].allocation;
            // SAFETY: The allocation is alive and mapped, and the range is inside it.
            match unsafe { call(self.vma, allocation, offset, size.min(place.size - offset)) } {
                vk::Result::SUCCESS => {}
                result => self.fail("flushing or invalidating", result),
            }
        }
    }

    fn touch(&mut self, resource: u32) {
        let request = self.history.resources[resource as usize].request;
        if self.place(resource).is_some() && request.flags & flags::CAN_BECOME_LOST != 0 {
            self.losable.touch(request.pool, resource, self.frame);
        }
    }

    pub fn dump(&self, is_detailed: bool) -> String {
        let mut text = null_mut();
        // SAFETY: VMA gives a string that ends in NUL, which is copied before it is freed.
        unsafe {
            vma::vmaBuildStatsString(self.vma, &mut text, is_detailed.into());
            let copy = CStr::from_ptr(text).to_string_lossy().into_owned();
            vma::vmaFreeStatsString(self.vma, text);
            copy
        }
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.destroy_allocator();
    }
}
