//! Changing a decoded call in place. Each step down borrows its parent exclusively, and lengths are the arena's own.

use vkreel_schema::Args;

use crate::Call;
use crate::arena::stored_count;
use crate::view::Pointer;

impl<'a> Call<'a> {
    /// The arguments, from which [`array_mut`] and [`target_mut`] reach the rest.
    ///
    /// # Safety
    /// While the result lives, nothing else reads or writes the parts of the call that it is used for. A pointer that
    /// is changed becomes null or leads into an arena that outlives the call.
    ///
    /// # Panics
    /// If this is a call of another command.
    #[track_caller]
    pub unsafe fn args_mut<A: Args>(self) -> &'a mut A {
        assert_eq!(self.command(), A::COMMAND);
        // SAFETY: The decoder laid the arguments out as this struct, and the caller vouches for exclusive use.
        unsafe { &mut *self.as_ptr().cast() }
    }
}

/// The elements behind a pointer of a decoded struct; none if it is null.
///
/// # Safety
/// The pointer is null or came from an [`Arena`](crate::Arena) that is alive, and no other pointer to these elements
/// is followed while the result lives.
pub unsafe fn array_mut<P: Pointer>(pointer: &mut P) -> &mut [P::Target] {
    let start = pointer.get().cast_mut();
    if start.is_null() {
        &mut []
    } else {
        // SAFETY: An arena's memory may be changed, and it has counted the elements.
        unsafe { std::slice::from_raw_parts_mut(start, stored_count(start)) }
    }
}

/// The one element behind a pointer of a decoded struct.
///
/// # Safety
/// As for [`array_mut`].
pub unsafe fn target_mut<P: Pointer>(pointer: &mut P) -> Option<&mut P::Target> {
    // SAFETY: The caller vouches for it.
    unsafe { array_mut(pointer) }.first_mut()
}
