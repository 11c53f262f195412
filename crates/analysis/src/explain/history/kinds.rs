//! The ways in which an event reaches a pixel, and in which a fragment fails to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How an event reaches a pixel.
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

/// Why a fragment was not written.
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
