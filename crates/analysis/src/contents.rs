//! What buffers and images hold after an event.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{AnyId, BufferId, EventId, ImageId, ObjectId};
use vkreel_editing::{Experiment, Session};
use vkreel_pixels::{Region, Texels};
use vkreel_replay::{ImageData, Subresource};
use vkreel_schema::format_info;
use vkreel_state::Image;
use vulkanalia::vk;

use crate::model::{ActionFlag, Event, FrameModel, Objects, Subpass, Work};
use crate::values::{Named, ResourceRef};
use crate::{Inspector, QueryError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Color,
    Depth,
    Stencil,
    Plane0,
    Plane1,
    Plane2,
}

impl Aspect {
    const ALL: [Self; 6] = [
        Self::Color,
        Self::Depth,
        Self::Stencil,
        Self::Plane0,
        Self::Plane1,
        Self::Plane2,
    ];

    /// As Vulkan names it.
    pub fn flags(self) -> vk::ImageAspectFlags {
        use vk::ImageAspectFlags as Flags;
        [
            Flags::COLOR,
            Flags::DEPTH,
            Flags::STENCIL,
            Flags::PLANE_0,
            Flags::PLANE_1,
            Flags::PLANE_2,
        ][self as usize]
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The arguments that pick a part of an image.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TexturePart {
    /// The mip level; by default the one that the event draws to, or else 0.
    pub mip: Option<u32>,
    /// The array layer, cube face or depth slice; by default the one that the event draws to, or else 0.
    pub layer: Option<u32>,
    /// One sample of a multisampled image; by default colours are averaged, and other values are sample 0's.
    pub sample: Option<u32>,
    /// By default colour, or else depth.
    pub aspect: Option<Aspect>,
    /// A view of the multiview pass that last drew to the image, in place of `layer`.
    #[schemars(extend("x-last" = true))]
    pub view: Option<u32>,
    /// Stop after this draw of an indirect draw or a multi-draw, from 0.
    #[schemars(extend("x-last" = true))]
    pub sub_draw: Option<u32>,
}

/// Two dimensions of an image, at an event.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub event: Event,
    /// The last draw of the event that has run, if not all have.
    pub sub_draw: Option<u32>,
    pub image: ImageId,
    /// The view's, where it is read through one.
    pub format: vk::Format,
    pub swizzle: vk::ComponentMapping,
    /// The image's own.
    pub stored_format: vk::Format,
    pub aspect: Aspect,
    pub mip: u32,
    /// A depth slice, in a 3D image.
    pub layer: u32,
    /// `None` resolves the samples.
    pub sample: Option<u32>,
    pub size: [u32; 2],
}

impl Slice {
    /// The description of its image.
    pub fn image_in<'a>(&self, objects: &'a Objects) -> Result<&'a Image> {
        described_image(objects, self.image)
    }

    /// The part of its image, as a replay takes it.
    pub fn subresource(&self) -> Subresource {
        Subresource {
            aspect: self.aspect.flags(),
            mip: self.mip,
            layer: self.layer,
            sample: self.sample,
        }
    }

    /// The same part of the image, after another event.
    pub fn after(&self, event: &Event) -> Self {
        Self {
            event: *event,
            sub_draw: self.sub_draw.filter(|_| event.position == self.event.position),
            ..*self
        }
    }

    /// The same part of the image, through no view.
    pub fn as_stored(&self, objects: &Objects) -> Result<Self> {
        Ok(Self {
            format: self.stored_format,
            swizzle: vk::ComponentMapping::default(),
            size: slice_size(self.image_in(objects)?, self.mip, self.aspect.flags()),
            ..*self
        })
    }

    /// What a replay has read of the image, as the slice's view reads it.
    pub(crate) fn decode<'a>(&self, data: &'a ImageData) -> Result<Texels<'a>> {
        let texels = if self.format == self.stored_format {
            data.texels()?
        } else if data.format == self.stored_format {
            let [width, height] = size_through_view([data.width, data.height], data.format, self.format);
            Texels::new(&data.bytes, self.format, data.aspect, width, height)?
        } else {
            let format = Named(self.stored_format);
            return Err(QueryError::Unavailable(format!(
                "this GPU lacks {format}, so that image cannot be read through a view of another format"
            )));
        };
        Ok(texels.swizzled(self.swizzle))
    }

    /// The array layers of an image, or the depth slices of one of its mip levels.
    pub fn layer_count(image: &Image, mip: u32) -> u32 {
        image.layers.max(image.mip_extent(mip).depth)
    }

    /// The region that a query's arguments give, or an error that names the one that is outside.
    pub fn region(&self, x: Option<u32>, y: Option<u32>, width: Option<u32>, height: Option<u32>) -> Result<Region> {
        let span = |[start_name, length_name]: [&str; 2], start: Option<u32>, length: Option<u32>, size: u32| {
            let start = QueryError::check_index(start_name, start.unwrap_or(0), size.into())?;
            match (length.unwrap_or(size - start), size - start) {
                (length, room) if (1..=room).contains(&length) => Ok((start, length)),
                (length, room) => {
                    let valid = format!("with {start_name} at {start}, the valid range is 1 to {room}");
                    Err(QueryError::bad_argument(length_name, length, valid))
                }
            }
        };
        let (x, width) = span(["x", "w"], x, width, self.size[0])?;
        let (y, height) = span(["y", "h"], y, height, self.size[1])?;
        Ok(Region { x, y, width, height })
    }
}

/// The width and height of one aspect of a mip level.
pub fn slice_size(image: &Image, mip: u32, aspect: vk::ImageAspectFlags) -> [u32; 2] {
    let extent = image.mip_extent(mip);
    let plane = format_info(image.format).and_then(|it| it.plane(aspect));
    let [across, down] = plane.map_or([1, 1], |plane| [plane.width_divisor, plane.height_divisor]);
    [extent.width.div_ceil(across), extent.height.div_ceil(down)]
}

/// An uncompressed view of a compressed image has a texel for each block.
fn size_through_view(size: [u32; 2], stored: vk::Format, viewed: vk::Format) -> [u32; 2] {
    let block = |format| format_info(format).map_or([1; 3], |info| info.block_extent);
    match block(viewed) {
        [1, 1, 1] => [0, 1].map(|axis| size[axis].div_ceil(block(stored)[axis])),
        _ => size,
    }
}

/// Passes a view that a subpass has.
pub(crate) fn check_view(subpass: Option<&Subpass>, view: u32) -> Result<u32> {
    let mask = subpass.map_or(0, |subpass| subpass.view_mask);
    let views = Vec::from_iter((0..u32::BITS).filter(|it| mask >> it & 1 != 0));
    match &views[..] {
        _ if views.contains(&view) => Ok(view),
        [] => Err(QueryError::bad_argument("view", view, "this is no multiview pass")),
        _ => Err(QueryError::bad_argument(
            "view",
            view,
            format!("the pass has the views {views:?}"),
        )),
    }
}

/// The layer of an image that a view of its latest pass is, or by default the first that the event draws to.
fn layer_of_view(model: &FrameModel, event: &Event, image: ImageId, view: Option<u32>) -> Result<Option<u32>> {
    let mut subpasses = model
        .recent_subpasses(event)
        .take(if view.is_some() { usize::MAX } else { 1 });
    let drawn = subpasses.find_map(|subpass| {
        let mut attached = subpass
            .targets()
            .chain(&subpass.resolves)
            .chain(&subpass.depth_stencil_resolve);
        Some((subpass, attached.find(|it| it.resource_id == image)?))
    });
    let first_view = drawn
        .map(|it| it.0.view_mask)
        .filter(|mask| *mask != 0)
        .map(u32::trailing_zeros);
    let view = view
        .map(|view| check_view(drawn.map(|it| it.0), view))
        .transpose()?
        .or(first_view);
    Ok(drawn.zip(view).map(|((_, target), view)| target.layer + view))
}

fn described_image(objects: &Objects, id: ImageId) -> Result<&Image> {
    objects
        .image(id)
        .ok_or_else(|| QueryError::Capture(format!("the capture does not describe image {id}")))
}

/// The view of the default target or, in a frame that draws nothing, the last image that was written or presented.
fn default_picture(model: &FrameModel, event: &Event) -> Result<ObjectId> {
    let transferred = model
        .actions_until(event)
        .iter()
        .rev()
        .filter_map(|action| match action.work {
            Work::Transfer { source, .. } if action.flags.has(ActionFlag::Present) => Some(source),
            Work::Transfer { destination, .. } => Some(destination),
            _ => None,
        });
    let mut images = transferred.filter(|id| model.objects().image(*id).is_some());
    model
        .default_target(event)
        .map(|target| target.view_id.into())
        .or_else(|| images.next())
        .ok_or_else(|| {
            let first = model.draws().find(|draw| model.default_target(&draw.event).is_some());
            let first = first
                .map(|draw| format!(", or an event from {} on", draw.event.id))
                .unwrap_or_default();
            QueryError::Usage(format!(
                "nothing has been drawn by event {}, so it has no target: give a resource_id{first}",
                event.id
            ))
        })
}

impl Inspector {
    /// The first mip level and layer of a view or an image, after an event.
    pub(crate) fn first_slice(&self, event: &Event, id: impl AnyId) -> Result<Slice> {
        self.find_slice(
            Some(event.id),
            Some(&ResourceRef::from(id.into())),
            &TexturePart::default(),
        )
    }

    /// What a query's arguments name. It needs no GPU.
    pub fn find_slice(
        &self,
        event_id: Option<EventId>,
        resource: Option<&ResourceRef>,
        part: &TexturePart,
    ) -> Result<Slice> {
        let model = self.model()?;
        let event = *self.event(event_id)?;
        let objects = model.objects();
        let given_view = resource.and_then(|given| objects.find_view(given));
        let named = match resource {
            Some(given) => {
                let image = objects.find_typed::<vk::Image>(given)?;
                let drawn_to = model
                    .subpass_at(&event)
                    .and_then(|it| it.targets().find(|target| target.resource_id == image));
                given_view
                    .or(drawn_to.map(|target| target.view_id.into()))
                    .unwrap_or(image.into())
            }
            None => {
                // Depth and stencil are those of the pass, not of its colour target.
                let wants_depth = matches!(part.aspect, Some(Aspect::Depth | Aspect::Stencil));
                let depth = model
                    .recent_subpasses(&event)
                    .filter(|_| wants_depth)
                    .find_map(|it| it.depth_or_stencil());
                depth.map_or_else(|| default_picture(model, &event), |target| Ok(target.view_id.into()))?
            }
        };
        let id = objects.viewed(named).cast();
        let range = objects.image_view(named).map(|view| view.range).unwrap_or_default();
        let image = described_image(objects, id)?;
        let aspects: Vec<_> = Aspect::ALL
            .into_iter()
            .filter(|it| image.layouts.aspects().contains(&it.flags()))
            .collect();
        let of_view = aspects
            .iter()
            .find(|it| given_view.is_some() && it.flags() == range.aspect_mask);
        let aspect = part
            .aspect
            .or(of_view.or(aspects.first()).copied())
            .unwrap_or(Aspect::Color);
        if !aspects.contains(&aspect) {
            let names: Vec<_> = aspects.into_iter().map(Aspect::name).collect();
            let valid = format!("'{}' has {}", objects.name(id), names.join(", "));
            return Err(QueryError::bad_argument("aspect", aspect.name(), valid));
        }
        let mip = QueryError::check_index("mip", part.mip.unwrap_or(range.base_mip_level), image.mips.into())?;
        if part.layer.is_some() && part.view.is_some() {
            return Err(QueryError::Usage("give a layer or a view, not both".to_owned()));
        }
        let is_attached = given_view.is_none_or(|id| {
            model
                .subpass_at(&event)
                .is_some_and(|it| it.targets().any(|it| id == it.view_id))
        });
        let of_pass = layer_of_view(model, &event, id, part.view)?.filter(|_| is_attached || part.view.is_some());
        let layer = part.layer.or(of_pass).unwrap_or(range.base_array_layer);
        let layer = QueryError::check_index("layer", layer, Slice::layer_count(image, mip).into())?;
        let sample = part
            .sample
            .map(|sample| QueryError::check_index("sample", sample, image.samples.into()))
            .transpose()?;
        // An image that is named is read as it is stored.
        let through = objects
            .image_view(named)
            .filter(|_| aspect == Aspect::Color && (resource.is_none() || given_view.is_some()));
        let format = through.map_or(image.format, |view| view.format);
        let size = slice_size(image, mip, aspect.flags());
        Ok(Slice {
            event,
            sub_draw: part.sub_draw,
            image: id,
            format,
            swizzle: through.map(|view| view.components).unwrap_or_default(),
            stored_format: image.format,
            aspect,
            mip,
            layer,
            sample,
            size: if format == image.format {
                size
            } else {
                size_through_view(size, image.format, format)
            },
        })
    }

    /// Replays up to the slice's event.
    pub fn read_texels(&self, slice: &Slice) -> Result<Texels<'static>> {
        let read = |session: &mut Session| self.read_slice(slice, session);
        self.up_to_sub_draw(&slice.event, slice.sub_draw, || {
            self.read_after(&slice.event, slice.image, read)
        })
    }

    /// Reads an image as the last run has left it.
    pub(crate) fn texels_as_left(&self, slice: &Slice) -> Result<Texels<'static>> {
        self.with_session(|session| self.read_slice(slice, session))
    }

    fn read_slice(&self, slice: &Slice, session: &mut Session) -> Result<Texels<'static>> {
        let mut read = |sample| {
            let data = session.read_image(
                slice.image,
                Subresource {
                    sample,
                    ..slice.subresource()
                },
            )?;
            Ok(slice.decode(&data)?.into_owned())
        };
        let samples = slice.image_in(self.model()?.objects())?.samples;
        // The GPU would average the samples in the image's own format.
        if samples > 1 && slice.sample.is_none() && slice.format != slice.stored_format {
            let samples = (0..samples).map(Some).map(read).collect::<Result<Vec<_>>>()?;
            return Ok(Texels::resolve(&samples)?);
        }
        read(slice.sample)
    }

    /// Does something while an indirect draw or a multi-draw ends after one of its draws, if one is given.
    pub(crate) fn up_to_sub_draw<T>(
        &self,
        event: &Event,
        sub_draw: Option<u32>,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(sub_draw) = sub_draw else { return act() };
        let action = self.model()?.draw(event.id)?;
        let count = match action.flags.has(ActionFlag::MeshDispatch) {
            true => self.group_counts(action)?.len(),
            false => self.draw_arguments(action)?.len(),
        };
        QueryError::check_index("sub_draw", sub_draw, count as u64)?;
        let mut experiments = self.experiments()?;
        experiments.push(Experiment::ending_after(event, sub_draw));
        self.with_experiments(experiments, act)
    }

    /// Replays up to the event. It is an error if the buffer ends first.
    pub fn read_buffer(&self, event: &Event, buffer: BufferId, offset: u64, size: u64) -> Result<Vec<u8>> {
        let bytes = self.read_buffer_as_far_as_it_goes(event, buffer, offset, size)?;
        if bytes.len() as u64 == size {
            return Ok(bytes);
        }
        let name = self.model()?.objects().name(buffer);
        Err(QueryError::Unavailable(format!(
            "event {} reads {size} bytes at {offset}, past the end of '{name}'",
            event.id
        )))
    }

    /// As [`Inspector::read_buffer`], with fewer bytes where the buffer ends first.
    pub fn read_buffer_as_far_as_it_goes(
        &self,
        event: &Event,
        buffer: BufferId,
        offset: u64,
        size: u64,
    ) -> Result<Vec<u8>> {
        let described = self.model()?.objects().buffer(buffer);
        let room = described.map_or(0, |buffer| buffer.size.saturating_sub(offset));
        match size.min(room) {
            0 => Ok(Vec::new()),
            size => self.read_after(event, buffer, |session| session.read_buffer(buffer, offset, size)),
        }
    }
}
