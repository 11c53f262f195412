//! What both readers need in order to write arguments in the encoding of a `.reel`.

use std::sync::LazyLock;

use vkreel_codec::{CodecError, Cursor};
use vkreel_schema::{Command, Described, Level, Member, Shape, Struct, Type};
use vulkanalia::vk;

use crate::error::{ImportError, Result};
use crate::limits::{MAX_CHAIN_LINKS, MAX_DEPTH};

/// Structs outside the tables that hold only 32-bit values, by `sType` and size. They are read past and left out.
const SKIPPED_LINKS: [(i32, usize); 2] = [
    // VkPhysicalDevicePortabilitySubsetFeaturesKHR and its properties.
    (1_000_163_000, 60),
    (1_000_163_001, 4),
];

static FLAT_STRUCTS: LazyLock<Vec<bool>> = LazyLock::new(|| Struct::all().iter().map(is_flat_struct).collect());

fn is_flat_struct(info: &Struct) -> bool {
    let is_flat_member = |member: &Member| match member.ty {
        _ if member.shape != Shape::Value => false,
        Type::Nested(index) => is_flat_struct(Struct::at(index)),
        _ => true,
    };
    let is_exception = std::ptr::eq(info, vk::SpecializationMapEntry::info());
    info.is_plain && !info.is_union && !is_exception && info.members.iter().all(is_flat_member)
}

/// Whether a type's bytes are the same in memory, in a `.reel`, in a `.gfxr` and in an `.rdc`.
#[inline]
pub(crate) fn is_flat(ty: Type) -> bool {
    match ty {
        Type::Nested(index) => FLAT_STRUCTS[usize::from(index)],
        _ => ty.is_plain(),
    }
}

/// A count that the bytes which are left could hold.
#[inline]
pub(crate) fn bounded(count: u64, bytes: &Cursor) -> Result<usize> {
    if count > bytes.rest().len() as u64 {
        Err(CodecError::CutShort.into())
    } else {
        Ok(count as usize)
    }
}

/// Writes the number of elements behind a pointer, or that it is null.
#[inline]
pub(crate) fn write_count(out: &mut Vec<u8>, count: Option<usize>) {
    out.extend_from_slice(&count.map_or(0, |count| count as u32 + 1).to_le_bytes());
}

/// Fills a fixed array up from `count` elements to its capacity.
pub(crate) fn pad_array(out: &mut Vec<u8>, member: &Member, count: usize, capacity: u16) -> Result<()> {
    let missing = usize::from(capacity).checked_sub(count);
    let missing = missing.ok_or_else(|| ImportError::unreadable(format!("{} has {count} elements", member.name)))?;
    out.resize(out.len() + missing * zeroed_size(member.ty), 0);
    Ok(())
}

/// Writes a member that the other format leaves out.
pub(crate) fn write_zeroed(out: &mut Vec<u8>, member: &Member) {
    out.resize(out.len() + zeroed_member_size(member), 0);
}

fn zeroed_member_size(member: &Member) -> usize {
    match member.shape {
        Shape::Value => zeroed_size(member.ty),
        Shape::Array(capacity, _) => usize::from(capacity) * zeroed_size(member.ty),
        Shape::Selected(_) => 1,
        Shape::Pointer(_) | Shape::Pointers(_) => 4,
    }
}

fn zeroed_size(ty: Type) -> usize {
    match ty {
        _ if ty.is_plain() => ty.size(),
        Type::Nested(index) => Struct::at(index).members.iter().map(zeroed_member_size).sum(),
        Type::Text | Type::Next => 4,
        _ => 0,
    }
}

/// Writes which member of a union `selector` makes the live one, and returns that member.
pub(crate) fn select(out: &mut Vec<u8>, ty: Type, selector: i32) -> Option<(&'static Struct, &'static Member)> {
    let Type::Nested(index) = ty else { return None };
    let union = Struct::at(index);
    let live = union
        .members
        .iter()
        .position(|member| member.selection.contains(&selector));
    out.push(live.map_or(0, |index| index as u8 + 1));
    Some((union, &union.members[live?]))
}

/// Turns another format's values into ours by walking the tables.
pub(crate) trait Transcoder<'a> {
    fn bytes(&mut self) -> &mut Cursor<'a>;
    fn out(&mut self) -> &mut Vec<u8>;
    fn depth(&mut self) -> &mut u32;

    /// Reads up to the `pNext` of the next struct of a chain, and returns its `sType`.
    fn link(&mut self) -> Result<Option<i32>>;

    /// `selector` is the value of the last enum before the member, which chooses the live member of a union.
    fn member(&mut self, owner: &'static Struct, member: &'static Member, selector: i32) -> Result<()>;

    /// One element of a type that is not flat.
    fn compound(&mut self, ty: Type) -> Result<()>;

    #[inline]
    fn copy(&mut self, length: usize) -> Result<()> {
        let bytes = self.bytes().take(length)?;
        self.out().extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn elements(&mut self, ty: Type, count: usize) -> Result<()> {
        if is_flat(ty) {
            self.copy(count * ty.size())
        } else {
            (0..count).try_for_each(|_| self.compound(ty))
        }
    }

    /// Writes a call's arguments. For a recorded command, returns its command buffer.
    fn call(&mut self, command: Command) -> Result<u64> {
        let info = command.info();
        let is_recorded = info.level == Level::Recorded;
        let command_buffer = if is_recorded { self.bytes().u64()? } else { 0 };
        self.members(&info.params, &info.params.members[usize::from(is_recorded)..])?;
        Ok(command_buffer)
    }

    fn members(&mut self, owner: &'static Struct, members: &'static [Member]) -> Result<()> {
        *self.depth() += 1;
        if *self.depth() > MAX_DEPTH {
            return Err(ImportError::OverLimit(format!(
                "its structs are nested more than {MAX_DEPTH} deep"
            )));
        }
        let mut selector = 0;
        for member in members {
            match (member.ty, member.shape) {
                (Type::SType, Shape::Value) => drop(self.bytes().i32()?),
                (Type::Next, _) => self.chain()?,
                (Type::Enum(_), Shape::Value) => {
                    selector = self.bytes().i32()?;
                    self.out().extend_from_slice(&selector.to_le_bytes());
                }
                _ => self.member(owner, member, selector)?,
            }
        }
        *self.depth() -= 1;
        Ok(())
    }

    /// Both formats nest each struct of a chain in the one before it, so all the types come first and the members
    /// follow from the last struct back to the first.
    fn chain(&mut self) -> Result<()> {
        let mut s_types = Vec::new();
        while let Some(s_type) = self.link()? {
            if s_types.len() == MAX_CHAIN_LINKS {
                return Err(ImportError::OverLimit(format!(
                    "a chain has more than {MAX_CHAIN_LINKS} structs"
                )));
            }
            s_types.push(s_type);
        }
        let mut links = Vec::new();
        for s_type in s_types.into_iter().rev() {
            if let Some(index) = Struct::index_of_s_type(vk::StructureType::from_raw(s_type)).filter(|_| s_type != 0) {
                let info = Struct::at(index);
                let start = self.out().len();
                self.members(info, &info.members[2..])?;
                links.push((s_type, self.out().split_off(start)));
            } else if let Some((_, size)) = SKIPPED_LINKS.iter().find(|link| link.0 == s_type) {
                self.bytes().take(*size)?;
            } else {
                return Err(ImportError::Unsupported(format!("a struct whose sType is {s_type}")));
            }
        }
        for (s_type, body) in links.into_iter().rev() {
            self.out()
                .extend([s_type.to_le_bytes(), (body.len() as u32).to_le_bytes()].as_flattened());
            self.out().extend(body);
        }
        self.out().extend_from_slice(&[0; 4]);
        Ok(())
    }
}
