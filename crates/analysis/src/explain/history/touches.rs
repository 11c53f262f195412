//! The events that may write a pixel, found from the calls and from what they use.

use vkreel_codec::Arena;
use vkreel_codec::ids::ObjectId;
use vkreel_commands::{Access, AccessKind, Class, Part, Texel};
use vkreel_schema::EntryPoint;
use vulkanalia::vk;

use super::fragments::Fragment;
use super::kinds::ModificationKind as Kind;
use super::site::{Site, Stored};
use crate::contents::{Aspect, Slice};
use crate::model::{Action, Event, FrameModel, RenderTarget, Subpass, Usage, UsageScanner};
use crate::{Inspector, Result};

/// One pixel of an image, after an event.
#[derive(Clone, Copy, Debug)]
pub(in crate::explain) struct PixelLocation {
    pub slice: Slice,
    pub pixel: [u32; 2],
}

/// The texel that a copy or a resolve takes. For a buffer, only its id counts.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::explain) struct Source {
    pub resource_id: ObjectId,
    pub mip: u32,
    pub layer: u32,
    pub pixel: [u32; 2],
}

#[derive(Clone, Copy)]
pub(in crate::explain) struct PixelEvent<'a> {
    pub event: Event,
    /// The event's own command, or a copy by the host just before it.
    call: EntryPoint,
    pub kind: Kind,
    /// The attachment that holds the pixel, if a pass is open after the event.
    pub attachment: Option<(&'a Subpass, &'a RenderTarget)>,
    pub source: Option<Source>,
}

impl PixelEvent<'_> {
    pub fn name(&self, model: &FrameModel) -> String {
        let action = model.action_at(&self.event).filter(|_| self.call == self.event.entry);
        action.map_or_else(|| self.call.name().to_owned(), Action::name)
    }
}

impl PixelLocation {
    /// Of a multisampled image, it is one sample: the first unless the slice names another.
    pub fn new(model: &FrameModel, mut slice: Slice, pixel: [u32; 2]) -> Result<Self> {
        slice.region(Some(pixel[0]), Some(pixel[1]), Some(1), Some(1))?;
        let image = slice.image_in(model.objects())?;
        slice.sample = (image.samples > 1).then(|| slice.sample.unwrap_or(0));
        Ok(Self { slice, pixel })
    }

    fn texel(&self) -> Texel {
        Texel {
            mip: self.slice.mip,
            layer: self.slice.layer,
            pixel: self.pixel,
        }
    }

    fn lies_in(&self, texels: &vkreel_commands::Texels) -> bool {
        texels.image == self.slice.image && texels.contains(self.slice.aspect.flags(), self.texel())
    }

    /// The target that holds the pixel, if the subpass renders it.
    pub fn attachment<'a>(&self, subpass: &'a Subpass) -> Option<&'a RenderTarget> {
        let attachments = &subpass.attachments;
        let mut own = attachments.targets().filter(|it| it.image == self.slice.image);
        let found = own.find(|it| attachments.texels(it).iter().any(|texels| self.lies_in(texels)))?;
        match self.slice.aspect {
            Aspect::Depth => subpass.depth.as_ref(),
            Aspect::Stencil => subpass.stencil.as_ref(),
            _ => subpass.colors.iter().find(|color| color.slot == found.slot),
        }
    }

    /// Of colour, depth and stencil, the one that it is.
    fn own_index(&self) -> usize {
        match self.slice.aspect {
            Aspect::Depth => 1,
            Aspect::Stencil => 2,
            _ => 0,
        }
    }

    /// Its slice, in its place among colour, depth and stencil.
    pub fn own_slices(&self) -> [Option<Slice>; 3] {
        std::array::from_fn(|index| Some(self.slice).filter(|_| index == self.own_index()))
    }

    pub fn own_part(&self, Stored { color, depth, stencil }: Stored) -> Stored {
        Stored {
            color,
            depth: depth.filter(|_| self.own_index() == 1),
            stencil: stencil.filter(|_| self.own_index() == 2),
        }
    }

    /// Whether the location's own value differs.
    pub fn is_changed(&self, fragment: &Fragment) -> bool {
        self.own_part(fragment.before).bits() != self.own_part(fragment.after).bits()
    }

    /// The pixel in the pass of an event, with the depth and stencil beside it.
    pub fn site(&self, touch: &PixelEvent) -> Option<Site> {
        let (subpass, own) = touch.attachment?;
        let layer = self.slice.layer - own.layer;
        let mut slices = self.own_slices();
        for (index, aspect, target) in [
            (1, Aspect::Depth, &subpass.depth),
            (2, Aspect::Stencil, &subpass.stencil),
        ] {
            let beside = target.as_ref().filter(|it| layer < it.layer_count).map(|it| Slice {
                image: it.resource_id,
                format: *it.format,
                swizzle: vk::ComponentMapping::default(),
                stored_format: *it.format,
                aspect,
                mip: it.mip,
                layer: it.layer + layer,
                sample: (it.samples > 1).then(|| self.slice.sample.unwrap_or(0)),
                size: it.size,
                ..self.slice
            });
            slices[index] = slices[index].or(beside);
        }
        Some(Site {
            event: touch.event,
            pixel: self.pixel,
            sample: self.slice.sample,
            layer,
            slices,
            color_slot: slices[0].map(|_| own.slot),
        })
    }

    /// In order, up to the slice's event.
    pub fn touches<'a>(&self, frame: &'a Inspector) -> Result<Vec<PixelEvent<'a>>> {
        let model = frame.model()?;
        let is_storage = self
            .slice
            .image_in(model.objects())?
            .usage
            .contains(vk::ImageUsageFlags::STORAGE);
        let mut touches = Vec::<PixelEvent>::new();
        let measured = is_storage
            .then(|| frame.use_in_replay(self.slice.image))
            .transpose()?
            .unwrap_or_default();
        let mut scanner = UsageScanner::measured(model, &measured);
        let mut arena = Arena::new();
        for event in &model.events()[..=self.slice.event.position as usize] {
            let attachment = || {
                let subpass = model.subpass_at(event).filter(|_| event.class() != Class::EndPass)?;
                Some((subpass, self.attachment(subpass)?))
            };
            let own = |kind, attachment| PixelEvent {
                event: *event,
                call: event.entry,
                kind,
                attachment,
                source: None,
            };
            if event.class().bind_point().is_none() {
                arena.reset();
                for it in model.accesses(event, &arena)? {
                    let Some((kind, source)) = self.modification_by(&it.access) else {
                        continue;
                    };
                    // One call may discard and then clear, and may name the pixel in several regions.
                    touches.pop_if(|last| {
                        last.event.position == event.position
                            && last.call == it.call
                            && [kind, Kind::Discard].contains(&last.kind)
                    });
                    let attachment = attachment().filter(|_| kind != Kind::Resolve);
                    touches.push(PixelEvent {
                        call: it.call,
                        source,
                        ..own(kind, attachment)
                    });
                }
            } else if let Some(attachment) = attachment().filter(|_| event.class().is_draw()) {
                touches.push(own(Kind::Draw, Some(attachment)));
            } else if is_storage {
                let mut is_written = false;
                scanner.scan(event, &mut |usage, _, ids| {
                    is_written |= matches!(usage, Usage::ShaderWrite | Usage::ShaderReadWrite)
                        && ids.binary_search(&self.slice.image.into()).is_ok();
                })?;
                touches.extend(is_written.then(|| own(Kind::StorageWrite, None)));
            }
        }
        Ok(touches)
    }

    /// `None` unless the access changes the pixel.
    fn modification_by(&self, access: &Access) -> Option<(Kind, Option<Source>)> {
        let texels = match &access.part {
            Part::Texels(texels) if self.lies_in(texels) => texels,
            _ => return None,
        };
        let kind = match access.kind {
            AccessKind::Discard | AccessKind::LayoutDiscard => Kind::Discard,
            AccessKind::ClearWrite | AccessKind::ColorClear | AccessKind::DepthStencilClear => Kind::Clear,
            AccessKind::ResolveWrite | AccessKind::AttachmentResolveWrite => Kind::Resolve,
            other => other.mode().writes().then_some(Kind::Copy)?,
        };
        let source = match &access.source {
            vkreel_commands::Source::Bytes(from) => Some(Source {
                resource_id: from.buffer.into(),
                ..Source::default()
            }),
            vkreel_commands::Source::Texels(from) => {
                let Texel { mip, layer, pixel } = texels.texel_in(from, self.texel());
                Some(Source {
                    resource_id: from.image.into(),
                    mip,
                    layer,
                    pixel,
                })
            }
            _ => None,
        };
        Some((kind, source))
    }
}
