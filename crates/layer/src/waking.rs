//! How this copy of the layer came into the process: by a launch, or through the global hook.

use std::ffi::c_void;
use std::sync::LazyLock;

use vkreel_control::InstalledHook;
use vkreel_control::debugger::{self, DELAY_VARIABLE};
use vkreel_journal::RECORDER_VARIABLE;
use vkreel_platform::{library, run_on_load};

/// `None` in a program that is not to be captured.
pub fn recorder_name() -> Option<String> {
    static FROM_HOOK: LazyLock<Option<String>> = LazyLock::new(|| {
        // SAFETY: This library is never unloaded.
        let path = unsafe { library::path_of(recorder_name as *const c_void) }?;
        let installed = InstalledHook::read(path.parent()?)?;
        installed.hook.wants(std::process::id()).then_some(installed.recorder)
    });
    std::env::var(RECORDER_VARIABLE).ok().or_else(|| FROM_HOOK.clone())
}

run_on_load!(wait_for_debugger);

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
