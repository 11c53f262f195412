//! What `explain_ray` answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::{EventId, StructureId};
use vkreel_shader::Stage;

use crate::model::RayShader;
use crate::values::Real;

/// The rays of one invocation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayExplanation {
    pub event_id: EventId,
    pub stage: Stage,
    /// The x, y and z that were asked for.
    pub invocation: [u32; 3],
    /// The rays that were logged, whatever the `limit`.
    pub ray_count: usize,
    /// In the order in which they were cast.
    pub rays: Vec<Ray>,
    pub notes: Vec<String>,
}

/// How a ray was cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RayKind {
    Pipeline,
    Query,
}

/// One ray, with what it hit and missed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ray {
    pub ray: usize,
    /// The ray whose shader cast this one.
    pub parent: Option<usize>,
    /// The number of its ancestors.
    pub depth: u32,
    pub kind: RayKind,
    pub cast_by: RayShader,
    /// Null where the module has no line numbers.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The top-level structure; null for a null descriptor, and where `notes` say that it is not known.
    pub resource_id: Option<StructureId>,
    pub name: Option<String>,
    pub origin: [Real; 3],
    pub direction: [Real; 3],
    pub t_min: Real,
    pub t_max: Real,
    pub flags: Vec<String>,
    pub cull_mask: u8,
    /// These pick its records in the binding tables; null for a query.
    pub record_offset: Option<u32>,
    pub record_stride: Option<u32>,
    pub miss_index: Option<u32>,
    /// Null if it hit nothing.
    pub hit: Option<RayHit>,
    /// The shaders that ran for it, or the candidates that its query was offered, in order.
    pub steps: Vec<RayStep>,
    /// The instances near its path that it missed, whatever the `miss_limit`.
    pub miss_count: usize,
    /// First those that its line crosses, from the origin outwards, and then the others by their distance.
    pub misses: Vec<RayMiss>,
}

/// An instance that a ray has hit or missed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RayInstance {
    /// Its index in the top-level structure.
    pub instance: u32,
    pub custom_index: Option<u32>,
    /// Its bottom-level structure.
    pub resource_id: Option<StructureId>,
    pub name: Option<String>,
}

/// The hit with which a ray ended.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayHit {
    #[serde(flatten)]
    pub instance: RayInstance,
    pub geometry: u32,
    pub primitive: u32,
    pub t: Real,
    pub position: [Real; 3],
    /// Null for a box.
    pub is_front_face: Option<bool>,
    /// The weights of a triangle's second and third vertex, worked out from the geometry.
    pub barycentrics: Option<[Real; 2]>,
    /// Its record in the hit table; null for a query.
    pub record: Option<u32>,
    /// No shader saw the hit, so it is the nearest that the geometry allows, and an estimate.
    pub is_computed: bool,
}

/// What came of one step of a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepOutcome {
    /// An any-hit shader let the hit stand, or the query's loop confirmed it.
    Accepted,
    /// An any-hit shader ignored the hit, or the query's loop did not confirm it.
    Ignored,
    /// An any-hit shader accepted the hit and ended the search.
    Terminated,
    /// An intersection shader, or the query's loop, found a hit in a box.
    Reported,
    /// It found none.
    NoHit,
    /// A closest-hit, miss or callable shader ran.
    Ran,
}

/// One run of a shader for a ray, or one candidate of a query.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayStep {
    /// Null for a candidate of a query.
    pub shader: Option<RayShader>,
    pub outcome: StepOutcome,
    pub instance: Option<u32>,
    pub geometry: Option<u32>,
    pub primitive: Option<u32>,
    pub t: Option<Real>,
}

/// Why a ray did not end on an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissReason {
    /// It has no bottom-level structure, or no active primitive.
    Inactive,
    /// The line crosses none of its triangles and boxes, or no hit was found in a box.
    NoIntersection,
    /// Its mask has no bit of the ray's.
    Mask,
    BeforeTMin,
    BeyondTMax,
    /// The ray's flags leave out its face, its opacity or its kind of primitive.
    Culled,
    /// Another hit is nearer, or ended the search.
    Occluded,
    /// An any-hit shader or the query's loop turned it down.
    Ignored,
}

/// An instance near a ray's path that is not its hit.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RayMiss {
    #[serde(flatten)]
    pub instance: RayInstance,
    /// That of the primitive which came closest to being hit.
    pub reason: MissReason,
    /// Those that would still hold without it.
    pub other_reasons: Vec<MissReason>,
    pub message: String,
    /// Null unless the ray's line crosses a primitive.
    pub geometry: Option<u32>,
    pub primitive: Option<u32>,
    pub t: Option<Real>,
}
