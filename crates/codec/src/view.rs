//! Safe reading of decoded calls.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use vkreel_schema::{Args, Command, Described, EntryPoint};
use vulkanalia::vk;

use crate::arena::stored_count;

/// A decoded call, whose arguments lie in an arena.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    entry: EntryPoint,
    args: NonNull<u8>,
    arena: PhantomData<&'a ()>,
}

// SAFETY: Safe code can only read the arena's memory through a call.
unsafe impl Send for Call<'_> {}
// SAFETY: As above.
unsafe impl Sync for Call<'_> {}

impl<'a> Call<'a> {
    pub(crate) fn new(entry: EntryPoint, args: NonNull<u8>) -> Self {
        Self {
            entry,
            args,
            arena: PhantomData,
        }
    }

    /// The name that the program called.
    #[inline]
    pub fn entry(self) -> EntryPoint {
        self.entry
    }

    /// The command, whichever of its names the program called.
    #[inline]
    pub fn command(self) -> Command {
        self.entry.command()
    }

    /// `None` if this is a call of another command.
    #[inline]
    pub fn try_args<A: Args>(self) -> Option<Ref<'a, A>> {
        // SAFETY: The decoder laid the arguments out as this command's struct.
        (self.command() == A::COMMAND).then(|| Ref(unsafe { self.args.cast().as_ref() }))
    }

    /// # Panics
    /// If this is a call of another command.
    #[inline]
    #[track_caller]
    pub fn args<A: Args>(self) -> Ref<'a, A> {
        self.try_args().expect("the caller matched on the command")
    }

    /// The struct of arguments, for [`Command::invoke`]. Whoever writes through it keeps the rules of
    /// [`Call::args_mut`].
    #[inline]
    pub fn as_ptr(self) -> *mut u8 {
        self.args.as_ptr()
    }
}

/// A decoded struct. It dereferences to the struct for plain members, and follows pointers through closures that
/// pick the member: `info.list(|info| &info.attachments)`.
pub struct Ref<'a, T>(pub(crate) &'a T);

impl<T> Clone for Ref<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<'_, T> {}

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0
    }
}

/// `*const T` and `*mut T`.
pub trait Pointer: Copy {
    /// What it points to.
    type Target;

    /// The same address, as a pointer to read through.
    fn get(self) -> *const Self::Target;
}

impl<T> Pointer for *const T {
    type Target = T;

    fn get(self) -> *const T {
        self
    }
}

impl<T> Pointer for *mut T {
    type Target = T;

    fn get(self) -> *const T {
        self
    }
}

impl<'a, T> Ref<'a, T> {
    /// # Safety
    /// Every pointer reachable from `value` is null or came from an [`Arena`](crate::Arena) that outlives `'a`.
    pub unsafe fn new(value: &'a T) -> Self {
        Self(value)
    }

    /// The struct itself, for as long as the arena.
    #[inline]
    pub fn value(self) -> &'a T {
        self.0
    }

    /// A struct that is a member by value.
    #[inline]
    #[track_caller]
    pub fn field<U>(self, pick: impl FnOnce(&T) -> &U) -> Ref<'a, U> {
        let member = pick(self.0);
        let offset = (&raw const *member).addr().wrapping_sub((&raw const *self.0).addr());
        assert!(offset < size_of::<T>(), "the closure must pick a member");
        Ref(member)
    }

    /// The elements behind a pointer; none if it is null.
    #[inline]
    #[track_caller]
    pub fn list<P: Pointer>(self, pick: impl FnOnce(&T) -> &P) -> List<'a, P::Target> {
        // SAFETY: A pointer in a decoded struct is null or leads into the arena.
        unsafe { List::new(self.field(pick).0.get()) }
    }

    /// The one element behind a pointer.
    #[inline]
    #[track_caller]
    pub fn get<P: Pointer>(self, pick: impl FnOnce(&T) -> &P) -> Option<Ref<'a, P::Target>> {
        self.list(pick).at(0)
    }

    /// The bytes behind a `void` pointer.
    #[track_caller]
    pub fn bytes<P: Pointer<Target = c_void>>(self, pick: impl FnOnce(&T) -> &P) -> &'a [u8] {
        let data = self.list(pick).0;
        // SAFETY: The arena holds at least a byte for each element that it counted.
        unsafe { std::slice::from_raw_parts(data.as_ptr().cast(), data.len()) }
    }

    /// `None` if the pointer is null.
    #[track_caller]
    pub fn text(self, pick: impl FnOnce(&T) -> &*const c_char) -> Option<Cow<'a, str>> {
        let start = *self.field(pick).0;
        // SAFETY: The decoder ends text with a NUL.
        (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy())
    }

    /// An array of names, such as the enabled extensions.
    #[track_caller]
    pub fn texts(self, pick: impl FnOnce(&T) -> &*const *const c_char) -> Vec<Cow<'a, str>> {
        self.list(pick)
            .refs()
            .filter_map(|text| text.text(|text| text))
            .collect()
    }
}

impl<'a, T: Described> Ref<'a, T> {
    /// The struct of type `U` in this struct's chain.
    pub fn find<U: Described>(self) -> Option<Ref<'a, U>> {
        T::info().s_type?;
        // SAFETY: A struct with a type has a chain, and the decoder made each link the struct that its type names.
        unsafe { crate::chain::find((*std::ptr::from_ref(self.0).cast::<vk::BaseInStructure>()).next.cast()).map(Ref) }
    }
}

/// A decoded call keeps a template's data as the writes that it stands for, whose `dst_set` is null.
macro_rules! template_writes {
    ($($type:ty),*) => {$(
        impl<'a> Ref<'a, $type> {
            /// The data, as the writes that it stands for.
            pub fn template_writes(self) -> List<'a, vk::WriteDescriptorSet> {
                // SAFETY: The decoder points this member to writes in the arena.
                unsafe { List::new(self.data.cast()) }
            }
        }
    )*};
}

template_writes!(
    vkreel_schema::args::UpdateDescriptorSetWithTemplate,
    vkreel_schema::args::CmdPushDescriptorSetWithTemplate,
    vk::PushDescriptorSetWithTemplateInfo
);

/// An array that a program passes, which is empty if its pointer is null.
///
/// # Safety
/// `start` is null or valid for `count` elements during `'a`.
#[inline]
pub unsafe fn slice<'a, T>(start: *const T, count: u32) -> &'a [T] {
    if start.is_null() || count == 0 {
        return &[];
    }
    // SAFETY: The caller vouches for it.
    unsafe { std::slice::from_raw_parts(start, count as usize) }
}

/// A decoded array. It dereferences to a slice.
pub struct List<'a, T>(&'a [T]);

impl<T> Clone for List<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<'_, T> {}

impl<T> Deref for List<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<'a, T> List<'a, T> {
    /// # Safety
    /// `start` is null or an array of `T` in an arena that outlives `'a`.
    #[inline]
    pub(crate) unsafe fn new(start: *const T) -> Self {
        Self(if start.is_null() {
            &[]
        } else {
            // SAFETY: The arena counted the elements.
            unsafe { std::slice::from_raw_parts(start, stored_count(start)) }
        })
    }

    /// The elements, for as long as the arena.
    #[inline]
    pub fn as_slice(self) -> &'a [T] {
        self.0
    }

    /// One element, with its own pointers still to be followed.
    #[inline]
    pub fn at(self, index: usize) -> Option<Ref<'a, T>> {
        self.0.get(index).map(Ref)
    }

    /// The elements, with their own pointers still to be followed.
    #[inline]
    pub fn refs(self) -> impl ExactSizeIterator<Item = Ref<'a, T>> + DoubleEndedIterator + Clone {
        self.0.iter().map(Ref)
    }
}

/// Matches on a decoded call, and gives each arm that command's arguments.
///
/// ```
/// # fn vertices(call: vkreel_codec::Call) -> u32 {
/// vkreel_codec::match_call! { call;
///     CmdDraw(draw) => draw.vertex_count,
///     _ => 0,
/// }
/// # }
/// ```
#[macro_export]
macro_rules! match_call {
    ($call:expr; $($($name:ident)|+ ($args:pat) => $body:expr,)* _ => $otherwise:expr $(,)?) => {{
        let call: $crate::Call = $call;
        match call.command() {
            $($(vkreel_schema::Command::$name => {
                let $args = call.args::<vkreel_schema::args::$name>();
                $body
            })+)*
            _ => $otherwise,
        }
    }};
}
