//! The one way in which every command opens a capture.

use std::path::Path;

use vkreel_format::Reader;

use crate::Result;

/// Opens a capture. One that is cut off opens too: see [`Reader::damage`].
pub fn open(path: &Path) -> Result<Reader> {
    Ok(Reader::open(path)?)
}
