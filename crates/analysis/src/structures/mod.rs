//! Acceleration structures, from the inputs that the replay has kept of their builds.

mod choice;
mod contents;
mod geometry;
mod gltf;
mod meshes;
mod scene;

pub use self::choice::StructureChoice;
pub(crate) use self::choice::top_levels;
pub use self::contents::*;
pub(crate) use self::geometry::{Crossing, EDGE_TOLERANCE, Line, point};
pub use self::meshes::*;
pub(crate) use self::scene::{PlacedInstance, Scene};
#[cfg(test)]
pub(crate) use self::{geometry::Bounds, geometry::Shapes, scene::BottomLevel};
