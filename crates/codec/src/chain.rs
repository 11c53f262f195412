//! Reading and rearranging `pNext` chains.

use std::ffi::c_void;

use vkreel_schema::{Described, Struct};
use vulkanalia::vk;

use crate::Arena;

/// The links of the chain that starts at `next`.
///
/// # Safety
/// `next` is null or a valid chain, for as long as the iterator is used.
pub unsafe fn links(next: *const c_void) -> impl Iterator<Item = *mut vk::BaseOutStructure> {
    let non_null = |link: *mut vk::BaseOutStructure| (!link.is_null()).then_some(link);
    std::iter::successors(non_null(next.cast_mut().cast()), move |link| {
        // SAFETY: Every link starts with a type and a pointer to the next.
        non_null(unsafe { (**link).next })
    })
}

/// # Safety
/// `next` is null or a valid chain that outlives `'a`.
pub unsafe fn find<'a, T: Described>(next: *const c_void) -> Option<&'a T> {
    // SAFETY: The link has the type of `T`.
    unsafe { find_link::<T>(next).map(|link| &*link) }
}

/// # Safety
/// `next` is null or a valid chain that outlives `'a` and may be changed, such as a [`copy`].
pub unsafe fn find_mut<'a, T: Described>(next: *const c_void) -> Option<&'a mut T> {
    // SAFETY: The link has the type of `T`.
    unsafe { find_link::<T>(next).map(|link| &mut *link) }
}

unsafe fn find_link<T: Described>(next: *const c_void) -> Option<*mut T> {
    let s_type = T::info().s_type?;
    // SAFETY: The caller vouches for the chain.
    let link = unsafe { links(next).find(|link| (**link).s_type.as_raw() == s_type) };
    link.map(|link| link.cast())
}

/// Copies the links, but not what they point to, so that they can be changed. The size of an unknown struct is
/// unknown too, so from the first of those on the copy leads back into the original.
///
/// # Safety
/// `next` is null or a valid chain that outlives the copy.
pub unsafe fn copy(next: *const c_void, arena: &Arena) -> *const c_void {
    let mut head: *mut vk::BaseOutStructure = std::ptr::null_mut();
    let mut tail = &raw mut head;
    // SAFETY: Each known link is as large as the tables say, and `tail` points to `head` or into the arena.
    unsafe {
        for link in links(next) {
            let Some(index) = Struct::index_of_s_type((*link).s_type) else {
                *tail = link;
                break;
            };
            let size = usize::from(Struct::at(index).size);
            let copy = arena.reserve(1, size).as_ptr();
            copy.copy_from_nonoverlapping(link.cast(), size);
            *tail = copy.cast();
            tail = &raw mut (**tail).next;
            *tail = std::ptr::null_mut();
        }
    }
    head.cast()
}

/// Unlinks the structs whose type `is_unwanted` picks, up to the first unknown struct.
///
/// # Safety
/// `next` is null or a valid chain that may be changed, such as a [`copy`].
pub unsafe fn remove(next: &mut *const c_void, mut is_unwanted: impl FnMut(vk::StructureType) -> bool) {
    let mut place = std::ptr::from_mut(next).cast::<*mut vk::BaseOutStructure>();
    // SAFETY: `place` is `next` or the pointer inside a link that may be changed.
    unsafe {
        while let Some(link) = (*place).as_mut()
            && Struct::index_of_s_type(link.s_type).is_some()
        {
            if is_unwanted(link.s_type) {
                *place = link.next;
            } else {
                place = &raw mut link.next;
            }
        }
    }
}

/// Puts a copy of `link` at the front of the chain.
///
/// # Panics
/// If `T` cannot be part of a chain.
pub fn push<T: Described>(next: &mut *const c_void, link: T, arena: &Arena) {
    assert!(T::info().s_type.is_some(), "{} has no chain", T::info().name);
    let link = std::ptr::from_mut(arena.value(link)).cast::<vk::BaseInStructure>();
    // SAFETY: A struct with a type starts as the base struct does.
    unsafe { (*link).next = next.cast() };
    *next = link.cast();
}
