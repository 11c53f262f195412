//! The queries and their results.

mod action_details;
mod action_table;
mod actions;
mod allocators;
mod bindings;
mod buffer_rows;
mod buffer_tensors;
mod buffers;
mod draw_diff;
mod draw_state;
mod event_usage;
mod events;
mod frames;
mod image_files;
mod memory;
mod mesh;
mod passes;
mod pipeline;
mod rays;
mod resources;
mod session;
mod shaders;
mod state_changes;
mod statistics;
mod texels;
mod texture_data;
mod unused_memory;

pub use action_details::*;
pub use action_table::*;
pub use actions::*;
pub use allocators::*;
pub use bindings::*;
pub use buffer_rows::{BufferColumn, BufferRows};
pub use buffer_tensors::TensorType;
pub use buffers::*;
pub use draw_diff::*;
pub use draw_state::*;
pub use event_usage::*;
pub use events::*;
pub use frames::*;
pub use image_files::*;
pub use memory::*;
pub use mesh::*;
pub use passes::*;
pub use pipeline::*;
pub use rays::*;
pub use resources::*;
pub use session::*;
pub use shaders::*;
pub use state_changes::*;
pub use statistics::*;
pub use texels::*;
pub use texture_data::*;
pub use unused_memory::*;

pub use crate::explain::*;
pub use crate::pointers::{Pointer, Pointers};
pub use crate::structures::*;

/// The items that a query's `start` and `limit` leave.
fn page<T>(items: impl Iterator<Item = T>, start: Option<usize>, limit: Option<usize>) -> impl Iterator<Item = T> {
    items.skip(start.unwrap_or(0)).take(limit.unwrap_or(usize::MAX))
}
