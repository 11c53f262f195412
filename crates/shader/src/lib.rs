//! SPIR-V reflection, translation and instrumentation. Nothing here calls a driver, and modules are untrusted.
//!
//! ```
//! use vkreel_shader::{CompileOptions, Language, Module, Stage, compile};
//!
//! let source = "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}";
//! let module = Module::from_words(&compile(source, &CompileOptions::new(Language::Glsl, Stage::Compute))?)?;
//! let reflection = module.entry_point("main", Stage::Compute)?.reflect()?;
//! assert_eq!(reflection.workgroup_size, Some([8, 1, 1]));
//! # Ok::<(), vkreel_shader::ShaderError>(())
//! ```

mod buffer_layout;
mod build_settings;
mod compile;
mod data_type;
mod disassemble;
mod error;
mod hlsl;
mod includes;
mod language;
mod module;
mod pointee_names;
mod print_format;
mod probe;
mod reflect;
mod replacement;
mod rewrite;
mod slang;
mod source;
mod stage;
mod translate;
mod value;
mod variables;

pub use buffer_layout::{BufferLayout, Packing, Pointee, Pointees};
pub use build_settings::BuildSettings;
pub use compile::{CompileOptions, compile, compile_with};
pub use data_type::{DataType, Member, Numeric, ScalarKind, Shape};
pub use error::{Diagnostic, ShaderError};
pub use language::Language;
pub use module::{AccessMode, EntryPoint, Module};
pub use probe::{CallArgument, Ending, MAX_LOGGING_SHADERS, ShaderCall, VertexTags, tag_of_vertex};
pub use probe::{CastRay, MetPrimitive, PrimitiveKey, RayEvent, RayFlags, RayLog, RayLogger, RayQueryKey};
pub use probe::{
    Counted, DescriptorSlot, Detail, FragmentCounter, FragmentKey, Identity, ImageRead, Instrumented, Invocation, Log,
    LogBuffer, Selection, StandIn, Step,
};
pub use probe::{GeometryRun, VertexChoice, VertexKey, VertexLayout, VertexLog, VertexOutput};
pub use probe::{MeshLayout, Meshlet, Print, PrintLayout};
pub use probe::{RayRecord, StructureSource};
pub use probe::{TagSource, UseEntry, UseLog, UseSite, UseTable};
pub use reflect::{AddressSite, Elements, Reach};
pub use reflect::{
    BlockRead, ImageType, PrecisionUse, PushConstants, Reflection, Resource, ResourceKind, SignatureElement,
    SpecializationConstant,
};
pub use replacement::compile_with_newer_if_needed;
pub use rewrite::{AddressRange, AddressTable, AddressTranslation, InvalidOutputs, OutputCheck};
pub use source::SourceFile;
pub use stage::Stage;
pub use value::Value;
pub use variables::Variable;
