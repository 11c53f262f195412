//! Replays a capture on a GPU.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use vkreel_control::FrameList;
use vkreel_format::{FrameRange, Reader};
use vkreel_replay::{GpuChoice, Options, PlayOptions, ValidationLog};

use crate::{Result, ValidationSummary};

/// What [`replay`] runs, checks and shows.
#[derive(Clone, Debug, Default)]
pub struct ReplayOptions {
    /// Earlier frames are run too, from the last keyframe, but not counted, checked or shown.
    pub frames: Option<FrameRange>,
    /// The folder in which each frame's picture is saved.
    pub screenshots: Option<PathBuf>,
    /// The frames of which `screenshots` are saved.
    pub screenshot_frames: FrameList,
    /// Compares the capture's checksums.
    pub verify: bool,
    /// Runs under the validation layer.
    pub validate: bool,
    /// How many more times to play it all.
    pub repeats: u32,
    pub window: bool,
    /// Shows the frame's number and time in the window.
    pub hud: bool,
    /// A number, part of a name, or the path of a driver's manifest.
    pub gpu: Option<String>,
    /// The longest that any one wait for the GPU may take.
    pub wait_limit: Option<Duration>,
    /// A crash of the driver ends this process with a message and status 3. It takes over the signals of crashes for
    /// good, so it is for a process that does nothing else.
    pub exit_on_crash: bool,
}

/// What came of a [`replay`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReplayReport {
    #[serde(flatten)]
    pub played: vkreel_replay::Report,
    /// One for each kind of validation error, in the order in which they first arose.
    pub validation: Vec<ValidationSummary>,
}

/// Fails only for what is wrong before the first call; the report has any later error. `progress` hears how many
/// frames have run, and how many will.
pub fn replay(capture: &Reader, options: &ReplayOptions, progress: impl FnMut(u64, u64)) -> Result<ReplayReport> {
    if let Some(folder) = &options.screenshots {
        vkreel_files::check_folder(folder)?;
    }
    if options.exit_on_crash {
        vkreel_replay::exit_on_crash();
    }
    let validation = options.validate.then(ValidationLog::default);
    let usual = Options::default();
    let replay = Options {
        gpu: GpuChoice::from_option(options.gpu.as_deref()),
        validation: validation.clone(),
        wait_limit: options.wait_limit.unwrap_or(usual.wait_limit),
        ..usual
    };
    let options = PlayOptions {
        replay,
        frames: options.frames,
        screenshots: options.screenshots.clone(),
        screenshot_frames: options.screenshot_frames.clone(),
        verify: options.verify,
        window: options.window,
        hud: options.hud,
        repeats: options.repeats,
        on_picture: None,
    };
    Ok(ReplayReport {
        played: vkreel_replay::play(capture, &options, progress)?,
        validation: validation.iter().flat_map(ValidationLog::errors).collect(),
    })
}
