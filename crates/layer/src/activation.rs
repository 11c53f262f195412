//! How this copy of the layer finds its recorder: by a launch, or through the global hook.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use serde::de::DeserializeOwned;
use vkreel_control::InstalledHook;
use vkreel_control::debugger::{self, DELAY_VARIABLE};
use vkreel_control::local::{Recorder, Request};
use vkreel_journal::RECORDER_VARIABLE;
use vkreel_platform::{library, run_on_load};

use crate::support::guarded;

/// The program has asked that its instances be left alone.
pub static ARE_HOOKS_REMOVED: AtomicBool = AtomicBool::new(false);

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

/// Makes a request through target control. `None` if the recorder has gone or refuses.
pub fn ask<T: DeserializeOwned>(request: Request) -> Option<T> {
    guarded(|| Recorder::new(recorder_name()?).ask(None, request).ok())
}

run_on_load!(wait_for_debugger);

extern "C" fn wait_for_debugger() {
    if let Ok(Ok(seconds)) = std::env::var(DELAY_VARIABLE).map(|seconds| seconds.parse()) {
        // SAFETY: The variable is only set where the library is preloaded, so the process has one thread.
        unsafe { std::env::remove_var(DELAY_VARIABLE) };
        debugger::wait(std::process::id(), seconds);
    }
}
