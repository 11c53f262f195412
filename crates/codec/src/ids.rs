//! The numbers by which a capture knows objects and events.

use vulkanalia::vk;

pub type ObjectId = u64;
pub type BufferId = u64;
pub type DeviceId = u64;
pub type FramebufferId = u64;
pub type ImageId = u64;
pub type ImageViewId = u64;
pub type MemoryId = u64;
pub type QueryPoolId = u64;
pub type RenderPassId = u64;
pub type StructureId = u64;
pub type SwapchainId = u64;

/// The id in a handle of a decoded call.
#[inline]
pub fn id<H: vk::Handle<Repr: TryInto<u64>>>(handle: H) -> u64 {
    handle.as_raw().try_into().unwrap_or(0)
}
