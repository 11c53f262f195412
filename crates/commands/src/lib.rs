//! What each Vulkan command is and does. No other crate works that out for itself.
//!
//! - [`class`] says what kind of command it is.
//! - [`newest_form`] gives a call as the one command that stands for all its forms.
//! - [`describe`] gives what a call reads, writes and discards, and what it launches.
//! - [`Subpass`] has the attachments that a subpass or a rendering resolves to.
//! - [`DynamicStates`] and [`PipelineLayout`] say what a bind disturbs.
//! - [`ImageInfo`] and its siblings, [`memory_bindings`] and [`AddressMap`] are the model of resources.
//!
//! ```
//! use vkreel_commands::{Mode, NoObjects, describe};
//!
//! # fn print_writes(call: vkreel_codec::Call, arena: &vkreel_codec::Arena) {
//! for access in describe(call, None, &NoObjects, arena).accesses {
//!     if access.kind.mode() == Mode::Write {
//!         println!("{:?}", access.part);
//!     }
//! }
//! # }
//! ```
//!
//! The crate keeps no state. It speaks of objects by the 64 bits in their handles, which are ids in a capture and the
//! driver's own values in the layer.
#![forbid(unsafe_code)]

mod access;
mod addresses;
mod barriers;
mod batches;
mod builds;
mod class;
mod description;
mod dynamic_state;
mod forms;
mod generated;
mod labels;
mod memory;
mod objects;
mod parts;
mod pipeline_layout;
mod render_pass;
mod resources;
mod rules;
mod structure_inputs;
mod subpass;

pub use access::{Access, AccessKind, Mode, Source};
pub use addresses::AddressMap;
pub use barriers::{Barrier, BarrierPart, barriers, events_awaited_from_host};
pub use batches::{Batch, executed_command_buffers, presented_images, submitted_batches};
pub use builds::{Build, Geometry, INSTANCE_SIZE, builds};
pub use class::{Class, DrawInput};
pub use description::{Description, Draw, Launch};
pub use dynamic_state::{DynamicStates, StateGroup};
pub use forms::{newest, newest_form, stages_of};
pub use generated::{CommandsLayout, LaunchToken, StateToken};
pub use labels::{label_text, object_name};
pub use memory::{MemoryBinding, MemoryInfo, Resource, SparseBind, memory_bindings, sparse_binds};
pub use objects::{NoObjects, Objects};
pub use parts::{Bytes, Part, Rows, Texel, Texels};
pub use pipeline_layout::{PipelineLayout, SetBinding, SetLayout};
pub use render_pass::{AttachmentDescription, Framebuffer, RenderPass, SubpassDescription};
pub use resources::{BufferInfo, BufferView, ImageInfo, ImageView, QueryPoolInfo, StructureInfo};
pub use rules::{INDIRECT_TABLES_SIZE, class, describe};
pub use structure_inputs::{GeometryInputs, Instance, MissingInputs, StructureInputs};
pub use subpass::{Attachment, Subpass};
