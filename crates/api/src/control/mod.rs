//! Captures on demand, as RenderDoc offers them: launching, the global hook, and control of running targets.
//!
//! ```no_run
//! use vkreel_api::control::{self, Connection, Execution, Message};
//!
//! let ident = control::execute_and_inject(&Execution { program: "./game".into(), ..Default::default() })?;
//! let mut connection = Connection::open("", ident, "my tool", false)?;
//! connection.queue(100, 1);
//! while connection.is_connected() {
//!     if let Message::NewCapture(capture) = connection.receive(&mut |_| ()) {
//!         println!("{}", capture.path.display());
//!     }
//! }
//! # Ok::<(), vkreel_api::Error>(())
//! ```

mod launch;
mod targets;
mod trigger;

pub use vkreel_control::{
    CaptureOptions, Connection, ControlError, EnvironmentChange, FrameList, Hook, Key, Message, NewCapture, Operation,
    Separator,
};
pub use vkreel_recorder::HookStatus;

pub use self::launch::{Execution, can_hook, execute_and_inject, hook_status, start_hook, stop_hook};
pub use self::targets::{Injection, RunningTarget, inject, next_target, targets, targets_on};
pub use self::trigger::{Trigger, trigger};

/// The width, height and RGB bytes of [`NewCapture::thumbnail`].
pub fn thumbnail_rgb(jpeg: &[u8]) -> Option<(u32, u32, Vec<u8>)> {
    let picture = image::load_from_memory_with_format(jpeg, image::ImageFormat::Jpeg)
        .ok()?
        .into_rgb8();
    Some((picture.width(), picture.height(), picture.into_raw()))
}
