//! What passes between a process and its worker. A message is an [`Answer`]: JSON, with its blobs beside it.

use std::ffi::OsString;
use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_analysis::{Activity, Answer, Blob, GpuOptions, QueryError};
use vkreel_codec::ids::EventId;
use vkreel_compare::SideRequest;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    /// How the worker opens the capture, which it has inherited.
    pub capture: OsString,
    /// Relative paths in the task start here.
    pub directory: Option<OsString>,
    pub task: Task,
}

/// Each says what it is finished with.
#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    /// A [`QueryReply`]. Without a frame, the question is about the last one.
    Query(Option<FrameToOpen>, Question),
    /// A [`SideReply`](vkreel_compare::SideReply).
    Diff(SideRequest),
    /// A [`Thumbnail`]. The first of these starts a replay from that frame, and each later one takes its next picture.
    Thumbnail { first: u64, gpu: Option<String> },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply<T> {
    Activity(Activity),
    Finished(Result<T, QueryError>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Question {
    pub query: String,
    pub arguments: Value,
    /// The frame's selected event.
    pub event_id: Option<EventId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FrameToOpen {
    pub frame: u64,
    pub options: GpuOptions,
    /// Earlier queries that changed the replay.
    pub changes: Vec<Question>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct QueryReply {
    /// An answer's JSON and its blobs.
    pub result: Result<(Blob, Vec<Blob>), QueryError>,
    /// Since the last answer.
    pub validation_errors: Vec<String>,
    /// All so far.
    pub limitations: Vec<String>,
}

/// A frame's number and its JPEG, or `None` once every frame has run.
pub(crate) type Thumbnail = Option<(u64, Blob)>;

/// Sends the number of blobs, and then the JSON and each blob after its size.
pub(super) fn write(out: impl Write, message: &impl Serialize) -> io::Result<()> {
    let Answer { json, blobs } = Answer::of(message).map_err(io::Error::other)?;
    let mut out = io::BufWriter::new(out);
    out.write_all(&blobs.len().to_ne_bytes())?;
    for part in [json.as_bytes()].into_iter().chain(blobs.iter().map(|blob| &**blob)) {
        out.write_all(&part.len().to_ne_bytes())?;
        out.write_all(part)?;
    }
    out.flush()
}

pub(super) fn read(input: &mut impl Read) -> io::Result<Answer> {
    let blobs = read_size(input)?;
    let mut read_part = || {
        let mut bytes = vec![0; read_size(input)?];
        input.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok(Answer {
        json: String::from_utf8(read_part()?).map_err(io::Error::other)?,
        blobs: (0..blobs)
            .map(|_| read_part().map(Blob::from))
            .collect::<Result<_, _>>()?,
    })
}

fn read_size(input: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; size_of::<usize>()];
    input.read_exact(&mut bytes).map(|()| usize::from_ne_bytes(bytes))
}
