//! Names the values that differ between two runs of bytes.

use serde_json::{Value, json};
use vkreel_analysis::model::FixedState;
use vkreel_analysis::values::{Real, little_endian};
use vkreel_pixels::AttributeDecoder;
use vkreel_shader::{DataType, ScalarKind, Shape};

use super::findings::{Leaf, MAX_VALUES};
use crate::frame::attribute_size;

/// Asks `name` about each byte that differs and lies beyond the last value named. It gives the leaf and the end of its
/// bytes, or nothing for a byte that does not matter.
fn leaves([before, after]: [&[u8]; 2], name: impl Fn(usize) -> Option<(Leaf, usize)>) -> Vec<Leaf> {
    const CHUNK: usize = 256;
    let chunks = before
        .chunks(CHUNK)
        .zip(after.chunks(CHUNK))
        .enumerate()
        .filter(|(_, (first, second))| first != second);
    let offsets = chunks.flat_map(|(index, (first, second))| {
        (0..first.len().min(second.len()))
            .filter(|at| first[*at] != second[*at])
            .map(move |at| index * CHUNK + at)
    });
    let mut done = 0;
    let named = offsets.filter_map(|offset| {
        let (leaf, end) = (offset >= done).then(|| name(offset))??;
        done = end;
        (leaf.1[0] != leaf.1[1]).then_some(leaf)
    });
    named.take(MAX_VALUES + 1).collect()
}

/// As an array of unsigned numbers of `width` bytes.
pub(super) fn numbers(name: &str, bytes: [&[u8]; 2], width: usize) -> Vec<Leaf> {
    leaves(bytes, |offset| {
        let index = offset / width;
        let number = |bytes: &[u8]| little_endian(bytes.chunks(width).nth(index).unwrap_or_default()).into();
        Some(((format!("{name}[{index}]"), bytes.map(number)), (index + 1) * width))
    })
}

/// Padding does not count. `name_address` is given a side and what may be an address of it.
pub(super) fn members(
    name: &str,
    bytes: [&[u8]; 2],
    blocks: &[DataType],
    name_address: impl Fn(usize, u64) -> Option<String>,
) -> Vec<Leaf> {
    leaves(bytes, |offset| {
        let (path, data_type, start) = blocks.iter().find_map(|block| member_at(block, offset as u64))?;
        let value = |bytes: &[u8]| {
            let mut decoded = data_type.decode_members(&bytes[start as usize..], 0);
            json!(decoded.pop().map(|it| it.value))
        };
        let addresses = bytes.map(|it| Some(u64::from_le_bytes(*it.get(start as usize..)?.first_chunk()?)));
        let place = |side: usize| name_address(side, addresses[side]?);
        let is_address = data_type.numeric().is_some_and(|numeric| match numeric.scalar {
            ScalarKind::Address => true,
            // Shaders also keep addresses in a 64-bit integer, or in a pair of words.
            ScalarKind::Uint => data_type.size == 8 && place(0).or_else(|| place(1)).is_some(),
            _ => false,
        });
        let values = if is_address {
            let stray = |address| {
                if address == 0 {
                    "null".to_owned()
                } else {
                    format!("{address:#x}")
                }
            };
            [0, 1].map(|side| json!(place(side).or_else(|| addresses[side].map(stray))))
        } else {
            bytes.map(value).map(shortened)
        };
        Some(((format!("{name}{path}"), values), (start + data_type.size) as usize))
    })
}

/// The scalar, vector or matrix that holds a byte: its path, its type and its first byte.
fn member_at(mut data_type: &DataType, offset: u64) -> Option<(String, &DataType, u64)> {
    let mut path = String::new();
    let mut start = 0;
    loop {
        match &data_type.shape {
            Shape::Numeric(_) => return (offset - start < data_type.size).then_some((path, data_type, start)),
            Shape::Array {
                element,
                length,
                stride,
            } => {
                let index = (offset - start)
                    .checked_div(*stride)
                    .filter(|index| length.is_none_or(|it| *index < it))?;
                (path, data_type, start) = (format!("{path}[{index}]"), element, start + index * stride);
            }
            Shape::Struct { members } => {
                let member = members
                    .iter()
                    .filter(|it| it.offset <= offset - start)
                    .max_by_key(|it| it.offset)?;
                path = format!("{path}.{}", member.name);
                (data_type, start) = (&member.data_type, start + member.offset);
            }
            Shape::Opaque => return None,
        }
    }
}

/// `first` is the number of the vertex at which the bytes begin. Bytes that no attribute reads do not count.
pub(super) fn attributes(
    bytes: [&[u8]; 2],
    fixed: &FixedState,
    binding: u32,
    first: u64,
    name_of: impl Fn(u32) -> String,
) -> Vec<Leaf> {
    let Some(described) = fixed.vertex_bindings.iter().find(|it| it.binding == binding) else {
        return Vec::new();
    };
    let stride = described.stride as usize;
    let array = if described.per_instance {
        "instances"
    } else {
        "vertices"
    };
    leaves(bytes, |offset| {
        fixed
            .vertex_attributes
            .iter()
            .filter(|it| it.binding == binding)
            .find_map(|attribute| {
                let vertex = offset
                    .checked_sub(attribute.offset as usize)?
                    .checked_div(stride)
                    .unwrap_or(0);
                let start = vertex * stride + attribute.offset as usize;
                let end = Some(start + attribute_size(attribute.format) as usize).filter(|end| offset < *end)?;
                let decoder = AttributeDecoder::new(attribute.format).ok()?;
                let value = |bytes: &[u8]| {
                    let components = decoder.decode(bytes, start);
                    let components = components.map(|texel| decoder.stored_channels(texel).to_f64().map(Real));
                    shortened(json!(
                        components.as_ref().map(|all| &all[..decoder.component_count().min(4)])
                    ))
                };
                let path = format!("{array}[{}].{}", first + vertex as u64, name_of(attribute.location));
                Some(((path, bytes.map(value)), end))
            })
    })
}

/// With the fewest digits that tell one single-precision number from the next, where it is such a number.
pub(super) fn shortened(value: Value) -> Value {
    let is_single = |number: &f64| value.is_f64() && f64::from(*number as f32) == *number;
    match (value.as_f64().filter(is_single), value) {
        (Some(number), _) => vkreel_format::json::float32(number as f32),
        (_, Value::Array(items)) => items.into_iter().map(shortened).collect(),
        (_, other) => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_named_as_an_address_where_it_lies_in_a_buffer() {
        let member = |name, offset| {
            let integer = json!({"name": "uint64_t", "size": 8, "kind": "numeric", "scalar": "uint", "bits": 64,
                "rows": 1, "columns": 1, "matrix_stride": 0, "row_major": false});
            json!({"name": name, "offset": offset, "type": integer})
        };
        let block = json!({"name": "Push", "size": 16, "kind": "struct", "members": [member("material", 0), member("seed", 8)]});
        let block = serde_json::from_value(block).unwrap();
        let place = |_, address: u64| Some(format!("'arena' + {}", address.checked_sub(1 << 40)?));
        let sides = [[1u64 << 40, 5], [(1 << 40) + 32, 6]].map(|it| it.map(u64::to_le_bytes).concat());
        let expected = [
            (
                "push.material".to_owned(),
                [json!("'arena' + 0"), json!("'arena' + 32")],
            ),
            ("push.seed".to_owned(), [json!(5), json!(6)]),
        ];
        assert_eq!(members("push", [&sides[0], &sides[1]], &[block], place), expected);
    }
}
