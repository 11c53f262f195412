//! Requests to a recorder from this machine, for what RenderDoc's protocol cannot say. The in-application API sends
//! them, and so does a process that lists targets or attaches to one. Each is a line of JSON on a local socket, and so
//! is its answer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use vkreel_platform::local_socket::LocalStream;

use crate::{CaptureOptions, Key, Module};

const MAX_LINE: u64 = 256 << 20;
/// For a line of a request or of its answer.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);

/// Each says what it is answered with, unless that is nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// [`crate::Status`].
    Status,
    /// [`crate::Preferences`].
    Preferences,
    /// An optional [`crate::NewCapture`].
    Capture(u32),
    SetOptions(CaptureOptions),
    /// Whether there is an option with that number.
    SetOption {
        number: u32,
        value: u32,
    },
    SetPathTemplate(PathBuf),
    SetCaptureKeys(Vec<Key>),
    SetWindowKeys(Vec<Key>),
    MaskOverlay {
        and: u32,
        or: u32,
    },
    SetTitle(Option<String>),
    /// With no path, on the last capture.
    SetComments {
        path: Option<PathBuf>,
        comments: String,
    },
    ChooseWindow(u64),
    Trigger(u32),
    /// Whether a client is connected.
    ShowClient,
    /// Opens a capture, or else the last one, in the viewer. The viewer's optional pid.
    View(Option<PathBuf>),
    /// What the addresses in call stacks belong to.
    AddModules(Vec<Module>),
    /// Makes the global hook's recorder take no more programs, and end with those that it has.
    StopHook,
    /// The recorder's pid.
    Ping,
}

/// A request as it travels.
#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope {
    /// The target, if that is not the process that asks.
    pub pid: Option<u32>,
    pub request: Request,
}

/// A recorder's socket for requests, which is named after the one for its journals.
#[derive(Clone, Debug)]
pub struct Recorder(String);

impl Recorder {
    /// `name` is that of its socket for journals. Nothing connects until [`Self::ask`].
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// The name of its socket for journals.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// The name of the socket for requests.
    pub fn address(&self) -> String {
        format!("{}-requests", self.0)
    }

    /// `pid` is the target, if that is not this process.
    pub fn ask<T: DeserializeOwned>(&self, pid: Option<u32>, request: Request) -> io::Result<T> {
        let stream = LocalStream::connect(&self.address())?;
        stream.set_time_limit(TIME_LIMIT)?;
        write_line(&stream, &Envelope { pid, request })?;
        read_line::<Result<T, String>>(&stream)?.map_err(io::Error::other)
    }
}

/// Sends a line of JSON.
pub fn write_line(mut stream: &LocalStream, value: &impl Serialize) -> io::Result<()> {
    stream.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

/// Receives a line of JSON. The peer must send nothing more until it hears from this end.
pub fn read_line<T: DeserializeOwned>(stream: &LocalStream) -> io::Result<T> {
    let mut line = Vec::new();
    match BufReader::new(stream.take(MAX_LINE)).read_until(b'\n', &mut line)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(serde_json::from_slice(&line)?),
    }
}
