//! What each Vulkan command is and does.
