//! Where memory goes in a capture or a VMA recording, and replay of its allocations.

use std::path::Path;

use vkreel_analysis::{QueryError, SharedHistory, memory_error, read_history};
use vkreel_files::Input;
use vkreel_format::{FormatError, Reader, open_input};
pub use vkreel_memory::*;

/// Reads the memory history of a capture or of a VMA recording.
pub fn open(path: &Path) -> crate::Result<History> {
    read(&open_input(path)?)
}

/// As [`open`], for a file that is open.
pub fn read(input: &Input) -> crate::Result<History> {
    if is_recording(input) {
        return Ok(History::read_recording(input)?);
    }
    Ok(read_history(&crate::open::to_replay(input.clone())?))
}

/// A VMA recording opens as a capture that has frames and no calls.
pub(crate) fn open_for_queries<E: From<QueryError> + From<FormatError>>(
    path: &Path,
    open_capture: impl FnOnce(Input) -> Result<Reader, E>,
) -> Result<(Reader, SharedHistory), E> {
    let input = open_input(path)?;
    if !is_recording(&input) {
        return Ok((open_capture(input)?, SharedHistory::default()));
    }
    let history = History::read_recording(&input).map_err(memory_error)?;
    let reader = Reader::of_frames(input, history.frames(), history.damage())?;
    Ok((reader, SharedHistory::of_recording(history)))
}

impl From<MemoryError> for crate::Error {
    fn from(error: MemoryError) -> Self {
        memory_error(error).into()
    }
}
