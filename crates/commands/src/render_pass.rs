//! Render passes and framebuffers, as their create infos describe them.

use vkreel_codec::ids::{ImageViewId, RenderPassId};
use vkreel_codec::{List, Ref, id};
use vulkanalia::vk;

/// A render pass, made in either way.
#[derive(Clone, Debug)]
pub struct RenderPass {
    pub attachments: Vec<AttachmentDescription>,
    pub subpasses: Vec<SubpassDescription>,
}

/// One attachment of a render pass. Each pair is for colour or depth, and then for stencil.
#[derive(Clone, Copy, Debug)]
pub struct AttachmentDescription {
    pub format: vk::Format,
    pub samples: vk::SampleCountFlags,
    pub load_ops: [vk::AttachmentLoadOp; 2],
    pub store_ops: [vk::AttachmentStoreOp; 2],
    pub initial_layouts: [vk::ImageLayout; 2],
    pub final_layouts: [vk::ImageLayout; 2],
}

/// The attachments of one subpass, by their indices in the render pass. `None` stands for `ATTACHMENT_UNUSED`.
#[derive(Clone, Debug)]
pub struct SubpassDescription {
    pub colors: Vec<Option<usize>>,
    /// Empty, or parallel to the colours.
    pub resolves: Vec<Option<usize>>,
    pub inputs: Vec<Option<usize>>,
    pub depth_stencil: Option<usize>,
    pub depth_resolve: Option<usize>,
    pub stencil_resolve: Option<usize>,
    pub view_mask: u32,
}

/// The info is that of [`newest_form`](crate::newest_form).
impl From<Ref<'_, vk::RenderPassCreateInfo2>> for RenderPass {
    fn from(info: Ref<vk::RenderPassCreateInfo2>) -> Self {
        let mut subpasses = Vec::from_iter(info.list(|it| &it.subpasses).refs().map(SubpassDescription::new));
        if let Some(multiview) = info.find::<vk::RenderPassMultiviewCreateInfo>() {
            for (subpass, mask) in subpasses.iter_mut().zip(multiview.list(|it| &it.view_masks).iter()) {
                subpass.view_mask = *mask;
            }
        }
        let attachments = info
            .list(|it| &it.attachments)
            .refs()
            .map(AttachmentDescription::new)
            .collect();
        Self { attachments, subpasses }
    }
}

impl AttachmentDescription {
    fn new(it: Ref<vk::AttachmentDescription2>) -> Self {
        let stencil = it.find::<vk::AttachmentDescriptionStencilLayout>();
        Self {
            format: it.format,
            samples: it.samples,
            load_ops: [it.load_op, it.stencil_load_op],
            store_ops: [it.store_op, it.stencil_store_op],
            initial_layouts: [
                it.initial_layout,
                stencil.map_or(it.initial_layout, |own| own.stencil_initial_layout),
            ],
            final_layouts: [
                it.final_layout,
                stencil.map_or(it.final_layout, |own| own.stencil_final_layout),
            ],
        }
    }
}

impl SubpassDescription {
    fn new(it: Ref<vk::SubpassDescription2>) -> Self {
        let index = |it: Ref<vk::AttachmentReference2>| {
            (it.attachment != vk::ATTACHMENT_UNUSED).then_some(it.attachment as usize)
        };
        let indices = |references: List<vk::AttachmentReference2>| references.refs().map(index).collect();
        let resolve = it.find::<vk::SubpassDescriptionDepthStencilResolve>();
        let resolved = resolve
            .and_then(|it| it.get(|it| &it.depth_stencil_resolve_attachment))
            .and_then(index);
        Self {
            colors: indices(it.list(|it| &it.color_attachments)),
            resolves: indices(it.list(|it| &it.resolve_attachments)),
            inputs: indices(it.list(|it| &it.input_attachments)),
            depth_stencil: it.get(|it| &it.depth_stencil_attachment).and_then(index),
            depth_resolve: resolved.filter(|_| resolve.is_some_and(|it| !it.depth_resolve_mode.is_empty())),
            stencil_resolve: resolved.filter(|_| resolve.is_some_and(|it| !it.stencil_resolve_mode.is_empty())),
            view_mask: it.view_mask,
        }
    }

    /// The attachments that it draws to or reads.
    pub fn rendered(&self) -> impl Iterator<Item = usize> {
        self.colors
            .iter()
            .chain(&self.inputs)
            .chain([&self.depth_stencil])
            .flatten()
            .copied()
    }

    /// The attachments that its end resolves into.
    pub fn resolved(&self) -> impl Iterator<Item = usize> {
        let all = self.resolves.iter().chain([&self.depth_resolve, &self.stencil_resolve]);
        all.flatten().copied()
    }

    pub(crate) fn uses(&self, attachment: usize) -> bool {
        self.rendered().chain(self.resolved()).any(|used| used == attachment)
    }
}

/// A framebuffer.
#[derive(Clone, Debug)]
pub struct Framebuffer {
    pub render_pass: RenderPassId,
    /// None in an imageless framebuffer.
    pub attachments: Vec<ImageViewId>,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
}

impl From<Ref<'_, vk::FramebufferCreateInfo>> for Framebuffer {
    fn from(info: Ref<vk::FramebufferCreateInfo>) -> Self {
        Self {
            render_pass: id(info.render_pass),
            attachments: info.list(|it| &it.attachments).iter().copied().map(id).collect(),
            width: info.width,
            height: info.height,
            layers: info.layers,
        }
    }
}
