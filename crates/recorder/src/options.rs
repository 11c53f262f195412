//! What to capture, and where to.

use std::ffi::OsString;
use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::{fs, io};

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use vkreel_control::{CaptureOptions, FrameList, Key, Preferences, hud, path_template};
use vkreel_format::FrameRange;
use vkreel_journal::MappedTracking;

use crate::RecorderError;

const MAPPED_VARIABLE: &str = "VKREEL_MAPPED";

/// Which frames are captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// All of them, with a keyframe before every so many.
    Whole { keyframe_every: Option<NonZeroU64> },
    /// These. With `exit_after`, the program is ended after the last.
    Frames { frames: FrameRange, exit_after: bool },
    /// Those that are triggered, each into a file of its own.
    Standby,
    /// At least this many before the program's end.
    Last { frames: NonZeroU64 },
}

impl Default for Mode {
    fn default() -> Self {
        Self::Whole { keyframe_every: None }
    }
}

impl Mode {
    /// Whether the program is listed as a target, with a control port and a hot key.
    pub(crate) fn takes_triggers(self) -> bool {
        matches!(self, Self::Standby | Self::Last { .. })
    }
}

/// How a recorder captures, and where to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The file of the process that submits most. Any other that makes a device gets `STEM.PID.reel`.
    pub output: PathBuf,
    pub mode: Mode,
    /// Also store hashes of each frame's image and of the GPU's results in mapped memory.
    pub checksums: bool,
    /// A folder for the live frames.
    pub screenshots: Option<PathBuf>,
    /// The frames of which `screenshots` are saved.
    pub screenshot_frames: FrameList,
    pub frame_per_submit: bool,
    /// Run an OpenGL program on Zink.
    pub gl: bool,
    /// Device extensions that the program is not offered, nor those that need them.
    pub hidden_extensions: Vec<String>,
    /// RenderDoc's options. Here children are captured by default.
    pub capture: CaptureOptions,
    /// Show frame times and the capture state in the program's windows.
    pub hud: bool,
    pub capture_keys: Vec<Key>,
    /// Where target control listens. It has no authentication beyond this machine.
    pub listen: IpAddr,
    /// Load the layer before the program starts, so that it finds RenderDoc's in-application API at any time.
    pub preload: bool,
    /// The command line that runs `vkreel`, for a detached recorder and for the viewer.
    pub own_command: Vec<OsString>,
    pub(crate) mapped_tracking: MappedTracking,
    /// Triggered captures lie beside the output, and take their program's name and not the output's.
    pub(crate) is_named_after_program: bool,
}

impl Options {
    /// It fails if `VKREEL_MAPPED` names no way of tracking mapped memory.
    pub fn new(output: impl Into<PathBuf>) -> Result<Self, RecorderError> {
        let named = |name: String| {
            let parsed: Result<_, serde::de::value::Error> = MappedTracking::deserialize(name.into_deserializer());
            parsed.map_err(|error| RecorderError::Usage(format!("{MAPPED_VARIABLE}: {error}")))
        };
        let mapped_tracking = std::env::var(MAPPED_VARIABLE).map_or(Ok(MappedTracking::default()), named)?;
        Ok(Self {
            output: output.into(),
            mode: Mode::default(),
            checksums: false,
            screenshots: None,
            frame_per_submit: false,
            gl: false,
            hidden_extensions: Vec::new(),
            screenshot_frames: FrameList::default(),
            capture: CaptureOptions {
                hook_into_children: true,
                ..CaptureOptions::default()
            },
            hud: false,
            capture_keys: vec![Key::F12],
            listen: Ipv4Addr::LOCALHOST.into(),
            preload: true,
            own_command: vec![std::env::current_exe().map_or_else(|_| "vkreel".into(), Into::into)],
            mapped_tracking,
            is_named_after_program: false,
        })
    }

    /// For captures on demand, which are `<template>_frame<N>.reel`. With no template they are in the user's cache,
    /// under their program's name.
    pub fn standby(template: Option<PathBuf>) -> Result<Self, RecorderError> {
        let is_named_after_program = template.is_none();
        let template = template.or_else(|| Some(dirs::cache_dir()?.join("vkreel/captures/program")));
        let template = template.ok_or_else(|| io::Error::other("give a path for the captures, or set HOME"))?;
        if let Some(folder) = template.parent() {
            let explain = |error| io::Error::other(format!("cannot create {}: {error}", folder.display()));
            fs::create_dir_all(folder).map_err(explain)?;
        }
        Ok(Self {
            mode: Mode::Standby,
            is_named_after_program,
            ..Self::new(template.with_added_extension("reel"))?
        })
    }

    pub(crate) fn preferences(&self) -> io::Result<Preferences> {
        Ok(Preferences {
            capture_keys: self.capture_keys.clone(),
            overlay: hud::EVERYTHING - if self.hud { 0 } else { hud::ENABLED },
            ..Preferences::new(self.capture, path_template(&self.output)?)
        })
    }
}
