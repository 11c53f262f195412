//! Descriptions of structs and their members.

use vulkanalia::vk;

use crate::generated::structs::{BY_S_TYPE, STRUCTS};

/// A struct, a union, or the parameters of a command.
#[derive(Debug)]
pub struct Struct {
    pub name: &'static str,
    pub size: u16,
    pub s_type: Option<i32>,
    /// It has no pointers, padding or unused elements, so its bytes in memory are its bytes in a file.
    pub is_plain: bool,
    /// It, or something that it may point to, holds a handle.
    pub has_handles: bool,
    pub is_union: bool,
    pub members: &'static [Member],
}

/// A member of a struct, or a parameter of a command.
#[derive(Debug)]
pub struct Member {
    /// The name in C.
    pub name: &'static str,
    pub offset: u16,
    pub ty: Type,
    pub shape: Shape,
    /// The callee writes through this pointer.
    pub is_output: bool,
    /// The pointer may be null, or is only read in some cases.
    pub is_optional: bool,
    /// The handles here may be null, or are only read in some cases.
    pub has_optional_handles: bool,
    /// The command destroys or frees the objects named here.
    pub is_destroyed: bool,
    /// In a union, the values of the selector for which this member is the live one.
    pub selection: &'static [i32],
}

/// What one element of a member is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    /// With an index for [`EnumInfo::at`](crate::EnumInfo::at), as for the flags.
    Enum(u16),
    Flags(u16),
    Flags64(u16),
    /// With its `VkObjectType`.
    Handle(i32),
    /// A 64-bit handle whose type is in the member with this index.
    AnyHandle(u8),
    /// With an index for [`Struct::at`].
    Nested(u16),
    /// A pointer to NUL-terminated text.
    Text,
    /// A callback, user data or a window-system object, which means nothing outside its process.
    HostPointer,
    SType,
    Next,
}

/// A number, or a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An element of `void` data.
    Byte,
    Char,
    U8,
    U16,
    U32,
    U64,
    I32,
    I64,
    F32,
    F64,
    Bool,
    Address,
}

/// How a member holds its elements. Small numbers are indices of other members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Value,
    /// A union, with the member that says which of its own is live.
    Selected(u8),
    /// A fixed array: its capacity, and the member that counts the elements in use.
    Array(u16, Option<u8>),
    Pointer(Length),
    /// A pointer to this many pointers.
    Pointers(Length),
}

/// Where the number of elements behind a pointer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    One,
    Fixed(u8),
    /// A member that is the count, or points to it.
    Count(u8),
    /// A member that counts bytes of 32-bit elements.
    Words(u8),
    /// A member that counts samples, each of which takes one bit.
    SampleMask(u8),
    /// A member of the struct that a member points to.
    Inside(u8, u8),
    /// The registry does not say.
    ByRule,
}

impl Struct {
    /// It panics for an index that the tables did not give.
    pub fn at(index: u16) -> &'static Self {
        &STRUCTS[usize::from(index)]
    }

    /// In order of name.
    pub fn all() -> &'static [Self] {
        &STRUCTS
    }

    /// `None` for a struct that is newer than the tables.
    pub fn index_of_s_type(s_type: vk::StructureType) -> Option<u16> {
        let row = BY_S_TYPE.binary_search_by_key(&s_type.as_raw(), |row| row.0).ok()?;
        Some(BY_S_TYPE[row].1)
    }

    /// The index for [`Struct::at`] of a name as in C, with `Vk`. `None` if the tables lack it.
    pub fn index_of_name(name: &str) -> Option<u16> {
        Some(STRUCTS.binary_search_by_key(&name, |info| info.name).ok()? as u16)
    }

    /// By its name in C.
    pub fn member(&self, name: &str) -> Option<&'static Member> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The index of the member of a union that this value of its selector makes live.
    pub fn selected_member(&self, selector: i32) -> Option<usize> {
        self.members.iter().position(|it| it.selection.contains(&selector))
    }
}

impl Type {
    /// The size of an element in memory.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Scalar(Scalar::Byte | Scalar::Char | Scalar::U8) => 1,
            Self::Scalar(Scalar::U16) => 2,
            Self::Scalar(Scalar::U32 | Scalar::I32 | Scalar::F32 | Scalar::Bool) => 4,
            Self::Enum(_) | Self::Flags(_) | Self::SType => 4,
            Self::Nested(index) => usize::from(Struct::at(index).size),
            _ => 8,
        }
    }

    /// See [`Struct::is_plain`].
    #[inline]
    pub fn is_plain(self) -> bool {
        match self {
            Self::Nested(index) => Struct::at(index).is_plain,
            Self::Text | Self::HostPointer | Self::SType | Self::Next => false,
            _ => true,
        }
    }

    /// See [`Struct::has_handles`].
    #[inline]
    pub fn has_handles(self) -> bool {
        match self {
            Self::Nested(index) => Struct::at(index).has_handles,
            Self::Handle(_) | Self::AnyHandle(_) | Self::Next => true,
            _ => false,
        }
    }
}

impl Member {
    pub(crate) const fn when(self, selection: &'static [i32]) -> Self {
        Self { selection, ..self }
    }
}

/// A struct of the bindings that has a row in the tables. Their sizes are compared at compile time.
pub trait Described: Copy + 'static {
    /// Its index for [`Struct::at`].
    const INDEX: u16;

    /// Its row in the tables.
    fn info() -> &'static Struct {
        Struct::at(Self::INDEX)
    }
}

macro_rules! described {
    ($($name:ident $index:literal $size:literal)*) => {
        $(impl crate::Described for vulkanalia::vk::$name {
            const INDEX: u16 = $index;
        })*
        const _: () = { $(assert!(size_of::<vulkanalia::vk::$name>() == $size);)* };
    };
}
pub(crate) use described;

pub(crate) const fn structure(
    name: &'static str,
    size: u16,
    s_type: Option<i32>,
    flags: u8,
    members: &'static [Member],
) -> Struct {
    Struct {
        name,
        size,
        s_type,
        is_plain: flags & 1 != 0,
        has_handles: flags & 2 != 0,
        is_union: flags & 4 != 0,
        members,
    }
}

pub(crate) const fn member(name: &'static str, offset: u16, ty: Type, shape: Shape, flags: u8) -> Member {
    Member {
        name,
        offset,
        ty,
        shape,
        is_output: flags & 1 != 0,
        is_optional: flags & 2 != 0,
        has_optional_handles: flags & 4 != 0,
        is_destroyed: flags & 8 != 0,
        selection: &[],
    }
}
