//! What to capture, and where to.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use vkreel_journal::MappedTracking;

use crate::RecorderError;

const MAPPED_VARIABLE: &str = "VKREEL_MAPPED";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The file of the process that submits most. Any other that makes a device gets `STEM.PID.reel`.
    pub output: PathBuf,
    /// Also store hashes of each frame's image and of the GPU's results in mapped memory.
    pub checksums: bool,
    /// A folder for the live frames.
    pub screenshots: Option<PathBuf>,
    pub frame_per_submit: bool,
    /// Run an OpenGL program on Zink.
    pub gl: bool,
    pub(crate) mapped_tracking: MappedTracking,
}

impl Options {
    /// It fails if `VKREEL_MAPPED` names no way of tracking mapped memory.
    pub fn new(output: impl Into<PathBuf>) -> Result<Self, RecorderError> {
        let named = |name: String| {
            let parsed: Result<_, serde::de::value::Error> = MappedTracking::deserialize(name.into_deserializer());
            parsed.map_err(|error| RecorderError::Usage(format!("{MAPPED_VARIABLE}: {error}")))
        };
        let mapped_tracking = std::env::var(MAPPED_VARIABLE).ok().map(named).transpose()?.unwrap_or_default();
        Ok(Self {
            output: output.into(),
            checksums: false,
            screenshots: None,
            frame_per_submit: false,
            gl: false,
            mapped_tracking,
        })
    }
}
