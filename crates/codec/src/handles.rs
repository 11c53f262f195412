//! Finds the handles in encoded calls, without decoding them.

use std::sync::LazyLock;

use vkreel_schema::{Command, EntryPoint, Level, Member, Shape, Struct, Type};

use crate::ids::ObjectId;
use crate::list::LONG;
use crate::wire::MAX_DEPTH;
use crate::{CodecError, CommandList, Cursor, HandleUse, Role};

/// Shows `visit` each handle that is not null in the arguments of a call or of a recorded command.
pub fn visit_call_handles(
    command: Command,
    args: &[u8],
    mut visit: impl FnMut(HandleUse, ObjectId),
) -> Result<(), CodecError> {
    walk(command, args, &mut |handle, id, _| visit(handle, id.into()))
}

/// Replaces each handle that is not null in the arguments of a call.
pub fn map_call_handles(
    command: Command,
    args: &mut [u8],
    mut map: impl FnMut(HandleUse, u64) -> u64,
) -> Result<(), CodecError> {
    let mut changes = Vec::new();
    walk(command, args, &mut |handle, id, place| {
        changes.push((place, map(handle, id)))
    })?;
    // Each change has the address at which a handle lies.
    let start = args.as_ptr().addr();
    for (address, id) in changes {
        args[address - start..][..8].copy_from_slice(&id.to_le_bytes());
    }
    Ok(())
}

/// Replaces each handle that is not null in a list of recorded commands, and returns the number of commands.
pub fn map_list_handles(list: &mut [u8], mut map: impl FnMut(HandleUse, u64) -> u64) -> Result<u32, CodecError> {
    let plans = &**PLANS;
    let mut rest = list;
    let mut count = 0;
    while !rest.is_empty() {
        let head = rest.first_chunk().map_or(u32::MAX, |head| u32::from_le_bytes(*head));
        let number = head as u16;
        let length = (head >> 16) as u16;
        if let Some(Some(plan)) = plans.get(usize::from(number)).filter(|_| length != LONG) {
            let size = 4 + usize::from(length);
            let item = rest.split_off_mut(..size).ok_or(CodecError::CutShort)?;
            plan.map(&mut item[4..], &mut map).ok_or(CodecError::CutShort)?;
        } else {
            rest = map_first_command(rest, &mut map)?;
        }
        count += 1;
    }
    Ok(count)
}

/// Returns the commands after it.
#[inline(never)]
fn map_first_command<'a>(
    list: &'a mut [u8],
    map: &mut dyn FnMut(HandleUse, u64) -> u64,
) -> Result<&'a mut [u8], CodecError> {
    let mut commands = CommandList::new(list);
    let item = commands.next().ok_or(CodecError::CutShort)??;
    let command = item.entry.command();
    let size = item.args.len();
    let end = list.len() - commands.rest().len();
    let (first, rest) = list.split_at_mut(end);
    map_call_handles(command, &mut first[end - size..], map).map(|()| rest)
}

/// Where the handles are, in a command that has them all at fixed offsets.
#[derive(Default)]
struct Plan {
    handles: Vec<(usize, HandleUse)>,
    /// An array, which comes after the others.
    array: Option<(usize, HandleUse)>,
}

/// By entry point.
static PLANS: LazyLock<Vec<Option<Plan>>> = LazyLock::new(|| EntryPoint::all().map(Plan::of).collect());

impl Plan {
    fn of(entry: EntryPoint) -> Option<Self> {
        let mut plan = Self::default();
        let mut offset = 0;
        for member in members_with_handles(entry.command()) {
            let used = |object_type| HandleUse::new(object_type, Role::of(member, false), member.has_optional_handles);
            match (member.shape, member.ty) {
                _ if plan.array.is_some() => return None,
                (Shape::Value, Type::Handle(object_type)) => plan.handles.push((offset, used(object_type))),
                (Shape::Pointer(_), Type::Handle(object_type)) => plan.array = Some((offset, used(object_type))),
                (Shape::Value, ty) if ty.is_plain() && !ty.has_handles() => {}
                _ => return None,
            }
            offset += member.ty.size();
        }
        (entry.command().info().level == Level::Recorded).then_some(plan)
    }

    #[inline(always)]
    fn map(&self, args: &mut [u8], map: &mut impl FnMut(HandleUse, u64) -> u64) -> Option<()> {
        let mut replace = |used, handle: &mut [u8; 8]| {
            if *handle != [0; 8] {
                *handle = map(used, u64::from_le_bytes(*handle)).to_le_bytes();
            }
        };
        for &(offset, used) in &self.handles {
            replace(used, args.get_mut(offset..)?.first_chunk_mut()?);
        }
        if let Some((offset, used)) = self.array {
            let (count, handles) = args.get_mut(offset..)?.split_first_chunk_mut()?;
            let count = u32::from_le_bytes(*count).saturating_sub(1) as usize;
            for handle in handles.as_chunks_mut().0.get_mut(..count)? {
                replace(used, handle);
            }
        }
        Some(())
    }
}

/// What follows the last member that can hold a handle need not be read.
#[inline]
fn members_with_handles(command: Command) -> &'static [Member] {
    let info = command.info();
    let members = &info.params.members[usize::from(info.level == Level::Recorded)..];
    let last = members.iter().rposition(|member| member.ty.has_handles());
    &members[..last.map_or(0, |last| last + 1)]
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
            let ty = match member.ty {
                Type::AnyHandle(_) => Type::Handle(previous.i32()?),
                ty => ty,
            };
            previous = *bytes;
            let (pointers, fixed) = match member.shape {
                Shape::Value | Shape::Selected(_) => (1, Some(1)),
                Shape::Array(capacity, _) => (1, Some(capacity.into())),
                Shape::Pointer(_) => (1, None),
                Shape::Pointers(_) => (bytes.count()?.unwrap_or(0), None),
            };
            for _ in 0..pointers {
                let count = match fixed {
                    Some(count) => count,
                    None => bytes.count()?.unwrap_or(0),
                };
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
                    let address = bytes.rest().as_ptr().addr();
                    let id = bytes.u64()?;
                    if id != 0 {
                        let used = HandleUse::new(object_type, role, member.has_optional_handles);
                        (self.found)(used, id, address);
                    }
                }
                Type::Nested(index) => {
                    let info = Struct::at(index);
                    let members = match info.is_union.then(|| bytes.u8()).transpose()?.map(usize::from) {
                        None => Some(info.members),
                        Some(live) => info.members.get(live.saturating_sub(1)..live),
                    };
                    let members = members.ok_or(CodecError::WrongSelection(info.name))?;
                    self.members(members, bytes, role == Role::Output)?;
                }
                Type::Text => {
                    let length = bytes.count()?.unwrap_or(0);
                    bytes.take(length)?;
                }
                Type::Next => {
                    while let Some((index, body)) = bytes.chained()? {
                        let members = &Struct::at(index).members[2..];
                        self.members(members, &mut Cursor::new(body), role == Role::Output)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
