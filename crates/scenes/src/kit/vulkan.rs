//! The Vulkan bindings, with short names for the enumerations that every program spells out.

pub use anyhow::{Context, Result, bail, ensure};
pub use vulkanalia::prelude::v1_3::*;
pub use vulkanalia::vk::{
    BufferUsageFlags as BufferUsage, DescriptorType, Format, ImageLayout as Layout, ImageUsageFlags as ImageUsage,
};
