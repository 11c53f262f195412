//! Turns Vulkan calls into bytes and back.
