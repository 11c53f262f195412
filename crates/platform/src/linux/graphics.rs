//! How a program comes by a Vulkan layer, by Zink and by a display.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

/// Where the Vulkan loader looks for implicit layers' manifests, beneath the user's data folder and each of the
/// [`layer_folders`].
pub const MANIFEST_FOLDER: &str = "vulkan/implicit_layer.d";
const FOLDERS_VARIABLE: &str = "XDG_DATA_DIRS";
/// What the loader assumes where that is not set.
const DEFAULT_FOLDERS: &str = "/usr/local/share:/usr/share";

const MESA_EGL: &str = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
/// Where distributions keep Mesa's OpenGL drivers.
const MESA_FOLDERS: &str = "/usr/lib/x86_64-linux-gnu/dri:/usr/lib/aarch64-linux-gnu/dri:/usr/lib64/dri:/usr/lib/dri";
const GPU_DEVICES: [&str; 3] = ["/dev/dri/renderD128", "/dev/nvidiactl", "/dev/dxg"];

/// The value that the program would get, unless that is empty.
fn variable(command: &Command, name: &str) -> Option<OsString> {
    let changed = command.get_envs().find(|(other, _)| *other == name);
    let value = changed.map_or_else(|| env::var_os(name), |(_, value)| value.map(OsStr::to_owned));
    value.filter(|value| !value.is_empty())
}

fn prepend(command: &mut Command, name: &str, value: impl Into<OsString>) {
    let values: Vec<_> = [value.into()].into_iter().chain(variable(command, name)).collect();
    command.env(name, values.join(":".as_ref()));
}

/// The loader's list of folders with `first` before those that it would have had.
pub fn layer_folders(first: &Path, others: Option<OsString>) -> io::Result<OsString> {
    let others = others.filter(|others| !others.is_empty());
    let others = others.unwrap_or_else(|| DEFAULT_FOLDERS.into());
    env::join_paths([first.to_owned()].into_iter().chain(env::split_paths(&others))).map_err(io::Error::other)
}

/// Has the program and its children get the implicit layers in this folder's [`MANIFEST_FOLDER`].
pub fn add_layer_folder(command: &mut Command, folder: &Path) -> io::Result<()> {
    let folders = layer_folders(folder, variable(command, FOLDERS_VARIABLE))?;
    command.env(FOLDERS_VARIABLE, folders);
    Ok(())
}

/// Has a library loaded into the program before that starts.
pub fn preload(command: &mut Command, library: &Path) {
    // A space would split the path in LD_PRELOAD, though not in LD_LIBRARY_PATH.
    match library.parent().zip(library.file_name()) {
        Some((folder, name)) if library.to_string_lossy().contains(' ') => {
            prepend(command, "LD_LIBRARY_PATH", folder);
            prepend(command, "LD_PRELOAD", name);
        }
        _ => prepend(command, "LD_PRELOAD", library),
    }
    // Otherwise AddressSanitizer refuses to run behind a preloaded library.
    prepend(command, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

/// Has Mesa run the program's OpenGL on Vulkan.
pub fn use_zink(command: &mut Command) {
    command
        .env("MESA_LOADER_DRIVER_OVERRIDE", "zink")
        .env("GALLIUM_DRIVER", "zink")
        .env("__GLX_VENDOR_LIBRARY_NAME", "mesa");
    if Path::new(MESA_EGL).exists() {
        command.env("__EGL_VENDOR_LIBRARY_FILENAMES", MESA_EGL);
    }
    // Zink takes a software driver only when it is told to.
    if !GPU_DEVICES.iter().any(|device| Path::new(device).exists()) {
        command.env("LIBGL_ALWAYS_SOFTWARE", "1");
    }
}

/// Zink's library, if it is installed.
pub fn zink_driver() -> Option<PathBuf> {
    let folders = env::var_os("LIBGL_DRIVERS_PATH").unwrap_or_else(|| MESA_FOLDERS.into());
    let mut paths = env::split_paths(&folders).map(|folder| folder.join("zink_dri.so"));
    paths.find(|path| path.is_file())
}

/// The displays that this process is told of, such as `X11 :0`.
pub fn displays() -> Vec<String> {
    let describe = |(system, variable)| {
        let name = env::var(variable).ok().filter(|name| !name.is_empty())?;
        Some(format!("{system} {name}"))
    };
    let systems = [("X11", "DISPLAY"), ("Wayland", "WAYLAND_DISPLAY")];
    systems.into_iter().filter_map(describe).collect()
}
