//! The attachments of a subpass, in one shape for render passes and for dynamic rendering.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::{Ref, clear_words};
use vkreel_schema::{Numeric, format_info};
use vkreel_state::{AttachmentUse, id};
use vulkanalia::vk;

use crate::values::{Named, Real};
use crate::{Objects, Rectangle};

/// An image, as an attachment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RenderTarget")]
pub struct Target {
    /// Its place among the subpass's colour or input attachments.
    pub slot: u32,
    pub resource_id: u64,
    pub name: String,
    pub view_id: u64,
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
    pub events: std::ops::Range<u32>,
    /// `None` under dynamic rendering.
    pub render_pass: Option<u64>,
    pub framebuffer: Option<u64>,
    pub render_area: Rectangle,
    pub view_mask: u32,
    /// Unused colour attachments are counted here, and left out of `colors`.
    pub color_slots: u32,
    pub colors: Vec<Target>,
    pub depth: Option<Target>,
    pub stencil: Option<Target>,
    /// Each has the slot of the colour attachment that is resolved into it.
    pub resolves: Vec<Target>,
    pub depth_stencil_resolve: Option<Target>,
    pub inputs: Vec<Target>,
}

/// What the beginning of a render pass says, which its later subpasses need.
pub(crate) struct BegunRenderPass {
    render_pass: u64,
    framebuffer: u64,
    render_area: Rectangle,
    views: Vec<u64>,
    clear_values: Vec<[u32; 4]>,
}

#[derive(Clone, Copy)]
struct Operations {
    aspect: vk::ImageAspectFlags,
    load: vk::AttachmentLoadOp,
    store: vk::AttachmentStoreOp,
    clear: [u32; 4],
}

impl Target {
    fn new(objects: &Objects, slot: usize, view_id: u64, operations: Operations) -> Option<Self> {
        let view = objects.image_view(view_id)?;
        let image = objects.image(view.image)?;
        let format = format_info(view.format);
        let extent = image.mip_extent(view.range.base_mip_level);
        let words = operations.clear;
        let clear_value = match operations.aspect {
            vk::ImageAspectFlags::DEPTH => format?.component('D').map(|_| vec![f32::from_bits(words[0]).into()])?,
            vk::ImageAspectFlags::STENCIL => format?.component('S').map(|_| vec![Real(words[1].into())])?,
            _ => Vec::from(
                words.map(|word| match format.and_then(|format| format.components.first()) {
                    Some(component) if component.numeric == Numeric::Uint => Real(word.into()),
                    Some(component) if component.numeric == Numeric::Sint => Real(word.cast_signed().into()),
                    _ => f32::from_bits(word).into(),
                }),
            ),
        };
        Some(Self {
            slot: slot as u32,
            resource_id: view.image,
            name: objects.name(view.image),
            view_id,
            format: Named(view.format),
            size: [extent.width, extent.height],
            samples: image.samples,
            mip: view.range.base_mip_level,
            layer: view.range.base_array_layer,
            layer_count: view.range.layer_count,
            load_op: Named(operations.load),
            store_op: Named(operations.store),
            clear_value: (operations.load == vk::AttachmentLoadOp::CLEAR).then_some(clear_value),
        })
    }
}

impl Subpass {
    /// The depth attachment or, without one, the stencil attachment.
    pub fn depth_or_stencil(&self) -> Option<&Target> {
        self.depth.as_ref().or(self.stencil.as_ref())
    }

    /// The colour attachments, and then depth or stencil.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.colors.iter().chain(self.depth_or_stencil())
    }

    pub(crate) fn of_rendering(info: Ref<vk::RenderingInfo>, objects: &Objects) -> Self {
        use vk::ImageAspectFlags as Aspect;
        let [is_resuming, is_suspending] =
            [vk::RenderingFlags::RESUMING, vk::RenderingFlags::SUSPENDING].map(|flag| info.flags.contains(flag));
        let target = |slot, attachment: Ref<vk::RenderingAttachmentInfo>, aspect| {
            let load = if is_resuming {
                vk::AttachmentLoadOp::LOAD
            } else {
                attachment.load_op
            };
            let store = if is_suspending {
                vk::AttachmentStoreOp::STORE
            } else {
                attachment.store_op
            };
            let clear = clear_words(attachment.field(|attachment| &attachment.clear_value));
            Target::new(
                objects,
                slot,
                id(attachment.image_view),
                Operations {
                    aspect,
                    load,
                    store,
                    clear,
                },
            )
        };
        let resolve = |slot, attachment: Ref<vk::RenderingAttachmentInfo>| {
            let load = vk::AttachmentLoadOp::DONT_CARE;
            let store = vk::AttachmentStoreOp::STORE;
            let operations = Operations {
                aspect: Aspect::COLOR,
                load,
                store,
                clear: [0; 4],
            };
            Target::new(objects, slot, id(attachment.resolve_image_view), operations)
                .filter(|_| !attachment.resolve_mode.is_empty() && !is_suspending)
        };
        let colors = info.list(|info| &info.color_attachments).refs().enumerate();
        let depth = info.get(|info| &info.depth_attachment);
        let stencil = info.get(|info| &info.stencil_attachment);
        Self {
            render_area: info.render_area.into(),
            view_mask: info.view_mask,
            color_slots: colors.len() as u32,
            colors: colors
                .clone()
                .filter_map(|(slot, color)| target(slot, color, Aspect::COLOR))
                .collect(),
            depth: depth.and_then(|depth| target(0, depth, Aspect::DEPTH)),
            stencil: stencil.and_then(|stencil| target(0, stencil, Aspect::STENCIL)),
            resolves: colors.filter_map(|(slot, color)| resolve(slot, color)).collect(),
            depth_stencil_resolve: depth
                .into_iter()
                .chain(stencil)
                .find_map(|attachment| resolve(0, attachment)),
            ..Self::default()
        }
    }
}

impl BegunRenderPass {
    pub fn new(info: Ref<vk::RenderPassBeginInfo>, objects: &Objects) -> Self {
        let framebuffer = id(info.framebuffer);
        let views = match info
            .find::<vk::RenderPassAttachmentBeginInfo>()
            .filter(|given| given.attachment_count > 0)
        {
            Some(given) => given.list(|given| &given.attachments).iter().copied().map(id).collect(),
            None => objects
                .framebuffer(framebuffer)
                .map(|it| it.attachments.clone())
                .unwrap_or_default(),
        };
        let clear_values = info.list(|info| &info.clear_values).refs().map(clear_words).collect();
        Self {
            render_pass: id(info.render_pass),
            framebuffer,
            render_area: info.render_area.into(),
            views,
            clear_values,
        }
    }

    pub fn subpass(&self, index: u32, objects: &Objects) -> Option<Subpass> {
        use vk::ImageAspectFlags as Aspect;
        let pass = objects.render_pass(self.render_pass)?;
        let (earlier, [described, later @ ..]) = pass.subpasses.split_at_checked(index as usize)? else {
            return None;
        };
        let target = |slot, used: &Option<AttachmentUse>, aspect| {
            let number = used.as_ref()?.attachment;
            let attachment = pass.attachments.get(number)?;
            let uses_it = |other: &vkreel_state::Subpass| {
                let lists = other.colors.iter().chain(&other.resolves).chain(&other.inputs);
                let mut all = lists
                    .chain([&other.depth_stencil, &other.depth_stencil_resolve])
                    .flatten();
                all.any(|used| used.attachment == number)
            };
            let (load, store) = match aspect {
                Aspect::STENCIL => (attachment.stencil_load_op, attachment.stencil_store_op),
                _ => (attachment.load_op, attachment.store_op),
            };
            let load = if earlier.iter().any(uses_it) {
                vk::AttachmentLoadOp::LOAD
            } else {
                load
            };
            let store = if later.iter().any(uses_it) {
                vk::AttachmentStoreOp::STORE
            } else {
                store
            };
            let clear = self.clear_values.get(number).copied().unwrap_or_default();
            Target::new(
                objects,
                slot,
                *self.views.get(number)?,
                Operations {
                    aspect,
                    load,
                    store,
                    clear,
                },
            )
        };
        let targets = |uses: &[Option<AttachmentUse>]| {
            uses.iter()
                .enumerate()
                .filter_map(|(slot, used)| target(slot, used, Aspect::COLOR))
                .collect()
        };
        Some(Subpass {
            index,
            render_pass: Some(self.render_pass),
            framebuffer: Some(self.framebuffer),
            render_area: self.render_area,
            view_mask: described.view_mask,
            color_slots: described.colors.len() as u32,
            colors: targets(&described.colors),
            depth: target(0, &described.depth_stencil, Aspect::DEPTH),
            stencil: target(0, &described.depth_stencil, Aspect::STENCIL),
            resolves: targets(&described.resolves),
            depth_stencil_resolve: target(0, &described.depth_stencil_resolve, Aspect::COLOR),
            inputs: targets(&described.inputs),
            ..Subpass::default()
        })
    }
}
