//! The one way in which every command opens a capture.

use std::path::Path;

use vkreel_files::{Destination, Input};
use vkreel_format::{Reader, open_input};
use vkreel_import::Origin;

use crate::{Error, Result};

/// Opens a capture, an `.rdc` or a `.gfxr`. One that is cut off opens too: see [`Reader::damage`].
pub fn open(path: &Path) -> Result<Reader> {
    to_replay(open_input(path)?)
}

/// As [`open`], and also opens a capture of another API than Vulkan, which has a description and no calls.
pub fn open_to_describe(path: &Path) -> Result<Reader> {
    to_describe(open_input(path)?)
}

pub(crate) fn to_replay(input: Input) -> Result<Reader> {
    let capture = to_describe(input)?;
    why_not_replayable(&capture).map_or(Ok(capture), |cause| Err(Error::Unavailable(cause)))
}

pub(crate) fn to_describe(input: Input) -> Result<Reader> {
    if vkreel_import::is_importable(&input.lasting_path()) {
        return crate::import::open_converted(input);
    }
    Ok(Reader::new(input)?)
}

/// Claims the output for something that is not a capture, such as a log. A capture there is taken for a slip.
pub fn claim_unless_capture(path: &Path, what: &str) -> Result<Destination> {
    let is_capture = |input: Input| vkreel_import::is_importable(&input.lasting_path()) || Reader::new(input).is_ok();
    if path.is_file() && Input::open(path).is_ok_and(is_capture) {
        return Err(Error::Usage(format!(
            "{what} would overwrite the capture {}",
            path.display()
        )));
    }
    Ok(Destination::claim(path)?)
}

/// For a capture of another API than Vulkan, why it has no frames and how to capture its program instead.
pub fn why_not_replayable(capture: &Reader) -> Option<String> {
    Origin::of(capture)?.why_not_replayable()
}
