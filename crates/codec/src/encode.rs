//! Writes C structs as bytes.

use std::ffi::{CStr, c_void};

use vkreel_schema::{Args, Command, Described, Level, Member, Scalar, Shape, Struct, Type, args};

use crate::context::{Context, Decoded};
use crate::rules::{self, Ignored, Scope};
use crate::wire::{begin_sized, end_sized};
use crate::{Arena, chain, lengths};

/// Whether what the call writes through its pointers is there to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outputs {
    Written,
    /// The call has not been made yet, or has failed. Its output pointers are stored as null.
    Absent,
}

/// The bytes of a call that vkreel built or decoded.
///
/// # Safety
/// As for [`Encoder::call`].
pub unsafe fn encode_args<A: Args>(args: &A) -> Vec<u8> {
    let mut out = Vec::new();
    // SAFETY: The caller vouches for the pointers.
    unsafe { Encoder::new(&mut out, &Decoded, Outputs::Written).call(A::COMMAND, std::ptr::from_ref(args).cast()) };
    out
}

/// Appends the bytes of one struct.
///
/// # Safety
/// Each pointer in `value` that Vulkan would read is valid.
pub unsafe fn encode_struct<T: Described>(value: &T, out: &mut Vec<u8>) {
    let mut encoder = Encoder::new(out, &Decoded, Outputs::Written);
    // SAFETY: The caller vouches for the pointers.
    unsafe { encoder.elements(Type::Nested(T::INDEX), std::ptr::from_ref(value).cast(), 1) }
}

/// The bytes of a decoded struct.
pub fn encode_ref<T: Described>(value: crate::Ref<'_, T>) -> Vec<u8> {
    let mut out = Vec::new();
    // SAFETY: A decoded struct's pointers are null or valid for their counts.
    unsafe { encode_struct(value.value(), &mut out) };
    out
}

/// Appends calls to a buffer, and leaves out the members that Vulkan ignores.
pub struct Encoder<'a> {
    out: &'a mut Vec<u8>,
    context: &'a dyn Context,
    outputs: Outputs,
    in_output: bool,
    scope: Scope,
}

impl<'a> Encoder<'a> {
    /// It appends to what `out` holds.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>, context: &'a dyn Context, outputs: Outputs) -> Self {
        Self {
            out,
            context,
            outputs,
            in_output: false,
            scope: Scope::default(),
        }
    }

    /// Appends a call's arguments. Those of a recorded command leave out the command buffer.
    ///
    /// # Safety
    /// `args` points to the command's struct of arguments, and each pointer in it that Vulkan would read is valid.
    pub unsafe fn call(&mut self, command: Command, args: *const u8) {
        let info = command.info();
        let first = usize::from(info.level == Level::Recorded);
        // SAFETY: The casts match the command, and the caller vouches for the pointers.
        unsafe {
            match command {
                Command::CmdDrawMultiEXT => {
                    let mut packed = *args.cast::<args::CmdDrawMultiEXT>();
                    let _draws = pack(&mut packed.vertex_info, packed.draw_count, &mut packed.stride);
                    self.members(&info.params, (&raw const packed).cast(), first, Ignored::NONE);
                }
                Command::CmdDrawMultiIndexedEXT => {
                    let mut packed = *args.cast::<args::CmdDrawMultiIndexedEXT>();
                    let _draws = pack(&mut packed.index_info, packed.draw_count, &mut packed.stride);
                    self.members(&info.params, (&raw const packed).cast(), first, Ignored::NONE);
                }
                _ => self.members(&info.params, args, first, rules::ignored_params(command)),
            }
        }
    }

    #[inline]
    fn count(&mut self, count: Option<usize>) {
        self.out
            .extend_from_slice(&count.map_or(0, |count| count as u32 + 1).to_le_bytes());
    }

    #[inline]
    unsafe fn bytes(&mut self, start: *const u8, length: usize) {
        // SAFETY: The caller names memory that is valid for this length.
        self.out
            .extend_from_slice(unsafe { std::slice::from_raw_parts(start, length) });
    }

    unsafe fn nested(&mut self, index: u16, base: *const u8, first: usize) {
        // SAFETY: `base` points to the struct with this index.
        unsafe {
            let ignored = rules::ignored_members(index, base, &mut self.scope, self.context);
            self.members(Struct::at(index), base, first, ignored);
        }
    }

    unsafe fn members(&mut self, info: &Struct, base: *const u8, first: usize, ignored: Ignored) {
        for member in &info.members[first..] {
            if ignored.contains(member.offset) {
                let is_pointer = matches!(member.shape, Shape::Pointer(_)) || member.ty == Type::Text;
                self.out
                    .resize(self.out.len() + if is_pointer { 4 } else { member.ty.size() }, 0);
            } else {
                // SAFETY: `base` points to the struct that has this member.
                unsafe { self.member(info, base, member) };
            }
        }
    }

    #[inline]
    unsafe fn member(&mut self, info: &Struct, base: *const u8, member: &Member) {
        // SAFETY: The tables give the member's place and shape, and no rule says that it is ignored.
        unsafe {
            let place = base.add(member.offset.into());
            match member.shape {
                Shape::Value => self.elements(member.ty, place, 1),
                Shape::Selected(selector) => {
                    self.union(member.ty, place, lengths::integer_at(info, selector, base) as i32)
                }
                Shape::Array(capacity, used) => {
                    let capacity = usize::from(capacity);
                    let used = match used {
                        Some(count) => lengths::integer_at(info, count, base) as usize,
                        None if member.ty == Type::Scalar(Scalar::Char) => (0..capacity)
                            .position(|index| *place.add(index) == 0)
                            .unwrap_or(capacity),
                        None => capacity,
                    };
                    self.elements(member.ty, place, used.min(capacity));
                    if used < capacity {
                        let zeros = vec![0u64; ((capacity - used) * member.ty.size()).div_ceil(8)];
                        self.elements(member.ty, zeros.as_ptr().cast(), capacity - used);
                    }
                }
                Shape::Pointer(length) | Shape::Pointers(length) => {
                    let start = place.cast::<*const u8>().read();
                    if start.is_null() || (member.is_output && self.outputs == Outputs::Absent) {
                        return self.count(None);
                    }
                    let was_in_output = self.in_output;
                    self.in_output |= member.is_output;
                    match lengths::count(length, info, base) {
                        Some(count) if member.shape == Shape::Pointers(length) => {
                            self.count(Some(count));
                            for index in 0..count {
                                let inner = start.cast::<*const u8>().add(index).read();
                                self.array(member.ty, inner, lengths::inner_count(info, base, index));
                            }
                        }
                        Some(count) => self.array(member.ty, start, count),
                        None => {
                            let arena = Arena::new();
                            let (start, count) = rules::array(info, base, start, &self.scope, self.context, &arena);
                            self.array(member.ty, start, count);
                        }
                    }
                    self.in_output = was_in_output;
                }
            }
        }
    }

    #[inline]
    unsafe fn array(&mut self, ty: Type, start: *const u8, count: usize) {
        self.count((!start.is_null()).then_some(count));
        if !start.is_null() && count > 0 {
            // SAFETY: The caller names this many valid elements.
            unsafe { self.elements(ty, start, count) };
        }
    }

    #[inline]
    unsafe fn elements(&mut self, ty: Type, start: *const u8, count: usize) {
        // SAFETY: The caller names this many valid elements.
        unsafe {
            if ty.is_plain() {
                return self.bytes(start, count * ty.size());
            }
            for index in 0..count {
                let place = start.add(index * ty.size());
                match ty {
                    Type::Nested(index) if Struct::at(index).is_union => self.out.push(0),
                    Type::Nested(index) => self.nested(index, place, 0),
                    Type::Next => self.chain(place.cast::<*const c_void>().read()),
                    Type::Text => {
                        let text = place.cast::<*const u8>().read();
                        let length = text.as_ref().map_or(0, |_| CStr::from_ptr(text.cast()).count_bytes());
                        self.array(Type::Scalar(Scalar::Char), text, length);
                    }
                    _ => {}
                }
            }
        }
    }

    unsafe fn union(&mut self, ty: Type, place: *const u8, selector: i32) {
        let Type::Nested(index) = ty else { return };
        let info = Struct::at(index);
        let live = info.selected_member(selector);
        self.out.push(live.map_or(0, |index| index as u8 + 1));
        if let Some(index) = live {
            // SAFETY: The selector says that this member is the live one.
            unsafe { self.member(info, place, &info.members[index]) };
        }
    }

    unsafe fn chain(&mut self, next: *const c_void) {
        // SAFETY: The chain is valid, and each link is the struct that its type names.
        unsafe {
            for link in chain::links(next) {
                let s_type = (*link).s_type;
                match Struct::index_of_s_type(s_type) {
                    Some(index) if s_type.as_raw() != 0 => {
                        self.out.extend_from_slice(&s_type.as_raw().to_le_bytes());
                        let start = begin_sized(self.out);
                        self.nested(index, link.cast(), 2);
                        end_sized(self.out, start);
                    }
                    _ if self.in_output || rules::belongs_to_loader(s_type) => {}
                    _ => self.context.unknown_struct(s_type),
                }
            }
        }
        self.out.extend_from_slice(&[0; 4]);
    }
}

/// Gathers elements that lie `stride` apart, and points the arguments at the returned copy.
unsafe fn pack<T>(start: &mut *const T, count: u32, stride: &mut u32) -> Vec<T> {
    let count = if start.is_null() { 0 } else { count as usize };
    // SAFETY: A valid call has an element at each stride.
    let packed: Vec<T> = (0..count)
        .map(|index| unsafe { start.byte_add(index * *stride as usize).read_unaligned() })
        .collect();
    *start = if count == 0 { std::ptr::null() } else { packed.as_ptr() };
    *stride = size_of::<T>() as u32;
    packed
}
