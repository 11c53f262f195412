//! Requests to a recorder from this machine, for what RenderDoc's protocol cannot say. The in-application API sends
//! them, and so does a process that lists targets or attaches to one. Each is a line of JSON on a Unix socket, and so
//! is its answer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{CaptureOptions, Key};

/// Holds the socket's path in a launched program.
pub const SOCKET_VARIABLE: &str = "VKREEL_REQUESTS";
const MAX_LINE: u64 = 4 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(20);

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
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope {
    /// The target, if that is not the process that asks.
    pub pid: Option<u32>,
    pub request: Request,
}

pub fn ask<T: DeserializeOwned>(socket: &Path, pid: Option<u32>, request: Request) -> io::Result<T> {
    let stream = UnixStream::connect(socket)?;
    write_line(&stream, &Envelope { pid, request })?;
    read_line::<Result<T, String>>(&stream)?.map_err(io::Error::other)
}

pub fn write_line(stream: &UnixStream, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.set_write_timeout(Some(TIME_LIMIT))?;
    { stream }.write_all(&line)
}

pub fn read_line<T: DeserializeOwned>(stream: &UnixStream) -> io::Result<T> {
    let mut line = Vec::new();
    stream.set_read_timeout(Some(TIME_LIMIT))?;
    BufReader::new(stream.take(MAX_LINE)).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
