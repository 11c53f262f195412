//! Rewrites a decoded call as a call of another command, by the names of their members.

use std::ops::Range;

use vkreel_schema::{Command, Member, Shape, Struct, Type};

use crate::arena::{Arena, stored_count};
use crate::view::Call;

/// Where a member gets its value, if the other command has none of its name.
#[derive(Clone, Copy)]
pub enum Fill {
    /// From the member with this name.
    Member(&'static str),
    Constant(u64),
    /// From the 32-bit member with this name, through a function.
    Derived(&'static str, fn(u32) -> u32),
}

/// The way from one command's arguments to another's.
///
/// An array of structs is converted element by element. A required struct that the first command lacks is gathered
/// from its arguments, as `VkCopyImageInfo2` is from those of `vkCmdCopyImage`. Any other member is zero.
pub struct Conversion {
    from: Command,
    to: Command,
    arguments: StructConversion,
}

struct StructConversion {
    source_size: usize,
    size: usize,
    /// With the offset of the member that each writes.
    steps: Vec<(usize, Step)>,
}

/// How one member gets its value. Offsets are those of a member of the source.
enum Step {
    /// These bytes of the source.
    Copy(Range<usize>),
    /// The low bytes of a value, as many as the member has.
    Constant(u64, usize),
    Derive(usize, fn(u32) -> u32),
    Array(usize, StructConversion),
    Gather(StructConversion),
}

impl Conversion {
    /// `fills` are by the name of a member of `to`, at any depth.
    pub fn new(from: Command, to: Command, fills: &[(&str, Fill)]) -> Self {
        let arguments = StructConversion::new(&from.info().params, &to.info().params, fills);
        Self { from, to, arguments }
    }

    /// The result shares data with `call`, and is only to be read.
    ///
    /// # Panics
    /// If the call is of another command than this conversion's.
    pub fn apply<'a>(&self, call: Call<'a>, arena: &'a Arena) -> Call<'a> {
        assert_eq!(call.command(), self.from);
        let arguments = arena.zeroed(1, self.arguments.size);
        // SAFETY: These are the decoded arguments of `from`, and fresh room for those of `to`.
        unsafe { self.arguments.write(call.as_ptr(), arguments.as_ptr(), arena) };
        Call::new(self.to.into(), arguments)
    }
}

impl StructConversion {
    fn new(from: &Struct, to: &Struct, fills: &[(&str, Fill)]) -> Self {
        let step = |member: &Member| {
            let is_number = member.shape == Shape::Value && member.ty.is_plain() && member.ty.size() <= 8;
            let size = member.ty.size();
            let fill = fills.iter().find(|(name, _)| *name == member.name);
            match (member.ty, from.member(member.name), fill.map(|(_, fill)| *fill)) {
                (Type::SType, ..) => to.s_type.map(|value| Step::Constant(value as u64, size)),
                (_, Some(source), _) => Step::between(source, member, fills),
                (_, None, Some(Fill::Member(name))) => Step::between(from.member(name)?, member, fills),
                (_, None, Some(Fill::Constant(value))) => is_number.then_some(Step::Constant(value, size)),
                (_, None, Some(Fill::Derived(name, derive))) => {
                    let source = from.member(name)?;
                    (is_number && size == 4 && source.ty.size() == 4)
                        .then(|| Step::Derive(source.offset.into(), derive))
                }
                (Type::Nested(index), None, None)
                    if matches!(member.shape, Shape::Pointer(_)) && !member.is_optional =>
                {
                    Some(Step::Gather(Self::new(from, Struct::at(index), fills)))
                }
                _ => None,
            }
        };
        let steps = to.members.iter().filter_map(|it| Some((it.offset.into(), step(it)?)));
        Self {
            source_size: from.size.into(),
            size: to.size.into(),
            steps: steps.collect(),
        }
    }

    /// # Safety
    /// `source` is a decoded struct, and `target` a zeroed one, of the two types that this was made for.
    unsafe fn write(&self, source: *const u8, target: *mut u8, arena: &Arena) {
        for (offset, step) in &self.steps {
            // SAFETY: Each step was made from the members at these offsets, and pointers lead into an arena.
            unsafe {
                let member = target.add(*offset);
                let pointer = member.cast::<*const u8>();
                match step {
                    Step::Copy(bytes) => member.copy_from_nonoverlapping(source.add(bytes.start), bytes.len()),
                    Step::Constant(value, size) => member.copy_from_nonoverlapping(value.to_le_bytes().as_ptr(), *size),
                    Step::Derive(from, derive) => *member.cast() = derive(*source.add(*from).cast()),
                    Step::Array(from, element) => {
                        let first = source.add(*from).cast::<*const u8>().read();
                        pointer.write(element.write_array(first, stored_count(first), arena));
                    }
                    Step::Gather(gathered) => pointer.write(gathered.write_array(source, 1, arena)),
                }
            }
        }
    }

    /// # Safety
    /// `first` begins `count` decoded structs of the type that this converts.
    unsafe fn write_array(&self, first: *const u8, count: usize, arena: &Arena) -> *const u8 {
        let array = arena.zeroed(count, self.size).as_ptr();
        for index in 0..count {
            // SAFETY: Both arrays have this element.
            unsafe { self.write(first.add(index * self.source_size), array.add(index * self.size), arena) };
        }
        array
    }
}

impl Step {
    /// `None` where the two members have nothing in common but a name.
    fn between(source: &Member, target: &Member, fills: &[(&str, Fill)]) -> Option<Self> {
        let from = source.offset.into();
        let is_same = source.ty == target.ty;
        let size = match (source.shape, target.shape, source.ty, target.ty) {
            (Shape::Pointer(_), Shape::Pointer(_), ..) if is_same => size_of::<*const u8>(),
            (Shape::Pointer(_), Shape::Pointer(_), Type::Nested(old), Type::Nested(new)) => {
                let element = StructConversion::new(Struct::at(old), Struct::at(new), fills);
                return Some(Self::Array(from, element));
            }
            (Shape::Array(old, _), Shape::Array(new, _), ..) if is_same => source.ty.size() * usize::from(old.min(new)),
            (Shape::Value, Shape::Value, Type::Flags(_), Type::Flags64(_))
            | (Shape::Value, Shape::Value, Type::AnyHandle(_), Type::AnyHandle(_)) => source.ty.size(),
            (Shape::Value, Shape::Value, Type::Enum(_), Type::Flags64(_)) => source.ty.size(),
            (Shape::Value, Shape::Value, ..) if is_same => source.ty.size(),
            _ => return None,
        };
        Some(Self::Copy(from..from + size))
    }
}
