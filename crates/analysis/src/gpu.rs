//! Leave to use a GPU, and the frame's replay, which starts when a query first needs it.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::EventId;
use vkreel_editing::{Editor, Experiments};
use vkreel_replay::ValidationLog;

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
    pub event_id: Option<EventId>,
}

/// Leave to load a driver into this process.
#[derive(Clone)]
pub struct GpuAccess {
    pub options: GpuOptions,
    pub on_activity: Arc<dyn Fn(Activity) + Send + Sync>,
}

pub(crate) struct Gpu {
    pub access: GpuAccess,
    pub replay: Mutex<Replay>,
    pub validation: ValidationLog,
    /// By id: how many validation errors have been reported.
    pub reported: Mutex<FxHashMap<String, u64>>,
}

#[derive(Default)]
pub(crate) struct Replay {
    pub editor: Option<Editor>,
    /// They outlast an editor.
    pub experiments: Experiments,
}

impl Gpu {
    pub fn new(access: GpuAccess) -> Self {
        Self {
            access,
            replay: Mutex::default(),
            validation: ValidationLog::default(),
            reported: Mutex::default(),
        }
    }
}
