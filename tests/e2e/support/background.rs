//! A command that runs while the test goes on.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Whatever is left of it and its children is killed when this is dropped.
pub struct Background(Child);

impl Background {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .process_group(0)
                .spawn()
                .unwrap(),
        )
    }

    pub fn pid(&self) -> u32 {
        self.0.id()
    }

    /// Sends a signal to it and its children, as a terminal does, and waits for its end.
    pub fn end_with(mut self, signal: i32) {
        // SAFETY: The group holds only the command and its children.
        unsafe { libc::kill(-(self.0.id() as i32), signal) };
        eventually("the command's end", || self.0.try_wait().unwrap());
    }

    #[track_caller]
    pub fn succeeds(mut self) {
        assert_eq!(
            eventually("the command's end", || self.0.try_wait().unwrap()).code(),
            Some(0)
        );
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // SAFETY: The group holds only the command and its children.
            unsafe { libc::kill(-(self.0.id() as i32), libc::SIGKILL) };
            self.0.wait().unwrap();
        }
    }
}

/// Asks again and again until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
