//! One frame, as queries see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use vkreel_format::{Boundary, Reader};

use crate::{QueryError, Result};

/// How to replay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GpuOptions {
    /// A GPU's number or part of its name; by default the one most like the captured one.
    pub gpu: Option<String>,
    /// Replays under the validation layer.
    pub validate: bool,
}

/// What the replay is about to do, which is all that is known of it if the driver then crashes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Activity {
    /// It completes "while ...".
    pub text: String,
    pub event_id: Option<u32>,
}

/// Leave to load a driver into this process.
#[derive(Clone)]
pub struct GpuAccess {
    pub options: GpuOptions,
    pub on_activity: Arc<dyn Fn(Activity) + Send + Sync>,
}

/// A frame of a capture. Its model is built, and its replay started, when a query first needs them.
pub struct Inspector {
    reader: Reader,
    number: u64,
    /// 0 while none is selected.
    selected_event: AtomicU32,
    #[allow(dead_code)]
    access: Option<GpuAccess>,
}

impl Inspector {
    /// The default frame is the last that ends at a boundary, else the only one.
    pub fn new(reader: Reader, frame: Option<u64>, access: Option<GpuAccess>) -> Result<Self> {
        let frames = reader.frames();
        let default = frames.iter().rfind(|frame| frame.boundary != Boundary::Trailing).or(frames.last());
        let number = frame.or(default.map(|frame| frame.number)).ok_or_else(|| {
            let cause = reader.damage().unwrap_or("the program submitted no work");
            QueryError::Capture(format!("the capture holds no whole frame: {cause}"))
        })?;
        reader.frame_index(number)?;
        Ok(Self { reader, number, selected_event: AtomicU32::new(0), access })
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    /// The event that `set_event` chose.
    pub fn selected_event(&self) -> Option<u32> {
        Some(self.selected_event.load(Ordering::Relaxed)).filter(|id| *id != 0)
    }

    pub fn select_event(&self, event_id: Option<u32>) {
        self.selected_event.store(event_id.unwrap_or(0), Ordering::Relaxed);
    }

    /// The validation layer's errors since the last call.
    pub fn take_validation_errors(&self) -> Vec<String> {
        Vec::new()
    }
}
