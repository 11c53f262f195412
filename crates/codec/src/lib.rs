//! Turns Vulkan calls into bytes and back, by walking the schema's tables. `docs/format.md` gives the bytes.
//!
//! Decoding builds the C structs of the call in an [`Arena`], where [`Ref`] and [`List`] read them safely and
//! a driver can take them as they are.
//!
//! ```
//! use vkreel_codec::{Arena, decode_call, encode_args};
//! use vkreel_schema::{Command, args};
//! use vulkanalia::vk::{self, Handle};
//!
//! let fences = [vk::Fence::from_raw(7)];
//! let reset = args::ResetFences { device: vk::Device::from_raw(1), fence_count: 1, fences: fences.as_ptr() };
//! // SAFETY: The pointer is valid for its count.
//! let bytes = unsafe { encode_args(&reset) };
//!
//! let arena = Arena::new();
//! let call = decode_call(Command::ResetFences.into(), &bytes, &arena)?;
//! assert_eq!(call.args::<args::ResetFences>().list(|args| &args.fences)[0].as_raw(), 7);
//! # Ok::<(), vkreel_codec::CodecError>(())
//! ```
#![allow(unsafe_code)]

mod arena;
pub mod chain;
mod context;
mod convert;
mod decode;
mod edit;
mod encode;
mod facts;
mod handle_use;
mod handles;
pub mod ids;
mod lengths;
mod list;
pub mod records;
mod rules;
mod template;
mod unions;
mod view;
mod wire;

pub use arena::Arena;
pub use context::{Context, Decoded, SubpassAttachments};
pub use convert::{Conversion, Fill};
pub use decode::{decode_call, decode_call_with, decode_struct};
pub use edit::{array_mut, target_mut};
pub use encode::{Encoder, Outputs, encode_args, encode_ref, encode_struct};
pub use facts::{DeviceFacts, Facts};
pub use handle_use::{HandleUse, Role};
pub use handles::{map_call_handles, map_list_handles, visit_call_handles};
pub use ids::id;
pub use list::{CommandList, ListItem, Recordable, append_event_id, append_stack, rename_commands};
pub use template::{DescriptorData, expand_template};
pub use unions::{DescriptorSource, ExecutionSetData, GeometryData, HeapResource, MappingSource, TokenData};
pub use view::{Call, List, Pointer, Ref, slice};
pub use wire::{CodecError, Cursor};

#[cfg(test)]
mod tests;
