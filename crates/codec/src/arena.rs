//! Memory for decoded calls.

use std::alloc::Layout;
use std::ffi::c_char;
use std::ptr::NonNull;

/// Holds C structs until it is reset or dropped. Each array in it follows its number of elements, which is what
/// lets [`Ref`](crate::Ref) follow a pointer without trusting a count.
#[derive(Default)]
pub struct Arena(Store);

#[cfg(not(feature = "separate-allocations"))]
type Store = bumpalo::Bump;

/// Each array is an allocation of its own, so that a sanitizer sees a read past its end or after a reset.
#[cfg(feature = "separate-allocations")]
#[derive(Default)]
struct Store(std::cell::RefCell<Vec<Vec<usize>>>);

#[cfg(feature = "separate-allocations")]
impl Store {
    fn alloc_layout(&self, layout: Layout) -> NonNull<u8> {
        let mut words = Vec::<usize>::with_capacity(layout.size() / size_of::<usize>());
        let start = NonNull::from(words.spare_capacity_mut()).cast();
        self.0.borrow_mut().push(words);
        start
    }

    fn reset(&mut self) {
        self.0.get_mut().clear();
    }
}

impl Arena {
    /// An empty arena.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the contents and keeps the memory.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// Room for `count` elements in `size` bytes, aligned for any Vulkan type and not initialised.
    #[inline]
    pub(crate) fn reserve(&self, count: usize, size: usize) -> NonNull<u8> {
        let layout = Layout::array::<usize>(1 + size.div_ceil(8)).expect("the size is bounded by data in memory");
        let header = self.0.alloc_layout(layout).cast::<usize>();
        // SAFETY: The allocation holds the header and `size` more bytes.
        unsafe {
            header.write(count);
            header.add(1).cast()
        }
    }

    /// `count` elements of `size` zero bytes each.
    #[inline]
    pub fn zeroed(&self, count: usize, size: usize) -> NonNull<u8> {
        let start = self.reserve(count, count * size);
        // SAFETY: That many bytes were just reserved.
        unsafe { start.write_bytes(0, count * size) };
        start
    }

    /// A copy that a [`Ref`](crate::Ref) can follow a pointer to.
    #[expect(clippy::mut_from_ref, reason = "each call returns fresh memory")]
    pub fn slice<T: Copy>(&self, items: &[T]) -> &mut [T] {
        const { assert!(align_of::<T>() <= 8) };
        let start = self.reserve(items.len(), size_of_val(items)).cast::<T>().as_ptr();
        // SAFETY: The room is fresh, aligned and large enough, and lives as long as the borrow of the arena.
        unsafe {
            start.copy_from_nonoverlapping(items.as_ptr(), items.len());
            std::slice::from_raw_parts_mut(start, items.len())
        }
    }

    /// As [`Arena::slice`], for one element.
    #[allow(clippy::mut_from_ref, reason = "each call returns fresh memory")]
    pub fn value<T: Copy>(&self, value: T) -> &mut T {
        &mut self.slice(&[value])[0]
    }

    /// A NUL-terminated copy.
    pub fn text(&self, text: &[u8]) -> *const c_char {
        let start = self.reserve(text.len(), text.len() + 1).as_ptr();
        // SAFETY: The room is fresh and one byte longer than the text.
        unsafe {
            start.copy_from_nonoverlapping(text.as_ptr(), text.len());
            start.add(text.len()).write(0);
        }
        start.cast()
    }
}

/// The number of elements of an array in an arena.
///
/// # Safety
/// `start` is null or was returned by an arena that is still alive.
#[inline]
pub(crate) unsafe fn stored_count<T>(start: *const T) -> usize {
    if start.is_null() {
        0
    } else {
        // SAFETY: An arena writes the count just before what it returns.
        unsafe { start.cast::<usize>().sub(1).read() }
    }
}
