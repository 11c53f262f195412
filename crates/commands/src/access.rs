//! One read, write or discard by a command.

use vkreel_codec::ids::QueryPoolId;
use vulkanalia::vk::{AccessFlags2, PipelineStageFlags2};

use crate::parts::{Bytes, Part, Rows, Texels};

/// One way in which a command reaches one part.
#[derive(Clone, Debug, PartialEq)]
pub struct Access<'a> {
    pub kind: AccessKind,
    pub part: Part,
    /// It reaches all of the part. Otherwise it reaches no more than that, and perhaps nothing.
    pub is_exact: bool,
    /// What a write leaves there.
    pub source: Source<'a>,
}

/// What an access does to contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    ReadWrite,
    /// It leaves them undefined.
    Discard,
    /// It orders other accesses, or changes a layout or an owner, and keeps them.
    Order,
}

impl Mode {
    /// Whether the contents matter to it.
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    /// Whether it stores contents.
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

/// Where written contents come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source<'a> {
    /// Only running the command tells, or nothing is written.
    Computed,
    Bytes(Bytes),
    Texels(Texels),
    /// One word, repeated.
    Word(u32),
    /// Data among the call's arguments.
    Data(&'a [u8], Rows),
    /// The results of queries. Unless they are awaited, it is chance which of them are ready.
    Queries {
        pool: QueryPoolId,
        is_awaited: bool,
    },
    /// Data in the driver's own layout.
    Driver,
}

macro_rules! access_kinds {
    ($($(#[$doc:meta])* $name:ident: $mode:ident, $($stage:ident)|+, $($mask:ident)|+;)*) => {
        /// The part that a resource plays in a command.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AccessKind { $($(#[$doc])* $name),* }

        impl AccessKind {
            /// What it does to the contents.
            pub fn mode(self) -> Mode {
                match self { $(Self::$name => Mode::$mode),* }
            }

            /// The stages and the access flags with which a barrier names it.
            pub fn scope(self) -> (PipelineStageFlags2, AccessFlags2) {
                match self { $(Self::$name => ($(PipelineStageFlags2::$stage)|+, $(AccessFlags2::$mask)|+)),* }
            }
        }
    };
}

access_kinds! {
    IndirectRead: Read, DRAW_INDIRECT, INDIRECT_COMMAND_READ;
    /// The number of indirect draws.
    IndirectCountRead: Read, DRAW_INDIRECT, INDIRECT_COMMAND_READ;
    BindingTableRead: Read, RAY_TRACING_SHADER_KHR, SHADER_BINDING_TABLE_READ_KHR;
    ConditionRead: Read, CONDITIONAL_RENDERING_EXT, CONDITIONAL_RENDERING_READ_EXT;
    /// By the draws or rays that follow, for their shading rate or their invocation mask.
    MaskRead: Read, FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | INVOCATION_MASK_HUAWEI, MEMORY_READ;
    /// By the draws that follow, while transform feedback is active.
    FeedbackWrite: Write, TRANSFORM_FEEDBACK_EXT, TRANSFORM_FEEDBACK_WRITE_EXT;
    CounterRead: Read, DRAW_INDIRECT | TRANSFORM_FEEDBACK_EXT, TRANSFORM_FEEDBACK_COUNTER_READ_EXT;
    CounterWrite: Write, TRANSFORM_FEEDBACK_EXT, TRANSFORM_FEEDBACK_COUNTER_WRITE_EXT;

    CopyRead: Read, COPY, TRANSFER_READ;
    CopyWrite: Write, COPY, TRANSFER_WRITE;
    BlitRead: Read, BLIT, TRANSFER_READ;
    BlitWrite: Write, BLIT, TRANSFER_WRITE;
    ResolveRead: Read, RESOLVE, TRANSFER_READ;
    ResolveWrite: Write, RESOLVE, TRANSFER_WRITE;
    ClearWrite: Write, CLEAR, TRANSFER_WRITE;
    /// A word or some bytes from the command's own arguments.
    UpdateWrite: Write, CLEAR, TRANSFER_WRITE;
    HostRead: Read, HOST, HOST_READ;
    HostWrite: Write, HOST, HOST_WRITE;

    ColorLoad: Read, COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_READ;
    ColorClear: Write, COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_WRITE;
    DepthStencilLoad: Read, EARLY_FRAGMENT_TESTS, DEPTH_STENCIL_ATTACHMENT_READ;
    DepthStencilClear: Write, EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS, DEPTH_STENCIL_ATTACHMENT_WRITE;
    AttachmentResolveRead: Read, COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_READ;
    AttachmentResolveWrite: Write, COLOR_ATTACHMENT_OUTPUT, COLOR_ATTACHMENT_WRITE;
    /// By a load or a store operation.
    Discard: Discard, ALL_GRAPHICS, COLOR_ATTACHMENT_WRITE | DEPTH_STENCIL_ATTACHMENT_WRITE;
    /// By a change of layout from `UNDEFINED`.
    LayoutDiscard: Discard, ALL_COMMANDS, MEMORY_WRITE;

    BuildInputRead: Read, ACCELERATION_STRUCTURE_BUILD_KHR, SHADER_READ;
    StructureRead: Read, ACCELERATION_STRUCTURE_BUILD_KHR, ACCELERATION_STRUCTURE_READ_KHR;
    StructureWrite: Write, ACCELERATION_STRUCTURE_BUILD_KHR, ACCELERATION_STRUCTURE_WRITE_KHR;
    /// What was there before does not matter.
    ScratchWrite: Write, ACCELERATION_STRUCTURE_BUILD_KHR, ACCELERATION_STRUCTURE_READ_KHR | ACCELERATION_STRUCTURE_WRITE_KHR;
    SerializedRead: Read, ACCELERATION_STRUCTURE_BUILD_KHR, TRANSFER_READ;
    SerializedWrite: Write, ACCELERATION_STRUCTURE_BUILD_KHR, TRANSFER_WRITE;

    QueryRead: Read, COPY, NONE;
    QueryWrite: Write, ALL_COMMANDS, NONE;
    QueryReset: Discard, ALL_COMMANDS, NONE;
    PresentRead: Read, NONE, NONE;
    Barrier: Order, NONE, NONE;
    Unknown: ReadWrite, ALL_COMMANDS, MEMORY_READ | MEMORY_WRITE;
}

impl<'a> Access<'a> {
    /// An exact one, with no known source.
    pub(crate) fn new(kind: AccessKind, part: Part) -> Self {
        Self {
            kind,
            is_exact: part != Part::Unknown,
            part,
            source: Source::Computed,
        }
    }

    pub(crate) fn of(&mut self, source: Source<'a>) -> &mut Self {
        self.source = source;
        self
    }

    pub(crate) fn at_most(&mut self) -> &mut Self {
        self.exact_if(false)
    }

    pub(crate) fn exact_if(&mut self, is_exact: bool) -> &mut Self {
        self.is_exact &= is_exact;
        self
    }
}
