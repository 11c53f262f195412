//! Builds C structs from bytes, which are not trusted.
//!
//! Whatever the bytes were, all of this holds for what is decoded, and unsafe code may rely on it:
//!
//! - A pointer is null or leads into the arena, to exactly as many elements as its count says. One with no count
//!   leads to one element.
//! - An input pointer is not null if Vulkan reads elements through it. The exceptions are what only a pipeline's
//!   dynamic state or another object makes required; code that follows those checks for null.
//! - Text ends with a NUL, in a fixed array too. Required text that was null is empty.
//! - The count of a fixed array of an input is within its capacity.
//! - A union holds the member that its selector names, or zeros if the selector names none.
//! - Each link of a chain is the whole struct that its type names.
//!
//! Nothing is known of other values: enums, offsets, indices and ids are whatever the file said. Output pointers may
//! be null, and so may host data, whose length is the arena's and not Vulkan's.

use std::ffi::c_char;
use std::ptr::NonNull;

use vkreel_schema::{Described, EntryPoint, Length, Level, Member, Scalar, Shape, Struct, Type};
use vulkanalia::vk;

use crate::arena::stored_count;
use crate::rules::required;
use crate::wire::MAX_DEPTH;
use crate::{Arena, Call, CodecError, Cursor, HandleUse, Ref, Role, lengths};

/// Decodes a call's arguments. Handles keep the ids that the file gave them; the command buffer of a recorded
/// command is null.
pub fn decode_call<'a>(entry: EntryPoint, bytes: &[u8], arena: &'a Arena) -> Result<Call<'a>, CodecError> {
    decode_call_with(entry, bytes, arena, |_, _| {})
}

/// As [`decode_call`], and shows `on_handle` each handle that is not null, at its lasting place in the arena.
#[inline]
pub fn decode_call_with<'a>(
    entry: EntryPoint,
    bytes: &[u8],
    arena: &'a Arena,
    on_handle: impl FnMut(HandleUse, &mut u64),
) -> Result<Call<'a>, CodecError> {
    let info = entry.command().info();
    let first = usize::from(info.level == Level::Recorded);
    let args = Decoder::new(arena, on_handle).whole(&info.params, bytes, first, false)?;
    // SAFETY: These are the command's decoded arguments.
    unsafe { required::check_params(entry.command(), args.as_ptr())? };
    Ok(Call::new(entry, args))
}

/// Decodes one struct from the front of `bytes`.
pub fn decode_struct<'a, T: Described>(bytes: &mut Cursor, arena: &'a Arena) -> Result<Ref<'a, T>, CodecError> {
    let base = arena.zeroed(1, size_of::<T>());
    let mut decoder = Decoder::new(arena, |_, _: &mut u64| {});
    let kind = Elements {
        ty: Type::Nested(T::INDEX),
        role: Role::Input,
        is_optional: false,
    };
    // SAFETY: The room is zeroed and has the size of the struct, which the decoder then fills.
    unsafe {
        decoder.elements(kind, bytes, base.as_ptr(), 1)?;
        Ok(Ref(base.cast().as_ref()))
    }
}

/// The type of some elements, and what any handles among them are for.
#[derive(Clone, Copy)]
struct Elements {
    ty: Type,
    role: Role,
    is_optional: bool,
}

struct Decoder<'a, F> {
    arena: &'a Arena,
    on_handle: F,
    depth: u32,
}

impl<'a, F: FnMut(HandleUse, &mut u64)> Decoder<'a, F> {
    #[inline]
    fn new(arena: &'a Arena, on_handle: F) -> Self {
        Self {
            arena,
            on_handle,
            depth: 0,
        }
    }

    /// Decodes a struct that takes up all of `bytes`.
    #[inline]
    fn whole(&mut self, info: &Struct, bytes: &[u8], first: usize, in_output: bool) -> Result<NonNull<u8>, CodecError> {
        let base = self.arena.zeroed(1, info.size.into());
        let mut bytes = Cursor::new(bytes);
        // SAFETY: The room is zeroed and has the size of the struct.
        unsafe { self.members(info, &mut bytes, base.as_ptr(), first, in_output)? };
        bytes.is_empty().then_some(base).ok_or(CodecError::LeftOver(info.name))
    }

    unsafe fn members(
        &mut self,
        info: &Struct,
        bytes: &mut Cursor,
        base: *mut u8,
        first: usize,
        in_output: bool,
    ) -> Result<(), CodecError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(CodecError::TooDeep);
        }
        let mut has_counts = false;
        // SAFETY: `base` is zeroed room for this struct.
        unsafe {
            if let Some(s_type) = info.s_type {
                base.cast::<i32>().write(s_type);
            }
            for member in &info.members[first..] {
                has_counts |= member.shape != Shape::Value || member.ty == Type::Text;
                self.member(info, member, bytes, base, in_output)?;
            }
            if has_counts {
                self.check_members(info, &info.members[first..], base, in_output)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    #[inline(always)]
    unsafe fn member(
        &mut self,
        info: &Struct,
        member: &Member,
        bytes: &mut Cursor,
        base: *mut u8,
        in_output: bool,
    ) -> Result<(), CodecError> {
        let mut kind = Elements {
            ty: member.ty,
            role: Role::of(member, in_output),
            is_optional: member.has_optional_handles,
        };
        // SAFETY: The tables give the member's place in the zeroed struct, and its shape.
        unsafe {
            if let Type::AnyHandle(type_member) = member.ty {
                kind.ty = Type::Handle(lengths::integer_at(info, type_member, base) as i32);
            }
            let place = base.add(member.offset.into());
            match member.shape {
                Shape::Value => self.elements(kind, bytes, place, 1)?,
                Shape::Array(capacity, _) => self.elements(kind, bytes, place, capacity.into())?,
                Shape::Selected(selector) => {
                    let selector = lengths::integer_at(info, selector, base) as i32;
                    self.union(kind, bytes, place, Some(selector))?;
                }
                Shape::Pointer(length) => {
                    let start = self.array(kind, bytes)?;
                    // Other members' counts are read through such pointers.
                    if length == Length::One {
                        check_count(member, start, 1)?;
                    }
                    place.cast::<*mut u8>().write(start);
                }
                Shape::Pointers(_) => {
                    if let Some(count) = bytes.count()? {
                        let pointers = self.arena.zeroed(count, 8).cast::<*mut u8>().as_ptr();
                        place.cast::<*mut *mut u8>().write(pointers);
                        for index in 0..count {
                            pointers.add(index).write(self.array(kind, bytes)?);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn array(&mut self, kind: Elements, bytes: &mut Cursor) -> Result<*mut u8, CodecError> {
        let Some(count) = bytes.count()? else {
            return Ok(std::ptr::null_mut());
        };
        let size = kind.ty.size();
        // No array element is more than 32 times as large in memory as in a file, so a huge count takes no memory.
        if count * size / 32 > bytes.rest().len() {
            return Err(CodecError::CutShort);
        }
        let start = if kind.ty.is_plain() {
            self.arena.reserve(count, count * size)
        } else {
            self.arena.zeroed(count, size)
        };
        // SAFETY: The room holds these elements, and is zeroed unless they are copied whole.
        unsafe { self.elements(kind, bytes, start.as_ptr(), count)? };
        Ok(start.as_ptr())
    }

    #[inline(always)]
    unsafe fn elements(
        &mut self,
        kind: Elements,
        bytes: &mut Cursor,
        start: *mut u8,
        count: usize,
    ) -> Result<(), CodecError> {
        let size = kind.ty.size();
        // SAFETY: The caller gives room for `count` elements.
        unsafe {
            if kind.ty.is_plain() && !kind.ty.has_handles() {
                match count * size {
                    4 => start.cast::<u32>().write_unaligned(bytes.u32()?),
                    8 => start.cast::<u64>().write_unaligned(bytes.u64()?),
                    length => start.copy_from_nonoverlapping(bytes.take(length)?.as_ptr(), length),
                }
                return Ok(());
            }
            for index in 0..count {
                let place = start.add(index * size);
                if let Type::Handle(object_type) = kind.ty {
                    let id = bytes.u64()?;
                    place.cast::<u64>().write(id);
                    if id != 0 {
                        let handle = HandleUse::new(object_type, kind.role, kind.is_optional);
                        (self.on_handle)(handle, &mut *place.cast());
                    }
                } else {
                    self.compound(kind, bytes, place)?;
                }
            }
        }
        Ok(())
    }

    unsafe fn compound(&mut self, kind: Elements, bytes: &mut Cursor, place: *mut u8) -> Result<(), CodecError> {
        let in_output = kind.role == Role::Output;
        // SAFETY: The caller gives zeroed room for one element.
        unsafe {
            match kind.ty {
                Type::Nested(index) if Struct::at(index).is_union => self.union(kind, bytes, place, None)?,
                Type::Nested(index) => {
                    self.members(Struct::at(index), bytes, place, 0, in_output)?;
                    if !in_output {
                        required::check_struct(index, place)?;
                    }
                }
                Type::Text => {
                    if let Some(length) = bytes.count()? {
                        place
                            .cast::<*const c_char>()
                            .write(self.arena.text(bytes.take(length)?));
                    }
                }
                Type::Next => {
                    let mut tail = place.cast::<*mut vk::BaseOutStructure>();
                    while let Some((index, body)) = bytes.chained()? {
                        *tail = self.whole(Struct::at(index), body, 2, in_output)?.as_ptr().cast();
                        if !in_output {
                            required::check_struct(index, (*tail).cast())?;
                        }
                        tail = &raw mut (**tail).next;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    unsafe fn union(
        &mut self,
        kind: Elements,
        bytes: &mut Cursor,
        place: *mut u8,
        selector: Option<i32>,
    ) -> Result<(), CodecError> {
        let Type::Nested(index) = kind.ty else { return Ok(()) };
        let info = Struct::at(index);
        let selected = selector.and_then(|selector| info.selected_member(selector));
        if usize::from(bytes.u8()?).checked_sub(1) != selected {
            return Err(CodecError::WrongSelection(info.name));
        }
        let (Some(live), in_output) = (selected, kind.role == Role::Output) else {
            return Ok(());
        };
        // SAFETY: The caller gives zeroed room for the union.
        unsafe {
            self.member(info, &info.members[live], bytes, place, in_output)?;
            self.check_members(info, &info.members[live..=live], place, in_output)
        }
    }

    /// A driver believes the counts and follows required pointers, so each must agree with what was stored.
    ///
    /// # Safety
    /// `base` points to the struct `info`, in which these members are decoded.
    unsafe fn check_members(
        &self,
        info: &Struct,
        members: &[Member],
        base: *mut u8,
        in_output: bool,
    ) -> Result<(), CodecError> {
        for member in members {
            let is_input = !in_output && !member.is_output;
            // SAFETY: The tables give the member's place and shape, and its pointers are null or lead into the arena.
            unsafe {
                let place = base.add(member.offset.into());
                match member.shape {
                    Shape::Value if member.ty == Type::Text && !member.is_optional => self.fill_texts(place, 1),
                    Shape::Array(capacity, _) if member.ty == Type::Scalar(Scalar::Char) => {
                        place.add(usize::from(capacity) - 1).write(0);
                    }
                    Shape::Array(capacity, Some(count)) if is_input => {
                        let stored = capacity.into();
                        let expected = lengths::integer_at(info, count, base) as usize;
                        if expected > stored {
                            return Err(CodecError::wrong_count(member.name, stored, expected));
                        }
                    }
                    Shape::Pointer(length) | Shape::Pointers(length) => {
                        let start = place.cast::<*mut u8>().read();
                        let Some(count) = lengths::count(length, info, base) else {
                            continue;
                        };
                        check_count(member, start, count)?;
                        if start.is_null() && count > 0 && is_input && !member.is_optional {
                            return Err(CodecError::Missing(member.name));
                        }
                        if member.ty == Type::Text {
                            self.fill_texts(start, stored_count(start));
                        }
                        if let Length::Words(size) = length {
                            base.add(info.members[usize::from(size)].offset.into())
                                .cast::<usize>()
                                .write(4 * count);
                        }
                        if member.shape == Shape::Pointers(length) {
                            check_inner_counts(info, member, base, start.cast())?;
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Drivers tolerate some null names, so programs pass them.
    ///
    /// # Safety
    /// `start` points to this many decoded texts.
    unsafe fn fill_texts(&self, start: *mut u8, count: usize) {
        for index in 0..count {
            // SAFETY: The caller vouches for it.
            let text = unsafe { &mut *start.cast::<*const c_char>().add(index) };
            if text.is_null() {
                *text = self.arena.text(&[]);
            }
        }
    }
}

/// # Safety
/// `start` is null or leads into the arena.
unsafe fn check_count(member: &Member, start: *const u8, expected: usize) -> Result<(), CodecError> {
    // SAFETY: The caller vouches for it.
    match unsafe { stored_count(start) } {
        stored if start.is_null() || stored == expected => Ok(()),
        stored => Err(CodecError::wrong_count(member.name, stored, expected)),
    }
}

/// # Safety
/// `pointers` is this member of the decoded struct at `base`, and its own count has been checked.
unsafe fn check_inner_counts(
    info: &Struct,
    member: &Member,
    base: *const u8,
    pointers: *const *const u8,
) -> Result<(), CodecError> {
    // SAFETY: The caller vouches for it.
    unsafe {
        for index in 0..stored_count(pointers) {
            let start = pointers.add(index).read();
            let expected = lengths::inner_count(info, base, index);
            check_count(member, start, expected)?;
            if start.is_null() && expected > 0 {
                return Err(CodecError::Missing(member.name));
            }
        }
    }
    Ok(())
}
