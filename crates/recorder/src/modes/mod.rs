//! Which of a process's records reach which file: all of them, a range of frames, the last frames, or triggered ones.

mod acquired;
mod clip;
mod flight;
mod main_file;
mod snapshot;
mod stops;
mod triggered;
mod wanted;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use vkreel_control::Target;
use vkreel_files::Destination;
use vkreel_format::{Body, Description, FormatError, FrameRange, Header, Record, Summary};
use vkreel_journal::{PictureHeader, SharedSwitches};
use vkreel_state::keyframe::KeyframeError;

use self::acquired::Acquired;
use self::clip::{Clip, Export};
use self::main_file::MainFile;
use self::stops::{Saving, Stop};
use self::triggered::{Exports, Triggered};

/// Which frames are captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// All of them, with a keyframe before every so many.
    Whole { keyframe_every: Option<NonZeroU64> },
    /// These. With `exit_after`, the program is ended after the last.
    Frames { frames: FrameRange, exit_after: bool },
    /// Those that are triggered, each into a file of its own.
    Standby,
    /// At least this many before the program's end.
    Last { frames: NonZeroU64 },
}

impl Default for Mode {
    fn default() -> Self {
        Self::Whole { keyframe_every: None }
    }
}

impl Mode {
    pub(crate) fn takes_triggers(self) -> bool {
        matches!(self, Self::Standby | Self::Last { .. })
    }
}

pub(crate) struct OutputSettings {
    pub mode: Mode,
    /// Of the file that is written without a trigger.
    pub destination: Destination,
    pub description: Description,
    /// Whether these are wanted of every frame.
    pub checksums: bool,
    pub pictures: bool,
    pub warn: Arc<dyn Fn(String) + Send + Sync>,
}

/// The files of one process.
pub(crate) struct Output {
    settings: Arc<OutputSettings>,
    target: Target,
    switches: Arc<Wishes>,
    main: MainFile,
    /// Why the main file has not had the keyframe that it wants.
    obstacle: Option<String>,
    triggered: Option<Triggered>,
    /// The frame that a trigger asked for, if no keyframe could be taken there.
    postponed: Option<u64>,
    /// The frame in which the program began a capture that it has yet to end. It is a file where triggers are taken.
    programs_capture: Option<u64>,
    exports: Exports,
    stop: Stop,
    /// What could not be done at the last boundary, and waits for the frame's first submit.
    put_off: Option<Stop>,
    saving: Option<Saving>,
    acquired: Acquired,
}

/// What a process has left.
pub(crate) struct Written {
    /// The frames and the totals of the file that is written without a trigger, if there is one.
    pub main: Option<(u64, Summary)>,
    /// Why that file did not get a keyframe that it wanted.
    pub obstacle: Option<String>,
    pub triggered: Vec<PathBuf>,
    pub failures: Vec<String>,
}

/// The layer's switches, and the frames before which the files and the triggers each want it to stop.
struct Wishes(SharedSwitches, Mutex<[Option<u64>; 2]>);

impl Wishes {
    const FILES: usize = 0;
    const TRIGGERS: usize = 1;

    fn stop_before(&self, wisher: usize, frame: Option<u64>) {
        let mut wishes = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        wishes[wisher] = frame;
        self.0
            .stop_before_frame
            .store(wishes.iter().flatten().min().map_or(0, |frame| *frame.max(&1)), SeqCst);
    }
}

impl Output {
    pub fn new(settings: OutputSettings, target: Target, switches: SharedSwitches) -> Result<Self, KeyframeError> {
        let settings = Arc::new(settings);
        let switches = Arc::new(Wishes(switches, Mutex::default()));
        let mut output = Self {
            main: MainFile::new(&settings)?,
            exports: Exports::new(settings.clone(), target.clone()),
            settings,
            target,
            switches: switches.clone(),
            obstacle: None,
            triggered: None,
            postponed: None,
            programs_capture: None,
            stop: Stop::default(),
            put_off: None,
            saving: None,
            acquired: Acquired::default(),
        };
        output
            .target
            .watch(move |frame| switches.stop_before(Wishes::TRIGGERS, frame));
        output.begin_first_frame()?;
        output.set_switches();
        Ok(output)
    }

    /// Only a failure of the main file is an error. A triggered capture fails by itself.
    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        if let Some(saving) = &mut self.saving {
            saving.held.push(Record::new(header, body));
            return Ok(());
        }
        self.main.write(header, body)?;
        if let Some(Err(error)) = self
            .triggered
            .as_mut()
            .map(|triggered| triggered.clip.write(header, body))
        {
            self.triggered = None;
            self.exports.fail(error.to_string());
        }
        if let Body::FrameEnd(_) = body {
            self.set_switches();
        }
        Ok(())
    }

    /// Has the records so far reach the file of a whole run soon.
    pub fn flush(&mut self) -> Result<(), FormatError> {
        if let MainFile::Whole { writer, .. } = &mut self.main {
            writer.flush()
        } else {
            Ok(())
        }
    }

    /// The totals so far of the file of a whole run.
    pub fn summary(&self) -> Option<&Summary> {
        if let MainFile::Whole { writer, .. } = &self.main {
            Some(writer.summary())
        } else {
            None
        }
    }

    pub fn picture(&mut self, header: PictureHeader, texels: &[u8]) {
        self.clips().for_each(|clip| clip.show(header, texels));
    }

    /// Takes one piece of the contents that the layer was asked for.
    pub fn contents(&mut self, index: u32, bytes: &[u8]) {
        let Some(saving) = &mut self.saving else {
            return self.keep_acquired(index, bytes);
        };
        if let Err(error) = saving.snapshot.keep(index, bytes) {
            // The keyframe will name the resource.
            (self.settings.warn)(format!("cannot keep contents for a keyframe: {error}"));
        }
    }

    pub fn finish(mut self, ended_by: &str) -> Result<Written, KeyframeError> {
        // The process has died during a stop.
        let held = self.saving.take().map(|saving| saving.held).unwrap_or_default();
        held.iter()
            .try_for_each(|record| self.write(&record.header(), &record.body()))?;
        if let Some(triggered) = self.triggered.take() {
            self.exports.start(triggered, ended_by);
        }
        self.exports.wait();
        let OutputSettings {
            destination,
            description,
            ..
        } = &*self.settings;
        let has_all_resources = self.target.options().ref_all_resources;
        let main = self.main.finish(Export {
            destination,
            description,
            has_all_resources,
            ended_by,
        })?;
        Ok(Written {
            main,
            obstacle: self.obstacle,
            triggered: self.exports.written,
            failures: self.exports.failures,
        })
    }

    /// Those that always have checksums and a thumbnail.
    fn clips(&mut self) -> impl Iterator<Item = &mut Clip> {
        self.main
            .clip()
            .into_iter()
            .chain(self.triggered.as_mut().map(|triggered| &mut triggered.clip))
    }

    fn set_switches(&mut self) {
        let checksums = self.settings.checksums || self.clips().next().is_some();
        let pictures = self.settings.pictures || self.clips().any(|clip| clip.wants_pictures());
        let switches = &self.switches.0;
        switches.checksums.store(checksums, SeqCst);
        switches.pictures.store(pictures, SeqCst);
        switches.awaits_acquires.store(self.awaits_acquires(), SeqCst);
        switches.is_capturing.store(
            self.triggered.is_some() || self.programs_capture.is_some() || self.main.end().is_some(),
            SeqCst,
        );
        let ends_at_next = self
            .triggered
            .as_ref()
            .is_some_and(|triggered| !triggered.is_by_program);
        let next = (ends_at_next || self.postponed.is_some()).then_some(0);
        self.switches.stop_before(
            Wishes::FILES,
            [next, self.main.end(), self.main.next_keyframe()]
                .into_iter()
                .flatten()
                .min(),
        );
    }
}

fn moved_message(wanted: u64, frame: u64) -> String {
    format!("the capture begins at frame {frame}: at frame {wanted}, submitted work waited for a signal not yet given")
}
