//! The attachments of a subpass, in one shape for render passes and for dynamic rendering.

use std::ops::Range;
use std::sync::Arc;

use vkreel_codec::ids::{FramebufferId, ImageId, ImageViewId, RenderPassId};
use vkreel_codec::{Arena, Call, Ref, id, match_call};
use vkreel_schema::format_info;
use vulkanalia::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, Handle, ImageAspectFlags as Aspect};

use crate::forms::newest_form;
use crate::objects::Objects;
use crate::parts::Texels;

/// One aspect of an image view, as a subpass uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    /// Its place among the subpass's colour or input attachments. A resolve has that of what is resolved into it.
    pub slot: u32,
    pub view: ImageViewId,
    pub image: ImageId,
    /// The view's.
    pub format: vk::Format,
    pub aspect: Aspect,
    pub mip: u32,
    /// The array layers, or slices of a 3D image, that are rendered: with multiview, up to that of the last view.
    pub layers: Range<u32>,
    /// `LOAD` unless the subpass is the first to use it.
    pub load_op: Load,
    /// `STORE` unless the subpass is the last to use it.
    pub store_op: Store,
    /// The bits of four channels, or of depth and stencil.
    pub clear_value: [u32; 4],
    /// The subpass is the first to use it, in a render pass that takes it from the layout `UNDEFINED`.
    pub starts_undefined: bool,
    /// Its layout once the pass has ended.
    pub final_layout: vk::ImageLayout,
}

/// One subpass, or one stretch of dynamic rendering.
#[derive(Clone, Debug, Default)]
pub struct Subpass {
    /// Its number in its render pass.
    pub index: u32,
    pub render_area: vk::Rect2D,
    pub view_mask: u32,
    /// Unused colour attachments are counted here, and left out of `colors`.
    pub color_slots: u32,
    pub colors: Vec<Attachment>,
    pub depth: Option<Attachment>,
    pub stencil: Option<Attachment>,
    /// What its end resolves into: colours, then depth, then stencil.
    pub resolves: Vec<Attachment>,
    /// Those of a render pass. Dynamic rendering reads its colour, depth and stencil attachments.
    pub inputs: Vec<Attachment>,
    /// Where the first colour attachment in use is resolved to, if the pass then throws that one away.
    pub resolved_picture: Option<Attachment>,
    /// It carries on with rendering that was suspended.
    pub is_resuming: bool,
    pub is_suspending: bool,
    /// It names a view that the caller does not know, which is left out.
    pub has_unknown_view: bool,
    /// `None` under dynamic rendering.
    instance: Option<Arc<RenderPassInstance>>,
}

/// What the beginning of a render pass says, which its later subpasses need.
#[derive(Debug)]
struct RenderPassInstance {
    render_pass: RenderPassId,
    framebuffer: FramebufferId,
    render_area: vk::Rect2D,
    layer_count: u32,
    views: Vec<ImageViewId>,
    clear_values: Vec<[u32; 4]>,
}

impl Subpass {
    /// The subpass that a call begins, if it does and its objects are known. `open` is the one that it follows.
    pub fn begun_by(call: Call, open: Option<&Self>, objects: &dyn Objects, arena: &Arena) -> Option<Self> {
        match_call! { newest_form(call, arena);
            CmdBeginRenderPass2(it) => {
                let instance = RenderPassInstance::new(it.get(|it| &it.render_pass_begin)?, objects)?;
                Self::of_render_pass(Arc::new(instance), 0, objects)
            },
            CmdNextSubpass2(_) => Self::of_render_pass(open?.instance.clone()?, open?.index + 1, objects),
            CmdBeginRendering(it) => Some(Self::of_rendering(it.get(|it| &it.rendering_info)?, objects)),
            _ => None,
        }
    }

    /// The subpass that a secondary command buffer continues, if it does. Only its views are known.
    pub fn inherited(info: Ref<vk::CommandBufferBeginInfo>, objects: &dyn Objects) -> Option<Self> {
        let continues = info.flags.contains(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE);
        let inherited = info.get(|it| &it.inheritance_info).filter(|_| continues)?;
        let view_mask = match objects.render_pass_info(id(inherited.render_pass)) {
            Some(pass) => pass.subpasses.get(inherited.subpass as usize)?.view_mask,
            None => inherited.find::<vk::CommandBufferInheritanceRenderingInfo>()?.view_mask,
        };
        Some(Self {
            view_mask,
            ..Self::default()
        })
    }

    fn of_rendering(info: Ref<vk::RenderingInfo>, objects: &dyn Objects) -> Self {
        let colors = info.list(|it| &it.color_attachments).refs();
        let mut subpass = Self {
            render_area: info.render_area,
            view_mask: info.view_mask,
            color_slots: colors.len() as u32,
            is_resuming: info.flags.contains(vk::RenderingFlags::RESUMING),
            is_suspending: info.flags.contains(vk::RenderingFlags::SUSPENDING),
            ..Self::default()
        };
        let colors = colors.zip(0..).map(|(it, slot)| (it, slot, Aspect::COLOR));
        let depth = info.get(|it| &it.depth_attachment).map(|it| (it, 0, Aspect::DEPTH));
        let stencil = info.get(|it| &it.stencil_attachment).map(|it| (it, 0, Aspect::STENCIL));
        for (it, slot, aspect) in colors
            .chain(depth)
            .chain(stencil)
            .filter(|(it, ..)| !it.image_view.is_null())
        {
            let Some(attached) = subpass.attach(id(it.image_view), slot, aspect, info.layer_count, objects) else {
                continue;
            };
            let resolve = (!it.resolve_mode.is_empty() && !it.resolve_image_view.is_null())
                .then(|| subpass.attach(id(it.resolve_image_view), slot, aspect, info.layer_count, objects))
                .flatten()
                .map(|resolve| Attachment {
                    load_op: Load::DONT_CARE,
                    final_layout: it.resolve_image_layout,
                    ..resolve
                });
            let attached = Attachment {
                load_op: if subpass.is_resuming { Load::LOAD } else { it.load_op },
                store_op: if subpass.is_suspending {
                    Store::STORE
                } else {
                    it.store_op
                },
                clear_value: it.field(|it| &it.clear_value).words(),
                final_layout: it.image_layout,
                ..attached
            };
            subpass.add(attached, resolve, it.store_op);
        }
        subpass
    }

    fn of_render_pass(instance: Arc<RenderPassInstance>, index: u32, objects: &dyn Objects) -> Option<Self> {
        let pass = objects.render_pass_info(instance.render_pass)?;
        let (earlier, [own, later @ ..]) = pass.subpasses.split_at_checked(index as usize)? else {
            return None;
        };
        let mut subpass = Self {
            index,
            render_area: instance.render_area,
            view_mask: own.view_mask,
            color_slots: own.colors.len() as u32,
            instance: Some(instance.clone()),
            ..Self::default()
        };
        // It also gives the pass's own store operation.
        let attach = |subpass: &mut Self, number: Option<usize>, slot: u32, aspect: Aspect| {
            let number = number?;
            let described = pass.attachments.get(number)?;
            let view = instance.views.get(number).copied().unwrap_or_default();
            let is_first = !earlier.iter().any(|other| other.uses(number));
            let is_last = !later.iter().any(|other| other.uses(number));
            let half = usize::from(aspect == Aspect::STENCIL);
            let attached = Attachment {
                load_op: if is_first { described.load_ops[half] } else { Load::LOAD },
                store_op: if is_last {
                    described.store_ops[half]
                } else {
                    Store::STORE
                },
                clear_value: instance.clear_values.get(number).copied().unwrap_or_default(),
                starts_undefined: is_first && described.initial_layouts[half] == vk::ImageLayout::UNDEFINED,
                final_layout: described.final_layouts[half],
                ..subpass.attach(view, slot, aspect, instance.layer_count, objects)?
            };
            Some((attached, described.store_ops[half]))
        };
        let resolves = own.resolves.iter().copied().chain(std::iter::repeat(None));
        let colors = own
            .colors
            .iter()
            .zip(resolves)
            .zip(0..)
            .map(|((color, resolve), slot)| (*color, resolve, slot, Aspect::COLOR));
        let depth = (own.depth_stencil, own.depth_resolve, 0, Aspect::DEPTH);
        let stencil = (own.depth_stencil, own.stencil_resolve, 0, Aspect::STENCIL);
        for (number, resolve, slot, aspect) in colors.chain([depth, stencil]) {
            if let Some((attached, store_op)) = attach(&mut subpass, number, slot, aspect) {
                let resolve = attach(&mut subpass, resolve, slot, aspect);
                subpass.add(attached, resolve.map(|(resolve, _)| resolve), store_op);
            }
        }
        for (number, slot) in own.inputs.iter().zip(0..) {
            let aspects = [Aspect::COLOR, Aspect::DEPTH, Aspect::STENCIL];
            let inputs = aspects.map(|aspect| attach(&mut subpass, *number, slot, aspect));
            subpass
                .inputs
                .extend(inputs.into_iter().flatten().map(|(input, _)| input));
        }
        Some(subpass)
    }

    /// One that is loaded and stored. `None` also if the view's format lacks the aspect.
    fn attach(
        &mut self,
        view: ImageViewId,
        slot: u32,
        aspect: Aspect,
        layer_count: u32,
        objects: &dyn Objects,
    ) -> Option<Attachment> {
        let info = objects.image_view_info(view);
        self.has_unknown_view |= info.is_none();
        let info = info?;
        let has = |name: char| format_info(info.format).is_some_and(|format| format.component(name).is_some());
        let has_aspect = match aspect {
            Aspect::DEPTH => has('D'),
            Aspect::STENCIL => has('S'),
            _ => !has('D') && !has('S'),
        };
        let layer_count = self
            .view_mask
            .checked_ilog2()
            .map_or(layer_count, |last_view| last_view + 1);
        let first_layer = info.range.base_array_layer;
        has_aspect.then(|| Attachment {
            slot,
            view,
            image: info.image,
            format: info.format,
            aspect,
            mip: info.range.base_mip_level,
            layers: first_layer..first_layer.saturating_add(layer_count.min(info.range.layer_count)),
            load_op: Load::LOAD,
            store_op: Store::STORE,
            clear_value: [0; 4],
            starts_undefined: false,
            final_layout: vk::ImageLayout::UNDEFINED,
        })
    }

    /// `last_store_op` is what the whole pass does with the attachment.
    fn add(&mut self, attached: Attachment, resolve: Option<Attachment>, last_store_op: Store) {
        if attached.aspect == Aspect::COLOR && self.colors.is_empty() && last_store_op == Store::DONT_CARE {
            self.resolved_picture = resolve.clone();
        }
        self.resolves.extend(resolve.filter(|_| !self.is_suspending));
        match attached.aspect {
            Aspect::DEPTH => self.depth = Some(attached),
            Aspect::STENCIL => self.stencil = Some(attached),
            _ => self.colors.push(attached),
        }
    }

    /// `None` under dynamic rendering.
    pub fn render_pass(&self) -> Option<RenderPassId> {
        Some(self.instance.as_ref()?.render_pass)
    }

    /// `None` under dynamic rendering.
    pub fn framebuffer(&self) -> Option<FramebufferId> {
        Some(self.instance.as_ref()?.framebuffer)
    }

    /// The attachments of its whole render pass, in order; none under dynamic rendering.
    pub fn views(&self) -> &[ImageViewId] {
        self.instance.as_ref().map_or(&[], |instance| &instance.views)
    }

    /// What draws write: the colour attachments, then depth, then stencil.
    pub fn targets(&self) -> impl Iterator<Item = &Attachment> + Clone {
        self.colors.iter().chain(&self.depth).chain(&self.stencil)
    }

    /// The attachment that shows what was drawn, once the pass has ended: the first colour slot in use, or its resolve.
    pub fn picture(&self) -> Option<&Attachment> {
        self.resolved_picture.as_ref().or(self.colors.first())
    }

    /// The number of queries that a query command uses in it.
    pub fn view_count(&self) -> u32 {
        self.view_mask.count_ones().max(1)
    }

    /// The texels of an attachment that the subpass renders, in a box for each run of views.
    pub fn texels(&self, attachment: &Attachment) -> Vec<Texels> {
        self.texels_within(attachment, self.render_area, 0..u32::MAX)
    }

    /// As [`Subpass::texels`], within a rectangle and some of the attachment's layers. With multiview, those stand for
    /// every view.
    pub(crate) fn texels_within(&self, attachment: &Attachment, area: vk::Rect2D, layers: Range<u32>) -> Vec<Texels> {
        let [x, y] = [area.offset.x, area.offset.y].map(i64::from);
        let layer = |index: u32| {
            attachment
                .layers
                .start
                .saturating_add(index)
                .min(attachment.layers.end)
                .into()
        };
        let texels = |layers: Range<u32>| Texels {
            image: attachment.image,
            aspects: attachment.aspect,
            mips: attachment.mip..attachment.mip.saturating_add(1),
            corners: [
                [x, y, layer(layers.start)],
                [
                    x + i64::from(area.extent.width),
                    y + i64::from(area.extent.height),
                    layer(layers.end),
                ],
            ],
        };
        let run_from = |view: u32| {
            let first = view + self.view_mask.unbounded_shr(view).trailing_zeros();
            (first < u32::BITS).then(|| first..first + (self.view_mask >> first).trailing_ones())
        };
        match self.view_mask {
            0 => vec![texels(layers)],
            _ => std::iter::successors(run_from(0), |run| run_from(run.end))
                .map(texels)
                .collect(),
        }
    }

    /// The images whose contents or layouts it may change. Those of a render pass are all of its attachments'.
    pub fn images(&self, objects: &dyn Objects) -> Vec<ImageId> {
        let own = self.targets().chain(&self.resolves).map(|attachment| attachment.image);
        own.chain(self.final_layouts(objects).into_iter().map(|(image, ..)| image))
            .collect()
    }

    /// The layouts that the end of its render pass gives to the pass's attachments; none under dynamic rendering.
    pub fn final_layouts(&self, objects: &dyn Objects) -> Vec<(ImageId, vk::ImageSubresourceRange, vk::ImageLayout)> {
        let pass = self
            .instance
            .as_ref()
            .and_then(|it| Some((objects.render_pass_info(it.render_pass)?, &it.views)));
        let mut layouts = Vec::new();
        for (described, view) in pass
            .into_iter()
            .flat_map(|(pass, views)| pass.attachments.iter().zip(views))
        {
            let Some(view) = objects.image_view_info(*view) else {
                continue;
            };
            let mut range = view.range;
            if objects.image_info(view.image).is_some_and(|image| image.is_volume()) {
                (range.base_array_layer, range.layer_count) = (0, 1);
            }
            // A pass changes depth and stencil, whichever of them the view names.
            if range.aspect_mask.intersects(Aspect::DEPTH | Aspect::STENCIL) {
                range.aspect_mask = Aspect::DEPTH | Aspect::STENCIL;
            }
            let [layout, stencil_layout] = described.final_layouts;
            layouts.push((view.image, range, layout));
            if stencil_layout != layout {
                range.aspect_mask &= Aspect::STENCIL;
                layouts.push((view.image, range, stencil_layout));
            }
        }
        layouts
    }
}

impl RenderPassInstance {
    fn new(info: Ref<vk::RenderPassBeginInfo>, objects: &dyn Objects) -> Option<Self> {
        let framebuffer = objects.framebuffer_info(id(info.framebuffer))?;
        let views = match info
            .find::<vk::RenderPassAttachmentBeginInfo>()
            .filter(|it| it.attachment_count > 0)
        {
            Some(given) => given.list(|it| &it.attachments).iter().copied().map(id).collect(),
            None => framebuffer.attachments.clone(),
        };
        Some(Self {
            render_pass: id(info.render_pass),
            framebuffer: id(info.framebuffer),
            render_area: info.render_area,
            layer_count: framebuffer.layers,
            views,
            clear_values: info
                .list(|it| &it.clear_values)
                .refs()
                .map(Ref::<vk::ClearValue>::words)
                .collect(),
        })
    }
}
