//! Record, replay, debug and profile Vulkan programs.

#![forbid(unsafe_code)]

pub use vkreel_api::*;
pub use vkreel_audit as audit;
