//! Captures that a trigger or the program asks for. Their files are written while the program runs on.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use vkreel_control::Target;
use vkreel_files::Destination;

use super::OutputSettings;
use super::clip::{Clip, Export};

pub(super) struct Triggered {
    pub clip: Clip,
    pub destination: Destination,
    /// The program has begun it, and will end it. Any other ends with its first frame.
    pub is_by_program: bool,
}

/// Writes one file at a time, which bounds the snapshots that wait.
pub(super) struct Exports {
    settings: Arc<OutputSettings>,
    target: Target,
    running: Option<JoinHandle<Result<PathBuf, String>>>,
    pub written: Vec<PathBuf>,
    pub failures: Vec<String>,
}

impl Exports {
    pub fn new(settings: Arc<OutputSettings>, target: Target) -> Self {
        Self {
            settings,
            target,
            running: None,
            written: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub fn start(
        &mut self,
        Triggered {
            mut clip, destination, ..
        }: Triggered,
        ended_by: &str,
    ) {
        self.wait();
        if clip.is_empty() {
            return self
                .target
                .fail_capture("the program ended before it began another frame".to_owned());
        }
        let settings = self.settings.clone();
        let target = self.target.clone();
        let ended_by = ended_by.to_owned();
        let has_all_resources = target.options().ref_all_resources;
        self.running = Some(std::thread::spawn(move || {
            target.progress(0.5);
            let export = Export {
                destination: &destination,
                description: &settings.description,
                has_all_resources,
                ended_by: &ended_by,
            };
            let thumbnail = clip.thumbnail();
            let path = destination.name().to_owned();
            match export.write(&mut clip, &mut [], thumbnail.as_deref()) {
                Ok(_) => target.finish_capture(&path, clip.snapshot.frame, thumbnail.unwrap_or_default()),
                Err(error) => {
                    target.fail_capture(error.to_string());
                    return Err(error.to_string());
                }
            }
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
        self.target.fail_capture(cause.clone());
        self.failures.push(cause);
    }
}
