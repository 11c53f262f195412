//! The small types that state is described with, in arguments and results alike.

mod names;
mod real;
mod resource;

pub use names::{Flags, Named, VulkanType, parse_format};
pub use real::{Real, Rgba};
pub use resource::ResourceRef;
