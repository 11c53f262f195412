//! Launches programs and turns their journals into `.reel` files. It runs outside the captured program, so hashing,
//! compressing and writing cost that program nothing, and go on after it has crashed.

mod describe;
mod ending;
mod error;
mod files;
mod ids;
mod launch;
mod layer;
mod options;
mod server;
mod session;

pub use error::RecorderError;
pub use launch::{Launched, Report};
pub use layer::Layer;
pub use options::Options;
pub use server::Server;
pub use session::Captured;
