//! How a browser learns the address. Every user can read a command line, so the token must not be on one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};
use vkreel_platform::file::{is_private, private_permissions, runtime_folder};

/// A file that only this user can read, and that sends a browser on to the viewer. Dropping it removes it.
pub struct StartPage(NamedTempFile);

impl StartPage {
    pub(crate) fn new(address: &str) -> io::Result<Self> {
        let make = |folder: PathBuf| {
            let mut builder = Builder::new();
            builder
                .prefix("vkreel-viewer-")
                .suffix(".html")
                .permissions(private_permissions());
            builder.tempfile_in(folder)
        };
        let file = runtime_folder()
            .and_then(|folder| make(folder).ok())
            .map_or_else(|| make(std::env::temp_dir()), Ok)?;
        if !is_private(file.as_file())? {
            return Err(io::Error::other(
                "the temporary folder cannot keep a file from other users",
            ));
        }
        let page = format!(
            "<!doctype html><title>vkreel</title><meta http-equiv=\"refresh\" content=\"0;url={address}\">\
             <a href=\"{address}\">Open the viewer</a>\n"
        );
        fs::write(file.path(), page).map(|()| Self(file))
    }

    /// The file for a browser to open. Unlike the address, it may be put on a command line.
    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
