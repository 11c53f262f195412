//! Decodes the bytes of a block or of push constants into named values.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DataType, Shape, Value};

/// The most variables and array elements that one call decodes, whatever the types claim.
const MAX_VALUES: u64 = 4_000_000;

/// A member of a block, with its value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ShaderVariable")]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// From the start of the block.
    pub offset: u64,
    /// Of a scalar, vector or matrix, or of each element of an array of them; else 0.
    pub rows: u32,
    pub columns: u32,
    /// Null for structs and arrays of them, and where the bound bytes end too soon.
    pub value: Option<Value>,
    /// A struct's members, or the elements of an array of structs or arrays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Variable>,
    /// An array's full length, of which a limit or the end of the bytes may leave fewer elements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    /// For a pointer or an array of them, the name of the type that it points to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointee: Option<String>,
    /// For one address: its buffer's name and its offset, as in `materials+64`, or else `null` or `no buffer`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points_to: Option<String>,
}

impl DataType {
    /// Decodes a value at each of these offsets, with at most `element_limit` elements of each array.
    pub fn decode_each(
        &self,
        bytes: &[u8],
        places: impl Iterator<Item = (String, u64)>,
        element_limit: u64,
    ) -> Vec<Variable> {
        let mut decoder = Decoder {
            bytes,
            element_limit,
            values_left: MAX_VALUES,
        };
        let decode = |(name, offset)| (decoder.values_left > 0).then(|| decoder.variable(name, self, offset));
        places.map_while(decode).collect()
    }

    /// Decodes the members of a block, with at most `element_limit` elements of each array.
    pub fn decode_members(&self, bytes: &[u8], element_limit: u64) -> Vec<Variable> {
        let whole = Decoder {
            bytes,
            element_limit,
            values_left: MAX_VALUES,
        }
        .variable(String::new(), self, 0);
        if matches!(self.shape, Shape::Struct { .. }) {
            whole.members
        } else {
            vec![whole]
        }
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    element_limit: u64,
    values_left: u64,
}

impl Decoder<'_> {
    fn variable(&mut self, name: String, data_type: &DataType, offset: u64) -> Variable {
        self.values_left = self.values_left.saturating_sub(1);
        let mut variable = Variable {
            name,
            type_name: data_type.name.clone(),
            offset,
            pointee: data_type.innermost_pointee().cloned(),
            ..Default::default()
        };
        match &data_type.shape {
            Shape::Numeric(numeric) => {
                (variable.rows, variable.columns) = (numeric.rows, numeric.columns);
                variable.value = Value::from_components(numeric, |row, column| {
                    let start = usize::try_from(offset.checked_add(numeric.offset_of(row, column))?).ok()?;
                    let bytes = self.bytes.get(start..)?.get(..numeric.bits as usize / 8)?;
                    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                    Some(Value::from_bits(numeric.scalar, numeric.bits, bits))
                });
            }
            Shape::Array {
                element,
                length,
                stride,
            } => self.fill_array(&mut variable, element, *length, *stride),
            Shape::Struct { members } => {
                for member in members {
                    let offset = offset.saturating_add(member.offset);
                    variable
                        .members
                        .push(self.variable(member.name.clone(), &member.data_type, offset));
                }
            }
            Shape::Opaque => {}
        }
        variable
    }

    fn fill_array(&mut self, array: &mut Variable, element: &DataType, length: Option<u64>, stride: u64) {
        let bytes_left = (self.bytes.len() as u64).saturating_sub(array.offset);
        let fitting = bytes_left
            .checked_sub(element.size)
            .map_or(0, |rest| rest / stride.max(1) + 1);
        let length = length.unwrap_or(fitting);
        array.length = Some(length);
        let mut elements = Vec::new();
        for index in 0..length.min(fitting).min(self.element_limit) {
            if self.values_left == 0 {
                break;
            }
            let offset = array.offset.saturating_add(index * stride);
            elements.push(self.variable(format!("[{index}]"), element, offset));
        }
        match element.numeric() {
            Some(numeric) => {
                (array.rows, array.columns) = (numeric.rows, numeric.columns);
                array.value = Some(Value::List(
                    elements.into_iter().filter_map(|element| element.value).collect(),
                ));
            }
            None => array.members = elements,
        }
    }
}
