//! Watches the X11 keyboard. It takes no event from the program, and grabs no key from anyone.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use vkreel_control::{Key, Target};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, GetKeyboardMappingReply, InputFocus};
use x11rb::rust_connection::RustConnection;

use super::display_of;

/// A finger holds a key down for several times as long.
const INTERVAL: Duration = Duration::from_millis(12);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Listens on the program's display, if it has one, until the target ends.
pub(super) fn listen(target: Target, warn: Arc<dyn Fn(String) + Send + Sync>) {
    let Some(display) = display_of(&target) else { return };
    std::thread::spawn(move || match Keyboard::open(&display) {
        // An error from here on means that the display has closed.
        Ok(keyboard) => drop(keyboard.watch(&target)),
        Err(error) => warn(format!(
            "there is no hot key, because the display {display} cannot be opened: {error}"
        )),
    });
}

struct Keyboard {
    connection: RustConnection,
    mapping: GetKeyboardMappingReply,
}

impl Keyboard {
    fn open(display: &str) -> Result<Self> {
        let (connection, _) = RustConnection::connect(Some(display))?;
        let first = connection.setup().min_keycode;
        let last = connection.setup().max_keycode;
        let mapping = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        Ok(Self { connection, mapping })
    }

    /// A bit for each key code.
    fn held(&self) -> Result<[u8; 32]> {
        // Every client is sent changes of the mapping, which would pile up.
        while self.connection.poll_for_event()?.is_some() {}
        Ok(self.connection.query_keymap()?.reply()?.keys)
    }

    fn watch(&self, target: &Target) -> Result<()> {
        let mut before = self.held()?;
        while !target.has_ended() {
            std::thread::sleep(INTERVAL);
            let now = self.held()?;
            let pressed: [u8; 32] = std::array::from_fn(|index| now[index] & !before[index]);
            before = now;
            if pressed == [0; 32] {
                continue;
            }
            let preferences = target.preferences();
            let is_meant = |keys: &[Key]| {
                keys.iter().any(|key| self.is_among(*key, &pressed)) && self.has_focus(target).unwrap_or(false)
            };
            if is_meant(&preferences.capture_keys) {
                target.trigger(1);
            } else if is_meant(&preferences.window_keys) {
                target.cycle_window();
            }
        }
        Ok(())
    }

    fn is_among(&self, key: Key, codes: &[u8; 32]) -> bool {
        let symbols = self
            .mapping
            .keysyms
            .chunks(self.mapping.keysyms_per_keycode.max(1).into());
        let has_key = |symbols: &[u32]| key.keysym().is_some_and(|symbol| symbols.contains(&symbol));
        let mut keys = (self.connection.setup().min_keycode..=u8::MAX).zip(symbols);
        keys.any(|(code, symbols)| codes[usize::from(code / 8)] >> (code % 8) & 1 != 0 && has_key(symbols))
    }

    /// False only where the focus is known to be in another program.
    fn has_focus(&self, target: &Target) -> Result<bool> {
        let focus = self.connection.get_input_focus()?.reply()?.focus;
        let windows = target.x11_windows();
        if windows.is_empty() || focus <= InputFocus::POINTER_ROOT.into() {
            return Ok(true);
        }
        // Toolkits give the focus to a parent, a child or a hidden sibling, so a window of the same client counts.
        let client = |window: u32| window & !self.connection.setup().resource_id_mask;
        let is_root = self.connection.setup().roots.iter().any(|screen| screen.root == focus);
        Ok(is_root || windows.into_iter().any(|window| client(window) == client(focus)))
    }
}
