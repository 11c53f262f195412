//! The one way to open an input, and the one way to write an output. `docs/files.md` says what users can rely on.
//!
//! ```no_run
//! use vkreel_files::{Destination, Input};
//!
//! let input = Input::open("game.csv".as_ref())?;
//! // This fails before any work is done, if the path is the input's, is being written, or cannot be.
//! let destination = Destination::claim("sorted.csv".as_ref())?;
//! destination.write(&input.read()?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod destination;
mod error;
mod input;
mod output;

pub use destination::{Destination, check_folder};
pub use error::WriteError;
pub use input::Input;
pub use output::Output;
pub use vkreel_platform::inheritance::Handover;
