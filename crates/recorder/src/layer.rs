//! Puts the layer where the Vulkan loader finds it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;
use vkreel_files::Destination;
use vkreel_platform::graphics::{self, MANIFEST_FOLDER};

use crate::{RecorderError, layer_file};

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer"));

/// The layer's files in the user's cache, in a folder that is named after their contents.
pub struct Layer {
    pub(crate) folder: PathBuf,
}

impl Layer {
    /// Writes the files, unless they are there and sound.
    pub fn unpack() -> Result<Self, RecorderError> {
        let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("set HOME or XDG_CACHE_HOME"))?;
        let layer = Self {
            folder: cache.join(concat!("vkreel/layer-", env!("VKREEL_LAYER_HASH"))),
        };
        let manifest = layer.folder.join(MANIFEST_FOLDER).join("vkreel.json");
        layer
            .install_library()
            .and_then(|()| install(&manifest, layer.manifest().to_string().as_bytes()))
            .map_err(|cause| RecorderError::Unpack {
                folder: layer.folder.clone(),
                cause,
            })?;
        Ok(layer)
    }

    /// Only the library, for which the caller writes a manifest.
    pub(crate) fn copy_into(folder: &Path) -> io::Result<Self> {
        let layer = Self {
            folder: folder.to_owned(),
        };
        layer.install_library().map(|()| layer)
    }

    /// A good copy is known by its hash, since comparing would bring ours into memory for the whole run.
    fn install_library(&self) -> io::Result<()> {
        match fs::read(self.library()) {
            Ok(found) if layer_file::hash(&found) == env!("VKREEL_LAYER_HASH") => Ok(()),
            _ => install(&self.library(), LIBRARY),
        }
    }

    /// The path of the layer's shared library.
    pub fn library(&self) -> PathBuf {
        self.folder.join(layer_file::name())
    }

    /// The layer is implicit, which puts it nearest to the program and lets it need nothing of the program's.
    pub fn manifest(&self) -> serde_json::Value {
        json!({
            "file_format_version": "1.1.2",
            "layer": {
                "name": "VK_LAYER_VKREEL_capture",
                "type": "GLOBAL",
                "library_path": self.library().to_string_lossy(),
                "api_version": "1.4.343",
                "implementation_version": "1",
                "description": "Records Vulkan calls for vkreel",
                "device_extensions": [{ "name": "VK_EXT_frame_boundary", "spec_version": "1" }],
                "disable_environment": { "VKREEL_DISABLE": "1" },
            },
        })
    }

    /// The loader's list of folders under which a program gets the layer, given the value that it would have had.
    pub fn data_folders(&self, others: Option<OsString>) -> io::Result<OsString> {
        graphics::layer_folders(&self.folder, others)
    }
}

/// Leaves a file alone that already has these contents, and makes a missing or damaged one again. Another vkreel may be
/// doing the same.
pub(crate) fn install(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|found| found == contents) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Destination::unclaimed(path)
        .and_then(|destination| destination.write(contents))
        .map_err(io::Error::other)
}
