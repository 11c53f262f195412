//! Works out how many elements a pointer has, from the members around it.

use vkreel_schema::{Command, Length, Member, Shape, Struct, Type, args};

/// Reads an integer, an enum or flags.
///
/// # Safety
/// `base` points to the struct that has `member`, whose pointers are null or valid.
#[inline]
pub(crate) unsafe fn integer(member: &Member, base: *const u8) -> u64 {
    // SAFETY: The member lies at this offset and has this size.
    unsafe {
        let mut place = base.add(member.offset.into());
        if matches!(member.shape, Shape::Pointer(_)) {
            place = place.cast::<*const u8>().read_unaligned();
        }
        match member.ty.size() {
            _ if place.is_null() => 0,
            4 => place.cast::<u32>().read_unaligned().into(),
            _ => place.cast::<u64>().read_unaligned(),
        }
    }
}

/// As [`integer`], for the member with this index.
///
/// # Safety
/// `base` points to the struct `info`, whose pointers are null or valid.
#[inline]
pub(crate) unsafe fn integer_at(info: &Struct, index: u8, base: *const u8) -> u64 {
    // SAFETY: The caller vouches for it.
    unsafe { integer(&info.members[usize::from(index)], base) }
}

/// `None` where only a rule knows.
///
/// # Safety
/// `base` points to the struct `info`, whose pointers are null or valid.
#[inline]
pub(crate) unsafe fn count(length: Length, info: &Struct, base: *const u8) -> Option<usize> {
    // SAFETY: The tables only name members of this struct.
    let member = |index: u8| unsafe { integer_at(info, index, base) } as usize;
    Some(match length {
        Length::One => 1,
        Length::Fixed(count) => count.into(),
        Length::Count(index) => member(index),
        Length::Words(index) => member(index) / 4,
        Length::SampleMask(index) => member(index).div_ceil(32),
        Length::Inside(outer, inner) => {
            let outer = &info.members[usize::from(outer)];
            let Type::Nested(index) = outer.ty else { return None };
            // SAFETY: The outer member points to the struct that has the inner one.
            unsafe {
                let start = base.add(outer.offset.into()).cast::<*const u8>().read();
                start
                    .as_ref()
                    .map_or(0, |_| integer_at(Struct::at(index), inner, start) as usize)
            }
        }
        Length::ByRule => return None,
    })
}

/// The number of elements behind pointer `index` of an array of pointers: one, but for a build's ranges.
///
/// # Safety
/// `base` points to the struct `info`, whose pointers are null or valid, and `index` is below the array's count.
pub(crate) unsafe fn inner_count(info: &Struct, base: *const u8, index: usize) -> usize {
    // SAFETY: The three commands are told apart by name, and each has as many infos as pointers.
    unsafe {
        let builds = if info.name == Command::BuildAccelerationStructuresKHR.name() {
            (*base.cast::<args::BuildAccelerationStructuresKHR>()).infos
        } else if info.name == Command::CmdBuildAccelerationStructuresKHR.name() {
            (*base.cast::<args::CmdBuildAccelerationStructuresKHR>()).infos
        } else if info.name == Command::CmdBuildAccelerationStructuresIndirectKHR.name() {
            (*base.cast::<args::CmdBuildAccelerationStructuresIndirectKHR>()).infos
        } else {
            return 1;
        };
        builds
            .as_ref()
            .map_or(0, |_| (*builds.add(index)).geometry_count as usize)
    }
}
