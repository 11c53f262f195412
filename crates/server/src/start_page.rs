//! How a browser learns the address. Every user can read a command line, so the token must not be on one.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// A file that only this user can read, and that sends a browser on to the viewer. Dropping it removes it.
pub struct StartPage(NamedTempFile);

impl StartPage {
    pub(crate) fn new(address: &str) -> io::Result<Self> {
        let own = std::env::var_os("XDG_RUNTIME_DIR")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        let make = |folder: PathBuf| {
            let mut builder = Builder::new();
            builder
                .prefix("vkreel-viewer-")
                .suffix(".html")
                .permissions(Permissions::from_mode(0o600));
            builder.tempfile_in(folder)
        };
        let file = own
            .and_then(|folder| make(folder).ok())
            .map_or_else(|| make(std::env::temp_dir()), Ok)?;
        if file.as_file().metadata()?.permissions().mode() & 0o077 != 0 {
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

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
