//! The languages that shaders are compiled from and translated to.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A high-level shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ShaderLanguage")]
pub enum Language {
    Glsl,
    Hlsl,
    Slang,
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Glsl => "GLSL",
            Self::Hlsl => "HLSL",
            Self::Slang => "Slang",
        })
    }
}
