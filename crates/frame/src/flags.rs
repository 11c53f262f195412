//! The kinds of action.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    pub fn of(flags: &[ActionFlag]) -> Self {
        Self(flags.iter().fold(0, |bits, flag| bits | 1 << *flag as u32))
    }

    pub fn has(self, flag: ActionFlag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    pub fn has_any(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn to_vec(self) -> Vec<ActionFlag> {
        ALL.iter().copied().filter(|flag| self.has(*flag)).collect()
    }

    pub(crate) fn add_if(&mut self, flag: ActionFlag, condition: bool) {
        self.0 |= u32::from(condition) << flag as u32;
    }
}

/// The flags that a command has whatever its arguments; none if it is not an action.
pub(crate) fn of_command(command: vkreel_schema::Command) -> ActionFlags {
    use ActionFlag::*;
    use vkreel_schema::Command as C;
    ActionFlags::of(match command {
        C::CmdDraw | C::CmdDrawMultiEXT => &[Drawcall],
        C::CmdDrawIndexed | C::CmdDrawMultiIndexedEXT => &[Drawcall, Indexed],
        C::CmdDrawIndirect | C::CmdDrawIndirectCount => &[Drawcall, Indirect],
        C::CmdDrawIndexedIndirect | C::CmdDrawIndexedIndirectCount => &[Drawcall, Indexed, Indirect],
        C::CmdDrawIndirectByteCountEXT => &[Drawcall, Indirect, Auto],
        C::CmdDrawMeshTasksEXT | C::CmdDrawMeshTasksNV => &[Drawcall, MeshDispatch],
        C::CmdDrawMeshTasksIndirectEXT
        | C::CmdDrawMeshTasksIndirectCountEXT
        | C::CmdDrawMeshTasksIndirectNV
        | C::CmdDrawMeshTasksIndirectCountNV => &[Drawcall, MeshDispatch, Indirect],
        C::CmdDispatch | C::CmdDispatchBase => &[Dispatch],
        C::CmdDispatchIndirect => &[Dispatch, Indirect],
        C::CmdTraceRaysKHR => &[DispatchRay],
        C::CmdTraceRaysIndirectKHR | C::CmdTraceRaysIndirect2KHR => &[DispatchRay, Indirect],
        C::CmdBuildAccelerationStructuresKHR => &[BuildAccStruct],
        C::CmdBuildAccelerationStructuresIndirectKHR => &[BuildAccStruct, Indirect],
        C::CmdClearColorImage => &[Clear, ClearColor],
        C::CmdClearDepthStencilImage => &[Clear, ClearDepthStencil],
        C::CmdClearAttachments | C::CmdFillBuffer => &[Clear],
        C::CmdCopyBuffer
        | C::CmdCopyBuffer2
        | C::CmdCopyImage
        | C::CmdCopyImage2
        | C::CmdCopyBufferToImage
        | C::CmdCopyBufferToImage2
        | C::CmdCopyImageToBuffer
        | C::CmdCopyImageToBuffer2
        | C::CmdUpdateBuffer
        | C::CmdCopyQueryPoolResults
        | C::CmdCopyAccelerationStructureKHR
        | C::CmdCopyAccelerationStructureToMemoryKHR
        | C::CmdCopyMemoryToAccelerationStructureKHR => &[Copy],
        // A blit is a copy, and RenderDoc calls it a resolve.
        C::CmdBlitImage | C::CmdBlitImage2 => &[Copy, Resolve],
        C::CmdResolveImage | C::CmdResolveImage2 => &[Resolve],
        C::CmdBeginRenderPass | C::CmdBeginRenderPass2 | C::CmdBeginRendering => &[PassBoundary, BeginPass],
        C::CmdNextSubpass | C::CmdNextSubpass2 => &[PassBoundary],
        C::CmdEndRenderPass | C::CmdEndRenderPass2 | C::CmdEndRendering | C::CmdEndRendering2KHR => {
            &[PassBoundary, EndPass]
        }
        C::CmdBeginDebugUtilsLabelEXT | C::CmdDebugMarkerBeginEXT | C::QueueBeginDebugUtilsLabelEXT => &[PushMarker],
        C::CmdEndDebugUtilsLabelEXT | C::CmdDebugMarkerEndEXT | C::QueueEndDebugUtilsLabelEXT => &[PopMarker],
        C::CmdInsertDebugUtilsLabelEXT | C::CmdDebugMarkerInsertEXT | C::QueueInsertDebugUtilsLabelEXT => &[SetMarker],
        C::CmdExecuteCommands | C::CmdExecuteGeneratedCommandsEXT => &[CmdList],
        C::QueueSubmit | C::QueueSubmit2 => &[CommandBufferBoundary],
        C::QueuePresentKHR => &[Present],
        _ if vkreel_state::is_draw(command) => &[Drawcall],
        _ => &[],
    })
}
