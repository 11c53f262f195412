//! The small types that arguments and results are made of.

mod array;

pub use array::{Array, Element, ElementType};
pub use vkreel_frame::values::*;

/// An unsigned number of up to eight bytes, such as an index.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, byte| number << 8 | u64::from(*byte))
}
