//! Launches programs and turns their journals into `.reel` files. It runs outside the captured program, so hashing,
//! compressing and writing cost that program nothing, and go on after it has crashed.
#![forbid(unsafe_code)]

mod detached;
mod error;
mod hook;
mod ids;
mod launch;
mod layer;
mod layer_file;
mod modes;
mod options;
mod output_names;
mod program;
mod recordings;
mod report;
mod server;
mod session;
mod targets;

pub use detached::{Detached, serve_detached};
pub use error::RecorderError;
pub use hook::{GlobalHook, HookStatus};
pub use launch::Launched;
pub use layer::Layer;
pub use options::{Mode, Options};
pub use program::Program;
pub use report::{Captured, Report};
pub use server::Server;
