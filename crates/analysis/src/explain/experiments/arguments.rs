//! How the user describes an experiment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_shader::Language;

use crate::Blob;
use crate::explain::EventChoice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExperimentKind {
    #[default]
    Skip,
    Shader,
    FlatColor,
    Wireframe,
    SmallTextures,
    Texture,
    State,
}

/// Changes some events for all later queries that replay the frame, on top of earlier experiments.
///
/// Queries that need no GPU, such as `get_pipeline_state`, still describe the capture.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AddExperiment {
    /// `small_textures` puts 2x2 texels in place of every colour texture; `texture` puts `image` at one binding.
    pub kind: ExperimentKind,
    #[serde(flatten)]
    pub events: EventChoice,
    /// For `shader`: the stage to replace; by default fragment, compute at a dispatch, or ray generation at a launch.
    pub stage: Option<String>,
    /// For `shader`: GLSL, HLSL or Slang text. It gets the macros and the included files that the old module records.
    pub source: Option<String>,
    /// For `shader`: the language of `source`; GLSL by default, or Slang for a text without `#version` in the place of Slang.
    pub language: Option<Language>,
    /// For `shader`: a SPIR-V module, in place of `source`.
    pub spirv: Option<Blob>,
    /// For `shader`: the function that is the entry point of HLSL, Slang or SPIR-V; `main` by default.
    pub entry_point: Option<String>,
    /// For `shader`: also change every other event that uses the same module and entry point.
    #[serde(default)]
    pub everywhere: bool,
    /// For `flat_color`: red, green, blue and perhaps alpha, from 0 to 1; magenta by default.
    pub color: Option<Vec<f32>>,
    /// For `texture`: the descriptor set; 0 by default.
    pub set: Option<u32>,
    /// For `texture`: the binding.
    pub binding: Option<u32>,
    /// For `texture`: the element of an array of descriptors; 0 by default.
    pub element: Option<u32>,
    /// For `texture`: the bytes of a png, jpg, bmp, tga, hdr or exr file.
    pub image: Option<Blob>,
    /// For `state`: the parts of `get_pipeline_state` to change, as in `{"rasterizer": {"cull_mode": "NONE"}}`.
    pub state: Option<Value>,
    /// For `shader`: which of a ray tracing pipeline's shaders of this stage, from 0.
    pub index: Option<u32>,
    /// For `shader` at generated commands: the sub-draw whose shader is replaced, in each sequence that runs it. By
    /// default all their shaders of the stage are.
    #[schemars(extend("x-last" = true))]
    pub sub_draw: Option<u32>,
}
