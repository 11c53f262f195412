//! How this copy of the layer came into the process: by a launch, or through the global hook.

use std::ffi::{CStr, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use vkreel_control::InstalledHook;
use vkreel_control::debugger::{self, DELAY_VARIABLE};
use vkreel_journal::RECORDER_VARIABLE;

/// `None` in a program that is not to be captured.
pub fn recorder_name() -> Option<String> {
    static FROM_HOOK: LazyLock<Option<String>> = LazyLock::new(|| {
        let own = library_of(recorder_name as *const c_void)?;
        // SAFETY: The loader keeps a library's name for as long as the library, and this one is never unloaded.
        let path = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(own.dli_fname) }.to_bytes()));
        let installed = InstalledHook::read(path.parent()?)?;
        installed.hook.wants(std::process::id()).then_some(installed.recorder)
    });
    std::env::var(RECORDER_VARIABLE).ok().or_else(|| FROM_HOOK.clone())
}

pub fn library_of(address: *const c_void) -> Option<libc::Dl_info> {
    // SAFETY: The info is plain data, and `dladdr` takes any address.
    unsafe {
        let mut info = std::mem::zeroed();
        (libc::dladdr(address, &raw mut info) != 0).then_some(info)
    }
}

/// Runs as the preloaded library is loaded, and so before the program's `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = wait_for_debugger;

extern "C" fn wait_for_debugger() {
    if let Some(seconds) = std::env::var(DELAY_VARIABLE)
        .ok()
        .and_then(|seconds| seconds.parse().ok())
    {
        // SAFETY: The variable is only set where the library is preloaded, so the process has one thread.
        unsafe { std::env::remove_var(DELAY_VARIABLE) };
        debugger::wait(std::process::id(), seconds);
    }
}
