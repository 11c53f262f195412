//! The small types that arguments and results are made of.

mod array;
mod names;
mod real;
mod resource;

pub use array::{Array, Element, ElementType};
pub use names::{Flags, Named, VulkanType, parse_format};
pub use real::{Real, Rgba};
pub use resource::ResourceRef;
