//! Windows and the keyboard, through X11.

mod desktop;
mod window;

pub use desktop::{Desktop, Keyboard, display_of};
pub use window::PictureWindow;
