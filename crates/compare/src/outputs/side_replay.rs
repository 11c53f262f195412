//! The replay of one side of a diff. Each side runs in a process of its own, as two replays may need the same addresses,
//! and so that a driver's crash is an error like any other.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use vkreel_analysis::model::{FrameModel, MeasuredUse};
use vkreel_analysis::{Blob, QueryError, Result};
use vkreel_codec::ids::{BufferId, EventId, StructureId};
use vkreel_editing::{Editor, Session, UseEdits};
use vkreel_format::{Body, Reader, Record, Records};
use vkreel_replay::{GpuChoice, Options, Replayer, Subresource};
use vkreel_state::events::is_event;
use xxhash_rust::xxh3::xxh3_64;

use super::side_structures::{GeometryHashes, StructureDigest, top_levels};
use crate::frame::Part;

/// Asks what one side holds at some moment.
#[derive(Serialize, Deserialize)]
pub struct SideRequest {
    pub(super) gpu: Option<String>,
    pub(super) frame: u64,
    /// Without one, the frame is run once to its last event, on the way to later frames.
    pub(super) event: Option<EventId>,
    /// Starts the replay anew. In what a frame makes, memory may still hold what an earlier run of it left.
    pub(super) restarts: bool,
    pub(super) wanted: Wanted,
    pub(super) wants_bytes: bool,
}

/// Each has a field of its own in the reply.
#[derive(Serialize, Deserialize)]
pub(super) enum Wanted {
    Parts(Vec<Part>),
    Structure(StructureId),
    TopLevels,
    /// Of the whole frame, with these [cuts](UseEdits::cuts). The request must name an event.
    Use(Vec<(BufferId, u64)>),
}

/// The answer to a [`SideRequest`].
#[derive(Default, Serialize, Deserialize)]
pub struct SideReply {
    /// `None` for a part that does not exist at that time.
    pub(super) contents: Vec<Option<Contents>>,
    pub(super) structure: Option<StructureDigest>,
    pub(super) top_levels: Vec<StructureId>,
    pub(super) measured: Option<MeasuredUse>,
    pub(super) limitations: Vec<String>,
    pub(super) gpu: Option<String>,
    /// What the frame took, if it was run on the way.
    pub(super) milliseconds: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Contents {
    pub(super) hash: u64,
    /// As this GPU has it. A buffer has none, and is one row of words.
    pub(super) format: i32,
    pub(super) size: [u32; 2],
    /// Empty unless they were asked for.
    pub(super) bytes: Blob,
}

/// A replay that only goes forward.
struct ForwardReplay {
    replayer: Replayer,
    records: Records,
    /// Read, and not yet executed.
    waiting: VecDeque<Record>,
    frame: Option<u64>,
}

/// Answers the requests about one capture, with a driver in this process.
#[derive(Default)]
pub struct SideReplay {
    replay: Replay,
    geometry: GeometryHashes,
}

#[derive(Default)]
enum Replay {
    #[default]
    None,
    Forward(Box<ForwardReplay>),
    Session(Box<Editor>, u64),
}

impl SideReplay {
    /// It goes on from the last request where it can.
    pub fn answer(&mut self, capture: &Path, request: &SideRequest) -> Result<SideReply> {
        let mut reply = SideReply::default();
        if request.restarts {
            self.replay = Replay::None;
        }
        let replayer = loop {
            match (&mut self.replay, request.event) {
                (Replay::Session(editor, frame), Some(event)) if *frame == request.frame => {
                    if let Wanted::Use(cuts) = &request.wanted {
                        let model = FrameModel::build(&Reader::open(capture)?, request.frame)?;
                        let edits = UseEdits {
                            cuts: cuts.clone(),
                            ..UseEdits::default()
                        };
                        reply.measured = Some(match editor.measure_use(&model, &edits) {
                            Err(QueryError::Unavailable(cause)) => MeasuredUse::not_measured(cause),
                            measured => measured?,
                        });
                    }
                    editor.session().run_to(event)?;
                    break editor.session().replayer();
                }
                (Replay::Forward(stream), None) if stream.frame <= Some(request.frame) => {
                    reply.milliseconds = stream.run_to(request.frame)?;
                    break &mut stream.replayer;
                }
                _ => self.start(capture, request)?,
            }
        };
        match &request.wanted {
            Wanted::Parts(parts) => {
                let contents = parts.iter().map(|part| read(replayer, *part, request.wants_bytes));
                reply.contents = contents.collect::<Result<_>>()?;
            }
            Wanted::Structure(id) => reply.structure = self.geometry.digest(replayer, *id, request.wants_bytes)?,
            Wanted::TopLevels => reply.top_levels = top_levels(replayer)?,
            Wanted::Use(_) => {}
        }
        Ok(SideReply {
            limitations: replayer.limitations(),
            gpu: replayer.gpu_name().map(str::to_owned),
            ..reply
        })
    }

    fn start(&mut self, capture: &Path, request: &SideRequest) -> Result<()> {
        self.replay = Replay::None;
        let capture = Reader::open(capture)?;
        let options = Options {
            gpu: GpuChoice::from_option(request.gpu.as_deref()),
            keeps_structures: true,
            ..Options::default()
        };
        self.replay = match request.event {
            Some(_) => Replay::Session(
                Editor::new(Session::open(&capture, request.frame, options)?).into(),
                request.frame,
            ),
            None => Replay::Forward(Box::new(ForwardReplay {
                replayer: Replayer::new(options),
                records: capture.records_to_reach(request.frame),
                waiting: VecDeque::new(),
                frame: None,
            })),
        };
        Ok(())
    }
}

impl ForwardReplay {
    /// Stops after the frame's last event, while what it has written still exists.
    fn run_to(&mut self, frame: u64) -> Result<Option<f64>> {
        let mut milliseconds = None;
        while self.frame < Some(frame) {
            let missing = || QueryError::Capture(format!("the capture ends before frame {frame} does"));
            let record = self.records.next().ok_or_else(missing)??;
            let (ended, is_work) = match record.body() {
                Body::FrameEnd(end) => (Some(end.frame), false),
                Body::ApiCall(call) => (None, is_event(call.command())),
                _ => (None, false),
            };
            let is_due = is_work || record.is_in_keyframe() || (ended.is_some() && self.replayer.holds_work());
            self.waiting.push_back(record);
            let start = Instant::now();
            if is_due {
                self.waiting
                    .drain(..)
                    .try_for_each(|record| self.replayer.execute(&record))?;
            }
            if ended == Some(frame) {
                self.replayer.wait_idle()?;
            }
            let so_far = milliseconds.unwrap_or(0.0) + start.elapsed().as_secs_f64() * 1e3;
            milliseconds = Some(so_far).filter(|_| ended.is_none_or(|ended| ended == frame));
            self.frame = ended.or(self.frame);
        }
        Ok(milliseconds)
    }
}

fn read(replayer: &mut Replayer, part: Part, wants_bytes: bool) -> Result<Option<Contents>> {
    let (format, size, bytes) = match part {
        _ if !replayer.state().is_usable(part.resource()) => return Ok(None),
        Part::Bytes(span) if span.size == 0 => return Ok(None),
        Part::Bytes(span) => (
            0,
            [span.size.div_ceil(4) as u32, 1],
            replayer.read_buffer(span.buffer, span.offset, span.size)?,
        ),
        Part::Texels(slice) => {
            let subresource = Subresource {
                aspect: slice.aspect(),
                mip: slice.mip,
                layer: slice.layer,
                sample: None,
            };
            let image = replayer.read_image(slice.image, subresource)?;
            (image.format.as_raw(), [image.width, image.height], image.bytes)
        }
    };
    Ok(Some(Contents {
        hash: xxh3_64(&bytes),
        format,
        size,
        bytes: if wants_bytes { bytes.into() } else { Blob::default() },
    }))
}
