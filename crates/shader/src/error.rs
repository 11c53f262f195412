//! What can go wrong with a shader.

use crate::{Diagnostic, Stage};

/// A failure to read, translate, compile or rewrite a shader.
#[derive(Debug, thiserror::Error)]
pub enum ShaderError {
    #[error("this is not a valid SPIR-V module: {0}")]
    Malformed(String),
    #[error("the module has no {stage} entry point '{name}'; it has: {available}")]
    NoEntryPoint {
        name: String,
        stage: Stage,
        available: String,
    },
    #[error("unknown shader stage '{0}': use one of {names}", names = Stage::names())]
    UnknownStage(String),
    #[error("the module's types nest more than {0} deep or have more than {1} members in all")]
    TypesTooLarge(usize, usize),
    #[error("cannot translate the shader to {language}: {cause}")]
    Translate { language: crate::Language, cause: String },
    #[error("the shader does not compile:{}", .0.iter().map(|diagnostic| format!("\n  {diagnostic}")).collect::<String>())]
    Compile(Vec<Diagnostic>),
    #[error("cannot instrument the shader: {0}")]
    Instrument(String),
}
