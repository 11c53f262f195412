//! Record, replay, debug and profile Vulkan programs.

pub use vkreel_api::*;
