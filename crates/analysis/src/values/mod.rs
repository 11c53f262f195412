//! The small types that arguments and results are made of.

mod array;

pub use array::{Array, Element, ElementType};
pub use vkreel_frame::values::*;
