//! Requests to a recorder from this machine, for what RenderDoc's protocol cannot say. The in-application API sends
//! them, and so does a process that lists targets or attaches to one. Each is a line of JSON on a Unix socket, and so
//! is its answer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{CaptureOptions, Key, Module};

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
    /// What the addresses in call stacks belong to.
    AddModules(Vec<Module>),
    /// Makes the global hook's recorder take no more programs, and end with those that it has.
    StopHook,
    /// The recorder's pid.
    Ping,
}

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
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        SocketAddr::from_abstract_name(format!("{}-requests", self.0))
    }

    /// `pid` is the target, if that is not this process.
    pub fn ask<T: DeserializeOwned>(&self, pid: Option<u32>, request: Request) -> io::Result<T> {
        let stream = UnixStream::connect_addr(&self.address()?)?;
        own_users_process(&stream)?;
        write_line(&stream, &Envelope { pid, request })?;
        read_line::<Result<T, String>>(&stream)?.map_err(io::Error::other)
    }
}

/// The process at the other end. Anyone can reach an abstract socket, so each side refuses other users.
pub fn own_users_process(stream: &UnixStream) -> io::Result<u32> {
    let peer = rustix::net::sockopt::socket_peercred(stream)?;
    let is_own = peer.uid == rustix::process::geteuid();
    is_own
        .then_some(peer.pid.as_raw_nonzero().get() as u32)
        .ok_or(io::ErrorKind::PermissionDenied.into())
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
