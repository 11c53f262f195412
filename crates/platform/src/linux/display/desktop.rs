//! Another program's windows, and the keys that are pressed in them.

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, GetKeyboardMappingReply, InputFocus,
};
use x11rb::rust_connection::RustConnection;

use crate::linux::process;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The name of the display on which a process shows its windows.
pub fn display_of(pid: u32) -> Option<String> {
    let name = process::variable(pid, "DISPLAY")?.into_string().ok();
    name.filter(|name| !name.is_empty())
}

/// A connection to a display. Once it is open, an error means that the display or a window has closed. A window goes by
/// the handle that its surface was made from.
pub struct Desktop(RustConnection);

impl Desktop {
    /// `display` is what [`display_of`] gave.
    pub fn open(display: &str) -> Result<Self> {
        Ok(Self(RustConnection::connect(Some(display))?.0))
    }

    /// False only where the focus is known to be in another program than the one that has these windows.
    pub fn has_focus(&self, windows: &[u64]) -> Result<bool> {
        let focus = self.0.get_input_focus()?.reply()?.focus;
        if windows.is_empty() || focus <= InputFocus::POINTER_ROOT.into() {
            return Ok(true);
        }
        // Toolkits give the focus to a parent, a child or a hidden sibling, so a window of the same client counts.
        let client = |window: u32| window & !self.0.setup().resource_id_mask;
        let is_root = self.0.setup().roots.iter().any(|screen| screen.root == focus);
        Ok(is_root || windows.iter().any(|window| client(*window as u32) == client(focus)))
    }

    /// The window manager, and not Vulkan, makes a window fill the screen. This asks it to undo that.
    pub fn leave_full_screen(&self, window: u64) -> Result<()> {
        const REMOVE: u32 = 0;
        /// Says that the request stands for the user's own wish.
        const FROM_USER: u32 = 2;
        let state = self.0.intern_atom(false, b"_NET_WM_STATE")?.reply()?.atom;
        let full_screen = self.0.intern_atom(false, b"_NET_WM_STATE_FULLSCREEN")?.reply()?.atom;
        // The state is that of the top-level window, of which the surface's may be a part.
        let mut current = window as u32;
        while current != x11rb::NONE {
            let tree = self.0.query_tree(current)?.reply()?;
            let states = self.0.get_property(false, current, state, AtomEnum::ATOM, 0, 64)?;
            let states = states.reply()?;
            if states.value32().into_iter().flatten().any(|it| it == full_screen) {
                let request = ClientMessageEvent::new(32, current, state, [REMOVE, full_screen, 0, FROM_USER, 0]);
                let managers = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
                self.0.send_event(false, tree.root, managers, request)?.check()?;
            }
            current = tree.parent;
        }
        Ok(())
    }
}

/// Watches a display's keyboard. It takes no event from any program, and grabs no key.
pub struct Keyboard {
    pub desktop: Desktop,
    mapping: GetKeyboardMappingReply,
    /// A bit for each key code.
    held: [u8; 32],
}

impl Keyboard {
    /// `display` is what [`display_of`] gave.
    pub fn open(display: &str) -> Result<Self> {
        let desktop = Desktop::open(display)?;
        let first = desktop.0.setup().min_keycode;
        let last = desktop.0.setup().max_keycode;
        let mapping = desktop.0.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let held = desktop.0.query_keymap()?.reply()?.keys;
        Ok(Self { desktop, mapping, held })
    }

    /// The keysyms of the keys that are down, and were not at the last call.
    pub fn newly_pressed(&mut self) -> Result<Vec<u32>> {
        let connection = &self.desktop.0;
        // Every client is sent changes of the mapping, which would pile up.
        while connection.poll_for_event()?.is_some() {}
        let before = std::mem::replace(&mut self.held, connection.query_keymap()?.reply()?.keys);
        let is_down = |keys: &[u8; 32], code: u8| keys[usize::from(code / 8)] >> (code % 8) & 1 != 0;
        let per_key = self.mapping.keysyms_per_keycode.max(1).into();
        let keys = (connection.setup().min_keycode..=u8::MAX).zip(self.mapping.keysyms.chunks(per_key));
        let pressed = keys.filter(|(code, _)| is_down(&self.held, *code) && !is_down(&before, *code));
        Ok(pressed.flat_map(|(_, keysyms)| keysyms).copied().collect())
    }
}
