//! The contents of buffers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{BufferId, EventId};
use vkreel_pixels::{AttributeDecoder, Texels};
use vkreel_schema::format_info;
use vkreel_shader::{Packing, Variable};
use vulkanalia::vk;

use super::buffer_rows::{BufferColumn, BufferRows, RowReader, parse_layout};
use super::buffer_tensors::{Tensor, TensorType};
use super::texels::{is_wide, texel_array};
use crate::model::Event;
use crate::pointers::{PointerFinder, Pointers};
use crate::values::{Array, Named, ResourceRef, parse_format};
use crate::{Blob, GpuUse, Inspector, Query, QueryError, Result};

/// A block of 16 bytes can hold 576.
const MAX_DECODED_NUMBERS: usize = 1 << 28;

/// The bytes of a buffer after an event and, on request, the same as texels, structs or a tensor.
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
    /// The bytes from one row to the next; by default the size of the format or of the layout.
    pub stride: Option<u32>,
    /// Also decode the bytes by these declarations in GLSL or Slang, such as `vec3 position, normal; mat4 bones[2];`. A row
    /// is the members outside any struct, or else the last struct, or an element of the array that ends the last block.
    pub layout: Option<String>,
    /// Where the `layout` names none. By default `std430` for a `buffer`, `std140` for a `uniform`, and else `scalar`.
    pub packing: Option<Packing>,
    /// The first row of the `layout` to give.
    #[serde(default)]
    pub first_row: u64,
    /// The most rows of the `layout` to give; by default all.
    pub limit: Option<u64>,
    /// Also give the bytes as a tensor of this type. `bfloat16` comes as `float32`, which holds it exactly.
    pub dtype: Option<TensorType>,
    /// The tensor's lengths, of which the last changes fastest. One may be -1, for as many as fit, which is the default.
    pub shape: Option<Vec<i64>>,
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
    /// A row for each value of `format`, with the channels that it stores. A compressed block is a grid of texels. With
    /// a `dtype`, the tensor.
    pub values: Option<Array>,
    /// With a `layout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<BufferRows>,
    /// Each member of the `layout` as an array.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<BufferColumn>,
    /// The first 256 of the same rows by name, after what a block has before its rows. Offsets count from `offset`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Variable>,
    #[serde(flatten)]
    pub pointers: Pointers,
}

impl Query for GetBufferData {
    const NAME: &'static str = "get_buffer_data";
    const GPU: GpuUse = GpuUse::Always;
    type Output = BufferData;

    fn run(&self, frame: &Inspector) -> Result<BufferData> {
        let objects = frame.model()?.objects();
        let event = frame.event(self.event_id)?;
        let resource_id = objects.find_typed(&self.resource_id)?;
        let size = objects.buffer(resource_id).map_or(0, |it| it.size);
        let offset = QueryError::check_index("offset", self.offset, size.max(1))?;
        let room = (size - offset).min(self.length.unwrap_or(u64::MAX));
        self.refuse_stray_arguments()?;
        let read = |start: u64, length| {
            let data = frame.read_buffer_as_far_as_it_goes(event, resource_id, offset + start, length)?;
            Ok(BufferData {
                event_id: event.id,
                resource_id,
                name: objects.name(resource_id),
                offset: offset + start,
                bytes_read: data.len(),
                data: data.into(),
                values: None,
                rows: None,
                columns: Vec::new(),
                variables: Vec::new(),
                pointers: Pointers::default(),
            })
        };
        if let Some(layout) = &self.layout {
            return self.by_layout(layout, frame, event, room, read);
        }
        let tensor = self
            .dtype
            .map(|dtype| Tensor::fitting(dtype, self.shape.as_deref(), room))
            .transpose()?;
        let format = self.format.as_deref().map(parse_format).transpose()?;
        // No bytes are read for a format that cannot be decoded.
        format.map(|format| decode(&[], format, None)).transpose()?;
        let mut answer = read(0, tensor.as_ref().map_or(room, |it| it.byte_count))?;
        let texels = format
            .map(|format| decode(&answer.data, format, self.stride))
            .transpose()?;
        answer.values = texels.or(tensor.map(|it| it.read(&answer.data)));
        Ok(answer)
    }
}

impl GetBufferData {
    fn refuse_stray_arguments(&self) -> Result<()> {
        let ways = [self.format.is_some(), self.layout.is_some(), self.dtype.is_some()];
        let stray = if self.stride == Some(0) {
            return Err(QueryError::bad_argument("stride", 0, "it must be 1 or more"));
        } else if ways.into_iter().filter(|is_given| *is_given).count() > 1 {
            "give only one of format, layout and dtype"
        } else if self.dtype.is_none() && self.shape.is_some() {
            "a shape needs a dtype"
        } else if self.dtype.is_some() && self.stride.is_some() {
            "a tensor has no stride: give the shape with its padding, or a layout"
        } else if self.layout.is_none() && (self.packing.is_some() || self.limit.is_some() || self.first_row > 0) {
            "packing, first_row and limit need a layout"
        } else {
            return Ok(());
        };
        Err(QueryError::Usage(stray.to_owned()))
    }

    /// `read` takes a start and a length within the `room` bytes that the layout lies over.
    fn by_layout(
        &self,
        layout: &str,
        frame: &Inspector,
        event: &Event,
        room: u64,
        read: impl FnOnce(u64, u64) -> Result<BufferData>,
    ) -> Result<BufferData> {
        let layout = parse_layout(layout, self.packing)?;
        let page = [self.first_row, self.limit.unwrap_or(u64::MAX)];
        let reader = RowReader::new(&layout, self.stride.map(u64::from), room, page)?;
        let mut answer = read(reader.needed.start, reader.needed.end - reader.needed.start)?;
        (answer.columns, answer.variables) = (reader.columns(&answer.data)?, reader.variables(&answer.data));
        answer.rows = Some(BufferRows {
            byte_offset: self.offset + reader.rows.byte_offset,
            ..reader.rows
        });
        let mut finder = PointerFinder::new(frame.model()?, event);
        finder.variables(&mut answer.variables);
        for column in &answer.columns {
            for address in column.values.to_vec::<u64>().unwrap_or_default() {
                finder.address(address, column.pointee.as_ref());
            }
        }
        answer.pointers = finder.finish(|| Ok(layout.pointees))?;
        Ok(answer)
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
