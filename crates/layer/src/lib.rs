//! The Vulkan layer that runs inside a captured program.
