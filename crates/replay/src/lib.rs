//! Executes a capture on a GPU.
