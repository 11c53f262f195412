//! The options of `capture` that say which frames it takes.

use std::num::NonZeroU64;

use vkreel_api::FrameRange;
use vkreel_api::recorder::Mode;

#[derive(clap::Args)]
#[command(next_help_heading = "Which frames (all, without one of these)")]
pub struct ModeArgs {
    /// Only these frames, with checksums and a thumbnail
    #[arg(long, value_name = "A[-B]", group = "mode")]
    frames: Option<FrameRange>,
    /// End the program after the last of those frames
    #[arg(long, requires = "frames", conflicts_with_all = ["standby", "last", "keyframe_every"])]
    exit_after: bool,
    /// None until a trigger: F12, `vkreel trigger` or the program. Each capture is STEM_frameN.reel
    #[arg(long, group = "mode")]
    standby: bool,
    /// At least the last N frames before the program exits or crashes
    #[arg(long, value_name = "N", group = "mode")]
    last: Option<NonZeroU64>,
    /// All, with a keyframe before every Nth, from which a replay can start
    #[arg(long, value_name = "N", group = "mode")]
    keyframe_every: Option<NonZeroU64>,
}

impl ModeArgs {
    pub fn mode(&self) -> Mode {
        match (self.frames, self.last) {
            (Some(frames), _) => Mode::Frames {
                frames,
                exit_after: self.exit_after,
            },
            (_, Some(frames)) => Mode::Last { frames },
            _ if self.standby => Mode::Standby,
            _ => Mode::Whole {
                keyframe_every: self.keyframe_every,
            },
        }
    }
}
