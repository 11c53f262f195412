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
pub mod vulkan;

pub use buffer::{Buffer, Memory};
pub use commands::{Commands, FRAME_END_LABEL};
pub use descriptors::Descriptor;
pub use gpu::{Gpu, Queue};
pub use graphics::{Blend, GraphicsSpec};
pub use image::{Image, ImageSpec};
pub use needs::{CoreFeatures, Needs, Unsupported};
pub use objects::Object;
pub use pass::Pass;
pub(crate) use pipeline::shader;
pub use pipeline::{PUSH_CONSTANT_BYTES, Pipeline, Shader};
