//! Reads a buffer's bytes as rows of a struct.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_pixels::AttributeDecoder;
use vkreel_shader::{BufferLayout, DataType, Member, Numeric, Packing, ScalarKind, Shape, Value, Variable};

use super::texels::{is_wide, texel_array};
use crate::values::{Array, ElementType, parse_format};
use crate::{QueryError, Result};

/// The most rows, and the most elements of an array, among the variables.
const MAX_LISTED: u64 = 256;
/// Strides may make members overlap, so that the columns are larger than the buffer.
const MAX_COLUMN_BYTES: u64 = 1 << 30;

/// Where the rows of a layout lie, and which of them are given.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BufferRows {
    /// That of row 0, from the start of the buffer.
    pub byte_offset: u64,
    pub byte_stride: u64,
    pub first_row: u64,
    pub row_count: u64,
    /// All that fit.
    pub total_rows: u64,
}

/// One member of a layout, in every row that is given.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BufferColumn {
    /// With the path to it, as in `lights[].color`.
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// From the start of a row.
    pub offset: u64,
    /// For a pointer, the name of the type that it points to.
    pub pointee: Option<String>,
    /// Its indices are the row, that of each array around it, and then a component, or a matrix's row and column.
    pub values: Array,
}

pub(super) fn parse_layout(text: &str, packing: Option<Packing>) -> Result<BufferLayout> {
    let format_size = |name: &str| Some(decoder_of(name)?.size() as u64);
    BufferLayout::parse(text, packing, &format_size).map_err(|error| QueryError::Usage(error.to_string()))
}

fn decoder_of(format_name: &str) -> Option<AttributeDecoder> {
    AttributeDecoder::new(parse_format(format_name).ok()?).ok()
}

/// A layout that has been laid over a part of a buffer. Offsets count from the start of that part.
pub(super) struct RowReader<'a> {
    /// What a block has before its rows.
    header: &'a [Member],
    /// `None` for a block that is its own only row.
    name: Option<&'a str>,
    row: &'a DataType,
    pub rows: BufferRows,
    /// The bytes that have to be read.
    pub needed: Range<u64>,
}

impl<'a> RowReader<'a> {
    /// A struct is repeated, as is a block with a `stride`.
    /// A block has a row for each element of the array that it is, or that fills the rest of it.
    pub fn new(layout: &'a BufferLayout, stride: Option<u64>, room: u64, [first_row, limit]: [u64; 2]) -> Result<Self> {
        let root = &layout.root.data_type;
        let last = root
            .members()
            .split_last()
            .map(|(last, header)| (header, last, &last.data_type.shape));
        let (header, name, row, byte_offset, own_stride, most) = match (layout.root.stride, last) {
            (Some(stride), _) => (&[][..], Some(""), root, 0, stride, u64::MAX),
            (
                None,
                Some((
                    header,
                    last,
                    Shape::Array {
                        element,
                        length,
                        stride,
                    },
                )),
            ) if length.is_none() || header.is_empty() => {
                let most = length.unwrap_or(u64::MAX);
                (header, Some(last.name.as_str()), &**element, last.offset, *stride, most)
            }
            (None, _) if stride.is_some() => (&[][..], Some(""), root, 0, root.size, u64::MAX),
            (None, _) => (&[][..], None, root, 0, root.size, 1),
        };
        let byte_stride = stride.unwrap_or(own_stride).max(1);
        let after_first = room.checked_sub(byte_offset + row.size);
        let total_rows = after_first.map_or(0, |rest| rest / byte_stride + 1).min(most);
        QueryError::check_index("first_row", first_row, total_rows.max(1))?;
        let row_count = (total_rows - first_row).min(limit);
        let start = byte_offset + first_row * byte_stride;
        let end = match row_count.checked_sub(1) {
            _ if name.is_none() && root.members().iter().any(|it| it.data_type.size == 0) => room,
            Some(last) => start + last * byte_stride + row.size,
            None if name.is_none() => row.size,
            None => start,
        };
        Ok(Self {
            header: if first_row == 0 { header } else { &[] },
            name,
            row,
            needed: if first_row == 0 { 0 } else { start }..end.min(room),
            rows: BufferRows {
                byte_offset,
                byte_stride,
                first_row,
                row_count,
                total_rows,
            },
        })
    }

    /// Among the bytes that are needed.
    fn start_of(&self, row: u64) -> u64 {
        self.rows.byte_offset + row * self.rows.byte_stride - self.needed.start
    }

    /// `data` is the bytes that are needed, as it is for [`RowReader::columns`].
    pub fn variables(&self, data: &[u8]) -> Vec<Variable> {
        let member = |it: &Member| {
            it.data_type
                .decode_each(data, [(it.name.clone(), it.offset)].into_iter(), MAX_LISTED)
        };
        let mut variables = Vec::from_iter(self.header.iter().flat_map(member));
        let listed = (self.rows.first_row..).take(self.rows.row_count.min(MAX_LISTED) as usize);
        variables.extend(match self.name {
            Some(name) => {
                let places = listed.map(|row| (format!("{name}[{row}]"), self.start_of(row)));
                self.row.decode_each(data, places, MAX_LISTED)
            }
            None => self.row.decode_members(data, MAX_LISTED),
        });
        decode_formats(&mut variables, data);
        variables
    }

    pub fn columns(&self, data: &[u8]) -> Result<Vec<BufferColumn>> {
        let mut reader = ColumnReader {
            rows: data
                .get(self.start_of(self.rows.first_row) as usize..)
                .unwrap_or_default(),
            dimensions: vec![[self.rows.row_count, self.rows.byte_stride]],
            bytes_left: MAX_COLUMN_BYTES,
            columns: Vec::new(),
        };
        let name = self.name.filter(|_| self.row.members().is_empty());
        reader.add(name.unwrap_or_default(), self.row, 0)?;
        Ok(reader.columns)
    }
}

/// Gives values to the variables whose types are Vulkan formats.
fn decode_formats(variables: &mut [Variable], data: &[u8]) {
    for variable in variables {
        if variable.rows == 0 && variable.members.is_empty() && variable.length.is_none() {
            let own = data.get(variable.offset as usize..).unwrap_or_default();
            let values = format_values(&variable.type_name, own, &[]).map(|it| it.numbers());
            variable.value = values.map(|numbers| Value::List(numbers.into_iter().map(Value::Float).collect()));
        }
        decode_formats(&mut variable.members, data);
    }
}

/// `packed` has values of the format one after another, as many as the shape has.
fn format_values(format_name: &str, packed: &[u8], shape: &[usize]) -> Option<Array> {
    let decoder = decoder_of(format_name)?;
    let packed = packed.get(..shape.iter().product::<usize>() * decoder.size())?;
    let texels = packed
        .chunks(decoder.size())
        .filter_map(|it| Some(decoder.stored_channels(decoder.decode(it, 0)?)));
    let shape = [shape, &[decoder.component_count()]].concat();
    Some(texel_array(
        decoder.kind(),
        is_wide(parse_format(format_name).ok()?),
        &shape,
        texels,
    ))
}

struct ColumnReader<'a> {
    rows: &'a [u8],
    /// The length and the stride of the rows, and of each array around the member at hand.
    dimensions: Vec<[u64; 2]>,
    bytes_left: u64,
    columns: Vec<BufferColumn>,
}

impl ColumnReader<'_> {
    fn add(&mut self, name: &str, data_type: &DataType, offset: u64) -> Result<()> {
        let values = match &data_type.shape {
            Shape::Struct { members } => {
                let dot = if name.is_empty() { "" } else { "." };
                let add = |it: &Member| self.add(&format!("{name}{dot}{}", it.name), &it.data_type, offset + it.offset);
                return members.iter().try_for_each(add);
            }
            Shape::Array {
                element,
                length,
                stride,
            } => {
                self.dimensions.push([length.unwrap_or(0), *stride]);
                let brackets = if element.members().is_empty() { "" } else { "[]" };
                self.add(&format!("{name}{brackets}"), element, offset)?;
                self.dimensions.pop();
                return Ok(());
            }
            Shape::Numeric(numeric) => {
                let own = [
                    [numeric.rows.into(), numeric.offset_of(1, 0)],
                    [numeric.columns.into(), numeric.offset_of(0, 1)],
                ];
                let own = Vec::from_iter(own.into_iter().filter(|[length, _]| *length > 1));
                let (shape, packed) = self.gather(offset, &own, u64::from(numeric.bits / 8))?;
                Some(Array {
                    dtype: element_type(numeric),
                    shape,
                    data: packed.into(),
                })
            }
            Shape::Opaque => {
                let (shape, packed) = self.gather(offset, &[], data_type.size)?;
                format_values(&data_type.name, &packed, &shape)
            }
        };
        self.columns.extend(values.map(|values| BufferColumn {
            name: name.to_owned(),
            type_name: data_type.name.clone(),
            offset,
            pointee: data_type.pointee.clone(),
            values,
        }));
        Ok(())
    }

    /// The shape of a member's elements of `width` bytes, and those side by side.
    fn gather(&mut self, offset: u64, own: &[[u64; 2]], width: u64) -> Result<(Vec<usize>, Vec<u8>)> {
        let dimensions = [&self.dimensions, own].concat();
        let size = dimensions
            .iter()
            .map(|[length, _]| *length)
            .fold(width, u64::saturating_mul);
        let too_large = || {
            QueryError::Usage(format!(
                "the columns take more than {MAX_COLUMN_BYTES} bytes: give a limit"
            ))
        };
        self.bytes_left = self.bytes_left.checked_sub(size).ok_or_else(too_large)?;
        let mut packed = Vec::with_capacity(size as usize);
        if size > 0 {
            copy_elements(self.rows, offset, &dimensions, width as usize, &mut packed);
        }
        Ok((dimensions.iter().map(|[length, _]| *length as usize).collect(), packed))
    }
}

fn copy_elements(bytes: &[u8], start: u64, dimensions: &[[u64; 2]], width: usize, packed: &mut Vec<u8>) {
    let Some(([length, stride], inner)) = dimensions.split_first() else {
        let end = packed.len() + width;
        packed.extend(bytes.get(start as usize..start as usize + width).unwrap_or_default());
        return packed.resize(end, 0);
    };
    (0..*length).for_each(|index| copy_elements(bytes, start + index * stride, inner, width, packed));
}

fn element_type(numeric: &Numeric) -> ElementType {
    match (numeric.scalar, numeric.bits) {
        (ScalarKind::Float, 16) => ElementType::Float16,
        (ScalarKind::Float, 32) => ElementType::Float32,
        (ScalarKind::Float, _) => ElementType::Float64,
        (ScalarKind::Int, 8) => ElementType::Int8,
        (ScalarKind::Int, 16) => ElementType::Int16,
        (ScalarKind::Int, 32) => ElementType::Int32,
        (ScalarKind::Int, _) => ElementType::Int64,
        (_, 8) => ElementType::Uint8,
        (_, 16) => ElementType::Uint16,
        (_, 32) => ElementType::Uint32,
        _ => ElementType::Uint64,
    }
}
