//! The ways in which an event reaches a pixel, and in which a fragment fails to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModificationKind {
    Clear,
    Draw,
    Copy,
    Resolve,
    StorageWrite,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    DepthClipped,
    BackfaceCulled,
    ScissorClipped,
    ShaderDiscarded,
    SampleMasked,
    DepthBoundsFailed,
    StencilTestFailed,
    DepthTestFailed,
}
