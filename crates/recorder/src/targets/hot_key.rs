//! Triggers a capture, or turns to the next window, when the user presses a key in the program.

use std::time::Duration;

use vkreel_control::{Key, Target};
use vkreel_platform::display::{Keyboard, display_of};

use crate::error::warn;

/// A finger holds a key down for several times as long.
const INTERVAL: Duration = Duration::from_millis(12);

/// Listens on the program's display, if it has one, until the target ends or the display closes.
pub(super) fn listen(target: Target) {
    let Some(display) = display_of(target.status().pid) else {
        return;
    };
    std::thread::spawn(move || match Keyboard::open(&display) {
        Ok(keyboard) => watch(keyboard, &target),
        Err(error) => warn(format!(
            "there is no hot key, because the display {display} cannot be opened: {error}"
        )),
    });
}

fn watch(mut keyboard: Keyboard, target: &Target) {
    while !target.has_ended() {
        std::thread::sleep(INTERVAL);
        let Ok(pressed) = keyboard.newly_pressed() else { return };
        if pressed.is_empty() {
            continue;
        }
        let preferences = target.preferences();
        let is_pressed = |key: &Key| key.keysym().is_some_and(|keysym| pressed.contains(&keysym));
        let has_focus = || keyboard.desktop.has_focus(&target.window_handles()).unwrap_or(false);
        if preferences.capture_keys.iter().any(is_pressed) && has_focus() {
            target.trigger(1);
        } else if preferences.window_keys.iter().any(is_pressed) && has_focus() {
            target.cycle_window();
        }
    }
}
