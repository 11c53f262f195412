//! Turns the journal of one process into a capture.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use vkreel_codec::CodecError;
use vkreel_control::Target;
use vkreel_files::Destination;
use vkreel_format::{Body, Boundary, FrameEnd, Header, Limitation, Record, Recording, Summary, is_submit};
use vkreel_journal::{Answer, Kind, Message, Origin, Question, Received, Receiver, TargetImage};
use vkreel_pixels::{Texels, screenshot_path};
use vkreel_schema::{Command, Returned, Returns};
use vkreel_state::Tracker;
use vulkanalia::vk::{self, ObjectType};

use crate::describe::describe;
use crate::ending::Process;
use crate::ids::Ids;
use crate::modes::{Output, OutputSettings};
use crate::recordings::OpenRecordings;
use crate::server::Shared;
use crate::targets::{Windows, layer_settings};
use crate::{Mode, Options, RecorderError};

/// The layer wakes the recorder only when much is waiting. Otherwise it looks this often.
const NAP: Duration = Duration::from_millis(50);
/// Records reach the file this soon, in case the recorder itself is killed.
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);

/// What became of one process.
#[derive(Clone, Debug, Default)]
pub struct Captured {
    pub path: PathBuf,
    /// Whether `path` was written. In standby it is not, nor by a process that ended before the frames asked for.
    pub has_file: bool,
    /// The captures that triggers asked for.
    pub triggered: Vec<PathBuf>,
    pub pid: u32,
    pub frames: u64,
    pub summary: Summary,
    /// What went wrong. After an error in writing, the file is cut off.
    pub failures: Vec<String>,
    /// Why it has no file, which is a failure only if no other process has one.
    pub(crate) absence: Option<String>,
}

struct Session<'a> {
    options: &'a Options,
    output: Output,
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
pub(crate) fn record(mut journal: Receiver, destination: Destination, shared: &Shared, target: &Target) -> Captured {
    let mut captured = Captured {
        path: destination.name().to_owned(),
        pid: journal.pid(),
        ..Captured::default()
    };
    if let Err(error) = record_into(&mut journal, destination, &mut captured, shared, target) {
        captured.failures.push(error.to_string());
    }
    captured
}

fn record_into(
    journal: &mut Receiver,
    destination: Destination,
    captured: &mut Captured,
    shared: &Shared,
    target: &Target,
) -> Result<(), RecorderError> {
    let options = &shared.options;
    let process = Process::open(captured.pid);
    let wants_pictures = options.screenshots.is_some();
    let settings = OutputSettings {
        mode: options.mode,
        destination,
        description: describe(captured.pid),
        checksums: options.checksums,
        pictures: false,
        warn: shared.warn.clone(),
    };
    captured.has_file = matches!(options.mode, Mode::Whole { .. });
    let mut session = Session {
        options,
        output: Output::new(settings, target.clone(), journal.switches())?,
        ids: Ids::default(),
        recordings: OpenRecordings::default(),
        windows: Windows::new(target.clone()),
        tracker: (options.checksums
            || wants_pictures
            || target.options().verify_buffer_access
            || options.mode != Mode::default())
        .then(Tracker::default),
        intents: FxHashMap::default(),
        frame: 0,
        has_submit_in_frame: false,
        last_time: 0,
        has_made_device: false,
        is_device_lost: false,
        screenshot_failure: None,
    };
    journal.start(&layer_settings(options, target, journal.switches()))?;

    let outcome = session.follow(journal, shared);
    (captured.frames, captured.summary) = (session.frame, session.output.summary().cloned().unwrap_or_default());
    captured.failures.extend(session.screenshot_failure.take());
    let has_ended = outcome?;

    session.write_remainder(has_ended)?;
    let ended_by = match () {
        () if session.is_device_lost => "device_lost".to_owned(),
        () if !has_ended => "unknown".to_owned(),
        () if journal.has_exited() => "exit".to_owned(),
        () if !session.has_made_device => "unknown".to_owned(),
        () => process.ended_by(|| shared.status_of(captured.pid)),
    };
    let written = session.output.finish(&ended_by)?;
    captured.failures.extend(written.failures);
    (captured.has_file, captured.triggered) = (written.main.is_some(), written.triggered);
    if let Some(main) = written.main {
        (captured.frames, captured.summary) = main;
    } else if let Mode::Frames { frames, .. } = options.mode {
        let cause = written
            .obstacle
            .unwrap_or_else(|| format!("the program ended in frame {}", session.frame));
        captured.absence = Some(format!("frame {} was not captured: {cause}", frames.first));
    }
    Ok(())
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
    fn follow(&mut self, journal: &mut Receiver, shared: &Shared) -> Result<bool, RecorderError> {
        let mut flushed = Instant::now();
        while !shared.is_stopping() {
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
                let body = translate(&mut self.ids, message.origin.device, kind, message.body)?;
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
                    0 => drop(self.recordings.take(command_buffer)),
                    count => self.recordings.add(command_buffer, list, count),
                }
            }
            Kind::Intent(kind) => {
                let body = translate(&mut self.ids, message.origin.device, kind, message.body)?;
                self.intents.insert(header.thread, Record::new(&header, &body));
            }
            Kind::Picture => {
                let (picture, texels) = message.picture()?;
                self.output.picture(picture, texels);
                let format = vk::Format::from_raw(picture.format);
                if let Some(folder) = &self.options.screenshots
                    && self.options.screenshot_frames.contains(picture.frame)
                    && let Err(error) = Texels::new(
                        texels,
                        format,
                        vk::ImageAspectFlags::COLOR,
                        picture.width,
                        picture.height,
                    )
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
        let count = parts.count.saturating_add(end.count);
        self.write(
            header,
            &Body::Recording(Recording {
                count,
                list: &parts.list,
                ..end
            }),
        )?;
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
            self.write(
                &Header::default(),
                &Body::Limitation(Limitation { text: text.as_bytes() }),
            )?;
        }
        Ok(self.output.write(header, body)?)
    }

    /// The calls that never returned, and the end of the frame that the last submits make.
    fn write_remainder(&mut self, has_ended: bool) -> Result<(), RecorderError> {
        let mut unfinished: Vec<_> = self
            .intents
            .drain()
            .map(|(_, record)| record)
            .filter(|_| has_ended)
            .collect();
        unfinished.sort_by_key(|record| record.header().time);
        unfinished
            .iter()
            .try_for_each(|record| self.write(&record.header(), &record.body()))?;
        if self.has_submit_in_frame {
            let header = Header {
                time: Some(self.last_time),
                ..Header::default()
            };
            self.write(
                &header,
                &Body::FrameEnd(FrameEnd {
                    frame: self.frame,
                    boundary: Boundary::Trailing,
                }),
            )?;
        }
        Ok(())
    }

    fn answer(&mut self, question: Question) -> Result<Answer, RecorderError> {
        if question == Question::DefaultTarget {
            return Ok(self.default_target().map_or(Answer::Continue, Answer::Target));
        }
        if let Question::DescribeMemory { device, memory } = question {
            let id = self.ids.id(device, ObjectType::DEVICE_MEMORY, memory);
            let name = self
                .tracker
                .as_ref()
                .and_then(|tracker| tracker.object(id)?.name.as_ref());
            return Ok(Answer::Description(format!(
                "memory {id}{}",
                name.map_or(String::new(), |name| format!(" ({name:?})"))
            )));
        }
        let handle_of = |id| self.ids.handle(id).map(|handle| handle.value);
        Ok(self.output.answer(
            &question,
            self.tracker.as_ref().unwrap_or(&Tracker::default()),
            &handle_of,
        )?)
    }

    fn default_target(&self) -> Option<TargetImage> {
        let target = self.tracker.as_ref()?.default_target()?;
        let image = self.ids.handle(target.image)?;
        let queue = self.ids.handle(target.queue)?.value;
        let mip = target.mip;
        let layer = target.layer;
        let layout = target.layout.as_raw();
        Some(TargetImage {
            device: image.device,
            queue,
            image: image.value,
            mip,
            layer,
            layout,
        })
    }
}

/// Reads a record's body, with ids in place of the handles of `device`.
fn translate<'a>(ids: &mut Ids, device: u64, kind: u8, bytes: &'a mut [u8]) -> Result<Body<'a>, CodecError> {
    fn read(kind: u8, bytes: &[u8]) -> Result<Body<'_>, CodecError> {
        Body::read(kind, bytes)?.ok_or(CodecError::WrongSelection("a record"))
    }
    // Arguments and lists are the last field of their records.
    let size = bytes.len();
    let mut count = 0;
    match read(kind, bytes)? {
        Body::ApiCall(call) => {
            let command = call.command();
            let start = size - call.args.len();
            ids.map_call(device, command, &mut bytes[start..])?;
        }
        Body::Recording(recording) => {
            let start = size - recording.list.len();
            count = ids.map_list(device, &mut bytes[start..])?;
        }
        _ => {}
    }
    let mut body = read(kind, bytes)?;
    let map = |object_type, value: &mut u64| {
        *value = if *value == 0 {
            0
        } else {
            ids.id(device, object_type, *value)
        }
    };
    match &mut body {
        Body::Recording(recording) => {
            map(ObjectType::COMMAND_BUFFER, &mut recording.command_buffer);
            recording.count = count;
        }
        Body::MemoryWrite(write) => map(ObjectType::DEVICE_MEMORY, &mut write.memory),
        Body::MemoryHash(hash) => map(ObjectType::DEVICE_MEMORY, &mut hash.memory),
        Body::UnseenWrite(write) => map(ObjectType::DEVICE_MEMORY, &mut write.memory),
        Body::Unchecked(results) if results.is_query_pool => map(ObjectType::QUERY_POOL, &mut results.object),
        Body::Unchecked(results) => map(ObjectType::DEVICE_MEMORY, &mut results.object),
        Body::QueryHash(hash) => map(ObjectType::QUERY_POOL, &mut hash.pool),
        Body::QueueDrained(drained) => map(ObjectType::QUEUE, &mut drained.queue),
        Body::TexelHash(hash) => map(ObjectType::IMAGE, &mut hash.image),
        Body::ImageProbe(probe) => {
            map(ObjectType::QUEUE, &mut probe.queue);
            map(ObjectType::IMAGE, &mut probe.image);
        }
        Body::Message(message) => map(ObjectType::COMMAND_BUFFER, &mut message.command_buffer),
        _ => {}
    }
    Ok(body)
}
