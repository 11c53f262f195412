//! The ways in which an event can use a resource.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_commands::{AccessKind, Class};
use vkreel_shader::{AccessMode, Resource, ResourceKind};
use vulkanalia::vk;

/// A way of using a resource. A single descriptor counts if the shader's code refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ResourceUsageKind")]
pub enum Usage {
    VertexBuffer,
    IndexBuffer,
    Indirect,
    Condition,
    BindingTable,
    DescriptorBuffer,
    BuildInput,
    Constants,
    ShaderRead,
    ShaderWrite,
    ShaderReadWrite,
    Sampler,
    Shader,
    Pipeline,
    InputTarget,
    ColorTarget,
    DepthStencilTarget,
    StreamOut,
    CounterRead,
    CounterWrite,
    Clear,
    Discard,
    CopySrc,
    CopyDst,
    ResolveSrc,
    ResolveDst,
    HostRead,
    HostWrite,
    Build,
    BuildScratch,
    Barrier,
    Present,
}

impl Usage {
    /// Whether the contents can change.
    pub fn writes(self) -> bool {
        use Usage::*;
        matches!(
            self,
            ShaderWrite | ShaderReadWrite | ColorTarget | DepthStencilTarget | StreamOut | CounterWrite
        ) || matches!(
            self,
            Clear | Discard | CopyDst | ResolveDst | HostWrite | Build | BuildScratch
        )
    }

    /// Whether the contents are an input, other than to blending and the depth and stencil tests.
    pub fn reads(self) -> bool {
        use Usage::*;
        self == ShaderReadWrite || !(self.writes() || matches!(self, Sampler | Shader | Pipeline | Barrier))
    }

    /// Whether shaders use a resource in this way, through a descriptor or an address.
    pub fn is_by_shader(self) -> bool {
        use Usage::*;
        matches!(
            self,
            Constants | ShaderRead | ShaderWrite | ShaderReadWrite | Sampler | InputTarget
        )
    }

    /// Of a shader's access to a buffer or an image.
    pub fn of_mode(mode: AccessMode) -> Self {
        match mode {
            AccessMode { writes: false, .. } => Self::ShaderRead,
            AccessMode { reads: false, .. } => Self::ShaderWrite,
            _ => Self::ShaderReadWrite,
        }
    }

    /// Of a shader's resource, or of an element of it with a mode of its own.
    pub fn of_descriptor(resource: &Resource, mode: Option<AccessMode>) -> Self {
        let (reads, writes) = (resource.is_read, resource.is_written);
        match resource.kind {
            ResourceKind::UniformBuffer => Self::Constants,
            ResourceKind::InputAttachment => Self::InputTarget,
            _ => Self::of_mode(mode.unwrap_or(AccessMode { reads, writes })),
        }
    }

    /// The most that a shader can do through a descriptor.
    pub(crate) fn of_type(descriptor_type: vk::DescriptorType) -> Self {
        use vk::DescriptorType as Type;
        match descriptor_type {
            Type::SAMPLER => Self::Sampler,
            Type::UNIFORM_BUFFER => Self::Constants,
            Type::INPUT_ATTACHMENT => Self::InputTarget,
            Type::STORAGE_BUFFER | Type::STORAGE_IMAGE | Type::STORAGE_TEXEL_BUFFER => Self::ShaderReadWrite,
            _ => Self::ShaderRead,
        }
    }

    /// `None` for a load, which only keeps contents, and for what counts at the draws that it applies to.
    pub(crate) fn of(kind: AccessKind, class: Class) -> Option<Self> {
        use AccessKind as Kind;
        Some(match kind {
            Kind::IndirectRead | Kind::IndirectCountRead => Self::Indirect,
            Kind::BindingTableRead => Self::BindingTable,
            Kind::MaskRead => Self::ShaderRead,
            Kind::CounterRead => Self::CounterRead,
            Kind::CounterWrite => Self::CounterWrite,
            Kind::BuildInputRead | Kind::StructureRead if class == Class::Build => Self::BuildInput,
            Kind::StructureWrite if class == Class::Build => Self::Build,
            Kind::ScratchWrite => Self::BuildScratch,
            Kind::CopyRead | Kind::BlitRead | Kind::BuildInputRead | Kind::StructureRead | Kind::SerializedRead => {
                Self::CopySrc
            }
            Kind::CopyWrite | Kind::BlitWrite | Kind::UpdateWrite | Kind::StructureWrite | Kind::SerializedWrite => {
                Self::CopyDst
            }
            Kind::ResolveRead | Kind::AttachmentResolveRead => Self::ResolveSrc,
            Kind::ResolveWrite | Kind::AttachmentResolveWrite => Self::ResolveDst,
            Kind::ClearWrite | Kind::ColorClear | Kind::DepthStencilClear => Self::Clear,
            Kind::HostRead => Self::HostRead,
            Kind::HostWrite => Self::HostWrite,
            Kind::Discard | Kind::LayoutDiscard => Self::Discard,
            Kind::PresentRead => Self::Present,
            Kind::Barrier => Self::Barrier,
            Kind::ColorLoad | Kind::DepthStencilLoad | Kind::ConditionRead | Kind::FeedbackWrite => return None,
            Kind::QueryRead | Kind::QueryWrite | Kind::QueryReset | Kind::Unknown => return None,
        })
    }
}
