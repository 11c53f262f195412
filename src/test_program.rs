//! Runs one of the Vulkan test programs.

fn main() {}
