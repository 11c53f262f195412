//! What the rules ask about the objects that a call names.

use vkreel_codec::ids::{
    BufferId, CommandsLayoutId, FramebufferId, ImageId, ImageViewId, QueryPoolId, RenderPassId, SwapchainId,
};

use crate::builds::Build;
use crate::generated::CommandsLayout;
use crate::render_pass::{Framebuffer, RenderPass};
use crate::resources::{BufferInfo, ImageInfo, ImageView, QueryPoolInfo};

/// A caller answers what it can. Where it cannot, an access is wider than the real one and marked as inexact, or its
/// part is unknown.
pub trait Objects {
    /// How a buffer was made; `None` if the caller does not know.
    fn buffer_info(&self, _buffer: BufferId) -> Option<&BufferInfo> {
        None
    }

    /// How an image was made; `None` if the caller does not know.
    fn image_info(&self, _image: ImageId) -> Option<&ImageInfo> {
        None
    }

    /// The image and the part of it that a view shows; `None` if the caller does not know.
    fn image_view_info(&self, _view: ImageViewId) -> Option<&ImageView> {
        None
    }

    /// How a query pool was made; `None` if the caller does not know.
    fn query_pool_info(&self, _pool: QueryPoolId) -> Option<&QueryPoolInfo> {
        None
    }

    /// A render pass's attachments and subpasses; `None` if the caller does not know.
    fn render_pass_info(&self, _pass: RenderPassId) -> Option<&RenderPass> {
        None
    }

    /// A framebuffer's attachments; `None` if the caller does not know.
    fn framebuffer_info(&self, _framebuffer: FramebufferId) -> Option<&Framebuffer> {
        None
    }

    /// What the sequences of generated commands hold; `None` if the caller does not know.
    fn commands_layout_info(&self, _layout: CommandsLayoutId) -> Option<&CommandsLayout> {
        None
    }

    /// The image that an index into a swapchain means; `None` if the caller does not know.
    fn swapchain_image(&self, _swapchain: SwapchainId, _index: u32) -> Option<ImageId> {
        None
    }

    /// The bytes of scratch memory that a build takes, which only a driver knows.
    fn scratch_size(&self, _build: &Build) -> Option<u64> {
        None
    }
}

/// For a caller that only wants to know which resources a transfer names, and how.
pub struct NoObjects;

impl Objects for NoObjects {}
