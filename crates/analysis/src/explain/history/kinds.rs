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

/// Why a fragment was not written, in the order of Vulkan's stages. `user_clipped` is by a clip or cull distance, and
/// `sample_masked` by the pipeline's mask, or later by the shader's or by its alpha. With early tests, the last three
/// come before the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    UserClipped,
    DepthClipped,
    BackfaceCulled,
    DiscardRectangle,
    ScissorClipped,
    SampleMasked,
    ShaderDiscarded,
    DepthBoundsFailed,
    StencilTestFailed,
    DepthTestFailed,
}
