//! A window that shows pictures. It knows nothing of Vulkan, so nothing that happens to it can disturb a replay.

use std::error::Error;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ConfigureWindowAux, ConnectionExt, ImageFormat, PropMode, WindowClass};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const DEPTH: u8 = 24;
/// Room in a request for what is not pixels.
const REQUEST_HEADER: usize = 64;

/// A window of this process that shows one picture at a time.
pub struct PictureWindow {
    connection: RustConnection,
    window: xproto::Window,
    context: xproto::Gcontext,
    /// The message by which the window manager says that the user has closed the window.
    close: xproto::Atom,
    size: Option<(u32, u32)>,
}

impl PictureWindow {
    /// The window appears with its first picture.
    pub fn open(title: &str) -> Result<Self, Box<dyn Error>> {
        Self::connect(title).map_err(|error| format!("{error} (it needs X11 or XWayland)").into())
    }

    fn connect(title: &str) -> Result<Self, Box<dyn Error>> {
        let (connection, screen) = RustConnection::connect(None)?;
        let screen = &connection.setup().roots[screen];
        if screen.root_depth != DEPTH {
            return Err(format!("the screen has {} bits a pixel, not {DEPTH}", screen.root_depth).into());
        }
        let window = connection.generate_id()?;
        let context = connection.generate_id()?;
        let class = WindowClass::INPUT_OUTPUT;
        connection.create_window(0, window, screen.root, 0, 0, 1, 1, 0, class, 0, &Default::default())?;
        connection.create_gc(context, window, &Default::default())?;
        let atom = |name: &[u8]| Ok::<_, Box<dyn Error>>(connection.intern_atom(false, name)?.reply()?.atom);
        let protocols = atom(b"WM_PROTOCOLS")?;
        let close = atom(b"WM_DELETE_WINDOW")?;
        connection.change_property32(PropMode::REPLACE, window, protocols, AtomEnum::ATOM, &[close])?;
        let title = title.as_bytes();
        connection.change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, title)?;
        Ok(Self {
            connection,
            window,
            context,
            close,
            size: None,
        })
    }

    /// Shows rows of RGB bytes, and returns whether the user still wants to see any.
    pub fn show(&mut self, width: u32, height: u32, rgb: &[u8]) -> Result<bool, Box<dyn Error>> {
        let connection = &self.connection;
        if self.size.replace((width, height)) != Some((width, height)) {
            connection.configure_window(self.window, &ConfigureWindowAux::new().width(width).height(height))?;
            connection.map_window(self.window)?;
        }
        let pixels: Vec<_> = rgb
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| [blue, green, red, 255])
            .collect();
        let row = width as usize * 4;
        let rows = ((connection.maximum_request_bytes() - REQUEST_HEADER) / row).max(1);
        for (top, band) in (0..).step_by(rows).zip(pixels.as_flattened().chunks(rows * row)) {
            let width = width.try_into()?;
            let height = (band.len() / row).try_into()?;
            let top = i16::try_from(top)?;
            let layout = ImageFormat::Z_PIXMAP;
            connection.put_image(layout, self.window, self.context, width, height, 0, top, 0, DEPTH, band)?;
        }
        connection.sync()?;
        while let Some(event) = connection.poll_for_event()? {
            if matches!(event, Event::ClientMessage(message) if message.data.as_data32()[0] == self.close) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
