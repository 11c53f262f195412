//! The result of a diff.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_codec::ids::{EventId, ObjectId};

use crate::{Comparison, Illustration};

/// What differs between two captures, or between two replays of one. `before` is the first and `after` the second.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    /// False also where a replay has failed, or an acceleration structure could not be compared.
    pub identical: bool,
    pub first_difference: Option<Difference>,
    /// In the order of the events. One that recurs is listed once.
    pub differences: Vec<Difference>,
    /// There are more differences than the limit.
    pub is_truncated: bool,
    /// Constants, data behind addresses and elements of bindless arrays that differ where the replays show that no output does, as random ids and uninitialised values do.
    /// They do not count as differences.
    pub without_effect: Vec<Difference>,
    pub frames_compared: u64,
    /// The first event after which an image or a buffer differs. Null also if nothing was replayed.
    pub first_output: Option<OutputDifference>,
    /// On request, the event ids of the first pair of frames' steps, side by side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alignment: Vec<[Option<EventId>; 2]>,
    /// Milliseconds a frame: the median while the program was captured or, for one capture, in the replays.
    pub time: Sides<Option<f64>>,
    /// The most bytes of device memory that existed during one compared frame.
    pub memory: Sides<u64>,
    /// The GPUs that replayed them.
    pub gpus: Sides<Option<String>>,
    /// How many times each side has run a frame, or part of one, in the search for an event.
    pub replays: u32,
    pub notes: Vec<String>,
    /// Why the result may be wrong or incomplete.
    pub limitations: Vec<String>,
}

/// A value for each side of a diff: `before` is the first and `after` the second.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

impl<T> From<[T; 2]> for Sides<T> {
    fn from([before, after]: [T; 2]) -> Self {
        Self { before, after }
    }
}

/// What a difference is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DifferenceKind")]
pub enum Kind {
    /// Work or a frame is added, removed or moved, or has other arguments.
    Call,
    /// Fixed functions, targets, samplers, views, or which image is bound.
    State,
    /// Code or specialisation.
    Shader,
    /// Constants, vertices, indices, texels, instances, or a buffer that the GPU writes.
    Data,
    /// An image that the GPU writes.
    Image,
}

/// What has become of something, from the first side to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DifferenceChange")]
pub enum Change {
    Added,
    Removed,
    Moved,
    Changed,
}

/// An event of one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DifferencePlace")]
pub struct Place {
    pub frame: u64,
    pub event_id: EventId,
    /// The buffer, image or shader that differs.
    pub resource_id: Option<ObjectId>,
}

/// One thing that differs between the sides, at the first event that has it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// This and `event_id` are the first side's or, for what is added, the second's.
    pub frame: u64,
    pub event_id: EventId,
    pub kind: Kind,
    pub change: Change,
    /// Null for what is added.
    pub before: Option<Place>,
    /// Null for what is removed.
    pub after: Option<Place>,
    /// The event's, as in `vkCmdDraw(3, 1)`.
    pub name: String,
    pub pass: Option<String>,
    /// What has changed, as in `color_blend.blends[0].enabled` or `material.tint`.
    pub field: String,
    pub summary: String,
    /// The field's value or, where several things under it differ, an object with those.
    pub before_value: Value,
    pub after_value: Value,
    /// A unified diff of a shader's source or, without that, of its translation to GLSL.
    pub patch: Option<String>,
    /// The events of this frame that have this same difference.
    pub event_count: u32,
    /// The frames in which this field differs for such an event, this one included.
    pub frame_count: u32,
}

/// An event after which an image or a buffer differs between the replays, and how.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OutputDifference {
    /// Where only one side has the event, the other's place is the step before it.
    pub before: Place,
    pub after: Place,
    pub name: String,
    pub resource_name: String,
    /// This and the next two are null for a buffer.
    pub aspect: Option<String>,
    pub mip: Option<u32>,
    pub layer: Option<u32>,
    /// Where the compared bytes of a buffer begin, on the first side.
    pub byte_offset: Option<u64>,
    /// Whether the event's arguments, state and shaders are the same, and so are the bytes of all that it reads and
    /// writes, as read back just before it.
    pub inputs_equal: bool,
    pub differing_inputs: Vec<String>,
    /// Inputs that could not be compared, as sentences.
    pub not_compared: Vec<String>,
    /// A buffer is compared as one row of 32-bit words.
    pub comparison: Comparison,
    /// On request, for an image.
    pub images: Option<Illustration>,
}
