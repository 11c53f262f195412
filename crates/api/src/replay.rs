//! Replays a capture on a GPU.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use vkreel_control::FrameList;
use vkreel_format::{FrameRange, Reader};
use vkreel_replay::{Options, PlayOptions, ValidationLog};

use crate::Result;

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

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReplayReport {
    #[serde(flatten)]
    pub played: vkreel_replay::Report,
    /// One for each kind of validation error, in the order in which they first arose.
    pub validation: Vec<ValidationSummary>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValidationSummary {
    pub id: String,
    pub count: u64,
    /// Of the first.
    pub message: String,
}

/// Fails only for what is wrong before the first call; the report has any later error. `progress` hears how many
/// frames have run, and how many will.
pub fn replay(capture: &Reader, options: &ReplayOptions, progress: impl FnMut(u64, u64)) -> Result<ReplayReport> {
    options
        .screenshots
        .as_deref()
        .map(vkreel_files::check_folder)
        .transpose()?;
    if options.exit_on_crash {
        vkreel_replay::exit_on_crash();
    }
    let validation = options.validate.then(ValidationLog::default);
    let usual = Options::default();
    let replay = Options {
        gpu: options
            .gpu
            .as_deref()
            .and_then(|gpu| gpu.parse().ok())
            .unwrap_or_default(),
        validation: validation.clone(),
        wait_limit: options.wait_limit.unwrap_or(usual.wait_limit),
        ..usual
    };
    let ReplayOptions {
        frames,
        screenshots,
        screenshot_frames,
        verify,
        repeats,
        window,
        hud,
        ..
    } = options.clone();
    let options = PlayOptions {
        replay,
        frames,
        screenshots,
        screenshot_frames,
        verify,
        window,
        hud,
        repeats,
        on_picture: None,
    };
    let played = vkreel_replay::play(capture, &options, progress)?;
    let errors = validation.iter().flat_map(ValidationLog::errors);
    let validation = errors.map(|error| ValidationSummary {
        id: error.id,
        count: error.count,
        message: error.message,
    });
    Ok(ReplayReport {
        played,
        validation: validation.collect(),
    })
}
