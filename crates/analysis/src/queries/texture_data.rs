//! Texels as they are stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, ImageId};
use vkreel_pixels::slice_size;
use vulkanalia::vk;

use super::texels::rectangle;
use crate::contents::{Aspect, TexturePart};
use crate::model::Rectangle;
use crate::values::{Named, ResourceRef};
use crate::{Blob, GpuUse, Inspector, Query, Result};

/// The bytes of an image, or of a region of it, in its own format.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetTextureData {
    /// An image; by default the first colour slot in use at the event, or at the last draw before it.
    pub resource_id: Option<ResourceRef>,
    /// The region's left edge; 0 by default.
    pub x: Option<u32>,
    /// The region's top edge; 0 by default.
    pub y: Option<u32>,
    /// The region's width; by default to the right edge.
    pub w: Option<u32>,
    /// The region's height; by default to the bottom.
    pub h: Option<u32>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    #[serde(flatten)]
    pub part: TexturePart,
}

/// The undecoded bytes of a region of an image, after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextureData {
    pub event_id: EventId,
    pub resource_id: ImageId,
    /// Of the bytes. It is not the image's where samples were averaged, or where this GPU lacks that format.
    pub format: Named<vk::Format>,
    pub aspect: Aspect,
    pub region: Rectangle,
    /// The bytes in a row of texels or, in a compressed format, of the blocks that the region touches.
    pub row_stride: usize,
    /// The rows, tightly packed.
    pub data: Blob,
}

impl Query for GetTextureData {
    const NAME: &'static str = "get_texture_data";
    const GPU: GpuUse = GpuUse::Always;
    type Output = TextureData;

    fn run(&self, frame: &Inspector) -> Result<TextureData> {
        let slice = frame.find_slice(self.event_id, self.resource_id.as_ref(), &self.part)?;
        let slice = slice.as_stored(frame.model()?.objects())?;
        let region = slice.region(self.x, self.y, self.w, self.h)?;
        let texels = frame.read_texels(&slice)?;
        let size = |width, height| -> Result<usize> {
            Ok(slice_size(texels.format(), slice.aspect.flags(), width, height)? as usize)
        };
        let block = size(1, 1)?;
        let stride = size(texels.width(), 1)?;
        let columns = size(region.x + 1, 1)? - block..size(region.x + region.width, 1)?;
        let rows = size(1, region.y + 1)? / block - 1..size(1, region.y + region.height)? / block;
        let data: Vec<_> = rows
            .map(|row| &texels.stored_bytes()[row * stride..][columns.clone()])
            .collect();
        Ok(TextureData {
            event_id: slice.event.id,
            resource_id: slice.image,
            format: Named(texels.format()),
            aspect: slice.aspect,
            region: rectangle(region),
            row_stride: columns.len(),
            data: data.concat().into(),
        })
    }
}
