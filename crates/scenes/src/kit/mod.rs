//! Helpers that keep a Vulkan program short.
//!
//! A [`Gpu`] dereferences to the `vulkanalia` device and every wrapper shows its handles, so a raw call is always one
//! line away. The kit fills in structures and destroys objects. It does not check valid usage: the tests do, by running
//! every program under the validation layer.

mod buffer;
mod commands;
mod descriptors;
mod gpu;
mod graphics;
mod image;
mod needs;
mod objects;
mod pass;
mod pipeline;
mod submit;

pub use buffer::{Buffer, Memory};
pub use commands::{Commands, FRAME_END_LABEL};
pub use descriptors::Descriptor;
pub use gpu::{Gpu, Queue};
pub use graphics::{Blend, GraphicsSpec};
pub use image::{Image, ImageSpec};
pub use needs::{CoreFeatures, Needs, Unsupported};
pub use objects::Object;
pub use pass::Pass;
pub use pipeline::{PUSH_CONSTANT_BYTES, Pipeline, Shader};

/// Embeds the compiled form of a GLSL file, given by its path in `shaders/`.
macro_rules! shader {
    ($path:literal) => {
        $crate::kit::Shader {
            path: $path,
            spirv: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/spirv/", $path, ".spv")),
        }
    };
}
pub(crate) use shader;

/// The Vulkan bindings, with short names for the enumerations that every program spells out.
pub mod vulkan {
    pub use anyhow::{Context, Result, bail, ensure};
    pub use vulkanalia::prelude::v1_3::*;
    pub use vulkanalia::vk::{
        BufferUsageFlags as BufferUsage, DescriptorType, Format, ImageLayout as Layout, ImageUsageFlags as ImageUsage,
    };
}
