//! What the hooks have in common.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use vulkanalia::vk;

/// An entry point of any type.
pub type Hook = *const ();

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A Vulkan array, whose pointer may be null where it is empty.
pub unsafe fn array<'a, T>(pointer: *const T, count: u32) -> &'a [T] {
    if count == 0 {
        &[]
    } else {
        std::slice::from_raw_parts(pointer, count as usize)
    }
}

/// The struct of this type in a chain.
pub unsafe fn find<T>(mut link: *const c_void, s_type: vk::StructureType) -> Option<*mut T> {
    while let Some(base) = link.cast::<vk::BaseInStructure>().as_ref() {
        if base.s_type == s_type {
            return Some(link.cast_mut().cast());
        }
        link = base.next.cast();
    }
    None
}

/// Answers either half of a call that counts and then fills an array.
pub unsafe fn enumerate<T: Copy, Slot>(
    items: &[T],
    count: *mut u32,
    slots: *mut Slot,
    fill: fn(&mut Slot, T),
) -> vk::Result {
    *count = if slots.is_null() {
        items.len() as u32
    } else {
        (*count).min(items.len() as u32)
    };
    if !slots.is_null() {
        (0..*count as usize).for_each(|index| fill(&mut *slots.add(index), items[index]));
    }
    if (*count as usize) < items.len() {
        vk::Result::INCOMPLETE
    } else {
        vk::Result::SUCCESS
    }
}
