//! The frames of a capture.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{GpuUse, Inspector, Query, Result};

/// The frames of the capture, with their times.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListFrames {}

/// The frames of the whole capture, in order.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FrameList {
    pub count: usize,
    pub frames: Vec<FrameEntry>,
}

/// One frame, by its number in the capture.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FrameEntry {
    pub frame: u64,
    /// What ended it: `present`, `extension`, `label`, `submit`, `application`, or `trailing` if nothing did.
    pub boundary: String,
    /// The time since the frame before it ended, in the captured program.
    pub milliseconds: Option<f64>,
    /// Whether a keyframe lets a replay start here.
    pub has_keyframe: bool,
}

impl Query for ListFrames {
    const NAME: &'static str = "list_frames";
    const GPU: GpuUse = GpuUse::Never;
    type Output = FrameList;

    fn run(&self, frame: &Inspector) -> Result<FrameList> {
        let frames = frame.reader().frames();
        let keyframes = frame.reader().keyframes();
        let starts = std::iter::once(0).chain(frames.iter().map(|frame| frame.time));
        let frames: Vec<_> = std::iter::zip(frames, starts)
            .map(|(frame, start)| FrameEntry {
                frame: frame.number,
                boundary: format!("{:?}", frame.boundary).to_lowercase(),
                milliseconds: (start != 0 && frame.time >= start).then(|| (frame.time - start) as f64 / 1e6),
                has_keyframe: keyframes
                    .binary_search_by_key(&frame.number, |keyframe| keyframe.frame)
                    .is_ok(),
            })
            .collect();
        Ok(FrameList {
            count: frames.len(),
            frames,
        })
    }
}
