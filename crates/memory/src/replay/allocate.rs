//! Makes and frees one resource.

use std::ptr::{null, null_mut};

use vulkanalia::vk::{self, Handle};
use vulkanalia_vma::vma::{self, VmaAllocationCreateInfo, VmaMemoryUsage};

use super::device::Driver;
use super::player::{Allocation, Player};
use super::translate::{buffer_info, image_info};
use crate::history::{CreateParams, Name, Resource, flags};

/// The formats of Vulkan 1.0.
const CORE_FORMATS: std::ops::RangeInclusive<u32> = 1..=184;

/// Resources are made in order, but VMA's own accesses in between hide that from the processor.
#[inline(always)]
fn prefetch(_resource: &Resource) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<Resource>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: Every x86-64 processor has the instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_resource).cast::<i8>().wrapping_add(offset)) }
    }
}

impl Player<'_> {
    /// With `new_size`, the allocation comes without its buffer or image.
    #[inline]
    pub fn allocate(&mut self, index: u32, new_size: Option<u64>, name: Name) {
        let resource = &self.history.resources[index as usize];
        if let Some(later) = self.history.resources.get(index as usize + 4) {
            prefetch(later);
        }
        let request = &resource.request;
        let pool = self.pool(resource.request.pool);
        let mut info = self.translation.allocation(request, pool.is_some());
        info.pool = pool.unwrap_or(null_mut());
        // Defragmenting finds the resource by this.
        info.pUserData = std::ptr::without_provenance_mut(index as usize + 1);
        if let (None, Some(lost_pool)) = (pool, self.history.pools.get(request.pool as usize)) {
            info.memoryTypeBits = 1u32.unbounded_shl(self.translation.pool(lost_pool).memoryTypeIndex);
        }
        let slot = match self.create(resource, new_size, &info) {
            Ok(slot) => slot,
            Err(result) => match self.retry(resource, new_size, info, result) {
                Ok(slot) => slot,
                Err(result) => return self.fail("an allocation", result),
            },
        };
        // SAFETY: The allocation was just made.
        let place = unsafe { self.place_of(slot.allocation) };
        let binding = self.ledger.borrow_mut().add_allocation(index, &place);
        self.slots[index as usize] = Allocation { binding, ..slot };
        self.made.push(index);
        if let Some(Some((_, members))) = self.pools.get_mut(request.pool as usize) {
            members.push(index);
            if request.flags & flags::CAN_BECOME_LOST != 0 {
                self.losable.touch(request.pool, index, self.frame);
            }
        }
        self.name_allocation(index, name);
    }

    #[cold]
    fn retry(
        &mut self,
        resource: &Resource,
        new_size: Option<u64>,
        mut info: VmaAllocationCreateInfo,
        first_result: vk::Result,
    ) -> Result<Allocation, vk::Result> {
        let mut outcome = Err(first_result);
        while outcome.is_err()
            && resource.request.flags & flags::CAN_MAKE_OTHER_LOST != 0
            && self.lose_one(resource.request.pool)
        {
            outcome = self.create(resource, new_size, &info);
        }
        if outcome.is_err()
            && (self.is_lenient || first_result == vk::Result::ERROR_FEATURE_NOT_PRESENT && info.pool.is_null())
        {
            if self.is_lenient {
                info.flags &= !(flags::NEVER_ALLOCATE | flags::UPPER_ADDRESS | flags::WITHIN_BUDGET);
            }
            (info.pool, info.memoryTypeBits, info.usage) = (null_mut(), 0, VmaMemoryUsage::UNKNOWN);
            info.preferredFlags |= std::mem::take(&mut info.requiredFlags);
            let mut relaxed = resource.clone();
            relaxed.requirements.type_bits = u32::MAX;
            outcome = self.create(&relaxed, new_size, &info);
            self.notes
                .add("some allocations cannot be placed as they were asked for, and are in the closest memory type");
        }
        outcome
    }

    /// Frees the stalest allocation of a pool, if its frame is no longer in use.
    pub fn lose_one(&mut self, pool: u32) -> bool {
        let described = self.history.pools.get(pool as usize);
        let oldest_in_use = described.map_or(0, |pool| self.frame.saturating_sub(pool.frames_in_use));
        let stalest = self.losable.stalest(pool, oldest_in_use);
        stalest.map(|resource| self.free(resource)).is_some()
    }

    #[inline(always)]
    fn create(
        &mut self,
        resource: &Resource,
        new_size: Option<u64>,
        info: &VmaAllocationCreateInfo,
    ) -> Result<Allocation, vk::Result> {
        let mut needs = resource.requirements;
        needs.size = new_size.unwrap_or(needs.size);
        needs.type_bits = self.translation.type_bits(needs.type_bits);
        let mut params = new_size.map_or(&resource.params, |_| &CreateParams::Memory);
        match (&self.target.driver, params) {
            (Driver::Simulated(simulated), _) => simulated.requirements.set(needs),
            (Driver::Real(_), _) if self.target.gpu.heaps.iter().all(|heap| heap.size < needs.size) => {
                return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
            }
            (Driver::Real(real), CreateParams::Image(image))
                if !CORE_FORMATS.contains(&image.format) || !real.supports(&image_info(image)) =>
            {
                self.notes.add(
                    "some images cannot be made on this device, and bare allocations of their size stand for them",
                );
                params = &CreateParams::Memory;
            }
            _ => {}
        }
        let mut slot = Allocation::EMPTY;
        slot.is_bound = info.flags & flags::DONT_BIND == 0;
        let handle = &raw mut slot.handle;
        let allocation = &raw mut slot.allocation;
        // SAFETY: The infos hold only core values that the device supports, and a handle is 64 bits.
        let result = unsafe {
            match params {
                CreateParams::Memory => vma::vmaAllocateMemory(self.vma, &needs.into(), info, allocation, null_mut()),
                CreateParams::Buffer { size, usage, .. } => {
                    let buffer = buffer_info(*size, *usage);
                    vma::vmaCreateBuffer(self.vma, &buffer, info, handle.cast(), allocation, null_mut())
                }
                CreateParams::Image(image) => {
                    slot.is_image = true;
                    let image = image_info(image);
                    vma::vmaCreateImage(self.vma, &image, info, handle.cast(), allocation, null_mut())
                }
            }
        };
        (result == vk::Result::SUCCESS).then_some(slot).ok_or(result)
    }

    #[inline]
    pub fn free(&mut self, index: u32) {
        let Some(place) = self.place(index) else { return };
        (0..self.slots[index as usize].mappings).for_each(|_| self.unmap(index));
        let slot = std::mem::replace(&mut self.slots[index as usize], Allocation::EMPTY);
        self.ledger.borrow_mut().remove_allocation(slot.binding, &place);
        self.losable.forget(index);
        // SAFETY: The allocation is alive and unmapped, and VMA accepts a null buffer.
        unsafe {
            match slot.is_image {
                true => vma::vmaDestroyImage(self.vma, vk::Image::from_raw(slot.handle), slot.allocation),
                false => vma::vmaDestroyBuffer(self.vma, vk::Buffer::from_raw(slot.handle), slot.allocation),
            }
        }
    }

    /// A buffer or an image cannot be bound twice, so one whose allocation has moved is made again.
    pub fn remake(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        let device = self.target.device;
        let commands = &self.target.commands;
        if slot.handle == 0 || !slot.is_bound || matches!(self.target.driver, Driver::Simulated(_)) {
            return;
        }
        let old = std::mem::take(&mut slot.handle);
        let new = &raw mut slot.handle;
        // SAFETY: The same info made the old one, for which the allocation was sized.
        let result = unsafe {
            match &self.history.resources[index as usize].params {
                CreateParams::Memory => return,
                CreateParams::Buffer { size, usage, .. } => {
                    (commands.destroy_buffer)(device, vk::Buffer::from_raw(old), null());
                    vma::vmaCreateAliasingBuffer(self.vma, slot.allocation, &buffer_info(*size, *usage), new.cast())
                }
                CreateParams::Image(image) => {
                    (commands.destroy_image)(device, vk::Image::from_raw(old), null());
                    vma::vmaCreateAliasingImage(self.vma, slot.allocation, &image_info(image), new.cast())
                }
            }
        };
        if result != vk::Result::SUCCESS {
            slot.handle = 0;
            self.fail("making a moved resource again", result);
        }
    }
}
