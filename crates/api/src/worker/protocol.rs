//! What passes between a process and its worker: lines of JSON, with the bytes of an answer after its line.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use vkreel_analysis::{Activity, Answer, GpuOptions, QueryError};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Question {
    pub query: String,
    pub arguments: Value,
    /// The frame's selected event.
    pub event_id: Option<u32>,
}

/// Turns the worker to another frame.
#[derive(Serialize, Deserialize)]
pub(super) struct FrameToOpen {
    pub path: OsString,
    pub frame: u64,
    pub options: GpuOptions,
    /// Earlier queries that changed the replay.
    pub changes: Vec<Question>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub open: Option<FrameToOpen>,
    /// Relative paths in the arguments start here.
    pub directory: Option<OsString>,
    pub question: Question,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply<A> {
    Activity(Activity),
    Finished {
        result: Result<A, QueryError>,
        remarks: Remarks,
    },
}

/// What the replay has to say besides an answer.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Remarks {
    /// Since the last answer.
    pub validation_errors: Vec<String>,
    /// All so far.
    pub limitations: Vec<String>,
}

/// The sizes of an answer's JSON and of each of its blobs.
type Sizes = Vec<u64>;

pub(super) fn write_line(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line)
}

pub(super) fn read_line<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

impl Reply<Answer> {
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Finished {
                result: Ok(answer),
                remarks,
            } => {
                let parts = || std::iter::once(answer.json.as_bytes()).chain(answer.blobs.iter().map(|blob| &**blob));
                let sizes: Sizes = parts().map(|part| part.len() as u64).collect();
                write_line(
                    out,
                    &Reply::Finished {
                        result: Ok(sizes),
                        remarks,
                    },
                )?;
                parts().try_for_each(|part| out.write_all(part))
            }
            Self::Finished {
                result: Err(error),
                remarks,
            } => write_line(
                out,
                &Reply::<Sizes>::Finished {
                    result: Err(error),
                    remarks,
                },
            ),
            Self::Activity(activity) => write_line(out, &Reply::<Sizes>::Activity(activity)),
        }
    }

    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        Ok(match read_line::<Reply<Sizes>>(input)? {
            Reply::Activity(activity) => Self::Activity(activity),
            Reply::Finished {
                result: Err(error),
                remarks,
            } => Self::Finished {
                result: Err(error),
                remarks,
            },
            Reply::Finished {
                result: Ok(sizes),
                remarks,
            } => {
                let mut parts = sizes.into_iter().map(|size| read_bytes(input, size));
                let json =
                    String::from_utf8(parts.next().transpose()?.unwrap_or_default()).map_err(io::Error::other)?;
                let blobs = parts.map(|part| part.map(Into::into)).collect::<io::Result<_>>()?;
                Self::Finished {
                    result: Ok(Answer { json, blobs }),
                    remarks,
                }
            }
        })
    }
}

fn read_bytes(input: &mut impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size as usize];
    input.read_exact(&mut bytes).map(|()| bytes)
}
