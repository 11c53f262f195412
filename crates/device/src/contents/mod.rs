//! Saves and restores the contents of buffers and images. Images travel as tightly packed texels of one aspect and
//! sample, never as raw memory, so that they mean the same on every GPU.
//!
//! Every `unsafe` method here asks the same of its caller: the resources belong to the device, are bound to memory,
//! were made with the [patches](crate::patch), are as described, and live until [`Transfers::finish`]; no other
//! thread uses the queues; and no work on another queue uses the resources.

mod handovers;
mod parts;
mod queries;
mod raw_memory;
mod read;
mod sample_copier;
mod samples;
mod snapshot;
#[cfg(test)]
mod tests;
mod transfers;
mod write;

pub use handovers::{Release, ReleasedPart};
pub use parts::{ImageInfo, ImagePart, ImageUse, twin_info};
pub use queries::{available_values, query_results};
pub use raw_memory::{MemoryInfo, RawBuffer};
pub use read::Source;
pub use snapshot::Snapshot;
pub use transfers::Transfers;
