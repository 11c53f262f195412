//! The contents of buffers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId};
use vkreel_pixels::AttributeDecoder;

use super::texels::{is_wide, texel_array};
use crate::values::{Array, ResourceRef, parse_format};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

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
    /// Also decode the bytes as rows of this Vulkan format, such as `R32G32B32_SFLOAT`.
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
    /// A row for each value of `format`.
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
        let decoder = format.map(AttributeDecoder::new).transpose()?;
        if self.stride == Some(0) {
            return Err(QueryError::bad_argument("stride", 0, "it must be 1 or more"));
        }
        let data = frame.read_buffer_as_far_as_it_goes(event, resource_id, offset, self.length.unwrap_or(u64::MAX))?;
        let values = format.zip(decoder).map(|(format, decoder)| {
            let rows = data
                .windows(decoder.size())
                .step_by(self.stride.map_or(decoder.size(), |stride| stride as usize));
            let shape = [rows.len(), decoder.component_count()];
            texel_array(
                decoder.kind(),
                is_wide(format),
                &shape,
                rows.filter_map(|row| decoder.decode(row, 0)),
            )
        });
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
