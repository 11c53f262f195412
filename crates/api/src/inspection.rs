//! An open capture and its frames, which answer the queries of the catalogue.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use vkreel_analysis::{
    Answer, Effect, Entry, GpuAccess, GpuOptions, GpuUse, Inspector, Query, QueryError, SharedHistory,
};
use vkreel_format::Reader;
use vkreel_platform::lock;

use crate::worker::{Question, SharedWorker};

/// How many frames that nobody holds keep their models.
const KEPT_FRAMES: usize = 3;

/// Where and how the queries that need a GPU run.
#[derive(Clone, Debug, Default)]
pub struct InspectOptions {
    /// The command line that runs `vkreel`, such as [`own_command`](crate::own_command). The driver is then loaded in
    /// a worker process, where a crash is an error and a query can be cancelled. Without it, it is loaded in this one.
    pub worker: Option<Vec<OsString>>,
    pub replay: GpuOptions,
}

/// A capture that is open for questions. Any number of threads may ask; those that need the GPU take turns.
///
/// ```no_run
/// use vkreel_api::{Capture, queries::ListFrames};
///
/// let capture = Capture::open("game.reel".as_ref(), Default::default())?;
/// let frames = capture.frame(None)?.ask(&ListFrames {})?;
/// # Ok::<(), vkreel_api::Error>(())
/// ```
pub struct Capture {
    reader: Reader,
    history: SharedHistory,
    options: InspectOptions,
    worker: Option<Arc<SharedWorker>>,
    /// The most recently used is last.
    frames: Mutex<Vec<Arc<Frame>>>,
}

/// One frame of a [`Capture`].
pub struct Frame {
    inspector: Inspector,
    worker: Option<Arc<SharedWorker>>,
    /// Tells a worker whether it has been answering for this frame.
    serial: u64,
    /// The queries so far that changed the replay.
    changes: Mutex<Vec<Question>>,
}

impl Capture {
    /// Also opens a VMA recording, whose frames answer only the memory queries.
    pub fn open(path: &Path, options: InspectOptions) -> crate::Result<Self> {
        let (reader, history) = crate::memory::open_for_queries(path, crate::open::to_describe)?;
        Ok(Self {
            history,
            ..Self::new(reader, options)
        })
    }

    /// As [`Capture::open`], for a capture that is open.
    pub fn new(reader: Reader, options: InspectOptions) -> Self {
        let share = |command| Arc::new(SharedWorker::new(command, reader.clone(), options.replay.clone()));
        let history = SharedHistory::default();
        Self {
            worker: options.worker.clone().map(share),
            reader,
            history,
            options,
            frames: Mutex::default(),
        }
    }

    /// The file. For a VMA recording it has frames and no records.
    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Those that it was opened with.
    pub fn options(&self) -> &InspectOptions {
        &self.options
    }

    /// Whether the file is VMA's CSV, which answers only the memory queries.
    pub fn is_vma_recording(&self) -> bool {
        self.history.is_recording()
    }

    /// A frame by its number. The default is the last that ends at a boundary, else the only one.
    pub fn frame(&self, number: Option<u64>) -> Result<Arc<Frame>, QueryError> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        if let Some(cause) = crate::why_not_replayable(&self.reader) {
            return Err(QueryError::Unavailable(cause));
        }
        let in_process = || GpuAccess {
            options: self.options.replay.clone(),
            on_activity: Arc::new(|_| {}),
        };
        let inspector = Inspector::new(self.reader.clone(), number, self.worker.is_none().then(in_process))?;
        let inspector = inspector.with_history(self.history.clone());
        let mut frames = lock(&self.frames);
        let frame = match frames.iter().position(|frame| frame.number() == inspector.number()) {
            Some(index) => frames.remove(index),
            None => {
                let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
                Arc::new(Frame {
                    inspector,
                    worker: self.worker.clone(),
                    serial,
                    changes: Mutex::default(),
                })
            }
        };
        let is_idle = |frame: &Arc<Frame>| Arc::strong_count(frame) == 1 && lock(&frame.changes).is_empty();
        let idle = frames.iter().filter(|frame| is_idle(frame)).count();
        let oldest_idle = frames.extract_if(.., |frame| is_idle(frame));
        oldest_idle.take(idle.saturating_sub(KEPT_FRAMES)).for_each(drop);
        frames.push(frame.clone());
        Ok(frame)
    }

    /// What the worker process is doing now, such as "replaying frame 3 on the way to 9".
    pub fn activity(&self) -> Option<String> {
        lock(&self.worker.as_ref()?.status).activity.clone()
    }

    /// As [`Frame::replay_limitations`], for the frame that the worker process last answered for.
    pub fn replay_limitations(&self) -> Vec<String> {
        let limitations = |worker: &SharedWorker| lock(&worker.status).limitations.clone();
        self.worker.as_deref().map(limitations).unwrap_or_default()
    }

    /// A source of small pictures of the frames, which replays on the GPU that the queries use.
    pub fn thumbnails(&self) -> crate::Thumbnails {
        crate::Thumbnails::new(self.reader.clone(), self.options.replay.gpu.clone())
    }

    /// Ends the worker process and forgets the frames that nobody holds. A later query starts again.
    pub fn release(&self) {
        self.release_until(&mut || false);
    }

    /// As [`Capture::release`]. While another thread's query has the worker, `is_cancelled` is asked many times a second.
    pub fn release_until(&self, is_cancelled: &mut dyn FnMut() -> bool) {
        lock(&self.frames).clear();
        self.worker.iter().for_each(|worker| worker.stop(is_cancelled));
    }
}

impl Frame {
    /// The frame's number in its capture.
    pub fn number(&self) -> u64 {
        self.inspector.number()
    }

    /// The frame in this process, for its model.
    pub fn inspector(&self) -> &Inspector {
        &self.inspector
    }

    /// Answers a query.
    pub fn ask<Q: Query>(&self, query: &Q) -> Result<Q::Output, QueryError> {
        if Q::EFFECT == Effect::None && self.starts_here(Q::GPU) {
            match query.run(&self.inspector) {
                Err(QueryError::NeedsGpu) => {}
                result => return result,
            }
        }
        let arguments = serde_json::to_value(query).map_err(|error| QueryError::Usage(error.to_string()))?;
        self.call(Q::NAME, arguments)?.decode()
    }

    /// Answers a query by its name, with its arguments as a JSON object.
    pub fn call(&self, name: &str, arguments: Value) -> Result<Answer, QueryError> {
        self.call_until(name, arguments, &mut || false)
    }

    /// As [`Frame::call`]. While the query waits for the worker or runs in it, `is_cancelled` is asked many times a
    /// second. Cancelling a running query ends the worker, so the next one has to reach the frame again.
    pub fn call_until(
        &self,
        name: &str,
        arguments: Value,
        is_cancelled: &mut dyn FnMut() -> bool,
    ) -> Result<Answer, QueryError> {
        let entry = Entry::named(name)?;
        let Some(worker) = &self.worker else {
            return entry.run(arguments, &self.inspector);
        };
        if entry.effect == Effect::ReleasesGpu {
            worker.stop(is_cancelled);
        }
        if self.starts_here(entry.gpu) {
            match entry.run(arguments.clone(), &self.inspector) {
                Err(QueryError::NeedsGpu) => {}
                result => return result,
            }
        }
        let arguments = entry.check_arguments_for(arguments, &self.inspector)?;
        let question = Question {
            query: entry.name.to_owned(),
            arguments,
            event_id: self.inspector.selected_event(),
        };
        let mut lease = worker.lease(is_cancelled)?;
        let changes = || lock(&self.changes).clone();
        let answer = match lease.ask(self.serial, self.number(), changes, &question, is_cancelled) {
            // A query that needed the GPU only to measure use can still say what may be used.
            Err(crash @ QueryError::Crashed { .. }) if entry.gpu == GpuUse::Sometimes => {
                self.inspector.give_up_measuring(&crash);
                return entry.run(question.arguments, &self.inspector).or(Err(crash));
            }
            answer => answer?,
        };
        if entry.effect == Effect::ChangesReplay {
            lock(&self.changes).push(question);
        }
        Ok(answer)
    }

    /// The errors that the validation layer has found since the last call, if [`GpuOptions::validate`] is set.
    pub fn take_validation_errors(&self) -> Vec<String> {
        match &self.worker {
            Some(worker) => std::mem::take(&mut lock(&worker.status).validation_errors),
            None => self.inspector.take_validation_errors(),
        }
    }

    /// Why the contents that the replay has given may differ from the program's. None until a query has used the GPU.
    pub fn replay_limitations(&self) -> Vec<String> {
        match &self.worker {
            Some(worker) => lock(&worker.status).limitations.clone(),
            None => self.inspector.replay_limitations(),
        }
    }

    fn starts_here(&self, gpu: GpuUse) -> bool {
        gpu != GpuUse::Always || self.worker.is_none()
    }
}
