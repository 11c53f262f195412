//! Runs one frame again and again, to any event and with edits.
//!
//! A session reaches its frame once and saves what the frame overwrites. In a run, objects from before the frame are
//! never destroyed, and each batch is recorded anew into one command buffer, with its secondaries in place.

mod feedback;
mod interruptions;
mod outline;
mod passes;
mod recorder;
mod scopes;
mod spare_targets;
mod unseen_writes;

use std::collections::BTreeSet;

use vkreel_codec::ids::{BufferId, EventId, Id, ImageId, QueueId};
use vkreel_codec::{Arena, Cursor};
use vkreel_commands::submitted_batches;
use vkreel_format::{Body, FrameRange, Reader, Record};
use vkreel_frame::{QueryError, Result};
use vkreel_replay::{FrameSnapshot, ImageData, Options, ReplayError, Replayer, Subresource, read_ahead};
use vkreel_schema::Command;
use vkreel_state::Tracker;
use vkreel_state::events::{EventCounter, EventError, RecordedEvent, is_event, walk_recording};

use self::outline::Outline;
use self::recorder::RecorderObjects;
pub use self::recorder::{Edit, Recorder};
pub(crate) use self::unseen_writes::UncertainWrite;
use self::unseen_writes::{Originals, OriginalsLearner};

/// One frame on a GPU, which can be run again and again.
///
/// Whatever is made from a session's GPU must be dropped before the session is.
pub struct Session {
    // These hold objects of the replayer's devices, so they come before it and are dropped first.
    start: FrameSnapshot,
    objects: RecorderObjects,
    replayer: Replayer,
    frame: u64,
    records: Vec<Record>,
    outline: Outline,
    /// The event after which an unedited run has stopped.
    position: Option<EventId>,
    /// Something has run since the frame's start was last put back.
    has_run: bool,
    /// Learnt before the first experiment.
    originals: Option<Originals>,
}

/// Sees each record of a run, and its index, before it is executed.
type BeforeRecord<'a> = &'a mut dyn FnMut(usize, &Record, &mut Replayer) -> Result<(), ReplayError>;

struct Unedited;

impl Edit for Unedited {
    fn may_leave_passes(&self) -> bool {
        false
    }
}

impl Session {
    /// Reaches the start of `frame`, from the last keyframe before it.
    pub fn open(capture: &Reader, frame: u64, options: Options) -> Result<Self> {
        Self::open_with_progress(capture, frame, options, |_| {})
    }

    /// As [`Session::open`]. `progress` hears the number of each frame that is passed on the way.
    pub fn open_with_progress(
        capture: &Reader,
        frame: u64,
        options: Options,
        mut progress: impl FnMut(u64),
    ) -> Result<Self> {
        let index = capture.frame_index(frame)?;
        let previous_end = index.checked_sub(1).map(|previous| capture.frames()[previous].end);
        let mut replayer = Replayer::for_session(options.clone());
        let translating = Options {
            translates_addresses: true,
            ..options.clone()
        };
        for record in read_ahead(capture.records_to_reach(frame)) {
            let record = record?;
            if !record.is_in_keyframe() && previous_end.is_none_or(|end| record.end() > end) {
                break;
            }
            let outcome = replayer.execute(&record);
            if replayer.has_missed_addresses() && !options.translates_addresses {
                drop(replayer);
                return Self::open_with_progress(capture, frame, translating, progress);
            }
            outcome?;
            if let Body::FrameEnd(end) = record.body() {
                progress(end.frame);
            }
        }
        let records = records_between_releases(capture, index, &mut replayer)?;
        let outline = Outline::new(&records, replayer.state().clone())?;
        let start = FrameSnapshot::save(&mut replayer, &outline.overwritten)?;
        let mut session = Self {
            start,
            objects: RecorderObjects::default(),
            replayer,
            frame,
            records,
            outline,
            position: Some(EventId::FRAME_START),
            has_run: false,
            originals: None,
        };
        if !options.translates_addresses && session.misses_new_addresses() {
            drop(session);
            return Self::open_with_progress(capture, frame, translating, progress);
        }
        Ok(session)
    }

    /// Whether the GPU gives other addresses to what the frame itself makes. The frame runs until it has asked for those.
    fn misses_new_addresses(&mut self) -> bool {
        use Command::*;
        let is_call = |record: &Record, commands: [Command; 2]| matches!(record.body(), Body::ApiCall(call) if commands.contains(&call.command()));
        let first_made =
            (self.records.iter()).position(|it| is_call(it, [CreateBuffer, CreateAccelerationStructureKHR]));
        let last_asked = (self.records.iter())
            .rposition(|it| is_call(it, [GetBufferDeviceAddress, GetAccelerationStructureDeviceAddressKHR]));
        let Some((_, last)) = first_made.zip(last_asked).filter(|(first, last)| first < last) else {
            return false;
        };
        let mut stop = |index, _: &Record, _: &mut Replayer| match index > last {
            true => Err(ReplayError::Unsupported("all addresses are known".to_owned())),
            false => Ok(()),
        };
        // Any other error comes again in a run that needs those records.
        _ = self.run_from_start(self.last_event(), &mut Unedited, &mut stop);
        self.replayer.has_missed_addresses()
    }

    /// The frame's number in its capture.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// 0 in a frame without events.
    pub fn last_event(&self) -> EventId {
        self.outline.last_event
    }

    /// The state, the handles and the contents are those after the last run's last event.
    pub fn replayer(&mut self) -> &mut Replayer {
        &mut self.replayer
    }

    /// The program's objects after the last run's last event.
    pub fn state(&self) -> &Tracker {
        self.replayer.state()
    }

    /// Runs the frame up to and including an event, unless it stands there already. It may be [`EventId::FRAME_START`].
    pub fn run_to(&mut self, event: EventId) -> Result<()> {
        if self.position != Some(event) {
            self.run_edited(event, &mut Unedited)?;
            self.position = Some(event);
        }
        Ok(())
    }

    /// Runs the frame from its start up to and including an event, and waits for the GPU.
    pub fn run_edited(&mut self, event: EventId, edit: &mut dyn Edit) -> Result<()> {
        self.run_from_start(event, edit, &mut |_, _, _| Ok(()))
    }

    /// As [`Session::run_edited`], for an edit that changes what the frame computes, so that a host write which
    /// changed nothing in the program's run may now matter.
    pub(crate) fn run_experiment(&mut self, event: EventId, edit: &mut dyn Edit) -> Result<BTreeSet<UncertainWrite>> {
        let originals = self.originals.take().map_or_else(|| self.learn_originals(), Ok)?;
        let mut uncertain = BTreeSet::new();
        let outcome = self.run_from_start(event, edit, &mut |index, _, replayer| {
            originals.put_back(index, replayer, &mut uncertain)
        });
        self.originals = Some(originals);
        outcome.map(|()| uncertain)
    }

    fn learn_originals(&mut self) -> Result<Originals> {
        if !OriginalsLearner::is_needed(&self.records) {
            return Ok(Originals::default());
        }
        self.run_to(EventId::FRAME_START)?;
        let mut learner = OriginalsLearner::new(&self.records, &mut self.replayer)?;
        self.run_from_start(self.last_event(), &mut Unedited, &mut |index, record, replayer| {
            learner.learn(index, record, replayer)
        })?;
        Ok(learner.originals)
    }

    fn run_from_start(&mut self, event: EventId, edit: &mut dyn Edit, before: BeforeRecord) -> Result<()> {
        if event > self.last_event() {
            let frame = self.frame;
            let last = self.last_event();
            return Err(QueryError::Unavailable(format!(
                "frame {frame} has no event {event}: its events are 1 to {last}"
            )));
        }
        self.position = None;
        self.objects.spare_targets.forget_framebuffers();
        if std::mem::replace(&mut self.has_run, true) {
            self.start.put_back(&mut self.replayer)?;
        }
        let outcome = self.run(event, edit, before);
        // What an edit made may be dropped as soon as this returns, even after an error.
        let finished = self.replayer.finish_held_work();
        outcome.and(finished.map_err(QueryError::from))
    }

    fn run(&mut self, event: EventId, edit: &mut dyn Edit, before: BeforeRecord) -> Result<()> {
        let Some(last) = self.outline.record_of(event) else {
            return Ok(());
        };
        let mut counter = EventCounter::default();
        for index in 0..=last {
            before(index, &self.records[index], &mut self.replayer)?;
            self.execute(&self.records[index].clone(), &mut counter, event, edit)?;
        }
        // The event may wait for what the host, or another queue, does later.
        let queue = queue_of(&self.records[last]);
        for index in last + 1..self.records.len() {
            if !self.replayer.holds_work() {
                break;
            }
            if queue_of(&self.records[index]) != queue {
                self.execute(
                    &self.records[index].clone(),
                    &mut counter,
                    EventId::FRAME_END,
                    &mut Unedited,
                )?;
            }
        }
        Ok(())
    }

    fn execute(
        &mut self,
        record: &Record,
        counter: &mut EventCounter,
        stop: EventId,
        edit: &mut dyn Edit,
    ) -> Result<()> {
        let (Body::ApiCall(call), Some(queue)) = (record.body(), queue_of(record)) else {
            return Ok(self.replayer.execute(record)?);
        };
        counter.next(record.header().event_id);
        if !vkreel_format::is_submit(call.command()) || call.is_unfinished || call.result().as_raw() < 0 {
            return Ok(self.replayer.execute(record)?);
        }
        let arena = Arena::new();
        let decoded = call.decode(&arena)?;
        let batches = submitted_batches(decoded);
        let submitted = batches.iter().flat_map(|batch| &batch.command_buffers);
        let recordings = outline::recordings(submitted, self.state());
        let mut buffers = Vec::new();
        let mut executed = Vec::new();
        for batch in &batches {
            let mut events: Vec<RecordedEvent> = Vec::new();
            let list_of = |buffer| recordings.get(&buffer).map(|recording| recording.commands().rest());
            for buffer in &batch.command_buffers {
                walk_recording(counter, *buffer, &list_of, &mut |event| {
                    events.push(event);
                    Ok::<_, EventError>(())
                })?;
            }
            let count = events.partition_point(|event| event.id <= stop);
            let record_batch = || {
                Recorder::begin(&mut self.replayer, &mut self.objects, queue, &events, count)?
                    .record(edit, &mut executed)
            };
            buffers.push((count > 0).then(record_batch).transpose()?);
        }
        let executed = (counter.last() > stop).then_some(&executed[..]);
        // SAFETY: The recorder has ended the buffers, and all that was open in them.
        Ok(unsafe {
            self.replayer
                .submit_instead((record, decoded), queue, buffers, executed)
        }?)
    }

    /// Reads a buffer as the last run has left it.
    pub fn read_buffer(&mut self, buffer: BufferId, offset: u64, size: u64) -> Result<Vec<u8>> {
        Ok(self.replayer.read_buffer(buffer, offset, size)?)
    }

    /// A subresource that holds nothing yet reads as zeros.
    pub fn read_image(&mut self, image: ImageId, subresource: Subresource) -> Result<ImageData> {
        Ok(self.replayer.read_image(image, subresource)?)
    }
}

/// A frame's records. Work may wait at a frame's end for what the host does next, so those records count with the frame
/// before them: this executes the ones that the earlier frame needs, and adds the ones that this frame needs.
fn records_between_releases(capture: &Reader, index: usize, replayer: &mut Replayer) -> Result<Vec<Record>> {
    let frame = &capture.frames()[index];
    let is_on_host = |record: &Record| queue_of(record).is_none() && !matches!(record.body(), Body::FrameEnd(_));
    let mut own = capture.records_of(FrameRange::single(frame.number))?.peekable();
    while let Some(record) = own.next_if(|record| replayer.holds_work() && record.as_ref().is_ok_and(is_on_host)) {
        replayer.execute(&record?)?;
    }
    if replayer.holds_work() {
        replayer.note_limitation("Work of an earlier frame waits for a signal of this one, and runs too early.");
    }
    replayer.finish_held_work()?;
    let (mut records, mut state) = (own.collect::<Result<Vec<_>, _>>()?, replayer.state().clone());
    records.iter().try_for_each(|record| state.apply(record))?;
    let mut later = capture
        .records_from(frame.end)
        .map_while(Result::ok)
        .take_while(is_on_host);
    while let Some(record) = state.is_blocked().then(|| later.next()).flatten() {
        state.apply(&record)?;
        records.push(record);
    }
    if state.is_blocked() {
        replayer.note_limitation("Work of this frame waits for a signal of a later one, and runs too early.");
    }
    Ok(records)
}

/// The queue of a record that is an event.
fn queue_of(record: &Record) -> Option<QueueId> {
    match record.body() {
        Body::ApiCall(call) if is_event(call.command()) => Cursor::new(call.args).u64().ok().map(Id::new),
        _ => None,
    }
}
