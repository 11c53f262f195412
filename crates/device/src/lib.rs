//! Moves contents in and out of a GPU.
#![allow(unsafe_code)]

mod commands;
mod descriptor_data;
mod error;
mod formats;
mod gpu;
mod handle_swap;
mod host_copy;
mod kept_inputs;
mod kernel;
mod open;
mod overlay;
mod readback;
mod resources;
mod validation;

pub use commands::{Commands, Semaphores, full_barrier, transition};
pub use descriptor_data::{DataSizes, Describable, DescriptorData, descriptor_sizes};
pub use error::DeviceError;
pub use formats::barrier_aspects;
pub use gpu::{Gpu, Queue};
pub use handle_swap::{GroupHandle, HandleSwap};
pub use host_copy::read_on_host;
pub use kept_inputs::{InputKeeper, Kept, KeptInputs, StructureChange};
pub use kernel::Kernel;
pub use open::{GpuChoice, InstanceOptions, Vulkan};
pub use overlay::Overlays;
pub use readback::{Picture, Readback};
pub use resources::{HostBuffer, OwnedBuffer, OwnedImage};
pub use validation::{ValidationError, ValidationLog};
pub use vkreel_platform::memory as host_memory;

pub mod contents;
pub mod installed;
pub mod patch;
pub mod split_barriers;
