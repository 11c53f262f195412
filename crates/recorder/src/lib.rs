//! Launches programs and turns their journals into `.reel` files. It runs outside the captured program, so hashing,
//! compressing and writing cost that program nothing, and go on after it has crashed.

mod describe;
mod detached;
mod ending;
mod error;
mod files;
mod hook;
mod ids;
mod install;
mod launch;
mod layer;
mod modes;
mod options;
mod program;
mod recordings;
mod server;
mod session;
mod targets;

pub use detached::{Detached, serve_detached};
pub use error::RecorderError;
pub use hook::{GlobalHook, HookStatus};
pub use launch::{Launched, Report};
pub use layer::Layer;
pub use modes::Mode;
pub use options::Options;
pub use program::Program;
pub use server::Server;
pub use session::Captured;
