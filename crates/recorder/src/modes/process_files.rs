//! The files of one process, which get its records.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use vkreel_format::{Body, FormatError, Header, Record, Summary};
use vkreel_journal::{PictureHeader, SharedSwitches};
use vkreel_platform::lock;
use vkreel_state::keyframe::KeyframeError;

use super::acquired::SwapchainContents;
use super::clip::Clip;
use super::main_file::MainFile;
use super::settings::FileSettings;
use super::snapshot::Snapshot;
use super::triggered::{Exports, Triggered};
use crate::Captured;
use crate::error::warn;

/// What is to be done at one stop.
#[derive(Default)]
pub(super) struct Stop {
    pub frame: u64,
    pub ends_range: bool,
    pub ends_triggered: bool,
    pub keyframes_main: bool,
    pub begins_triggered: bool,
    pub is_by_program: bool,
}

/// A snapshot whose contents are on their way.
pub(super) struct PendingSnapshot {
    pub stop: Stop,
    pub snapshot: Snapshot,
    pub began: Instant,
    /// The records that other threads have sent meanwhile, which follow the keyframe.
    pub held: Vec<Record>,
}

pub(crate) struct ProcessFiles {
    pub(super) settings: Arc<FileSettings>,
    switches: Arc<LayerSwitches>,
    pub(super) main: MainFile,
    /// Why the main file has not had the keyframe that it wants.
    pub(super) obstacle: Option<String>,
    pub(super) triggered: Option<Triggered>,
    /// The frame that a trigger asked for, if no keyframe could be taken there.
    pub(super) postponed: Option<u64>,
    /// The frame in which the program began a capture that it has yet to end. It is a file where triggers are taken.
    pub(super) programs_capture: Option<u64>,
    pub(super) exports: Exports,
    pub(super) stop: Stop,
    /// What could not be done at the last boundary, and waits for the frame's first submit.
    pub(super) deferred: Option<Stop>,
    pub(super) pending_snapshot: Option<PendingSnapshot>,
    pub(super) acquired: SwapchainContents,
}

/// The layer's switches, and the frames before which the files and the triggers each want it to stop.
struct LayerSwitches(SharedSwitches, Mutex<[Option<u64>; 2]>);

impl LayerSwitches {
    const FILES: usize = 0;
    const TRIGGERS: usize = 1;

    fn stop_before(&self, reason: usize, frame: Option<u64>) {
        let mut frames = lock(&self.1);
        frames[reason] = frame;
        self.0
            .stop_before_frame
            .store(frames.iter().flatten().min().map_or(0, |frame| *frame.max(&1)), SeqCst);
    }
}

impl ProcessFiles {
    /// [`ProcessFiles::begin_first_frame`] comes next.
    pub fn new(settings: FileSettings, switches: SharedSwitches) -> Result<Self, FormatError> {
        let settings = Arc::new(settings);
        let switches = Arc::new(LayerSwitches(switches, Mutex::default()));
        let for_triggers = switches.clone();
        let main = MainFile::new(&settings)?;
        settings
            .target
            .watch(move |frame| for_triggers.stop_before(LayerSwitches::TRIGGERS, frame));
        Ok(Self {
            main,
            exports: Exports::new(settings.clone()),
            settings,
            switches,
            obstacle: None,
            triggered: None,
            postponed: None,
            programs_capture: None,
            stop: Stop::default(),
            deferred: None,
            pending_snapshot: None,
            acquired: SwapchainContents::default(),
        })
    }

    /// Only a failure of the main file is an error. A triggered capture fails by itself.
    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        if let Some(pending_snapshot) = &mut self.pending_snapshot {
            pending_snapshot.held.push(Record::new(header, body));
            return Ok(());
        }
        self.main.write(header, body)?;
        if let Some(triggered) = &mut self.triggered
            && let Err(error) = triggered.clip.write(header, body)
        {
            self.triggered = None;
            self.exports.fail(error.to_string());
        }
        if let Body::FrameEnd(_) = body {
            self.set_switches();
        }
        Ok(())
    }

    pub(super) fn write_held(&mut self, held: &[Record]) -> Result<(), FormatError> {
        held.iter()
            .try_for_each(|record| self.write(&record.header(), &record.body()))
    }

    /// Has the records so far reach the file of a whole run soon.
    pub fn flush(&mut self) -> Result<(), FormatError> {
        match &mut self.main {
            MainFile::Whole { writer, .. } => writer.flush(),
            _ => Ok(()),
        }
    }

    /// The totals so far of the file of a whole run.
    pub fn summary(&self) -> Option<&Summary> {
        match &self.main {
            MainFile::Whole { writer, .. } => Some(writer.summary()),
            _ => None,
        }
    }

    pub fn picture(&mut self, header: PictureHeader, texels: &[u8]) {
        self.clips().for_each(|clip| clip.show(header, texels));
    }

    /// Takes one piece of the contents that the layer was asked for.
    pub fn contents(&mut self, index: u32, bytes: &[u8]) {
        let Some(pending_snapshot) = &mut self.pending_snapshot else {
            return self.acquired.keep(index, bytes, &mut self.main);
        };
        if let Err(error) = pending_snapshot.snapshot.keep(index, bytes) {
            // The keyframe will name the resource.
            warn(format!("cannot keep contents for a keyframe: {error}"));
        }
    }

    /// Tells `captured` of the files. Gives why the main one did not get a keyframe that it wanted.
    pub fn finish(mut self, ended_by: &str, captured: &mut Captured) -> Result<Option<String>, KeyframeError> {
        // The process has died during a stop.
        let held = self
            .pending_snapshot
            .take()
            .map(|pending_snapshot| pending_snapshot.held)
            .unwrap_or_default();
        self.write_held(&held)?;
        if let Some(triggered) = self.triggered.take() {
            self.exports.start(triggered, ended_by);
        }
        self.exports.wait();
        let totals = self.main.finish(&self.settings, ended_by)?;
        captured.failures.extend(self.exports.failures);
        captured.triggered = self.exports.written;
        captured.has_file = totals.is_some();
        if let Some(totals) = totals {
            (captured.frames, captured.summary) = totals;
        }
        Ok(self.obstacle)
    }

    pub(super) fn open_snapshots(&self) -> impl Iterator<Item = &Arc<Snapshot>> {
        let triggered = self.triggered.as_ref().map(|triggered| &triggered.clip);
        let clips = self.main.open_clips().into_iter().chain(triggered);
        clips.map(|clip| &clip.snapshot)
    }

    /// Those that always have checksums and a thumbnail.
    fn clips(&mut self) -> impl Iterator<Item = &mut Clip> {
        self.main
            .clip()
            .into_iter()
            .chain(self.triggered.as_mut().map(|triggered| &mut triggered.clip))
    }

    pub(super) fn set_switches(&mut self) {
        let checksums = self.settings.checksums || self.clips().next().is_some();
        let pictures = self.clips().any(|clip| clip.wants_pictures());
        let awaits_acquires = self.acquired.are_lacking() || self.open_snapshots().any(|it| it.awaits_acquires());
        let is_capturing = self.triggered.is_some() || self.programs_capture.is_some() || self.main.end().is_some();
        let switches = &self.switches.0;
        switches.checksums.store(checksums, SeqCst);
        switches.pictures.store(pictures, SeqCst);
        switches.awaits_acquires.store(awaits_acquires, SeqCst);
        switches.is_capturing.store(is_capturing, SeqCst);
        let ends_at_next = self.triggered.as_ref().is_some_and(|it| !it.is_by_program);
        let next = (ends_at_next || self.postponed.is_some()).then_some(0);
        let stops = [next, self.main.end(), self.main.next_keyframe()];
        self.switches
            .stop_before(LayerSwitches::FILES, stops.into_iter().flatten().min());
    }
}
