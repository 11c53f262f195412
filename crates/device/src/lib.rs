//! Moves contents in and out of a GPU.
