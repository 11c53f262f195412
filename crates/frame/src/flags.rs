//! The kinds of action.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_commands::{Class, DrawInput};

macro_rules! action_flags {
    ($($name:ident)*) => {
        /// What an action does. The names are those of RenderDoc's `ActionFlags`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub enum ActionFlag { $($name),* }

        const ALL: &[ActionFlag] = &[$(ActionFlag::$name),*];
    };
}

action_flags! {
    Clear Drawcall Dispatch MeshDispatch CmdList SetMarker PushMarker PopMarker Present MultiAction Copy Resolve GenMips
    PassBoundary DispatchRay BuildAccStruct Indexed Instanced Auto Indirect ClearColor ClearDepthStencil BeginPass
    EndPass CommandBufferBoundary
}

/// A set of [`ActionFlag`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ActionFlags(u32);

impl ActionFlags {
    /// The set of these.
    pub fn of(flags: &[ActionFlag]) -> Self {
        Self(flags.iter().fold(0, |bits, flag| bits | 1 << *flag as u32))
    }

    /// Whether this one is in the set.
    pub fn has(self, flag: ActionFlag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    /// Whether the sets share one.
    pub fn has_any(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In RenderDoc's order.
    pub fn to_vec(self) -> Vec<ActionFlag> {
        ALL.iter().copied().filter(|flag| self.has(*flag)).collect()
    }

    pub(crate) fn add_if(&mut self, flag: ActionFlag, condition: bool) {
        self.0 |= u32::from(condition) << flag as u32;
    }
}

/// The flags that a command has whatever its arguments; none if it is not an action.
pub(crate) fn of_class(class: Class) -> ActionFlags {
    use ActionFlag::*;
    ActionFlags::of(match class {
        Class::Draw(DrawInput::Vertices) => &[Drawcall],
        Class::Draw(DrawInput::Indices) => &[Drawcall, Indexed],
        Class::Draw(DrawInput::FeedbackVertices) => &[Drawcall, Auto],
        Class::Draw(DrawInput::Workgroups) => &[Drawcall, MeshDispatch],
        Class::Dispatch => &[Dispatch],
        Class::TraceRays => &[DispatchRay],
        Class::Build => &[BuildAccStruct],
        Class::Clear | Class::ClearAttachments => &[Clear],
        Class::Copy => &[Copy],
        // A blit is a copy, and RenderDoc calls it a resolve.
        Class::Blit => &[Copy, Resolve],
        Class::Resolve => &[Resolve],
        Class::BeginPass => &[PassBoundary, BeginPass],
        Class::NextSubpass => &[PassBoundary],
        Class::EndPass => &[PassBoundary, EndPass],
        Class::BeginLabel => &[PushMarker],
        Class::EndLabel => &[PopMarker],
        Class::InsertLabel => &[SetMarker],
        Class::ExecuteCommands => &[CmdList],
        Class::Submit => &[CommandBufferBoundary],
        Class::Present => &[Present],
        _ => &[],
    })
}
