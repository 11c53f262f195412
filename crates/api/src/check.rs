//! Checks a whole file, with no GPU.

use serde::Serialize;
use vkreel_format::Reader;

/// What [`check`] has found.
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    pub intact: bool,
    /// What is wrong, and where.
    pub damage: Option<String>,
    pub frames: u64,
    pub calls: u64,
    pub bytes: u64,
}

/// Reads every block and decodes every call. `progress` hears the number of bytes read so far.
pub fn check(capture: &Reader, progress: impl FnMut(u64)) -> CheckReport {
    let damage = capture.check(progress).err().map(|error| error.to_string());
    CheckReport {
        intact: damage.is_none(),
        damage,
        frames: capture.frames().len() as u64,
        calls: capture.summary().calls,
        bytes: capture.file_size(),
    }
}
