//! Render passes and framebuffers, in one shape for both ways of making them.

use vkreel_codec::{List, Ref};
use vulkanalia::vk;

use crate::id;

#[derive(Clone, Debug)]
pub struct RenderPass {
    pub attachments: Vec<Attachment>,
    pub subpasses: Vec<Subpass>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub format: vk::Format,
    pub samples: vk::SampleCountFlags,
    pub load_op: vk::AttachmentLoadOp,
    pub store_op: vk::AttachmentStoreOp,
    pub stencil_load_op: vk::AttachmentLoadOp,
    pub stencil_store_op: vk::AttachmentStoreOp,
    pub initial_layout: vk::ImageLayout,
    pub final_layout: vk::ImageLayout,
    pub stencil_final_layout: vk::ImageLayout,
}

/// An attachment that a subpass uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttachmentUse {
    pub attachment: usize,
    pub layout: vk::ImageLayout,
}

/// `None` stands for `ATTACHMENT_UNUSED`.
#[derive(Clone, Debug)]
pub struct Subpass {
    pub colors: Vec<Option<AttachmentUse>>,
    /// Empty, or parallel to the colours.
    pub resolves: Vec<Option<AttachmentUse>>,
    pub inputs: Vec<Option<AttachmentUse>>,
    pub depth_stencil: Option<AttachmentUse>,
    pub depth_stencil_resolve: Option<AttachmentUse>,
    pub view_mask: u32,
}

#[derive(Clone, Debug)]
pub struct Framebuffer {
    pub render_pass: u64,
    /// Image views; none in an imageless framebuffer.
    pub attachments: Vec<u64>,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
}

impl Framebuffer {
    pub(crate) fn new(info: Ref<vk::FramebufferCreateInfo>) -> Self {
        let attachments = info.list(|info| &info.attachments).iter().copied().map(id).collect();
        let vk::FramebufferCreateInfo {
            width, height, layers, ..
        } = *info;
        Self {
            render_pass: id(info.render_pass),
            attachments,
            width,
            height,
            layers,
        }
    }
}

fn attachment_use(attachment: u32, layout: vk::ImageLayout) -> Option<AttachmentUse> {
    (attachment != vk::ATTACHMENT_UNUSED).then_some(AttachmentUse {
        attachment: attachment as usize,
        layout,
    })
}

/// The members that both versions of the create info spell alike.
macro_rules! common_parts {
    ($info:ident, $reference:ty) => {{
        let uses = |references: List<$reference>| -> Vec<_> {
            references
                .iter()
                .map(|reference| attachment_use(reference.attachment, reference.layout))
                .collect()
        };
        let attachments = $info
            .list(|info| &info.attachments)
            .refs()
            .map(|attachment| Attachment {
                format: attachment.format,
                samples: attachment.samples,
                load_op: attachment.load_op,
                store_op: attachment.store_op,
                stencil_load_op: attachment.stencil_load_op,
                stencil_store_op: attachment.stencil_store_op,
                initial_layout: attachment.initial_layout,
                final_layout: attachment.final_layout,
                stencil_final_layout: attachment
                    .find::<vk::AttachmentDescriptionStencilLayout>()
                    .map_or(attachment.final_layout, |stencil| stencil.stencil_final_layout),
            });
        let subpasses = $info.list(|info| &info.subpasses).refs().map(|subpass| Subpass {
            colors: uses(subpass.list(|subpass| &subpass.color_attachments)),
            resolves: uses(subpass.list(|subpass| &subpass.resolve_attachments)),
            inputs: uses(subpass.list(|subpass| &subpass.input_attachments)),
            depth_stencil: uses(subpass.list(|subpass| &subpass.depth_stencil_attachment))
                .pop()
                .flatten(),
            depth_stencil_resolve: subpass
                .find::<vk::SubpassDescriptionDepthStencilResolve>()
                .and_then(|resolve| resolve.get(|resolve| &resolve.depth_stencil_resolve_attachment))
                .and_then(|reference| attachment_use(reference.attachment, reference.layout)),
            view_mask: 0,
        });
        RenderPass {
            attachments: attachments.collect(),
            subpasses: subpasses.collect(),
        }
    }};
}

impl RenderPass {
    pub(crate) fn from_first_version(info: Ref<vk::RenderPassCreateInfo>) -> Self {
        let mut pass = common_parts!(info, vk::AttachmentReference);
        if let Some(multiview) = info.find::<vk::RenderPassMultiviewCreateInfo>() {
            for (subpass, mask) in pass
                .subpasses
                .iter_mut()
                .zip(multiview.list(|info| &info.view_masks).iter())
            {
                subpass.view_mask = *mask;
            }
        }
        pass
    }

    pub(crate) fn from_second_version(info: Ref<vk::RenderPassCreateInfo2>) -> Self {
        let mut pass = common_parts!(info, vk::AttachmentReference2);
        for (subpass, described) in pass.subpasses.iter_mut().zip(info.list(|info| &info.subpasses).iter()) {
            subpass.view_mask = described.view_mask;
        }
        pass
    }
}
