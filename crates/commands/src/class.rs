//! The kinds of command.

use vulkanalia::vk;

/// What kind of command it is, whatever its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Draw(DrawInput),
    Dispatch,
    TraceRays,
    /// It runs draws, dispatches or ray launches from a buffer. Its [layout](crate::CommandsLayout) tells which.
    ExecuteGenerated,
    /// It prepares such commands, in the driver's own form.
    PrepareGenerated,
    /// It builds acceleration structures.
    Build,
    /// It clears an image or fills a buffer, outside a pass.
    Clear,
    ClearAttachments,
    /// It copies from a resource, from queries or from its own arguments.
    Copy,
    Blit,
    Resolve,
    /// It writes a word when the work before it has reached a stage.
    WriteMarker,

    /// It begins a render pass or dynamic rendering.
    BeginPass,
    NextSubpass,
    EndPass,
    BeginQuery,
    EndQuery,
    /// It gives queries their results at once, as a timestamp does.
    WriteQueries,
    ResetQueries,
    BeginFeedback,
    EndFeedback,
    BeginCondition,
    EndCondition,

    Barrier,
    SetEvent,
    ResetEvent,
    WaitEvents,

    /// It binds a pipeline or shader objects.
    BindShaders,
    /// It binds descriptor sets, descriptor buffers or places in those.
    BindDescriptors,
    PushDescriptors,
    PushConstants,
    /// It binds vertex or index buffers.
    BindInputs,
    BindFeedbackBuffers,
    /// It sets state that a pipeline can hold instead.
    SetDynamicState(vk::DynamicState),
    /// It sets other state of a command buffer.
    SetState,

    BeginLabel,
    EndLabel,
    InsertLabel,
    /// It leaves a mark for another tool, and changes no result.
    Annotation,
    BeginCommandBuffer,
    EndCommandBuffer,
    ExecuteCommands,

    Submit,
    Present,
    BindSparse,
    BindMemory,
    /// The host copies texels, or changes a layout.
    HostTransfer,
    UpdateDescriptors,
    Create,
    /// It takes memory from a heap, or objects from a pool.
    Allocate,
    /// It returns objects that the program does not make, such as queues.
    Retrieve,
    Destroy,
    /// It returns other values, or waits until it can.
    Observe,
    /// Any other call on the host. It reaches the contents of no resource.
    Control,
    /// There is no rule for it, or the specification does not say what it reaches.
    Unknown,
}

/// What a draw makes its primitives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawInput {
    Vertices,
    Indices,
    /// As many vertices as transform feedback has written.
    FeedbackVertices,
    /// Workgroups of task, mesh or cluster shaders.
    Workgroups,
}

impl Class {
    /// Whether it gives the command buffer state for later draws and dispatches.
    pub const fn sets_state(self) -> bool {
        use Class::*;
        matches!(
            self,
            BindShaders | BindDescriptors | PushDescriptors | PushConstants | BindInputs
        ) || matches!(self, BindFeedbackBuffers | SetDynamicState(_) | SetState)
    }

    /// Whether it rasterises primitives.
    pub const fn is_draw(self) -> bool {
        matches!(self, Self::Draw(_))
    }

    /// The bind point whose shaders it runs. They reach whatever is bound there, which the call does not name.
    pub const fn bind_point(self) -> Option<vk::PipelineBindPoint> {
        match self {
            Self::Draw(_) => Some(vk::PipelineBindPoint::GRAPHICS),
            Self::Dispatch => Some(vk::PipelineBindPoint::COMPUTE),
            Self::TraceRays => Some(vk::PipelineBindPoint::RAY_TRACING_KHR),
            _ => None,
        }
    }

    /// Whether it moves or sets contents with no shader and no pass.
    pub const fn is_transfer(self) -> bool {
        matches!(
            self,
            Self::Clear | Self::Copy | Self::Blit | Self::Resolve | Self::WriteMarker | Self::HostTransfer
        )
    }

    /// Whether it begins or ends a subpass.
    pub const fn is_pass_boundary(self) -> bool {
        matches!(self, Self::BeginPass | Self::NextSubpass | Self::EndPass)
    }

    /// Whether the resources that it names are those of barriers.
    pub const fn is_synchronization(self) -> bool {
        matches!(
            self,
            Self::Barrier | Self::SetEvent | Self::ResetEvent | Self::WaitEvents
        )
    }

    /// Whether it only changes what later commands of its command buffer use.
    pub const fn is_state(self) -> bool {
        use Class::*;
        matches!(
            self,
            BindShaders | BindDescriptors | PushDescriptors | PushConstants | BindInputs
        ) || matches!(self, BindFeedbackBuffers | SetDynamicState(_) | SetState)
    }

    /// Whether it returns objects.
    pub const fn returns_objects(self) -> bool {
        matches!(self, Self::Create | Self::Allocate | Self::Retrieve)
    }

    /// Whether it has the text of a debug label.
    pub const fn has_label(self) -> bool {
        matches!(self, Self::BeginLabel | Self::InsertLabel)
    }

    /// Whether it is only there for tools.
    pub const fn is_annotation(self) -> bool {
        self.has_label() || matches!(self, Self::EndLabel | Self::Annotation)
    }
}
