//! How GFXReconstruct stores a pointer.

use vkreel_codec::Cursor;

use crate::error::Result;
use crate::wire;

const IS_NULL: u32 = 0x1;
/// An array, a string, a wide string or an array of arrays.
const IS_COUNTED: u32 = 0x4 | 0x8 | 0x10 | 0x100;
const HAS_ADDRESS: u32 = 0x40;
const HAS_DATA: u32 = 0x80;

/// Reads what precedes the data of a pointer, a string or a fixed array. `None` if no data follows.
#[inline]
pub(super) fn pointer(bytes: &mut Cursor) -> Result<Option<usize>> {
    let attributes = bytes.u32()?;
    if attributes & IS_NULL != 0 {
        return Ok(None);
    }
    if attributes & HAS_ADDRESS != 0 {
        bytes.u64()?;
    }
    let count = if attributes & IS_COUNTED != 0 { bytes.u64()? } else { 1 };
    (attributes & HAS_DATA != 0)
        .then(|| wire::bounded(count, bytes))
        .transpose()
}
