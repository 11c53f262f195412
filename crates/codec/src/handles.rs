//! Finds the handles in encoded calls, without decoding them.

use std::sync::LazyLock;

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
    // Each change has the address at which a handle lies.
    let start = args.as_ptr().addr();
    for (address, id) in changes {
        args[address - start..][..8].copy_from_slice(&id.to_le_bytes());
    }
    Ok(())
}

/// Replaces each handle that is not null in a list of recorded commands, and returns the number of commands.
pub fn map_list_handles(list: &mut [u8], mut map: impl FnMut(HandleUse, u64) -> u64) -> Result<u32, CodecError> {
    let (plans, mut done, mut count) = (&**PLANS, 0, 0);
    while done < list.len() {
        let mut commands = CommandList::new(&list[done..]);
        let Some(item) = commands.next().transpose()? else { break };
        let (command, size) = (item.entry.command(), item.args.len());
        (done, count) = (list.len() - commands.rest().len(), count + 1);
        let args = &mut list[done - size..done];
        match &plans[command as usize] {
            Some(steps) => map_by_plan(steps, args, &mut map).ok_or(CodecError::CutShort)?,
            None => map_call_handles(command, args, &mut map)?,
        }
    }
    Ok(count)
}

/// One member, or several plain ones, of a command that has no structs with handles.
#[derive(Clone, Copy)]
enum Step {
    Skip(usize),
    SkipArray { element_size: usize },
    Handle(HandleUse),
    Handles(HandleUse),
}

/// By command, the steps up to its last handle.
static PLANS: LazyLock<Vec<Option<Vec<Step>>>> = LazyLock::new(|| Command::all().iter().copied().map(plan).collect());

fn plan(command: Command) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for member in members_with_handles(command) {
        let used = |object_type| HandleUse {
            object_type: vk::ObjectType::from_raw(object_type),
            role: Role::of(member, false),
            is_optional: member.has_optional_handles,
        };
        let is_plain = member.ty.is_plain() && !member.ty.has_handles();
        match (member.shape, member.ty, steps.last_mut()) {
            (Shape::Value, Type::Handle(object_type), _) => steps.push(Step::Handle(used(object_type))),
            (Shape::Pointer(_), Type::Handle(object_type), _) => steps.push(Step::Handles(used(object_type))),
            (Shape::Value, ty, Some(Step::Skip(size))) if is_plain => *size += ty.size(),
            (Shape::Value, ty, _) if is_plain => steps.push(Step::Skip(ty.size())),
            (Shape::Pointer(_), ty, _) if is_plain => steps.push(Step::SkipArray { element_size: ty.size() }),
            _ => return None,
        }
    }
    Some(steps)
}

#[inline]
fn map_by_plan(steps: &[Step], mut args: &mut [u8], map: &mut impl FnMut(HandleUse, u64) -> u64) -> Option<()> {
    let mut replace = |used, handle: &mut [u8; 8]| {
        if *handle != [0; 8] {
            *handle = map(used, u64::from_le_bytes(*handle)).to_le_bytes();
        }
    };
    let take_count = |args: &mut &mut [u8]| {
        let count = u32::from_le_bytes(*args.split_off_mut(..4)?.first_chunk()?);
        Some(count.saturating_sub(1) as usize)
    };
    for step in steps {
        match *step {
            Step::Skip(size) => _ = args.split_off_mut(..size)?,
            Step::SkipArray { element_size } => {
                let size = take_count(&mut args)? * element_size;
                args.split_off_mut(..size)?;
            }
            Step::Handle(used) => replace(used, args.split_off_mut(..8)?.first_chunk_mut()?),
            Step::Handles(used) => {
                let size = take_count(&mut args)? * 8;
                args.split_off_mut(..size)?.as_chunks_mut().0.iter_mut().for_each(|handle| replace(used, handle));
            }
        }
    }
    Some(())
}

/// What follows the last member that can hold a handle need not be read.
#[inline]
fn members_with_handles(command: Command) -> &'static [Member] {
    let info = command.info();
    let members = &info.params.members[usize::from(info.level == Level::Recorded)..];
    &members[..members.iter().rposition(|member| member.ty.has_handles()).map_or(0, |last| last + 1)]
}

#[inline]
fn walk(command: Command, args: &[u8], found: &mut impl FnMut(HandleUse, u64, usize)) -> Result<(), CodecError> {
    Walker { found, depth: 0 }.members(members_with_handles(command), &mut Cursor::new(args), false)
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
