//! Finds the layer's state of a command buffer from its handle.

use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Arc, LazyLock, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use vkreel_schema::EntryPoint;
use vulkanalia::vk::{self, Handle};

use super::command_buffer::CommandBuffer;
use crate::device::Device;
use crate::effects::Effects;
use crate::support::{read, write};

const CACHE_BITS: u32 = 14;

/// Finds a command buffer's slot with no lock. An entry may be stale, which its handle shows.
static CACHE: [AtomicPtr<Slot>; 1 << CACHE_BITS] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];
static SLOTS: LazyLock<RwLock<Slots>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct Slots {
    by_handle: FxHashMap<vk::CommandBuffer, &'static Slot>,
    by_pool: FxHashMap<(vk::Device, vk::CommandPool), FxHashSet<vk::CommandBuffer>>,
    spare: Vec<&'static Slot>,
}

/// Slots are reused but never freed, so a stale pointer to one may be followed. The alignment keeps threads that
/// record side by side out of each other's cache lines.
#[repr(align(128))]
#[derive(Default)]
pub(super) struct Slot {
    handle: AtomicUsize,
    pub buffer: UnsafeCell<Option<CommandBuffer>>,
}

// SAFETY: Vulkan makes the program synchronise all use of a command buffer and of its pool.
unsafe impl Sync for Slot {}

#[inline(always)]
fn cache_entry(handle: vk::CommandBuffer) -> &'static AtomicPtr<Slot> {
    &CACHE[handle.as_raw().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - CACHE_BITS)]
}

#[inline(always)]
pub(super) fn cached_slot(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    // SAFETY: Slots are never freed.
    let cached = unsafe { cache_entry(handle).load(Acquire).as_ref() };
    cached.filter(|slot| slot.handle.load(Relaxed) == handle.as_raw())
}

/// Sends the next command of this command buffer to [`uncached_slot`].
pub(super) fn uncache(handle: vk::CommandBuffer) {
    cache_entry(handle).store(std::ptr::null_mut(), Release);
}

fn slot(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    cached_slot(handle).or_else(|| slot_by_lock(handle))
}

/// # Safety
/// The calling thread is about to record `entry` into the command buffer.
#[cold]
pub(super) unsafe fn uncached_slot(handle: vk::CommandBuffer, entry: EntryPoint) -> Option<&'static Slot> {
    let slot = *read(&SLOTS).by_handle.get(&handle)?;
    // SAFETY: That thread has the command buffer to itself.
    match unsafe { (*slot.buffer.get()).as_mut() }.filter(|buffer| buffer.annotated.is_some()) {
        Some(buffer) => buffer.annotate(handle, entry.command()),
        None => cache_entry(handle).store(std::ptr::from_ref(slot).cast_mut(), Release),
    }
    Some(slot)
}

#[cold]
fn slot_by_lock(handle: vk::CommandBuffer) -> Option<&'static Slot> {
    let slot = *read(&SLOTS).by_handle.get(&handle)?;
    cache_entry(handle).store(std::ptr::from_ref(slot).cast_mut(), Release);
    Some(slot)
}

/// What these command buffers do when they run.
///
/// # Safety
/// They are not being recorded or freed.
pub unsafe fn combined_effects(handles: impl Iterator<Item = vk::CommandBuffer>) -> Effects {
    let mut effects = Effects::default();
    // SAFETY: Nothing changes them meanwhile.
    let buffers = handles.filter_map(|handle| unsafe { (*slot(handle)?.buffer.get()).as_ref() });
    buffers.for_each(|buffer| effects.add(&buffer.effects));
    effects
}

pub fn allocate(device: &Arc<Device>, info: &vk::CommandBufferAllocateInfo, handles: &[vk::CommandBuffer]) {
    let mut slots = write(&SLOTS);
    for handle in handles {
        let slot = slots.spare.pop().unwrap_or_else(|| Box::leak(Box::default()));
        let buffer = CommandBuffer::new(device.clone(), info.level == vk::CommandBufferLevel::SECONDARY);
        // SAFETY: No handle leads to a spare slot.
        unsafe { *slot.buffer.get() = Some(buffer) };
        slot.handle.store(handle.as_raw(), Release);
        slots.by_handle.insert(*handle, slot);
    }
    let key = (device.handle, info.command_pool);
    slots.by_pool.entry(key).or_default().extend(handles);
}

/// The pools that have had command buffers.
pub fn pools(device: &Device) -> Vec<vk::CommandPool> {
    let own = |&(owner, pool): &(vk::Device, _)| (owner == device.handle).then_some(pool);
    read(&SLOTS).by_pool.keys().filter_map(own).collect()
}

pub fn in_pool(device: &Device, pool: vk::CommandPool) -> Vec<vk::CommandBuffer> {
    let slots = read(&SLOTS);
    Vec::from_iter(slots.by_pool.get(&(device.handle, pool)).into_iter().flatten().copied())
}

/// # Safety
/// The program is resetting these command buffers.
pub unsafe fn reset(handles: &[vk::CommandBuffer]) {
    for slot in handles.iter().filter_map(|handle| slot(*handle)) {
        // SAFETY: The calling thread has them to itself.
        unsafe { (*slot.buffer.get()).iter_mut().for_each(CommandBuffer::reset) };
    }
}

/// # Safety
/// The program is freeing these command buffers of this pool.
pub unsafe fn free(device: &Device, pool: vk::CommandPool, handles: &[vk::CommandBuffer]) {
    let handles: Vec<_> = handles.iter().copied().filter(|handle| !handle.is_null()).collect();
    // SAFETY: The calling thread has them to itself.
    unsafe { reset(&handles) };
    let mut slots = write(&SLOTS);
    let key = (device.handle, pool);
    for handle in &handles {
        let Some(slot) = slots.by_handle.remove(handle) else {
            continue;
        };
        slot.handle.store(0, Release);
        // SAFETY: As above.
        unsafe { *slot.buffer.get() = None };
        slots.spare.push(slot);
        slots.by_pool.entry(key).or_default().remove(handle);
    }
    if slots.by_pool.get(&key).is_some_and(FxHashSet::is_empty) {
        slots.by_pool.remove(&key);
    }
}
