//! The buffers from which a draw takes vertices and indices.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::BufferId;

/// The part of a buffer that is bound to a slot, for vertices or for transform feedback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VertexBuffer {
    pub slot: u32,
    /// Null if nothing is bound to the slot.
    pub resource_id: Option<BufferId>,
    pub byte_offset: u64,
    pub byte_stride: u32,
    pub byte_size: u64,
}

/// The part of a buffer that is bound for indices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IndexBuffer {
    pub resource_id: BufferId,
    pub byte_offset: u64,
    /// The size of an index.
    pub byte_stride: u32,
    pub byte_size: u64,
}
