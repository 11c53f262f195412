//! Where memory goes in a capture or a VMA recording, and replay of its allocations.

use std::path::Path;

use vkreel_analysis::{QueryError, SharedHistory, read_history};
use vkreel_format::Reader;
pub use vkreel_memory::*;

/// Reads the memory history of a capture or of a VMA recording.
pub fn open(path: &Path) -> crate::Result<History> {
    if is_recording(path) { Ok(History::read_recording(path)?) } else { Ok(read_history(&crate::open(path)?)) }
}

/// A VMA recording opens as a capture that has frames and no calls.
pub(crate) fn open_for_queries<E: From<QueryError>>(
    path: &Path,
    open_capture: impl FnOnce(&Path) -> Result<Reader, E>,
) -> Result<(Reader, SharedHistory), E> {
    if !is_recording(path) {
        return Ok((open_capture(path)?, SharedHistory::default()));
    }
    let history = History::read_recording(path).map_err(QueryError::from)?;
    let reader = Reader::of_frames(path, history.frames(), history.damage()).map_err(QueryError::from)?;
    Ok((reader, SharedHistory::of_recording(history)))
}

impl From<MemoryError> for crate::Error {
    fn from(error: MemoryError) -> Self {
        QueryError::from(error).into()
    }
}
