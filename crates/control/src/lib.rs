//! RenderDoc's target control protocol, both ends, and the options of a capture.
//!
//! ```
//! use vkreel_control::{CaptureOptions, Connection, Preferences, Server, Target};
//!
//! let target = Target::new(1234, "game", Preferences::new(CaptureOptions::default(), "/tmp/game".into()))?;
//! let _server = Server::start(target.clone(), [127, 0, 0, 1].into(), &[])?;
//!
//! let mut connection = Connection::open("", target.status().ident, "example", false)?;
//! assert_eq!((connection.target(), connection.pid()), ("game", 1234));
//! connection.trigger(1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod client;
mod command_line;
pub mod debugger;
mod environment;
mod error;
mod frame_list;
mod hook;
pub mod hud;
mod keys;
pub mod local;
mod options;
mod packets;
mod ports;
pub mod registry;
mod schedule;
mod server;
mod target;
mod wire;

pub use client::{Connection, Message, next_listener};
pub use command_line::split_command_line;
pub use environment::{EnvironmentChange, Operation, Separator};
pub use error::ControlError;
pub use frame_list::FrameList;
pub use hook::{Hook, InstalledHook};
pub use keys::Key;
pub use options::CaptureOptions;
pub use packets::NewCapture;
pub use ports::ports;
pub use server::Server;
pub use target::{Preferences, Status, Target, path_template};
pub use vkreel_platform::Module;

#[cfg(test)]
mod tests;
