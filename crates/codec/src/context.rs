//! What the encoder has to be told about a call.

use std::ffi::c_void;

use vulkanalia::vk;

use crate::arena::stored_count;
use crate::{Arena, List};

/// The kinds of attachment that a subpass uses.
#[derive(Clone, Copy, Default)]
pub struct SubpassAttachments {
    pub color: bool,
    pub depth_stencil: bool,
}

/// What a call's own arguments do not say about them. The defaults suit arguments that lie in an [`Arena`].
pub trait Context {
    /// Whether the command buffer being begun is a secondary one.
    fn is_secondary(&self) -> bool {
        true
    }

    /// The kinds of attachment that a subpass uses, which decide what a pipeline ignores. By default both.
    fn subpass_attachments(&self, _render_pass: vk::RenderPass, _subpass: u32) -> SubpassAttachments {
        SubpassAttachments {
            color: true,
            depth_stencil: true,
        }
    }

    /// # Safety
    /// `data` is what a call with this template was given.
    unsafe fn template_writes<'a>(
        &self,
        _template: vk::DescriptorUpdateTemplate,
        data: *const c_void,
        _arena: &'a Arena,
    ) -> &'a [vk::WriteDescriptorSet] {
        // SAFETY: In an arena, template data is already a list of writes.
        unsafe { List::new(data.cast()).as_slice() }
    }

    /// The bytes that a copy from host memory to an image reads.
    ///
    /// # Safety
    /// The arguments are those of a valid call.
    unsafe fn host_copy_size(&self, _info: &vk::CopyMemoryToImageInfo, region: &vk::MemoryToImageCopy) -> usize {
        // SAFETY: The arena counted the bytes.
        unsafe { stored_count(region.host_pointer) }
    }

    /// Hears of a struct in an input's chain that the tables lack, and that is therefore left out.
    fn unknown_struct(&self, _s_type: vk::StructureType) {}
}

/// The context of calls that were decoded or built by vkreel, in which a pointer is null if it is ignored.
pub struct Decoded;

impl Context for Decoded {}
