//! The one way in which every command opens a capture.

use std::path::Path;

use vkreel_format::Reader;
use vkreel_import::Origin;

use crate::{Error, Result};

/// Opens a capture, an `.rdc` or a `.gfxr`. One that is cut off opens too: see [`Reader::damage`].
pub fn open(path: &Path) -> Result<Reader> {
    let capture = open_to_describe(path)?;
    why_not_replayable(&capture).map_or(Ok(capture), |cause| Err(Error::Unavailable(cause)))
}

/// As [`open`], and also opens a capture of another API than Vulkan, which has a description and no calls.
pub fn open_to_describe(path: &Path) -> Result<Reader> {
    if vkreel_import::is_importable(path) {
        return crate::import::open_converted(path);
    }
    Ok(Reader::open(path)?)
}

/// For a capture of another API than Vulkan, why it has no frames and how to capture its program instead.
pub fn why_not_replayable(capture: &Reader) -> Option<String> {
    Origin::of(capture)?.why_not_replayable()
}
