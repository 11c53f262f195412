//! The client's end of target control. It talks to vkreel's targets and to RenderDoc's.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use vkreel_files::Destination;
use vkreel_platform::waiting::Event;

use crate::packets::{FromClient, FromTarget, VERSION, api_name};
use crate::wire::{invalid, padding};
use crate::{ControlError, NewCapture};

const CONNECT_LIMIT: Duration = Duration::from_millis(750);
/// A target that stops this long in the middle of a packet has gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
const IDLE_WAIT: Duration = Duration::from_millis(20);

/// What a target tells its client, under RenderDoc's names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// [`Connection::failure`] says why, unless the target simply hung up.
    Disconnected,
    /// Another client is connected, and this connection is closed.
    Busy {
        client: String,
    },
    Noop,
    NewCapture(NewCapture),
    CaptureCopied {
        id: u32,
        path: PathBuf,
    },
    RegisterApi {
        name: String,
        presenting: bool,
        supported: bool,
        support_message: String,
    },
    NewChild {
        pid: u32,
        ident: u16,
    },
    /// From 0 to 1, or -1 once the capture has ended.
    CaptureProgress(f32),
    CapturableWindowCount(u32),
    RequestShow,
}

/// A connection to a running target.
#[derive(Debug, Default)]
pub struct Connection {
    stream: Option<TcpStream>,
    version: u32,
    target: String,
    pid: u32,
    api: String,
    busy_client: Option<String>,
    is_busy_unreported: bool,
    copies: HashMap<u32, PathBuf>,
    failure: Option<io::Error>,
}

/// A host of the form `name:port` names its own port.
fn connect(host: &str, port: u16) -> io::Result<TcpStream> {
    let addresses: Vec<SocketAddr> = match host {
        "" => vec![(Ipv4Addr::LOCALHOST, port).into()],
        _ => host
            .to_socket_addrs()
            .or_else(|_| (host, port).to_socket_addrs())?
            .collect(),
    };
    let unknown = Err(ErrorKind::AddrNotAvailable.into());
    addresses.iter().fold(unknown, |stream, address| {
        stream.or_else(|_| TcpStream::connect_timeout(address, CONNECT_LIMIT))
    })
}

/// The first of `ports` above `after` on which something listens. An empty host is this machine.
pub fn next_listener(host: &str, ports: &[u16], after: u16) -> Option<u16> {
    ports
        .iter()
        .copied()
        .find(|port| *port > after && connect(host, *port).is_ok())
}

impl Connection {
    /// An empty host is this machine. With `force`, another client is disconnected. Without, the connection to a busy
    /// target is closed, and [`Self::busy_client`] and the first message say by whom it is held.
    pub fn open(host: &str, ident: u16, client_name: &str, force: bool) -> Result<Self, ControlError> {
        let address = format!("{}:{ident}", if host.is_empty() { "localhost" } else { host });
        let opened = connect(host, ident).and_then(|stream| Self::greet(stream, client_name, force));
        opened.map_err(|cause| ControlError::Connect { address, cause })
    }

    fn greet(mut stream: TcpStream, name: &str, force: bool) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SILENCE_LIMIT))?;
        stream.set_write_timeout(Some(SILENCE_LIMIT))?;
        // Targets hang up on a client with no name.
        let name = if name.is_empty() { "vkreel" } else { name }.to_owned();
        let version = VERSION;
        stream.write_all(&FromClient::Handshake { version, name, force }.encode())?;
        match FromTarget::read(&stream, VERSION) {
            Ok(FromTarget::Handshake { version, name, pid }) => Ok(Self {
                stream: Some(stream),
                version,
                target: name,
                pid,
                ..Self::default()
            }),
            Ok(FromTarget::Busy { name, client, .. }) => Ok(Self {
                target: name,
                busy_client: Some(client),
                is_busy_unreported: true,
                ..Self::default()
            }),
            Ok(_) => Err(invalid("it did not answer with a handshake")),
            Err(error) => Err(match error.kind() {
                ErrorKind::UnexpectedEof => invalid("it hung up; it may belong to another user"),
                ErrorKind::WouldBlock => invalid("it did not answer"),
                _ => error,
            }),
        }
    }

    /// False if the target was busy, and once the connection has closed.
    pub fn is_connected(&self) -> bool {
        self.stream.is_some()
    }

    /// The name of the target's executable.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Empty until a [`Message::RegisterApi`] has been received.
    pub fn api(&self) -> &str {
        &self.api
    }

    /// 0 if the target is busy.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// The name of the client that held the target, if the connection was refused for that.
    pub fn busy_client(&self) -> Option<&str> {
        self.busy_client.as_deref()
    }

    /// What closed the connection, such as a malformed packet or a copy that could not be written.
    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.as_ref()
    }

    /// Captures the next `count` frames, each to a file of its own.
    pub fn trigger(&mut self, count: u32) {
        self.send(FromClient::Trigger { count });
    }

    /// Captures `count` frames from `first` on, each to a file of its own.
    pub fn queue(&mut self, first: u32, count: u32) {
        self.send(FromClient::Queue { first, count });
    }

    /// Asks for a capture's bytes. A later [`Self::receive`] writes the file.
    pub fn copy(&mut self, id: u32, path: impl Into<PathBuf>) {
        self.copies.insert(id, path.into());
        self.send(FromClient::Copy { id });
    }

    /// Removes a capture's file on the target's machine.
    pub fn delete(&mut self, id: u32) {
        self.send(FromClient::Delete { id });
    }

    /// Has triggers take a frame of the next window.
    pub fn cycle_window(&mut self) {
        if self.version >= 4 {
            self.send(FromClient::CycleWindow);
        }
    }

    /// Hangs up. The target runs on.
    pub fn shut_down(&mut self) {
        self.stream = None;
    }

    /// A failure shows at the next [`Self::receive`], after the messages that have already arrived.
    fn send(&mut self, packet: FromClient) {
        if let Some(stream) = &mut self.stream {
            stream.write_all(&packet.encode()).ok();
        }
    }

    /// The next message, or [`Message::Noop`] after 20 ms without one. A copy reports its progress, from 0 to 1.
    pub fn receive(&mut self, progress: &mut dyn FnMut(f32)) -> Message {
        if std::mem::take(&mut self.is_busy_unreported) {
            return Message::Busy {
                client: self.busy_client.clone().unwrap_or_default(),
            };
        }
        let Some(stream) = self.stream.take() else {
            return Message::Disconnected;
        };
        match self.read(&stream, progress) {
            Ok(message) => {
                self.stream = Some(stream);
                message
            }
            Err(error) => {
                let has_hung_up = matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset);
                self.failure = (!has_hung_up).then_some(error);
                Message::Disconnected
            }
        }
    }

    fn read(&mut self, stream: &TcpStream, progress: &mut dyn FnMut(f32)) -> io::Result<Message> {
        if !Event::readable(stream).wait(IDLE_WAIT) {
            return Ok(Message::Noop);
        }
        Ok(match FromTarget::read(stream, self.version)? {
            FromTarget::Noop => Message::Noop,
            FromTarget::Handshake { .. } | FromTarget::Busy { .. } => return Err(invalid("a second handshake")),
            FromTarget::NewCapture(capture) => Message::NewCapture(NewCapture {
                is_local: capture.path.exists(),
                ..capture
            }),
            FromTarget::ApiUse {
                driver,
                presenting,
                supported,
                reason,
            } => {
                let name = api_name(driver).to_owned();
                if presenting || self.api.is_empty() {
                    self.api.clone_from(&name);
                }
                Message::RegisterApi {
                    name,
                    presenting,
                    supported,
                    support_message: reason,
                }
            }
            FromTarget::Copy { id, size } => {
                let path = self.copies.get(&id).cloned();
                let path = path.ok_or_else(|| invalid("a file that was not asked for"))?;
                let unwritten = |error| invalid(format!("the copy to {} failed: {error}", path.display()));
                download(stream, size, &path, progress).map_err(unwritten)?;
                Message::CaptureCopied { id, path }
            }
            FromTarget::NewChild { pid, ident } => Message::NewChild {
                pid,
                ident: ident as u16,
            },
            FromTarget::Progress(fraction) => Message::CaptureProgress(fraction),
            FromTarget::WindowCount(count) => Message::CapturableWindowCount(count),
            FromTarget::RequestShow => Message::RequestShow,
        })
    }
}

/// The file gets its name only when it is whole, so a broken copy replaces nothing.
fn download(mut stream: &TcpStream, size: u64, path: &Path, progress: &mut dyn FnMut(f32)) -> io::Result<()> {
    let mut output = Destination::claim(path)
        .and_then(|destination| destination.begin())
        .map_err(io::Error::other)?;
    let mut buffer = vec![0; 1 << 20];
    let mut done = 0;
    while done < size {
        progress(done as f32 / size as f32);
        let piece = &mut buffer[..(size - done).min(1 << 20) as usize];
        stream.read_exact(piece)?;
        output.write_all(piece)?;
        done += piece.len() as u64;
    }
    stream.read_exact(&mut buffer[..padding(size).len()])?;
    progress(1.0);
    output.commit().map(drop).map_err(io::Error::other)
}
