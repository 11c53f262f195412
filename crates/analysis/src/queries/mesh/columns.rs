//! Reads one attribute of a draw's vertices, and guesses what each attribute is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::BufferId;
use vkreel_pixels::{AttributeDecoder, Texel, TexelKind};
use vulkanalia::vk;

use crate::model::{Event, Objects, VertexBuffer};
use crate::queries::VertexInput;
use crate::queries::texels::{is_wide, texel_array};
use crate::values::{Array, Named};
use crate::{Inspector, Result};

const UNKNOWN: Texel = Texel::Float([f64::NAN; 4]);

/// What a vertex attribute is guessed to be, from its name and its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttributeRole {
    Position,
    Normal,
    Uv,
}

/// One vertex attribute, with a row of values for each distinct vertex.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MeshAttribute {
    pub name: String,
    pub location: u32,
    pub format: Named<vk::Format>,
    pub per_instance: bool,
    /// What it was taken for.
    pub role: Option<AttributeRole>,
    /// NaN in `missing_rows`, or 0 for integers.
    pub values: Array,
    /// The rows whose vertex lies past the end of its buffer, or has no buffer.
    pub missing_rows: Array,
}

/// One attribute of every vertex.
pub(super) struct Column<'a> {
    input: &'a VertexInput,
    decoder: AttributeDecoder,
    buffer: Option<BufferId>,
    /// `None` outside the buffer.
    values: Vec<Option<Texel>>,
    role: Option<AttributeRole>,
}

impl<'a> Column<'a> {
    /// `ids` are sorted.
    pub fn read(
        frame: &Inspector,
        event: &Event,
        input: &'a VertexInput,
        buffer: Option<&VertexBuffer>,
        ids: &[u32],
    ) -> Result<Self> {
        let decoder = AttributeDecoder::new(*input.format)?;
        let place = |id: &u32| {
            u64::from(*id) * buffer.map_or(0, |buffer| u64::from(buffer.byte_stride)) + u64::from(input.byte_offset)
        };
        let start = ids.first().map_or(0, place);
        let end = ids
            .last()
            .map_or(0, |last| place(last).saturating_add(decoder.size() as u64));
        let bytes = match buffer {
            Some(
                bound @ &VertexBuffer {
                    resource_id: Some(id), ..
                },
            ) => {
                let size = end.min(bound.byte_size).saturating_sub(start);
                frame.read_buffer_as_far_as_it_goes(event, id, bound.byte_offset.saturating_add(start), size)?
            }
            _ => Vec::new(),
        };
        let value = |id| Some(decoder.stored_channels(decoder.decode(&bytes, (place(id) - start) as usize)?));
        Ok(Self {
            input,
            buffer: buffer.and_then(|bound| bound.resource_id),
            values: ids.iter().map(value).collect(),
            decoder,
            role: None,
        })
    }

    /// Says which values are missing, if any is.
    pub fn note(&self, objects: &Objects) -> Option<String> {
        let count = Some(self.values.iter().filter(|it| it.is_none()).count()).filter(|count| *count > 0)?;
        let name = &self.input.name;
        Some(match self.buffer {
            Some(buffer) => format!(
                "'{name}' lies past the end of '{}' for {count} of {} vertices. What the GPU reads there is undefined, \
                 unless the program asked for robust access.",
                objects.name(buffer),
                self.values.len()
            ),
            None => format!(
                "'{name}' has no values, since no buffer is bound to slot {}.",
                self.input.vertex_buffer
            ),
        })
    }

    pub fn into_attribute(self) -> MeshAttribute {
        let format = self.input.format;
        let kind = self.decoder.kind();
        let shape = [self.values.len(), self.decoder.component_count()];
        let missing = (0u32..).zip(&self.values).filter(|(_, value)| value.is_none());
        let missing = Vec::from_iter(missing.map(|(row, _)| row));
        let mark = if kind == TexelKind::Float {
            UNKNOWN
        } else {
            Texel::Uint([0; 4])
        };
        let values = self.values.into_iter().map(|value| value.unwrap_or(mark));
        MeshAttribute {
            name: self.input.name.clone(),
            location: self.input.location,
            format,
            per_instance: self.input.per_instance,
            role: self.role,
            values: texel_array(kind, is_wide(*format), &shape, values),
            missing_rows: Array::new(&[missing.len()], &missing),
        }
    }

    fn holds_unit_vectors(&self) -> bool {
        let is_unit = |value: &Texel| (value.to_f64()[..3].iter().map(|it| it * it).sum::<f64>() - 1.0).abs() < 0.05;
        let mut known = self.values.iter().flatten().peekable();
        self.decoder.component_count() >= 3 && known.peek().is_some() && known.all(is_unit)
    }
}

/// Names decide first. Then the first attribute is the position, unit vectors are normals, and a pair is a coordinate.
pub(super) fn guess_roles(columns: &mut [Column]) {
    use AttributeRole::{Normal, Position, Uv};
    fn is_named(column: &Column, words: &[&str]) -> bool {
        words.iter().any(|word| column.input.name.to_lowercase().contains(word))
    }
    type Fits = fn(&Column) -> bool;
    let rules: [(_, Fits); 6] = [
        (Position, |it| is_named(it, &["pos"])),
        (Normal, |it| {
            is_named(it, &["norm"]) && it.decoder.component_count() >= 3
        }),
        (Uv, |it| is_named(it, &["uv", "tex"]) && !is_named(it, &["vertex"])),
        (Position, |_| true),
        (Normal, |it| {
            it.holds_unit_vectors() && !is_named(it, &["col", "tan"]) && !it.input.format.to_string().contains("UNORM")
        }),
        (Uv, |it| {
            it.decoder.component_count() == 2 && it.decoder.kind() == TexelKind::Float
        }),
    ];
    for (role, fits) in rules {
        if columns.iter().all(|column| column.role != Some(role)) {
            let mut free = columns
                .iter_mut()
                .filter(|it| it.role.is_none() && !it.input.per_instance && it.decoder.component_count() >= 2);
            free.find(|column| fits(column))
                .into_iter()
                .for_each(|column| column.role = Some(role));
        }
    }
}

pub(super) fn rows<const WIDTH: usize>(columns: &[Column], role: AttributeRole) -> Vec<[f32; WIDTH]> {
    let values = columns
        .iter()
        .filter(|column| column.role == Some(role))
        .flat_map(|column| &column.values);
    values
        .map(|value| std::array::from_fn(|index| value.unwrap_or(UNKNOWN).to_f32()[index]))
        .collect()
}
