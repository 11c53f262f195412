//! Shader stages.

use std::fmt;
use std::str::FromStr;

use rspirv::spirv::ExecutionModel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ShaderError;

/// A shader stage, in the order of the bits of `VkShaderStageFlags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    AnyHit,
    ClosestHit,
    Miss,
    Intersection,
    Callable,
}

/// Each stage with its name and then the other names that it goes by.
const NAMES: [(Stage, &[&str]); 14] = [
    (Stage::Vertex, &["vertex", "vert", "vs"]),
    (
        Stage::TessellationControl,
        &["tessellation_control", "tess_control", "tesc", "hull", "hs"],
    ),
    (
        Stage::TessellationEvaluation,
        &["tessellation_evaluation", "tess_eval", "tese", "domain", "ds"],
    ),
    (Stage::Geometry, &["geometry", "geom", "gs"]),
    (Stage::Fragment, &["fragment", "frag", "pixel", "fs", "ps"]),
    (Stage::Compute, &["compute", "comp", "cs"]),
    (Stage::Task, &["task", "amplification"]),
    (Stage::Mesh, &["mesh"]),
    (Stage::RayGeneration, &["ray_generation", "raygen", "rgen"]),
    (Stage::AnyHit, &["any_hit", "rahit"]),
    (Stage::ClosestHit, &["closest_hit", "rchit"]),
    (Stage::Miss, &["miss", "rmiss"]),
    (Stage::Intersection, &["intersection", "rint"]),
    (Stage::Callable, &["callable", "rcall"]),
];

impl Stage {
    /// The stage of one bit of `VkShaderStageFlags`.
    pub fn from_vulkan_bit(bit: u32) -> Option<Self> {
        NAMES
            .iter()
            .map(|(stage, _)| *stage)
            .find(|stage| stage.vulkan_bit() == bit)
    }

    /// Its bit in `VkShaderStageFlags`.
    pub fn vulkan_bit(self) -> u32 {
        1 << self as u32
    }

    /// Whether it is a stage of a ray tracing pipeline.
    pub fn traces_rays(self) -> bool {
        self >= Self::RayGeneration
    }

    /// As JSON spells it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
    }

    pub(crate) fn from_execution_model(model: ExecutionModel) -> Option<Self> {
        Some(match model {
            ExecutionModel::Vertex => Self::Vertex,
            ExecutionModel::TessellationControl => Self::TessellationControl,
            ExecutionModel::TessellationEvaluation => Self::TessellationEvaluation,
            ExecutionModel::Geometry => Self::Geometry,
            ExecutionModel::Fragment => Self::Fragment,
            ExecutionModel::GLCompute => Self::Compute,
            ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Self::Task,
            ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Self::Mesh,
            ExecutionModel::RayGenerationKHR => Self::RayGeneration,
            ExecutionModel::AnyHitKHR => Self::AnyHit,
            ExecutionModel::ClosestHitKHR => Self::ClosestHit,
            ExecutionModel::MissKHR => Self::Miss,
            ExecutionModel::IntersectionKHR => Self::Intersection,
            ExecutionModel::CallableKHR => Self::Callable,
            ExecutionModel::Kernel => return None,
        })
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Stage {
    type Err = ShaderError;

    /// Also takes Direct3D's names and the usual abbreviations, in any letter case.
    fn from_str(text: &str) -> Result<Self, ShaderError> {
        let name = text.to_ascii_lowercase().replace('-', "_");
        let found = NAMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        found.map(|(stage, _)| *stage).ok_or_else(|| {
            let known = NAMES.map(|(stage, _)| stage.name()).join(", ");
            ShaderError::UnknownStage(format!("'{text}': use one of {known}"))
        })
    }
}
