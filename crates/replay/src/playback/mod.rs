//! Plays a capture's frames from start to end.

mod ahead;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use vkreel_codec::{Role, visit_call_handles};
use vkreel_control::FrameList;
use vkreel_control::hud::{self, Hud};
use vkreel_format::{Body, Boundary, Frame, FrameRange, Reader, Record, is_submit};
use vkreel_pixels::{PixelError, Texels, screenshot_path};
use vkreel_platform::display::PictureWindow;
use vkreel_schema::Command;
use vkreel_state::DefaultTarget;

pub use self::ahead::read_ahead;
use crate::pictures::Purpose;
use crate::{Checks, Options, Replayer, Result};

/// Hears of a frame's number and picture.
type PictureSink = Arc<dyn Fn(u64, &Texels) -> Result<(), PixelError> + Send + Sync>;

/// What [`play`] runs, checks and shows.
#[derive(Clone, Default)]
pub struct PlayOptions {
    pub replay: Options,
    /// Earlier frames are run too, from the last keyframe, but not counted, checked or shown.
    pub frames: Option<FrameRange>,
    /// The folder in which each frame's picture is saved.
    pub screenshots: Option<PathBuf>,
    pub screenshot_frames: FrameList,
    pub verify: bool,
    pub window: bool,
    /// Shows the frame's number and time in the window.
    pub hud: bool,
    /// How many more times to play it all.
    pub repeats: u32,
    pub on_picture: Option<PictureSink>,
}

/// What became of a [`play`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Over all loops.
    pub frames: u64,
    pub seconds: f64,
    pub checks: Checks,
    /// With `verify`: the results that the program could read, and that no checksum covers.
    pub unchecked: Vec<String>,
    pub validation_errors: u64,
    /// The name of the GPU, if the capture got as far as making a device.
    pub gpu: Option<String>,
    /// What was changed to suit this GPU.
    pub adaptations: Vec<String>,
    /// Why the results may differ from the program's.
    pub limitations: Vec<String>,
    /// Why the replay ended early.
    pub error: Option<String>,
}

/// Fails only for what is wrong before the first record; the report has any later error. `progress` hears how many
/// frames have run, and how many will.
pub fn play(capture: &Reader, options: &PlayOptions, mut progress: impl FnMut(u64, u64)) -> Result<Report> {
    let start = Instant::now();
    let frames = match options.frames {
        Some(range) => {
            let _ = capture.frame_index(range.first)?;
            let last = capture.frame_index(range.last)?;
            let keyframe = capture
                .keyframes()
                .iter()
                .rfind(|keyframe| keyframe.frame <= range.first);
            let run = &capture.frames()[..=last];
            &run[run.partition_point(|frame| keyframe.is_some_and(|keyframe| frame.number < keyframe.frame))..]
        }
        None => capture.frames(),
    };
    let title = format!("vkreel: {}", capture.path().display());
    let window = options
        .window
        .then(|| PictureWindow::open(&title))
        .transpose()
        .map_err(window_error)?;
    let mut player = Player {
        options,
        window,
        hud: Hud::default(),
        is_closed: false,
        report: Report::default(),
    };
    let mut done = 0;
    let total = frames.len() as u64 * (u64::from(options.repeats) + 1);
    let mut how = options.replay.clone();
    let mut loops_left = u64::from(options.repeats) + 1;
    while loops_left > 0 {
        let before = (player.report.frames, done);
        let mut replayer = Replayer::new(how.clone());
        let outcome = player.play_once(capture, frames, &mut replayer, &mut || {
            done += 1;
            progress(done, total);
        });
        if outcome.is_err() && replayer.has_missed_addresses() && !how.translates_addresses {
            (player.report.frames, done) = before;
            how.translates_addresses = true;
            continue;
        }
        loops_left -= 1;
        let report = &mut player.report;
        report.error = outcome.err().map(|error| format!("frame {}: {error}", replayer.frame));
        report.checks = replayer.checks.take().unwrap_or_else(|| report.checks.clone());
        (report.adaptations, report.limitations) = (replayer.adaptations(), replayer.limitations());
        report.gpu = replayer.gpu_name.take();
        if report.error.is_some() || player.is_closed {
            break;
        }
    }
    let validation_errors = options.replay.validation.as_ref().map_or(0, |log| log.count());
    let mut unchecked = player.report.checks.unchecked.sentences();
    if options.verify && capture.format_version() == 1 {
        let left_out =
            "query results, the buffers that they were copied to, and what unfinished work could still write";
        unchecked.push(format!(
            "{left_out}: a capture of format 1 neither covers nor lists them"
        ));
    }
    Ok(Report {
        seconds: start.elapsed().as_secs_f64(),
        unchecked,
        validation_errors,
        ..player.report
    })
}

struct Player<'a> {
    options: &'a PlayOptions,
    window: Option<PictureWindow>,
    hud: Hud,
    /// The user has closed the window, which ends the replay.
    is_closed: bool,
    report: Report,
}

impl Player<'_> {
    /// `frames` are all that will run.
    fn play_once(
        &mut self,
        capture: &Reader,
        frames: &[Frame],
        replayer: &mut Replayer,
        tick: &mut dyn FnMut(),
    ) -> Result<()> {
        let range = self.options.frames;
        let mut frames = frames.iter().peekable();
        for record in read_ahead(range.map_or_else(|| capture.records(), |range| capture.records_to_reach(range.first)))
        {
            let record = record?;
            let frame = frames.peek().copied();
            let body = record.body();
            // The waits after the last frame bring the checksums of its results.
            if range.is_some() && frame.is_none() && starts_more_work(&body) {
                break;
            }
            let is_chosen = frame.is_some_and(|frame| range.is_none_or(|range| range.contains(frame.number)));
            if self.options.verify && replayer.checks.is_none() && (is_chosen || frame.is_none()) {
                replayer.checks = Some(self.report.checks.clone());
            }
            let shows_all = self.window.is_some() || self.options.on_picture.is_some();
            let is_shown = |frame: &&Frame| shows_all || self.screenshot_folder(frame.number).is_some();
            if let Some(frame) = frame.filter(|_| is_chosen).filter(is_shown)
                && let Some(target) = picture_before(&record, frame, replayer)
            {
                replayer.request_picture(&target, Purpose::Show { frame: frame.number })?;
            }
            replayer.execute(&record)?;
            self.show(replayer)?;
            if let Body::FrameEnd(_) = body {
                frames.next();
                self.report.frames += u64::from(is_chosen);
                tick();
            }
            if self.is_closed {
                break;
            }
        }
        replayer.wait_idle()
    }

    fn screenshot_folder(&self, frame: u64) -> Option<&PathBuf> {
        self.options
            .screenshots
            .as_ref()
            .filter(|_| self.options.screenshot_frames.contains(frame))
    }

    fn show(&mut self, replayer: &mut Replayer) -> Result<()> {
        for (frame, image) in replayer.shown.drain(..) {
            let texels = image.texels()?;
            self.options
                .on_picture
                .iter()
                .try_for_each(|hear| hear(frame, &texels))?;
            if let Some(folder) = self.screenshot_folder(frame) {
                texels.save_screenshot(&screenshot_path(folder, frame))?;
            }
            if let Some(window) = &mut self.window {
                let mut picture = texels.to_screenshot();
                if let Some(panel) = self
                    .hud
                    .draw(if self.options.hud { hud::EVERYTHING } else { 0 }, frame, "replay")
                {
                    panel.paint(&mut picture, image.width as usize);
                }
                self.is_closed |= !window.show(image.width, image.height, &picture).map_err(window_error)?;
            }
        }
        Ok(())
    }
}

fn starts_more_work(body: &Body) -> bool {
    match body {
        Body::ApiCall(call) => is_submit(call.command()) || call.command() == Command::QueuePresentKHR,
        other => matches!(other, Body::FrameEnd(_) | Body::Recording(_)),
    }
}

/// The frame's picture, if it has to be read before this record: the frame ends, or the picture would be destroyed.
fn picture_before(record: &Record, frame: &Frame, replayer: &mut Replayer) -> Option<DefaultTarget> {
    match (record.body(), frame.boundary) {
        (Body::FrameEnd(_), Boundary::Present) => replayer.presented.take(),
        (Body::FrameEnd(_), _) => replayer.state().default_target(),
        (_, Boundary::Present) => None,
        (Body::ApiCall(call), _) => {
            use Command::{DestroyDevice, DestroyImage, DestroySwapchainKHR, FreeMemory};
            let is_destroy = matches!(
                call.command(),
                DestroyDevice | DestroyImage | DestroySwapchainKHR | FreeMemory
            );
            let state = is_destroy.then(|| replayer.state())?;
            let target = state.default_target()?;
            let image = state.image(target.image)?;
            let device = state.object(target.image)?.device;
            let mut needed = vec![target.image.untyped(), device.into()];
            needed.extend(image.bindings.iter().map(|binding| binding.memory.untyped()));
            needed.extend(image.swapchain.map(|tie| tie.0.untyped()));
            let mut is_lost = false;
            visit_call_handles(call.command(), call.args, |handle, id| {
                is_lost |= handle.role == Role::Destroyed && needed.contains(&id);
            })
            .ok()?;
            is_lost.then_some(target)
        }
        _ => None,
    }
}

fn window_error(error: Box<dyn std::error::Error>) -> crate::ReplayError {
    crate::ReplayError::Window(error.to_string())
}
