//! Passes, subpasses and their attachments, as answers show them.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{FramebufferId, ImageId, ImageViewId, RenderPassId};
use vkreel_commands::Attachment;
use vkreel_schema::{Numeric, format_info};
use vulkanalia::vk;

use crate::fixed::Rectangle;
use crate::objects::Objects;
use crate::values::{Named, Real};

/// An image, as an attachment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RenderTarget {
    /// Its place among the subpass's colour or input attachments.
    pub slot: u32,
    pub resource_id: ImageId,
    pub name: String,
    pub view_id: ImageViewId,
    /// The view's.
    pub format: Named<vk::Format>,
    /// Of the mip level.
    pub size: [u32; 2],
    pub samples: u32,
    pub mip: u32,
    /// The first array layer, or slice of a 3D image.
    pub layer: u32,
    pub layer_count: u32,
    /// `LOAD` unless the subpass is the first to use it.
    pub load_op: Named<vk::AttachmentLoadOp>,
    /// `STORE` unless the subpass is the last to use it.
    pub store_op: Named<vk::AttachmentStoreOp>,
    /// Four channels, or the depth or the stencil value, where the subpass clears it.
    pub clear_value: Option<Vec<Real>>,
}

/// One subpass, or one stretch of dynamic rendering.
#[derive(Clone, Debug, Default)]
pub struct Subpass {
    /// An index in [`FrameModel::passes`](crate::FrameModel::passes).
    pub pass: usize,
    /// Its number in its render pass.
    pub index: u32,
    /// The positions of its events, from the one that begins it.
    pub events: Range<u32>,
    /// The position of the event that ends it, which is the first of the next subpass if there is one.
    pub(crate) end: u32,
    /// What the fields below are made from.
    pub attachments: vkreel_commands::Subpass,
    /// `None` under dynamic rendering.
    pub render_pass: Option<RenderPassId>,
    pub framebuffer: Option<FramebufferId>,
    pub render_area: Rectangle,
    pub view_mask: u32,
    /// Unused colour attachments are counted here, and left out of `colors`.
    pub color_slots: u32,
    pub colors: Vec<RenderTarget>,
    pub depth: Option<RenderTarget>,
    pub stencil: Option<RenderTarget>,
    /// Each has the slot of the colour attachment that is resolved into it.
    pub resolves: Vec<RenderTarget>,
    pub depth_stencil_resolve: Option<RenderTarget>,
    pub inputs: Vec<RenderTarget>,
}

/// The work of a pass: a render pass, or a run of dispatches, ray launches or transfers outside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PassKind {
    Render,
    Compute,
    RayTracing,
    Transfer,
}

/// Rendering that is suspended and resumed is one pass.
#[derive(Clone, Debug)]
pub struct Pass {
    pub kind: PassKind,
    /// From the label around it or, failing that, from its targets.
    pub name: String,
    /// Indices in [`FrameModel::actions`](crate::FrameModel::actions); never empty.
    pub actions: Range<usize>,
    /// Indices in [`FrameModel::subpasses`](crate::FrameModel::subpasses).
    pub subpasses: Range<usize>,
}

impl Pass {
    pub(crate) fn new(kind: PassKind, first_action: usize, subpasses: Range<usize>) -> Self {
        Self {
            kind,
            name: String::new(),
            actions: first_action..first_action + 1,
            subpasses,
        }
    }
}

impl RenderTarget {
    fn new(attachment: &Attachment, objects: &Objects) -> Option<Self> {
        let image = objects.image(attachment.image)?;
        let extent = image.mip_extent(attachment.mip);
        let words = attachment.clear_value;
        let numeric = format_info(attachment.format).and_then(|format| Some(format.components.first()?.numeric));
        let clear_value = || match (attachment.aspect, numeric) {
            (vk::ImageAspectFlags::DEPTH, _) => vec![f32::from_bits(words[0]).into()],
            (vk::ImageAspectFlags::STENCIL, _) => vec![Real(words[1].into())],
            (_, Some(Numeric::Uint)) => words.map(|word| Real(word.into())).into(),
            (_, Some(Numeric::Sint)) => words.map(|word| Real(word.cast_signed().into())).into(),
            _ => words.map(|word| f32::from_bits(word).into()).into(),
        };
        Some(Self {
            slot: attachment.slot,
            resource_id: attachment.image,
            name: objects.name(attachment.image),
            view_id: attachment.view,
            format: Named(attachment.format),
            size: [extent.width, extent.height],
            samples: image.samples,
            mip: attachment.mip,
            layer: attachment.layers.start,
            layer_count: attachment.layers.len() as u32,
            load_op: Named(attachment.load_op),
            store_op: Named(attachment.store_op),
            clear_value: (attachment.load_op == vk::AttachmentLoadOp::CLEAR).then(clear_value),
        })
    }
}

impl Subpass {
    /// It begins at `position`, and has no other event yet.
    pub(crate) fn new(attachments: vkreel_commands::Subpass, pass: usize, position: u32, objects: &Objects) -> Self {
        let target = |attachment: &Attachment| RenderTarget::new(attachment, objects);
        let is_color = |attachment: &&Attachment| attachment.aspect == vk::ImageAspectFlags::COLOR;
        let mut inputs = Vec::from_iter(attachments.inputs.iter().filter_map(target));
        inputs.dedup_by_key(|input| input.slot);
        Self {
            pass,
            index: attachments.index,
            events: position..position + 1,
            end: u32::MAX,
            render_pass: attachments.render_pass(),
            framebuffer: attachments.framebuffer(),
            render_area: attachments.render_area.into(),
            view_mask: attachments.view_mask,
            color_slots: attachments.color_slots,
            colors: attachments.colors.iter().filter_map(target).collect(),
            depth: attachments.depth.as_ref().and_then(target),
            stencil: attachments.stencil.as_ref().and_then(target),
            resolves: attachments
                .resolves
                .iter()
                .filter(is_color)
                .filter_map(target)
                .collect(),
            depth_stencil_resolve: attachments.resolves.iter().find(|it| !is_color(it)).and_then(target),
            inputs,
            attachments,
        }
    }

    /// The depth attachment or, without one, the stencil attachment.
    pub fn depth_or_stencil(&self) -> Option<&RenderTarget> {
        self.depth.as_ref().or(self.stencil.as_ref())
    }

    /// The colour attachments, and then depth or stencil.
    pub fn targets(&self) -> impl Iterator<Item = &RenderTarget> {
        self.colors.iter().chain(self.depth_or_stencil())
    }
}
