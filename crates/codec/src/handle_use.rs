//! What a call does with a handle.

use vkreel_schema::Member;
use vulkanalia::vk;

/// The type of a handle among a call's arguments, and what it is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleUse {
    pub object_type: vk::ObjectType,
    pub role: Role,
    /// The handle may be null, or Vulkan may ignore it.
    pub is_optional: bool,
}

/// What a call does with the object that a handle names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    /// The call returns it, whether it made the object or only found it.
    Output,
    Destroyed,
}

impl HandleUse {
    #[inline]
    pub(crate) fn new(object_type: i32, role: Role, is_optional: bool) -> Self {
        Self {
            object_type: vk::ObjectType::from_raw(object_type),
            role,
            is_optional,
        }
    }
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
