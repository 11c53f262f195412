//! Turns the journal of one process into a capture.

use std::collections::HashMap;
use std::process::ExitStatus;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;
use vkreel_codec::CodecError;
use vkreel_control::Target;
use vkreel_files::Destination;
use vkreel_format::{Body, Boundary, Description, FrameEnd, Header, Limitation, Program, Record, Recording, is_submit};
use vkreel_journal::{Answer, Kind, Message, Origin, Question, Received, Receiver, TargetImage};
use vkreel_pixels::screenshot_path;
use vkreel_platform::process::{self, ProcessHandle};
use vkreel_platform::{lock, machine};
use vkreel_schema::{Command, Returned, Returns};
use vkreel_state::Tracker;
use vulkanalia::vk::{self, ObjectType};

use crate::ids::Ids;
use crate::modes::{FileSettings, ProcessFiles, picture_texels};
use crate::recordings::OpenRecordings;
use crate::targets::{Windows, layer_settings};
use crate::{Captured, Mode, Options, RecorderError};

/// The layer wakes the recorder only when much is waiting. Otherwise it looks this often.
const NAP: Duration = Duration::from_millis(50);
/// Records reach the file this soon, in case the recorder itself is killed.
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);
/// A process closes its journal a moment before its parent can know how it ended.
const STATUS_PATIENCE: Duration = Duration::from_secs(1);

/// What the sessions' threads see of their server.
pub(crate) struct SessionContext {
    pub options: Options,
    pub is_stopping: AtomicBool,
    /// How the children of this process have ended, by pid.
    pub statuses: Mutex<HashMap<u32, ExitStatus>>,
}

struct Session<'a> {
    options: &'a Options,
    output: ProcessFiles,
    ids: Ids,
    recordings: OpenRecordings,
    windows: Windows,
    /// Kept only if the layer will ask something that it answers.
    tracker: Option<Tracker>,
    /// The call that each thread is inside of, if that call is stored only afterwards.
    intents: FxHashMap<u32, Record>,
    frame: u64,
    has_submit_in_frame: bool,
    last_time: u64,
    has_made_device: bool,
    is_device_lost: bool,
    screenshot_failure: Option<String>,
}

/// Records until the process ends. After a failure the journal is dropped, and the process runs on uncaptured.
pub(crate) fn record(
    mut journal: Receiver,
    destination: Destination,
    context: &SessionContext,
    target: &Target,
) -> Captured {
    let mut captured = Captured {
        path: destination.name().to_owned(),
        pid: journal.pid(),
        ..Captured::default()
    };
    if let Err(error) = record_into(&mut journal, destination, &mut captured, context, target) {
        captured.failures.push(error.to_string());
    }
    captured
}

fn record_into(
    journal: &mut Receiver,
    destination: Destination,
    captured: &mut Captured,
    context: &SessionContext,
    target: &Target,
) -> Result<(), RecorderError> {
    let options = &context.options;
    let process = ProcessHandle::open(captured.pid);
    let settings = FileSettings {
        mode: options.mode,
        destination,
        description: describe(captured.pid),
        checksums: options.checksums,
        target: target.clone(),
    };
    captured.has_file = matches!(options.mode, Mode::Whole { .. });
    let is_plain = !options.checksums && options.screenshots.is_none() && options.mode == Mode::default();
    let mut session = Session {
        options,
        output: ProcessFiles::new(settings, journal.switches())?,
        ids: Ids::default(),
        recordings: OpenRecordings::default(),
        windows: Windows::new(target.clone()),
        tracker: (!is_plain || target.options().verify_buffer_access).then(Tracker::default),
        intents: FxHashMap::default(),
        frame: 0,
        has_submit_in_frame: false,
        last_time: 0,
        has_made_device: false,
        is_device_lost: false,
        screenshot_failure: None,
    };
    session.output.begin_first_frame()?;
    journal.start(&layer_settings(options, target, journal.switches()))?;

    let outcome = session.follow(journal, context);
    (captured.frames, captured.summary) = (session.frame, session.output.summary().cloned().unwrap_or_default());
    captured.failures.extend(session.screenshot_failure.take());
    let has_ended = outcome?;

    session.write_remainder(has_ended)?;
    let ended_by = match () {
        () if session.is_device_lost => "device_lost".to_owned(),
        () if !has_ended => "unknown".to_owned(),
        () if journal.has_exited() => "exit".to_owned(),
        () if !session.has_made_device => "unknown".to_owned(),
        () => ending(captured.pid, process.as_ref(), context),
    };
    let obstacle = session.output.finish(&ended_by, captured)?;
    if !captured.has_file
        && let Mode::Frames { frames, .. } = options.mode
    {
        let cause = obstacle.unwrap_or_else(|| format!("the program ended in frame {}", session.frame));
        captured.absence = Some(format!("frame {} was not captured: {cause}", frames.first));
    }
    Ok(())
}

/// The process is waiting for the recorder, so it is still there to be looked at.
fn describe(pid: u32) -> Description {
    let path = process::executable(pid).display().to_string();
    let arguments = process::arguments(pid);
    Description {
        tool: concat!("vkreel ", env!("CARGO_PKG_VERSION")).to_owned(),
        created: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs()),
        program: Program { path, arguments, pid },
        host: machine::describe(),
    }
}

/// How a process has ended: `exit`, a signal's name or `unknown`.
fn ending(pid: u32, handle: Option<&ProcessHandle>, context: &SessionContext) -> String {
    let deadline = Instant::now() + STATUS_PATIENCE;
    loop {
        let as_child = lock(&context.statuses).get(&pid).copied();
        match as_child.or_else(|| handle?.status()) {
            Some(status) => return process::fatal_signal(status).unwrap_or_else(|| "exit".to_owned()),
            None if Instant::now() > deadline => return "unknown".to_owned(),
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

fn header_of<'a>(origin: &Origin<'a>) -> Header<'a> {
    Header {
        thread: origin.thread,
        time: Some(origin.time),
        stack: origin.stack,
        event_id: None,
    }
}

impl Session<'_> {
    /// Returns whether the process has ended, as against the recorder being told to stop.
    fn follow(&mut self, journal: &mut Receiver, context: &SessionContext) -> Result<bool, RecorderError> {
        let mut flushed = Instant::now();
        while !context.is_stopping.load(Ordering::Relaxed) {
            match journal.receive(NAP)? {
                Received::Message(message) if message.kind == Kind::Question => {
                    let answer = self.answer(serde_json::from_slice(message.body).map_err(std::io::Error::from)?)?;
                    journal.answer(&answer);
                }
                Received::Message(message) => self.take(message)?,
                Received::Nothing if flushed.elapsed() >= FLUSH_INTERVAL => {
                    self.output.flush()?;
                    flushed = Instant::now();
                }
                Received::Nothing => {}
                Received::End => return Ok(true),
            }
        }
        Ok(false)
    }

    fn take(&mut self, message: Message) -> Result<(), RecorderError> {
        let header = header_of(&message.origin);
        self.last_time = self.last_time.max(message.origin.time);
        match message.kind {
            Kind::Record(kind) => {
                let body = self.ids.map_record(message.origin.device, kind, message.body)?;
                if matches!(body, Body::ApiCall(_)) {
                    self.intents.remove(&header.thread);
                }
                match body {
                    Body::Recording(end) => self.end_recording(&header, end)?,
                    _ => self.write(&header, &body)?,
                }
            }
            Kind::Commands => {
                let (handle, list) = message.body.split_first_chunk_mut().ok_or(CodecError::CutShort)?;
                let device = message.origin.device;
                let command_buffer = self
                    .ids
                    .id(device, ObjectType::COMMAND_BUFFER, u64::from_le_bytes(*handle));
                match self.ids.map_list(device, list)? {
                    0 => drop(self.recordings.take(command_buffer.cast())),
                    count => self.recordings.add(command_buffer.cast(), list, count),
                }
            }
            Kind::Intent(kind) => {
                let body = self.ids.map_record(message.origin.device, kind, message.body)?;
                self.intents.insert(header.thread, Record::new(&header, &body));
            }
            Kind::Picture => {
                let (picture, texels) = message.picture()?;
                self.output.picture(picture, texels);
                if let Some(folder) = &self.options.screenshots
                    && self.options.screenshot_frames.contains(picture.frame)
                    && let Err(error) = picture_texels(picture, texels)
                        .and_then(|texels| texels.save_screenshot(&screenshot_path(folder, picture.frame)))
                {
                    self.screenshot_failure
                        .get_or_insert(format!("a screenshot was not saved: {error}"));
                }
            }
            Kind::Contents => {
                let (index, bytes) = message.body.split_first_chunk().ok_or(CodecError::CutShort)?;
                self.output.contents(u32::from_le_bytes(*index), bytes);
            }
            Kind::Question => {}
        }
        Ok(())
    }

    fn end_recording(&mut self, header: &Header, end: Recording) -> Result<(), RecorderError> {
        let Some(mut parts) = self.recordings.take(end.command_buffer) else {
            return self.write(header, &Body::Recording(end));
        };
        parts.list.extend_from_slice(end.list);
        let whole = Recording {
            count: parts.count.saturating_add(end.count),
            list: &parts.list,
            ..end
        };
        self.write(header, &Body::Recording(whole))?;
        self.recordings.recycle(parts);
        Ok(())
    }

    fn write(&mut self, header: &Header, body: &Body) -> Result<(), RecorderError> {
        let device_lost = vk::Result::ERROR_DEVICE_LOST.to_bits();
        match body {
            Body::ApiCall(call) => {
                self.has_made_device |= call.command() == Command::CreateDevice;
                self.has_submit_in_frame |= is_submit(call.command());
                self.is_device_lost |= call.returned == device_lost && call.command().info().returns == Returns::Result;
            }
            Body::Outcome(outcome) => self.is_device_lost |= outcome.returned == device_lost,
            Body::FrameEnd(end) => (self.frame, self.has_submit_in_frame) = (end.frame + 1, false),
            _ => {}
        }
        self.windows.observe(body);
        // The call is kept all the same: it may be the very fault that the user is looking for.
        if let Some(Err(error)) = self.tracker.as_mut().map(|tracker| tracker.apply_body(header, body)) {
            let text = format!("the program made a call that is not valid Vulkan: {error}");
            let limitation = Limitation { text: text.as_bytes() };
            self.write(&Header::default(), &Body::Limitation(limitation))?;
        }
        Ok(self.output.write(header, body)?)
    }

    /// The calls that never returned, and the end of the frame that the last submits make.
    fn write_remainder(&mut self, has_ended: bool) -> Result<(), RecorderError> {
        let intents = self.intents.drain().filter(|_| has_ended);
        let mut unfinished: Vec<_> = intents.map(|(_, record)| record).collect();
        unfinished.sort_by_key(|record| record.header().time);
        unfinished
            .iter()
            .try_for_each(|record| self.write(&record.header(), &record.body()))?;
        if self.has_submit_in_frame {
            let header = Header {
                time: Some(self.last_time),
                ..Header::default()
            };
            let end = FrameEnd {
                frame: self.frame,
                boundary: Boundary::Trailing,
            };
            self.write(&header, &Body::FrameEnd(end))?;
        }
        Ok(())
    }

    fn answer(&mut self, question: Question) -> Result<Answer, RecorderError> {
        let untracked = Tracker::default();
        let state = self.tracker.as_ref().unwrap_or(&untracked);
        Ok(match question {
            Question::DefaultTarget => self.default_target().map_or(Answer::Continue, Answer::Target),
            Question::DescribeMemory { device, memory } => {
                let id = self.ids.id(device, ObjectType::DEVICE_MEMORY, memory);
                Answer::Description(match state.object(id).and_then(|object| object.name.as_ref()) {
                    Some(name) => format!("memory {id} ({name:?})"),
                    None => format!("memory {id}"),
                })
            }
            _ => self
                .output
                .answer(&question, state, &|id| Some(self.ids.handle(id)?.value))?,
        })
    }

    fn default_target(&self) -> Option<TargetImage> {
        let target = self.tracker.as_ref()?.default_target()?;
        let image = self.ids.handle(target.image)?;
        Some(TargetImage {
            device: image.device,
            queue: self.ids.handle(target.queue)?.value,
            image: image.value,
            mip: target.mip,
            layer: target.layer,
            layout: target.layout.as_raw(),
        })
    }
}
