//! What the text of a layout declares, before anything has a place.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ShaderError;

/// The rules that give members their offsets. `scalar` aligns each to its components, as Slang does behind a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Qualifiers {
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub is_reference: bool,
    pub offset: Option<u64>,
    pub alignment: Option<u64>,
    /// Outermost first.
    pub array_strides: Vec<u64>,
    pub matrix_stride: Option<u64>,
    /// Of a struct, from one value to the next.
    pub stride: Option<u64>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub line: usize,
    pub name: String,
    pub type_name: String,
    pub pointer_depth: usize,
    /// Outermost first, with `None` for `[]`.
    pub lengths: Vec<Option<u64>>,
    pub qualifiers: Qualifiers,
}

/// A struct or a block.
#[derive(Clone, Debug, Default)]
pub(super) struct Aggregate {
    pub name: String,
    pub is_block: bool,
    /// Unless a packing is named, a vector needs only to stay within 16 bytes, as in HLSL.
    pub is_relaxed: bool,
    /// The packing that its keyword implies.
    pub usual_packing: Option<Packing>,
    pub qualifiers: Qualifiers,
    pub fields: Vec<Field>,
}

#[derive(Default)]
pub(super) struct Declarations {
    pub aggregates: Vec<Aggregate>,
    /// The fields that stand outside any of those.
    pub loose: Aggregate,
    /// What the text makes the default.
    pub defaults: Qualifiers,
}

pub(super) fn fault(line: usize, problem: impl std::fmt::Display) -> ShaderError {
    ShaderError::Layout(format!("line {line}: {problem}"))
}
