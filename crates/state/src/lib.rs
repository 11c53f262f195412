//! Live Vulkan objects and their ties, computed without a GPU.
