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

mod destination;
mod error;
mod input;
mod lock;
mod output;

use std::fs::{File, Metadata};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

pub use destination::{Destination, check_folder};
pub use error::WriteError;
pub use input::{Handover, Input};
pub use output::Output;

const DESCRIPTORS: &str = "/proc/self/fd/";

/// What all the names of one file have in common.
type Identity = (u64, u64);

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino())
}

/// Leads to an open file, whatever has become of its name.
fn descriptor_path(file: &File) -> PathBuf {
    format!("{DESCRIPTORS}{}", file.as_raw_fd()).into()
}
