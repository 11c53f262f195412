//! Passes the capture options on to the layer.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_control::Target;
use vkreel_journal::{MappedTracking, Settings, SharedSwitches};

use crate::{Mode, Options};

/// Gives what is fixed when the layer connects, and from now on keeps the switches for the rest up to date.
pub(crate) fn layer_settings(options: &Options, target: &Target, switches: SharedSwitches) -> Settings {
    target.observe(move |preferences, status| {
        let switches = &switches.options;
        let options = preferences.options;
        switches.stacks.store(options.capture_callstacks, Relaxed);
        switches
            .stacks_only_for_actions
            .store(options.capture_callstacks_only_actions, Relaxed);
        switches.mutes_messages.store(options.debug_output_mute, Relaxed);
        switches.forbids_vsync.store(!options.allow_vsync, Relaxed);
        switches.overlay.store(preferences.overlay, Relaxed);
        switches.captures.store(status.captures, Relaxed);
    });
    let guards_mappings = target.options().verify_buffer_access;
    Settings {
        frame_per_submit: options.frame_per_submit,
        mapped_tracking: if guards_mappings {
            MappedTracking::Compare
        } else {
            options.mapped_tracking
        },
        screenshots: options.screenshots.as_ref().map(|_| options.screenshot_frames.clone()),
        validates: target.options().api_validation,
        guards_mappings,
        hidden_extensions: options.hidden_extensions.clone(),
        takes_keyframes: options.mode != Mode::Whole { keyframe_every: None },
        is_standby: matches!(options.mode, Mode::Standby | Mode::Frames { .. }),
    }
}
