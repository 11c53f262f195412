//! Finds the handles in encoded calls, without decoding them.

use vkreel_schema::{Command, Level, Member, Shape, Struct, Type};
use vulkanalia::vk;

use crate::wire::MAX_DEPTH;
use crate::{CodecError, CommandList, Cursor};

/// The id that stands for a handle which named no live object when the program passed it.
pub const UNKNOWN_ID: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleUse {
    pub object_type: vk::ObjectType,
    pub role: Role,
    /// The handle may be null, or Vulkan may ignore it.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    /// The call returns it, whether it made the object or only found it.
    Output,
    Destroyed,
}

impl Role {
    #[inline]
    pub(crate) fn of(member: &Member, in_output: bool) -> Self {
        match (member.is_destroyed, member.is_output || in_output) {
            (true, _) => Self::Destroyed,
            (_, true) => Self::Output,
            _ => Self::Input,
        }
    }
}

/// Shows `visit` each handle that is not null in the arguments of a call or of a recorded command.
pub fn visit_call_handles(
    command: Command,
    args: &[u8],
    mut visit: impl FnMut(HandleUse, u64),
) -> Result<(), CodecError> {
    walk(command, args, &mut |handle, id, _| visit(handle, id))
}

/// Replaces each handle that is not null in the arguments of a call.
pub fn map_call_handles(
    command: Command,
    args: &mut [u8],
    mut map: impl FnMut(HandleUse, u64) -> u64,
) -> Result<(), CodecError> {
    let mut changes = Vec::new();
    walk(command, args, &mut |handle, id, place| changes.push((place, map(handle, id))))?;
    apply(args, &mut changes);
    Ok(())
}

/// Replaces each handle that is not null in a list of recorded commands, and returns the number of commands.
pub fn map_list_handles(list: &mut [u8], mut map: impl FnMut(HandleUse, u64) -> u64) -> Result<u32, CodecError> {
    /// Changes are applied while their bytes are still in the cache.
    const BATCH: usize = 256;
    let (mut done, mut count, mut changes) = (0, 0, Vec::with_capacity(2 * BATCH));
    while done < list.len() {
        let mut commands = CommandList::new(&list[done..]);
        while changes.len() < BATCH {
            let Some(item) = commands.next().transpose()? else { break };
            count += 1;
            walk(item.entry.command(), item.args, &mut |handle, id, place| changes.push((place, map(handle, id))))?;
        }
        done = list.len() - commands.rest().len();
        apply(list, &mut changes);
    }
    Ok(count)
}

/// Each change has the address at which a handle lies in `bytes`.
fn apply(bytes: &mut [u8], changes: &mut Vec<(usize, u64)>) {
    let start = bytes.as_ptr().addr();
    for (address, id) in changes.drain(..) {
        bytes[address - start..][..8].copy_from_slice(&id.to_le_bytes());
    }
}

#[inline]
fn walk(command: Command, args: &[u8], found: &mut impl FnMut(HandleUse, u64, usize)) -> Result<(), CodecError> {
    let info = command.info();
    let members = &info.params.members[usize::from(info.level == Level::Recorded)..];
    // What follows the last member that can hold a handle need not be read.
    let Some(last) = members.iter().rposition(|member| member.ty.has_handles()) else { return Ok(()) };
    Walker { found, depth: 0 }.members(&members[..=last], &mut Cursor::new(args), false)
}

struct Walker<'a, F> {
    found: &'a mut F,
    depth: u32,
}

impl<F: FnMut(HandleUse, u64, usize)> Walker<'_, F> {
    fn members(&mut self, members: &[Member], bytes: &mut Cursor, in_output: bool) -> Result<(), CodecError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(CodecError::TooDeep);
        }
        let mut previous = *bytes;
        for member in members {
            // The type of a handle of any type is in the member just before it.
            let ty = if let Type::AnyHandle(_) = member.ty { Type::Handle(previous.i32()?) } else { member.ty };
            previous = *bytes;
            let (pointers, fixed) = match member.shape {
                Shape::Value | Shape::Selected(_) => (1, Some(1)),
                Shape::Array(capacity, _) => (1, Some(capacity.into())),
                Shape::Pointer(_) => (1, None),
                Shape::Pointers(_) => (bytes.count()?.unwrap_or(0), None),
            };
            for _ in 0..pointers {
                let count = if let Some(count) = fixed { count } else { bytes.count()?.unwrap_or(0) };
                self.elements(member, ty, count, bytes, in_output)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    #[inline(always)]
    fn elements(
        &mut self,
        member: &Member,
        ty: Type,
        count: usize,
        bytes: &mut Cursor,
        in_output: bool,
    ) -> Result<(), CodecError> {
        if ty.is_plain() && !ty.has_handles() {
            return bytes.take(count * ty.size()).map(drop);
        }
        let role = Role::of(member, in_output);
        for _ in 0..count {
            match ty {
                Type::Handle(object_type) => {
                    let (address, id) = (bytes.rest().as_ptr().addr(), bytes.u64()?);
                    if id != 0 {
                        let object_type = vk::ObjectType::from_raw(object_type);
                        (self.found)(
                            HandleUse { object_type, role, is_optional: member.has_optional_handles },
                            id,
                            address,
                        );
                    }
                }
                Type::Nested(index) => {
                    let info = Struct::at(index);
                    let members = match info.is_union.then(|| bytes.u8()).transpose()?.map(usize::from) {
                        None => info.members,
                        Some(0) => &[],
                        Some(live) => info.members.get(live - 1..live).ok_or(CodecError::WrongSelection(info.name))?,
                    };
                    self.members(members, bytes, role == Role::Output)?;
                }
                Type::Text => {
                    let length = bytes.count()?.unwrap_or(0);
                    bytes.take(length)?;
                }
                Type::Next => {
                    while let Some((index, body)) = bytes.chained()? {
                        self.members(&Struct::at(index).members[2..], &mut Cursor::new(body), role == Role::Output)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
