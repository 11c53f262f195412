//! The queries and their results.

mod frames;

pub use frames::*;
