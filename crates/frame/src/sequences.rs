//! What the generated commands of an event hold.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::ObjectId;
use vkreel_state::PlainCommand;

use crate::action::{DrawArguments, IndirectSource};
use crate::buffer_bindings::{IndexBuffer, VertexBuffer};

/// What one sequence of generated commands sets. Only the keys that its layout has are there.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GeneratedSequence {
    /// Its first entry in `sub_draws` or `group_counts`, and their number.
    pub sub_draws: [u32; 2],
    /// The pipeline that it chooses, or a shader object for each stage. Null where its index has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub program_ids: Vec<Option<ObjectId>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub push_constants: Vec<PushedWords>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vertex_buffers: Vec<VertexBuffer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_buffer: Option<IndexBuffer>,
    /// Where it finds its draws, if it counts several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indirect: Option<IndirectSource>,
}

/// Push constants, or pushed data.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PushedWords {
    pub byte_offset: u32,
    pub words: Vec<u32>,
}

/// The ordinary commands that do what one sequence does.
#[derive(Default)]
pub struct PlainSequence {
    pub state: Vec<PlainCommand>,
    /// `None` if it has no work.
    pub launch: Option<PlainCommand>,
}

/// All that an event's generated commands hold.
#[derive(Default)]
pub struct GeneratedStream {
    pub sequences: Vec<GeneratedSequence>,
    pub draws: Vec<DrawArguments>,
    pub group_counts: Vec<[u32; 3]>,
    /// One for each sequence.
    pub plain: Vec<PlainSequence>,
    /// These bind the shaders that the event began with.
    pub closing: Vec<PlainCommand>,
    /// Why ordinary commands cannot stand for it, as a clause.
    pub obstacle: Option<String>,
}

impl GeneratedStream {
    /// Draws, dispatches or ray launches.
    pub fn sub_draw_count(&self) -> usize {
        self.draws.len() + self.group_counts.len()
    }

    /// The index of the sequence that has a sub-draw.
    pub fn sequence_of(&self, sub_draw: u32) -> u32 {
        let is_before = |it: &GeneratedSequence| it.sub_draws[0] + it.sub_draws[1] <= sub_draw;
        self.sequences.partition_point(is_before) as u32
    }
}
