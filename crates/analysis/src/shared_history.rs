//! The memory history of a whole file, which all its frames share.

use std::sync::{Arc, OnceLock};

use vkreel_format::Reader;
use vkreel_memory::{History, MemoryError};

use crate::QueryError;
use crate::stacks::{StackFrame, Symbols};

/// Clones share the history. A capture's is read when a query first needs it.
#[derive(Clone, Default)]
pub struct SharedHistory(Arc<OnceLock<History>>);

impl SharedHistory {
    /// The history of a VMA recording, which has no capture to read it from.
    pub fn of_recording(history: History) -> Self {
        Self(Arc::new(history.into()))
    }

    pub(crate) fn of_capture(&self, reader: &Reader) -> &History {
        self.0.get_or_init(|| read_history(reader))
    }

    /// Whether the file is a VMA recording, which can answer only about memory.
    pub fn is_recording(&self) -> bool {
        self.0.get().is_some_and(History::is_recording)
    }
}

/// A capture's memory history, with its call stacks in words.
pub fn read_history(reader: &Reader) -> History {
    // Without its list of modules, a capture still has all its figures.
    let mut symbols = Symbols::of(reader).ok();
    History::of_capture(reader, &mut |stack| {
        symbols.iter_mut().flat_map(|it| it.resolve(stack)).map(line).collect()
    })
}

fn line(frame: StackFrame) -> String {
    let place = match (frame.file.zip(frame.line), frame.module.zip(frame.offset)) {
        (Some((file, line)), _) => format!("{}:{line}", file.display()),
        (None, Some((module, offset))) => format!("{}+{offset}", module.display()),
        (None, None) => frame.address,
    };
    frame
        .function
        .map_or(place.clone(), |function| format!("{function} at {place}"))
}

/// The error of a query that the memory model could not answer.
pub fn memory_error(error: MemoryError) -> QueryError {
    let message = error.to_string();
    match error {
        MemoryError::Usage(_) => QueryError::Usage(message),
        MemoryError::Write(error) => error.into(),
        MemoryError::Device(_) => QueryError::Replay(message),
        MemoryError::Unsupported(_) => QueryError::Unavailable(message),
        _ => QueryError::Capture(message),
    }
}
