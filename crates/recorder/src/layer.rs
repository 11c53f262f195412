//! Puts the layer where the Vulkan loader finds it.

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::json;

use crate::RecorderError;
use crate::install::install;

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.so"));

/// What the loader assumes where `XDG_DATA_DIRS` is not set.
const DEFAULT_DATA_FOLDERS: &str = "/usr/local/share:/usr/share";

/// The layer's files in the user's cache, in a folder that is named after their contents.
pub struct Layer {
    folder: PathBuf,
}

impl Layer {
    pub fn unpack() -> Result<Self, RecorderError> {
        let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("set HOME or XDG_CACHE_HOME"))?;
        let layer = Self {
            folder: cache.join(concat!("vkreel/layer-", env!("VKREEL_LAYER_HASH"))),
        };
        let manifest = layer.folder.join("vulkan/implicit_layer.d/vkreel.json");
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
        let hash = |bytes: Vec<u8>| format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes));
        match fs::read(self.library()).map(hash) {
            Ok(found) if found == env!("VKREEL_LAYER_HASH") => Ok(()),
            _ => install(&self.library(), LIBRARY),
        }
    }

    pub fn library(&self) -> PathBuf {
        self.folder.join("libvkreel_layer.so")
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

    /// The value of `XDG_DATA_DIRS` under which a program gets the layer, given the value that it would have had.
    pub fn data_folders(&self, others: Option<OsString>) -> io::Result<OsString> {
        let others = others
            .filter(|others| !others.is_empty())
            .unwrap_or_else(|| DEFAULT_DATA_FOLDERS.into());
        env::join_paths(std::iter::once(self.folder.clone()).chain(env::split_paths(&others))).map_err(io::Error::other)
    }
}
