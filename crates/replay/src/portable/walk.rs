//! Visits every struct of a decoded call.

use vkreel_codec::{Call, Ref};
use vkreel_schema::{Described, Member, Scalar, Shape, Struct, Type};
use vulkanalia::vk;

/// Shows `visit` the arguments and each struct that they lead to, a struct before those in it. Unions are left out.
pub(super) fn walk(call: Call, visit: &mut dyn FnMut(&'static Struct, *mut u8)) {
    // SAFETY: The call is decoded.
    unsafe { walk_struct(&call.command().info().params, call.as_ptr(), visit) }
}

/// Shows `visit` each struct of one type in a call.
pub fn visit_structs<T: Described>(call: Call, mut visit: impl FnMut(&mut T)) {
    walk(call, &mut |info, base| {
        if std::ptr::eq(info, T::info()) {
            // SAFETY: The struct has this type, and lies in the arena.
            visit(unsafe { &mut *base.cast() });
        }
    });
}

/// Shows `visit` each device address in a call, but for those in unions.
pub(crate) fn visit_addresses(call: Call, mut visit: impl FnMut(&mut u64)) {
    walk(call, &mut |info, base| {
        for member in info.members.iter().filter(|it| it.ty == Type::Scalar(Scalar::Address)) {
            // SAFETY: The struct is decoded, and the member has this many addresses.
            unsafe {
                let (start, count) = elements_of(member, base);
                (0..count).for_each(|at| visit(&mut *start.cast::<u64>().add(at)));
            }
        }
    });
}

/// The place and the number of a member's elements.
///
/// # Safety
/// `base` points to the decoded struct that has `member`.
pub(super) unsafe fn elements_of(member: &Member, base: *mut u8) -> (*mut u8, usize) {
    // SAFETY: The member lies at this offset, and a pointer in it is null or leads into the arena.
    unsafe {
        let place = base.add(member.offset.into());
        match member.shape {
            Shape::Value => (place, 1),
            Shape::Array(capacity, _) => (place, capacity.into()),
            Shape::Pointer(_) => {
                let start = &*place.cast::<*mut u8>();
                (*start, Ref::new(start).list(|start| start).len())
            }
            Shape::Selected(_) | Shape::Pointers(_) => (place, 0),
        }
    }
}

unsafe fn walk_struct(info: &'static Struct, base: *mut u8, visit: &mut dyn FnMut(&'static Struct, *mut u8)) {
    // A chain can be as long as the file, so its links are a loop and not a recursion.
    let mut next = Some((info, base));
    while let Some((info, base)) = next.take().filter(|(info, _)| !info.is_union) {
        visit(info, base);
        for member in info.members {
            // SAFETY: The struct is decoded, and so are its elements and its links.
            unsafe {
                if let Type::Nested(index) = member.ty {
                    let (inner, (start, count)) = (Struct::at(index), elements_of(member, base));
                    (0..count).for_each(|at| walk_struct(inner, start.add(at * usize::from(inner.size)), visit));
                } else if member.ty == Type::Next {
                    let link = *base.add(member.offset.into()).cast::<*mut vk::BaseOutStructure>();
                    let index = link.as_ref().and_then(|link| Struct::index_of_s_type(link.s_type));
                    next = index.map(|index| (Struct::at(index), link.cast()));
                }
            }
        }
    }
}
