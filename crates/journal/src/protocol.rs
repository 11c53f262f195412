//! What the recorder tells the layer, and what the layer may ask.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use serde::{Deserialize, Serialize};
use vkreel_control::FrameList;

use crate::WantedPiece;

/// Names the recorder's socket.
pub const RECORDER_VARIABLE: &str = "VKREEL_RECORDER";

/// Sent once, when the layer connects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub frame_per_submit: bool,
    pub mapped_tracking: MappedTracking,
    /// The frames whose images are sent, whatever [`Switches::pictures`] says.
    pub screenshots: Option<FrameList>,
    pub validates: bool,
    /// It needs [`MappedTracking::Compare`].
    pub guards_mappings: bool,
    pub is_standby: bool,
    /// Keyframes may be taken, for which the inputs of acceleration structures are kept.
    pub takes_keyframes: bool,
    /// Device extensions that the program is not offered, though they can be captured.
    pub hidden_extensions: Vec<String>,
}

/// The best way of finding writes to mapped memory that the layer may use. It falls back to the later ones by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MappedTracking {
    /// The driver imports pages of which the program has a second, watched view.
    #[default]
    TwoViews,
    /// The program writes to watched pages, which are copied to the driver's mapping.
    Shadow,
    /// As a shadow, but changes are found by comparing.
    Compare,
}

/// What the recorder may change while the program runs. It lies in the shared memory and starts as zeros.
#[repr(C, align(128))]
pub struct Switches {
    /// Hash each frame's image, and the GPU's results in mapped memory.
    pub checksums: AtomicBool,
    /// Send each frame's image.
    pub pictures: AtomicBool,
    /// If not 0, the layer asks [`Question::FrameBegins`] before this frame and every later one.
    pub stop_before_frame: AtomicU64,
    /// Frames that were asked for are being captured.
    pub is_capturing: AtomicBool,
    /// The layer asks [`Question::ImageAcquired`] after every acquire.
    pub awaits_acquires: AtomicBool,
    pub options: OptionSwitches,
}

/// The capture options that can change while the program runs, and what the HUD shows.
#[repr(C)]
pub struct OptionSwitches {
    pub stacks: AtomicBool,
    pub stacks_only_for_actions: AtomicBool,
    pub mutes_messages: AtomicBool,
    pub forbids_vsync: AtomicBool,
    /// RenderDoc's overlay bits.
    pub overlay: AtomicU32,
    pub captures: AtomicU32,
}

/// The recorder answers once it has taken in every earlier message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Which image does this frame end with, given that nothing is presented?
    DefaultTarget,
    /// What does the user call this allocation?
    DescribeMemory {
        device: u64,
        memory: u64,
    },
    /// The thread that ended the frame before this one waits. `is_still` says that the others are held back too.
    FrameBegins {
        frame: u64,
        is_still: bool,
    },
    /// Follows [`Answer::Later`].
    WorkBegins {
        is_still: bool,
    },
    /// Does a keyframe lack this swapchain image, which the program has yet to touch? Any contents need no reply.
    ImageAcquired {
        image: u64,
    },
    /// The program begins a capture, in this frame.
    CaptureBegins {
        frame: u64,
        is_still: bool,
    },
    /// Has the program begun a capture that it has not ended?
    OpenCapture,
    CaptureEnds {
        is_kept: bool,
        is_still: bool,
    },
    /// It is answered once they are.
    AreCapturesWritten,
    /// Follows [`Answer::Settle`].
    Settled {
        error: Option<String>,
    },
    /// Follows [`Answer::ReadContents`].
    ContentsRead,
}

/// What the recorder says to a [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Continue,
    Target(TargetImage),
    Description(String),
    Refused,
    OpenCapture {
        first_frame: u64,
    },
    /// Go on, and stop again before the frame's first submit or present.
    Later,
    /// Wait for all submitted work.
    Settle,
    ReadContents(Vec<WantedPiece>),
    /// End the process with status 0.
    Exit,
}

/// A subresource that has been drawn to, by the driver's handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetImage {
    pub device: u64,
    pub queue: u64,
    pub image: u64,
    pub mip: u32,
    pub layer: u32,
    /// A `VkImageLayout`.
    pub layout: i32,
}
