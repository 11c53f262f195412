//! The model of a frame: its events, actions, passes, state and resources, computed from the calls without a GPU.
//!
//! ```no_run
//! use vkreel_frame::FrameModel;
//!
//! let model = FrameModel::build(&vkreel_format::Reader::open("game.reel".as_ref())?, 100)?;
//! for draw in model.draws() {
//!     let state = model.state(&draw.event)?;
//!     println!("{}: {}", draw.event.id, state.fixed()?.rasterizer.cull_mode);
//! }
//! # Ok::<(), vkreel_frame::QueryError>(())
//! ```
#![forbid(unsafe_code)]

mod accesses;
mod action;
mod action_tree;
mod bound;
mod buffer_bindings;
mod buffer_sets;
mod builds;
mod checkpoints;
mod collect;
mod descriptor_memory;
mod descriptors;
mod dynamic;
mod error;
mod event;
mod fixed;
mod flags;
mod generated;
mod heap_mappings;
mod heaps;
mod launch_uses;
mod lock;
mod measured;
mod model;
mod names;
mod objects;
mod outline;
mod passes;
mod pipelines;
mod rays;
mod sequences;
mod shaders;
mod slots;
mod state;
mod streams;
mod targets;
mod usage;
mod usage_kinds;
pub mod values;
mod walk;
mod written;

pub use self::accesses::EventAccess;
pub use self::action::{Action, DrawArguments, IndirectSource, Work};
pub use self::bound::{BindPoint, Condition};
pub use self::buffer_bindings::{IndexBuffer, VertexBuffer};
pub use self::builds::{GeometryShape, StructureBuild, StructureGeometry, StructureInstance};
pub use self::builds::{build_flag_names, instance_flag_names, level_name};
pub use self::descriptors::BoundDescriptor;
pub use self::error::{QueryError, Result};
pub use self::event::{Event, StoredMessage};
pub use self::fixed::{
    Blend, BlendEquation, ColorBlend, DepthState, DiscardRectangles, FixedState, Multisample, Rasterizer, Rectangle,
    StencilFace, StencilState, VertexAttribute, VertexBinding, Viewport,
};
pub use self::flags::{ActionFlag, ActionFlags};
pub use self::generated::GeneratedCommands;
pub use self::heaps::HeapKind;
pub use self::lock::lock;
pub use self::measured::{DRIVERS_OWN_BYTES, ElementUse, EventUse, MeasuredUse, RangeUse, UseBasis};
pub use self::model::FrameModel;
pub use self::objects::{BufferPlace, GroupHandle, Objects};
pub use self::pipelines::{Pipeline, ShaderGroup};
pub use self::rays::{BindingTableKind, RayShader, TableRegion};
pub use self::sequences::{GeneratedSequence, GeneratedStream, PlainSequence, PushedWords};
pub use self::shaders::Shader;
pub use self::state::EventState;
pub use self::targets::{Pass, PassKind, RenderTarget, Subpass};
pub use self::usage::UsageScanner;
pub use self::usage_kinds::Usage;
pub use self::walk::FrameWalk;
