//! Builds C structs from bytes, which are not trusted.

use std::ptr::NonNull;

use vkreel_schema::{Described, EntryPoint, Level, Member, Shape, Struct, Type};
use vulkanalia::vk;

use crate::arena::stored_count;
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
    Decoder { arena, on_handle, depth: 0 }.whole(&info.params, bytes, first, false).map(|args| Call::new(entry, args))
}

/// Decodes one struct from the front of `bytes`.
pub fn decode_struct<'a, T: Described>(bytes: &mut Cursor, arena: &'a Arena) -> Result<Ref<'a, T>, CodecError> {
    let base = arena.zeroed(1, size_of::<T>());
    let mut decoder = Decoder { arena, on_handle: |_, _: &mut u64| {}, depth: 0 };
    let site = Site { ty: Type::Nested(T::INDEX), role: Role::Input, is_optional: false };
    // SAFETY: The room is zeroed and has the size of the struct, which the decoder then fills.
    unsafe {
        decoder.elements(site, bytes, base.as_ptr(), 1)?;
        Ok(Ref(base.cast().as_ref()))
    }
}

/// The type of some elements, and what any handles among them are for.
#[derive(Clone, Copy)]
struct Site {
    ty: Type,
    role: Role,
    is_optional: bool,
}

struct Decoder<'a, F> {
    arena: &'a Arena,
    on_handle: F,
    depth: u32,
}

impl<F: FnMut(HandleUse, &mut u64)> Decoder<'_, F> {
    /// Decodes a struct that takes up all of `bytes`.
    #[inline]
    fn whole(&mut self, info: &Struct, bytes: &[u8], first: usize, in_output: bool) -> Result<NonNull<u8>, CodecError> {
        let base = self.arena.zeroed(1, info.size.into());
        let mut bytes = Cursor::new(bytes);
        // SAFETY: The room is zeroed and has the size of the struct.
        unsafe { self.members(info, &mut bytes, base.as_ptr(), first, in_output)? };
        if bytes.is_empty() { Ok(base) } else { Err(CodecError::LeftOver(info.name)) }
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
        let mut has_pointers = false;
        // SAFETY: `base` is zeroed room for this struct.
        unsafe {
            if let Some(s_type) = info.s_type {
                base.cast::<i32>().write(s_type);
            }
            for member in &info.members[first..] {
                has_pointers |= matches!(member.shape, Shape::Pointer(_) | Shape::Pointers(_));
                self.member(info, member, bytes, base, in_output)?;
            }
            if has_pointers {
                check_counts(info, base)?;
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
        let mut site =
            Site { ty: member.ty, role: Role::of(member, in_output), is_optional: member.has_optional_handles };
        // SAFETY: The tables give the member's place in the zeroed struct, and its shape.
        unsafe {
            if let Type::AnyHandle(type_member) = member.ty {
                site.ty = Type::Handle(lengths::integer(&info.members[usize::from(type_member)], base) as i32);
            }
            let place = base.add(member.offset.into());
            match member.shape {
                Shape::Value => self.elements(site, bytes, place, 1)?,
                Shape::Array(capacity, _) => self.elements(site, bytes, place, capacity.into())?,
                Shape::Selected(selector) => {
                    let selector = lengths::integer(&info.members[usize::from(selector)], base) as i32;
                    self.union(site, bytes, place, Some(selector))?;
                }
                Shape::Pointer(_) => place.cast::<*mut u8>().write(self.array(site, bytes)?),
                Shape::Pointers(_) => {
                    if let Some(count) = bytes.count()? {
                        let pointers = self.arena.zeroed(count, 8).cast::<*mut u8>().as_ptr();
                        place.cast::<*mut *mut u8>().write(pointers);
                        for index in 0..count {
                            pointers.add(index).write(self.array(site, bytes)?);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn array(&mut self, site: Site, bytes: &mut Cursor) -> Result<*mut u8, CodecError> {
        let Some(count) = bytes.count()? else { return Ok(std::ptr::null_mut()) };
        let size = site.ty.size();
        // No array element is more than 32 times as large in memory as in a file, so a huge count takes no memory.
        if count * size / 32 > bytes.rest().len() {
            return Err(CodecError::CutShort);
        }
        let start =
            if site.ty.is_plain() { self.arena.reserve(count, count * size) } else { self.arena.zeroed(count, size) };
        // SAFETY: The room holds these elements, and is zeroed unless they are copied whole.
        unsafe { self.elements(site, bytes, start.as_ptr(), count)? };
        Ok(start.as_ptr())
    }

    #[inline(always)]
    unsafe fn elements(
        &mut self,
        site: Site,
        bytes: &mut Cursor,
        start: *mut u8,
        count: usize,
    ) -> Result<(), CodecError> {
        let size = site.ty.size();
        // SAFETY: The caller gives room for `count` elements.
        unsafe {
            if site.ty.is_plain() && !site.ty.has_handles() {
                match count * size {
                    4 => start.cast::<u32>().write_unaligned(bytes.u32()?),
                    8 => start.cast::<u64>().write_unaligned(bytes.u64()?),
                    length => start.copy_from_nonoverlapping(bytes.take(length)?.as_ptr(), length),
                }
                return Ok(());
            }
            for index in 0..count {
                let place = start.add(index * size);
                if let Type::Handle(object_type) = site.ty {
                    let id = bytes.u64()?;
                    place.cast::<u64>().write(id);
                    if id != 0 {
                        let object_type = vk::ObjectType::from_raw(object_type);
                        let handle = HandleUse { object_type, role: site.role, is_optional: site.is_optional };
                        (self.on_handle)(handle, &mut *place.cast());
                    }
                } else {
                    self.compound(site, bytes, place)?;
                }
            }
        }
        Ok(())
    }

    unsafe fn compound(&mut self, site: Site, bytes: &mut Cursor, place: *mut u8) -> Result<(), CodecError> {
        let in_output = site.role == Role::Output;
        // SAFETY: The caller gives zeroed room for one element.
        unsafe {
            match site.ty {
                Type::Nested(index) if Struct::at(index).is_union => self.union(site, bytes, place, None)?,
                Type::Nested(index) => self.members(Struct::at(index), bytes, place, 0, in_output)?,
                Type::Text => {
                    if let Some(length) = bytes.count()? {
                        place.cast::<*const std::ffi::c_char>().write(self.arena.text(bytes.take(length)?));
                    }
                }
                Type::Next => {
                    let mut tail = place.cast::<*mut vk::BaseOutStructure>();
                    while let Some((index, body)) = bytes.chained()? {
                        *tail = self.whole(Struct::at(index), body, 2, in_output)?.as_ptr().cast();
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
        site: Site,
        bytes: &mut Cursor,
        place: *mut u8,
        selector: Option<i32>,
    ) -> Result<(), CodecError> {
        let Type::Nested(index) = site.ty else { return Ok(()) };
        let info = Struct::at(index);
        let Some(live) = usize::from(bytes.u8()?).checked_sub(1) else { return Ok(()) };
        let member =
            info.members.get(live).filter(|member| selector.is_some_and(|value| member.selection.contains(&value)));
        // SAFETY: The caller gives zeroed room for the union.
        unsafe {
            self.member(
                info,
                member.ok_or(CodecError::WrongSelection(info.name))?,
                bytes,
                place,
                site.role == Role::Output,
            )
        }
    }
}

/// A driver believes the count members, so each must agree with the array that was stored.
unsafe fn check_counts(info: &Struct, base: *const u8) -> Result<(), CodecError> {
    for member in info.members {
        let (Shape::Pointer(length) | Shape::Pointers(length)) = member.shape else { continue };
        // SAFETY: The struct is decoded, so its pointers are null or lead into the arena.
        unsafe {
            let check = |start: *const u8, expected: usize| match stored_count(start) {
                stored if start.is_null() || stored == expected => Ok(()),
                stored => Err(CodecError::WrongCount { member: member.name, stored, expected }),
            };
            let start = base.add(member.offset.into()).cast::<*const u8>().read();
            if let Some(expected) = lengths::count(length, info, base) {
                check(start, expected)?;
            }
            if member.shape == Shape::Pointers(length) {
                for index in 0..stored_count(start) {
                    check(start.cast::<*const u8>().add(index).read(), lengths::inner_count(info, base, index))?;
                }
            }
        }
    }
    Ok(())
}
