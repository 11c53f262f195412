//! Makes a scene from a seed.
//!
//! A software driver spends far longer compiling a pipeline than drawing with it. So a run of seeds is a family, which
//! shares its images and the part of its pipelines that is compiled, and the driver's cache serves all but the first.

mod avoidance;
mod draws;
mod driver_faults;
mod family;
mod frames;
mod passes;
mod transfers;
mod values;

pub use driver_faults::Device;
pub use family::FAMILY_SEEDS;
pub use frames::scene;
