//! Two dimensions of an image at an event, and the arguments that pick them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::ImageId;
use vkreel_pixels::{Region, Texels};
use vkreel_replay::{ImageData, Subresource};
use vkreel_schema::format_info;
use vkreel_state::Image;
use vulkanalia::vk;

use crate::model::{Event, Objects};
use crate::values::Named;
use crate::{QueryError, Result};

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
    pub(super) const ALL: [Self; 6] = [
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

    pub(super) fn name(self) -> String {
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
pub(super) fn size_through_view(size: [u32; 2], stored: vk::Format, viewed: vk::Format) -> [u32; 2] {
    let block = |format| format_info(format).map_or([1; 3], |info| info.block_extent);
    match block(viewed) {
        [1, 1, 1] => [0, 1].map(|axis| size[axis].div_ceil(block(stored)[axis])),
        _ => size,
    }
}

pub(super) fn described_image(objects: &Objects, id: ImageId) -> Result<&Image> {
    objects
        .image(id)
        .ok_or_else(|| QueryError::Capture(format!("the capture does not describe image {id}")))
}
