//! A device's host-visible memory. What the program writes there goes into the capture, and what the GPU writes does
//! not: that would make a broken replay look right.
//!
//! Commands name most of what the GPU writes. The rest is whatever descriptors and addresses expose to shaders.

mod allocation;
mod exposure;
mod gpu_writes;
mod guards;
mod host_writes;
mod memory;
mod named_writes;
mod pages;
mod progress;
mod ranges;
pub mod refresher;
mod resources;
mod stores;
mod unrepeatable;
mod work;
mod write_records;

pub use self::memory::MappedMemory;
pub use self::pages::Backing;
pub use self::progress::SyncPoint;
pub use self::resources::ResourceInfo;
pub use self::stores::ShaderStores;
pub use self::work::Batch;
