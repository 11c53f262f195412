//! The events that may write a pixel, found from the calls alone.

use vkreel_codec::{Arena, Call};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use super::ModificationKind as Kind;
use crate::Result;
use crate::contents::{Aspect, Slice};
use crate::explain::{holds, previous};
use crate::model::{Action, ActionFlag, FrameModel, Subpass, Target, Usage, UsageScanner, Work};

/// One pixel of an image, after an event.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct PixelLocation {
    pub slice: Slice,
    pub pixel: [u32; 2],
    /// The slice's layer is a depth slice.
    is_volume: bool,
}

/// The texel that a copy or a resolve takes. For a buffer, only its id counts.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct Source {
    pub resource_id: u64,
    pub mip: u32,
    pub layer: u32,
    pub pixel: [u32; 2],
}

#[derive(Clone, Copy)]
pub(in crate::explain) struct PixelEvent<'a> {
    pub action: &'a Action,
    pub kind: Kind,
    /// The attachment that holds the pixel, if a pass is open after the event.
    pub attachment: Option<(&'a Subpass, &'a Target)>,
    pub source: Option<Source>,
}

impl PixelLocation {
    /// Of a multisampled image, it is one sample: the first unless the slice names another.
    pub fn new(model: &FrameModel, mut slice: Slice, pixel: [u32; 2]) -> Result<Self> {
        slice.region(Some(pixel[0]), Some(pixel[1]), Some(1), Some(1))?;
        let image = slice.image_in(model.objects())?;
        slice.sample = (image.samples > 1).then(|| slice.sample.unwrap_or(0));
        Ok(Self {
            slice,
            pixel,
            is_volume: image.image_type == vk::ImageType::_3D,
        })
    }

    fn lies_in(&self, target: &Target) -> bool {
        let Slice { image, mip, layer, .. } = self.slice;
        (target.resource_id, target.mip) == (image, mip)
            && layer
                .checked_sub(target.layer)
                .is_some_and(|layer| layer < target.layer_count)
    }

    pub fn attachment<'a>(&self, subpass: &'a Subpass) -> Option<&'a Target> {
        let candidates = match self.slice.aspect {
            Aspect::Depth => subpass.depth.as_slice(),
            Aspect::Stencil => subpass.stencil.as_slice(),
            _ => &subpass.colors,
        };
        let is_viewed = |target: &Target| {
            subpass.view_mask == 0 || subpass.view_mask.unbounded_shr(self.slice.layer - target.layer) & 1 != 0
        };
        candidates
            .iter()
            .find(|target| self.lies_in(target) && is_viewed(target) && holds(&subpass.render_area, self.pixel))
    }

    /// In order, up to the location's event.
    pub fn touches<'a>(&self, model: &'a FrameModel) -> Result<Vec<PixelEvent<'a>>> {
        let is_storage = self
            .slice
            .image_in(model.objects())?
            .usage
            .contains(vk::ImageUsageFlags::STORAGE);
        let mut touches = Vec::new();
        let mut scanner = UsageScanner::new(model);
        for action in model.actions_until(&self.slice.event) {
            let subpass = model.subpass_at(&action.event);
            let attachment = subpass.and_then(|subpass| Some((subpass, self.attachment(subpass)?)));
            let mut add = |kind, attachment, source| {
                touches.push(PixelEvent {
                    action,
                    kind,
                    attachment,
                    source,
                })
            };
            if action.flags.has(ActionFlag::PassBoundary) {
                let ended = model
                    .subpass_at(previous(model, &action.event))
                    .filter(|_| !action.flags.has(ActionFlag::BeginPass));
                if let Some(source) = ended.and_then(|ended| self.resolved_from(ended)) {
                    add(Kind::Resolve, None, Some(source));
                }
                match attachment.map(|(_, target)| (*target.load_op, *target.store_op)) {
                    Some((_, vk::AttachmentStoreOp::DONT_CARE)) if action.flags.has(ActionFlag::EndPass) => {
                        add(Kind::Discard, None, None)
                    }
                    _ if action.flags.has(ActionFlag::EndPass) => {}
                    Some((vk::AttachmentLoadOp::CLEAR, _)) => add(Kind::Clear, attachment, None),
                    Some((vk::AttachmentLoadOp::DONT_CARE, _)) => add(Kind::Discard, attachment, None),
                    _ => {}
                }
            } else if let Some((_, target)) =
                attachment.filter(|_| action.event.command() == Command::CmdClearAttachments)
            {
                if self.is_cleared_in_pass(model.decode(&action.event, &Arena::new())?, target) {
                    add(Kind::Clear, attachment, None);
                }
            } else if action.is_draw() && attachment.is_some() {
                add(Kind::Draw, attachment, None);
            } else if action.runs_shaders() && is_storage {
                let mut is_written = false;
                scanner.scan(&action.event, &mut |usage, _, ids| {
                    is_written |= matches!(usage, Usage::ShaderWrite | Usage::ShaderReadWrite)
                        && ids.binary_search(&self.slice.image).is_ok();
                })?;
                if is_written {
                    add(Kind::StorageWrite, None, None);
                }
            } else if let Work::Transfer {
                source: resource_id,
                destination,
            } = action.work
                && destination == self.slice.image
                && let Some(source) = self.transferred(model.decode(&action.event, &Arena::new())?)
            {
                match action.flags {
                    flags if flags.has(ActionFlag::Clear) => add(Kind::Clear, None, None),
                    flags if flags.has(ActionFlag::Copy) => {
                        add(Kind::Copy, None, Some(Source { resource_id, ..source }))
                    }
                    _ => add(Kind::Resolve, None, Some(Source { resource_id, ..source })),
                }
            }
        }
        Ok(touches)
    }

    fn resolved_from(&self, subpass: &Subpass) -> Option<Source> {
        let colors = subpass
            .resolves
            .iter()
            .map(|to| (subpass.colors.iter().find(|from| from.slot == to.slot), to));
        let mut pairs = colors.chain(
            subpass
                .depth_stencil_resolve
                .iter()
                .map(|to| (subpass.depth_or_stencil(), to)),
        );
        let (from, to) = pairs.find(|(_, to)| self.lies_in(to) && holds(&subpass.render_area, self.pixel))?;
        from.map(|from| Source {
            resource_id: from.resource_id,
            mip: from.mip,
            layer: from.layer + self.slice.layer - to.layer,
            pixel: self.pixel,
        })
    }

    fn is_cleared_in_pass(&self, call: Call, target: &Target) -> bool {
        let clear = call.args::<args::CmdClearAttachments>();
        let layer = self.slice.layer - target.layer;
        let is_it = |it: &vk::ClearAttachment| {
            it.aspect_mask.contains(self.slice.aspect.flags())
                && (self.slice.aspect != Aspect::Color || it.color_attachment == target.slot)
        };
        // In a multiview pass, the one layer stands for every view.
        let covers = |it: &vk::ClearRect| {
            holds(&it.rect.into(), self.pixel)
                && (within(layer, it.base_array_layer, it.layer_count)
                    || (it.base_array_layer, it.layer_count) == (0, 1))
        };
        clear.list(|it| &it.attachments).iter().any(is_it) && clear.list(|it| &it.rects).iter().any(covers)
    }

    /// Where a clear, copy, blit or resolve takes the pixel from, unless it leaves the pixel out.
    fn transferred(&self, call: Call) -> Option<Source> {
        macro_rules! regions {
            ($($command:ident $(. $info:ident)? [$list:ident] $region:ident => $source:expr;)*) => {
                $(if let Some(given) = call.try_args::<args::$command>() {
                    $(let given = given.get(|it| &it.$info)?;)?
                    return given.list(|it| &it.$list).iter().find_map(|$region| $source);
                })*
            };
        }
        macro_rules! copied {
            ($it:ident) => {
                self.mapped(
                    ($it.src_subresource, corners($it.src_offset, $it.extent)),
                    ($it.dst_subresource, corners($it.dst_offset, $it.extent)),
                )
            };
        }
        macro_rules! uploaded {
            ($it:ident) => {{
                let region = ($it.image_subresource, corners($it.image_offset, $it.image_extent));
                self.mapped(region, region)
            }};
        }
        regions! {
            CmdClearColorImage[ranges] it => self.in_range(it);
            CmdClearDepthStencilImage[ranges] it => self.in_range(it);
            CmdCopyImage[regions] it => copied!(it);
            CmdCopyImage2.copy_image_info[regions] it => copied!(it);
            CmdResolveImage[regions] it => copied!(it);
            CmdResolveImage2.resolve_image_info[regions] it => copied!(it);
            CmdBlitImage[regions] it => self.mapped((it.src_subresource, it.src_offsets), (it.dst_subresource, it.dst_offsets));
            CmdBlitImage2.blit_image_info[regions] it => self.mapped((it.src_subresource, it.src_offsets), (it.dst_subresource, it.dst_offsets));
            CmdCopyBufferToImage[regions] it => uploaded!(it);
            CmdCopyBufferToImage2.copy_buffer_to_image_info[regions] it => uploaded!(it);
        }
        None
    }

    fn in_range(&self, range: &vk::ImageSubresourceRange) -> Option<Source> {
        let is_inside = range.aspect_mask.contains(self.slice.aspect.flags())
            && within(self.slice.mip, range.base_mip_level, range.level_count)
            && within(
                if self.is_volume { 0 } else { self.slice.layer },
                range.base_array_layer,
                range.layer_count,
            );
        is_inside.then(Source::default)
    }

    fn mapped(&self, (from, from_corners): Region, (to, to_corners): Region) -> Option<Source> {
        let (layer, z) = if self.is_volume {
            (0, self.slice.layer)
        } else {
            (self.slice.layer, 0)
        };
        let along = |at: u32, pick: fn(&vk::Offset3D) -> i32| {
            let ([from_start, from_end], [to_start, to_end]) = (
                from_corners.map(|it| f64::from(pick(&it))),
                to_corners.map(|it| f64::from(pick(&it))),
            );
            let share = (f64::from(at) + 0.5 - to_start) / (to_end - to_start);
            (0.0..1.0)
                .contains(&share)
                .then_some((from_start + share * (from_end - from_start)) as u32)
        };
        let pixel = [along(self.pixel[0], |it| it.x)?, along(self.pixel[1], |it| it.y)?];
        let is_inside = to.aspect_mask.contains(self.slice.aspect.flags())
            && to.mip_level == self.slice.mip
            && within(layer, to.base_array_layer, to.layer_count);
        let slice = along(z, |it| it.z).filter(|_| is_inside)?;
        Some(Source {
            resource_id: 0,
            mip: from.mip_level,
            layer: from.base_array_layer + (layer - to.base_array_layer) + slice,
            pixel,
        })
    }
}

type Region = (vk::ImageSubresourceLayers, [vk::Offset3D; 2]);

fn corners(start: vk::Offset3D, size: vk::Extent3D) -> [vk::Offset3D; 2] {
    let [x, y, z] = [(start.x, size.width), (start.y, size.height), (start.z, size.depth)]
        .map(|(at, size)| at.saturating_add_unsigned(size));
    [start, vk::Offset3D { x, y, z }]
}

fn within(at: u32, first: u32, count: u32) -> bool {
    at.checked_sub(first).is_some_and(|offset| offset < count)
}
