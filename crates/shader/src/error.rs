//! What can go wrong with a shader.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Language;

/// A failure to read, translate, compile or rewrite a shader.
#[derive(Debug, thiserror::Error)]
pub enum ShaderError {
    #[error("this is not a valid SPIR-V module: {0}")]
    Malformed(String),
    #[error("the module has no {wanted}; it has: {available}")]
    NoEntryPoint { wanted: String, available: String },
    #[error("unknown shader stage {0}")]
    UnknownStage(String),
    #[error("the module's types nest more than {0} deep or have more than {1} members in all")]
    TypesTooLarge(usize, usize),
    #[error("cannot translate the shader to {language}: {cause}")]
    Translate { language: Language, cause: String },
    #[error("the shader does not compile:{}", .0.iter().map(|diagnostic| format!("\n  {diagnostic}")).collect::<String>())]
    Compile(Vec<Diagnostic>),
    #[error("cannot instrument the shader: {0}")]
    Instrument(String),
    #[error(
        "Slang's compiler is not installed: put slangc on the PATH, or a python3 that has SlangPy (pip install slangpy)"
    )]
    NoSlangCompiler,
    #[error("the layout cannot be read: {0}")]
    Layout(String),
}

/// One of the compiler's errors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CompilerDiagnostic")]
pub struct Diagnostic {
    /// Counted from 1; null for an error of the whole shader.
    pub line: Option<u32>,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}
