//! A table of vertices: what its columns are, and its rows as they travel.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_shader::{ScalarKind, Value, VertexOutput};
use vulkanalia::vk;

use super::selection::words;
use crate::explain::interface::scalar_of;
use crate::queries::{Mesh, MeshAttribute};
use crate::values::{Array, ElementType, Named, Real};

/// One input or output of a draw's vertices, which takes `comp_count` columns. A struct gives one for each member.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PostAttribute {
    pub name: String,
    pub var_type: ScalarKind,
    /// Of each component: 64, or else 32.
    pub bits: u32,
    /// An array goes element by element, and a matrix column by column.
    pub comp_count: usize,
    /// Its first column in `vertices`.
    pub offset: usize,
    pub location: Option<u32>,
    /// SPIR-V's name for a built-in, such as `Position`.
    pub system_value: Option<String>,
    /// For `vsin`.
    pub format: Option<Named<vk::Format>>,
    /// For an output, as GLSL names it.
    pub type_name: Option<String>,
}

/// An array of doubles, with a row for each vertex. No array holds both fractions and 64-bit integers, so with those
/// it travels as lists of numbers.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(from = "TravellingRows", into = "TravellingRows")]
#[schemars(with = "TravellingRows")]
pub struct VertexRows {
    rounded: Array,
    exact: Option<Vec<Vec<Value>>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "VertexRows")]
enum TravellingRows {
    Array(Array),
    Lists(#[schemars(with = "Vec<Vec<Real>>")] Vec<Vec<Value>>),
}

impl VertexRows {
    /// `rows` are all `width` long.
    fn new(rows: Vec<Vec<Value>>, width: usize, has_wide_integers: bool) -> Self {
        let numbers = Vec::from_iter(rows.iter().flatten().map(number));
        Self {
            rounded: Array::new(&[rows.len(), width], &numbers),
            exact: has_wide_integers.then_some(rows),
        }
    }

    /// The rows, if they hold 64-bit integers, which the array has rounded.
    pub fn exact(&self) -> Option<&[Vec<Value>]> {
        self.exact.as_deref()
    }
}

impl Deref for VertexRows {
    type Target = Array;

    fn deref(&self) -> &Array {
        &self.rounded
    }
}

impl From<TravellingRows> for VertexRows {
    fn from(rows: TravellingRows) -> Self {
        match rows {
            TravellingRows::Array(rounded) => Self { rounded, exact: None },
            TravellingRows::Lists(rows) => {
                let width = rows.first().map_or(0, Vec::len);
                Self::new(rows, width, true)
            }
        }
    }
}

impl From<VertexRows> for TravellingRows {
    fn from(rows: VertexRows) -> Self {
        rows.exact.map_or(Self::Array(rows.rounded), Self::Lists)
    }
}

fn number(scalar: &Value) -> f64 {
    match scalar {
        Value::Float(number) => *number,
        other => other.numbers().first().copied().unwrap_or(f64::NAN),
    }
}

const UNKNOWN: Value = Value::Float(f64::NAN);

pub(super) struct Table {
    pub attributes: Vec<PostAttribute>,
    /// `None` for a vertex that was not shaded.
    pub rows: Vec<Option<Vec<Value>>>,
}

impl Table {
    fn new(mut attributes: Vec<PostAttribute>, rows: Vec<Option<Vec<Value>>>) -> Self {
        attributes.iter_mut().fold(0, |offset, attribute| {
            attribute.offset = offset;
            offset + attribute.comp_count
        });
        Self { attributes, rows }
    }

    pub fn of_inputs(mesh: &Mesh) -> Self {
        let width = |it: &MeshAttribute| it.values.shape.get(1).copied().unwrap_or(1);
        let describe = |it: &MeshAttribute| PostAttribute {
            name: it.name.clone(),
            var_type: scalar_of(*it.format),
            bits: match it.values.dtype {
                ElementType::Uint64 | ElementType::Int64 | ElementType::Float64 => 64,
                _ => 32,
            },
            comp_count: width(it),
            offset: 0,
            location: Some(it.location),
            system_value: None,
            format: Some(it.format),
            type_name: None,
        };
        let columns = Vec::from_iter(mesh.attributes.iter().map(|it| (scalars(it, width(it)), width(it))));
        let row = |row: u32| {
            let parts = columns
                .iter()
                .map(|(scalars, width)| scalars.chunks((*width).max(1)).nth(row as usize));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        };
        let rows = words(&mesh.indices).into_iter().map(row).collect();
        Self::new(mesh.attributes.iter().map(describe).collect(), rows)
    }

    pub fn of_outputs(outputs: &[VertexOutput], rows: Vec<Option<Vec<Value>>>) -> Self {
        let describe = |output: &VertexOutput| PostAttribute {
            name: output.name.clone(),
            var_type: output.numeric.scalar,
            bits: output.numeric.bits.max(32),
            comp_count: output.scalar_count(),
            offset: 0,
            location: output.location,
            system_value: output.built_in.clone(),
            format: None,
            type_name: Some(output.type_name.clone()),
        };
        Self::new(outputs.iter().map(describe).collect(), rows)
    }

    /// Empty unless the first attribute is the position.
    pub fn positions(&self) -> Array {
        let first = self.attributes.first();
        let has_position = first.is_some_and(|it| it.system_value.as_deref() == Some("Position"));
        let position = |row: &Option<Vec<Value>>| {
            [0, 1, 2, 3].map(|axis| row.iter().flatten().nth(axis).map_or(f32::NAN, |it| number(it) as f32))
        };
        let positions = Vec::from_iter(self.rows.iter().filter(|_| has_position).map(position));
        Array::new(&[positions.len(), 4], positions.as_flattened())
    }

    pub fn into_parts(self) -> (Vec<PostAttribute>, VertexRows) {
        let width = self.attributes.iter().map(|it| it.comp_count).sum();
        let has_wide_integers = (self.attributes.iter()).any(|it| it.bits == 64 && it.var_type != ScalarKind::Float);
        let rows = self
            .rows
            .into_iter()
            .map(|row| row.unwrap_or_else(|| vec![UNKNOWN; width]));
        (
            self.attributes,
            VertexRows::new(rows.collect(), width, has_wide_integers),
        )
    }
}

fn scalars(attribute: &MeshAttribute, width: usize) -> Vec<Value> {
    let values = &attribute.values;
    let unsigned = values.to_vec().map(|it| it.into_iter().map(Value::Uint).collect());
    let signed = || values.to_vec().map(|it| it.into_iter().map(Value::Int).collect());
    let typed = |number: f64| match values.dtype {
        ElementType::Uint32 | ElementType::Int32 => Value::Int(number as i64),
        _ => Value::Float(number),
    };
    let others = || values.numbers().into_iter().map(typed).collect();
    let mut scalars: Vec<Value> = unsigned.or_else(signed).unwrap_or_else(others);
    for row in words(&attribute.missing_rows) {
        scalars[row as usize * width..][..width].fill(UNKNOWN);
    }
    scalars
}
