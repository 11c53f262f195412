//! The demo scene and the Vulkan test programs.
