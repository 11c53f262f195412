//! What buffers and images hold after an event.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{AnyId, BufferId, EventId, ImageId, ObjectId};
use vkreel_editing::Session;
use vkreel_pixels::{Region, Texels};
use vkreel_replay::Subresource;
use vkreel_schema::format_info;
use vkreel_state::Image;
use vulkanalia::vk;

use crate::model::{ActionFlag, Event, FrameModel, Objects, Work};
use crate::values::ResourceRef;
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
}

/// Two dimensions of an image, at an event.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub event: Event,
    pub image: ImageId,
    pub format: vk::Format,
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
        Self { event: *event, ..*self }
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
        let named = match resource {
            Some(given) => {
                let image = objects.find_typed::<vk::Image>(given)?;
                let given_view = given.id().filter(|id| objects.image_view(*id).is_some());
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
        let aspect = part.aspect.or(aspects.first().copied()).unwrap_or(Aspect::Color);
        if !aspects.contains(&aspect) {
            let names: Vec<_> = aspects.into_iter().map(Aspect::name).collect();
            let valid = format!("'{}' has {}", objects.name(id), names.join(", "));
            return Err(QueryError::bad_argument("aspect", aspect.name(), valid));
        }
        let mip = QueryError::check_index("mip", part.mip.unwrap_or(range.base_mip_level), image.mips.into())?;
        let layer = part.layer.unwrap_or(range.base_array_layer);
        let layer = QueryError::check_index("layer", layer, Slice::layer_count(image, mip).into())?;
        let sample = part
            .sample
            .map(|sample| QueryError::check_index("sample", sample, image.samples.into()))
            .transpose()?;

        Ok(Slice {
            event,
            image: id,
            format: image.format,
            aspect,
            mip,
            layer,
            sample,
            size: slice_size(image, mip, aspect.flags()),
        })
    }

    /// Replays up to the slice's event.
    pub fn read_texels(&self, slice: &Slice) -> Result<Texels<'static>> {
        let read = |session: &mut Session| session.read_image(slice.image, slice.subresource());
        Ok(self.read_after(&slice.event, slice.image, read)?.texels()?.into_owned())
    }

    /// Reads an image as the last run has left it.
    pub(crate) fn texels_as_left(&self, slice: &Slice) -> Result<Texels<'static>> {
        let image = self.with_session(|session| session.read_image(slice.image, slice.subresource()))?;
        Ok(image.texels()?.into_owned())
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
