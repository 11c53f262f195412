//! Captures that a trigger or the program asks for. Their files are written while the program runs on.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use vkreel_files::Destination;

use super::clip::{Clip, export};
use super::settings::FileSettings;

pub(super) struct Triggered {
    pub clip: Clip,
    pub destination: Destination,
    /// The program has begun it, and will end it. Any other ends with its first frame.
    pub is_by_program: bool,
}

/// Writes one file at a time, which bounds the snapshots that wait.
pub(super) struct Exports {
    settings: Arc<FileSettings>,
    running: Option<JoinHandle<Result<PathBuf, String>>>,
    pub written: Vec<PathBuf>,
    pub failures: Vec<String>,
}

impl Exports {
    pub fn new(settings: Arc<FileSettings>) -> Self {
        Self {
            settings,
            running: None,
            written: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub fn start(&mut self, triggered: Triggered, ended_by: &str) {
        self.wait();
        let settings = self.settings.clone();
        if triggered.clip.is_empty() {
            let cause = "the program ended before it began another frame";
            return settings.target.fail_capture(cause.to_owned());
        }
        let ended_by = ended_by.to_owned();
        self.running = Some(std::thread::spawn(move || {
            let Triggered { clip, destination, .. } = triggered;
            settings.target.progress(0.5);
            let frame = clip.snapshot.frame;
            let thumbnail = clip.thumbnail();
            export(&mut [clip], thumbnail.as_deref(), &destination, &settings, &ended_by)
                .map_err(|error| error.to_string())
                .inspect_err(|cause| settings.target.fail_capture(cause.clone()))?;
            let path = destination.name().to_owned();
            settings
                .target
                .finish_capture(&path, frame, thumbnail.unwrap_or_default());
            Ok(path)
        }));
    }

    /// Returns once every capture that has ended is in its file.
    pub fn wait(&mut self) {
        match self.running.take().map(JoinHandle::join) {
            Some(Ok(Ok(path))) => self.written.push(path),
            Some(Ok(Err(cause))) => self.failures.push(cause),
            Some(Err(_)) => self.fail("vkreel failed while it wrote a capture".to_owned()),
            None => {}
        }
    }

    pub fn fail(&mut self, cause: String) {
        self.settings.target.fail_capture(cause.clone());
        self.failures.push(cause);
    }
}
