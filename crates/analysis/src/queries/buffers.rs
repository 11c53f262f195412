//! The contents of buffers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId};
use vkreel_pixels::{AttributeDecoder, Texels};
use vkreel_schema::format_info;
use vulkanalia::vk;

use super::texels::{is_wide, texel_array};
use crate::values::{Array, Named, ResourceRef, parse_format};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// A block of 16 bytes can hold 576.
const MAX_DECODED_NUMBERS: usize = 1 << 28;

/// The bytes of a buffer after an event and, on request, the same as a table of numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetBufferData {
    /// A buffer.
    pub resource_id: ResourceRef,
    /// The first byte.
    #[serde(default)]
    pub offset: u64,
    /// The most bytes to read; by default to the end.
    pub length: Option<u64>,
    /// By default the selected event, or else the last.
    pub event_id: Option<EventId>,
    /// Also decode the bytes as rows of this Vulkan format, such as `R32G32B32_SFLOAT`. Of one with depth and stencil,
    /// they are the depth, as a copy to a buffer gives it.
    pub format: Option<String>,
    /// The bytes from one row to the next; by default the size of the format.
    pub stride: Option<u32>,
}

/// Bytes of a buffer, as they are after an event.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BufferData {
    pub event_id: EventId,
    pub resource_id: BufferId,
    pub name: String,
    pub offset: u64,
    pub bytes_read: usize,
    pub data: Blob,
    /// A row for each value of `format`, with the channels that it stores. A compressed block is a grid of texels.
    pub values: Option<Array>,
}

impl Query for GetBufferData {
    const NAME: &'static str = "get_buffer_data";
    const GPU: GpuUse = GpuUse::Always;
    type Output = BufferData;

    fn run(&self, frame: &Inspector) -> Result<BufferData> {
        let objects = frame.model()?.objects();
        let event = frame.event(self.event_id)?;
        let resource_id = objects.find_typed(&self.resource_id)?;
        let offset = QueryError::check_index(
            "offset",
            self.offset,
            objects.buffer(resource_id).map_or(0, |it| it.size.max(1)),
        )?;
        let format = self.format.as_deref().map(parse_format).transpose()?;
        // No bytes are read for a format that cannot be decoded.
        format.map(|format| decode(&[], format, None)).transpose()?;
        if self.stride == Some(0) {
            return Err(QueryError::bad_argument("stride", 0, "it must be 1 or more"));
        }
        let data = frame.read_buffer_as_far_as_it_goes(event, resource_id, offset, self.length.unwrap_or(u64::MAX))?;
        let values = format.map(|format| decode(&data, format, self.stride)).transpose()?;
        let name = objects.name(resource_id);
        Ok(BufferData {
            event_id: event.id,
            resource_id,
            name,
            offset,
            bytes_read: data.len(),
            data: data.into(),
            values,
        })
    }
}

fn decode(data: &[u8], format: vk::Format, stride: Option<u32>) -> Result<Array> {
    let rows = |size: usize| {
        data.windows(size)
            .step_by(stride.map_or(size, |stride| stride as usize))
    };
    let info = format_info(format);
    if info.is_some_and(|info| info.plane(vk::ImageAspectFlags::PLANE_0).is_some()) {
        let valid = "a buffer holds one plane at a time, so give that plane's format, such as R8_UNORM";
        return Err(QueryError::bad_argument("format", Named(format), valid));
    }
    let Some(info) = info.filter(|info| info.block_extent != [1; 3]) else {
        let decoder = AttributeDecoder::new(format)?;
        let shape = [rows(decoder.size()).len(), decoder.component_count()];
        let values = rows(decoder.size()).filter_map(|row| Some(decoder.stored_channels(decoder.decode(row, 0)?)));
        return Ok(texel_array(decoder.kind(), is_wide(format), &shape, values));
    };
    let [width, height, _] = info.block_extent;
    let size = info.block_size as usize;
    let zeros = vec![0; size];
    let blank = Texels::of_colour(&zeros, format, width, height)?;
    let channels = blank.channels().into_iter().filter(|is_stored| *is_stored).count();
    let shape = [rows(size).len(), height as usize, width as usize, channels];
    if shape.iter().product::<usize>() > MAX_DECODED_NUMBERS {
        let valid = format!(
            "as {} it decodes to more than {MAX_DECODED_NUMBERS} numbers",
            Named(format)
        );
        return Err(QueryError::bad_argument("length", data.len(), valid));
    }
    let blocks = rows(size).filter_map(|block| Texels::of_colour(block, format, width, height).ok());
    let texels = blocks.flat_map(|block| Vec::from_iter(block.iter()));
    Ok(texel_array(blank.kind(), false, &shape, texels))
}
