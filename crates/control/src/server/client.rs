//! The connected client: what it asks for, and what it has been told.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use super::connection::NonBlockingConnection;
use crate::Target;
use crate::packets::{FromClient, FromTarget, VULKAN};
use crate::target::State;
use crate::wire::invalid;

const PING_INTERVAL: Duration = Duration::from_secs(1);
/// After this many requests, other connections get their turn.
const REQUESTS_IN_A_ROW: usize = 64;

/// Packets are made from the difference between the target's state and this, so none is ever queued.
pub(super) struct Client {
    pub connection: NonBlockingConnection,
    version: u32,
    presenting: Option<bool>,
    captures: usize,
    children: usize,
    windows: usize,
    progress: Option<f32>,
    last_ping: Instant,
}

impl Client {
    pub fn new(connection: NonBlockingConnection, version: u32) -> Self {
        Self {
            connection,
            version,
            presenting: None,
            captures: 0,
            children: 0,
            windows: 0,
            progress: None,
            last_ping: Instant::now(),
        }
    }

    /// An error ends the connection.
    pub fn serve(&mut self, target: &Target) -> io::Result<()> {
        let mut requests = 0;
        loop {
            self.connection.flush()?;
            if self.connection.is_sending() || requests == REQUESTS_IN_A_ROW {
                return Ok(());
            }
            // Requests come before news, since a client may send one and hang up without reading.
            if let Some(request) = self.connection.receive()? {
                requests += 1;
                self.obey(request, target)?;
            } else if let Some(news) = self.news(&mut target.state()) {
                self.connection.send(&news.encode(self.version));
            } else {
                return Ok(());
            }
        }
    }

    fn obey(&mut self, request: FromClient, target: &Target) -> io::Result<()> {
        match request {
            FromClient::Noop => {}
            FromClient::Handshake { .. } => return Err(invalid("a second handshake")),
            FromClient::Trigger { count } => target.trigger(count),
            FromClient::Queue { first, count } => target.queue(first.into(), count),
            FromClient::CycleWindow => target.cycle_window(),
            // The protocol has no answer for a capture that is unknown or gone.
            FromClient::Delete { id } => drop(target.capture(id).map(|capture| std::fs::remove_file(capture.path))),
            FromClient::Copy { id } => {
                if let Some(file) = target.capture(id).and_then(|capture| File::open(capture.path).ok()) {
                    let size = file.metadata()?.len();
                    self.connection
                        .send(&FromTarget::Copy { id, size }.encode(self.version));
                    self.connection.send_file(file, size);
                }
            }
        }
        Ok(())
    }

    fn news(&mut self, state: &mut State) -> Option<FromTarget> {
        let presenting = state.has_presented;
        Some(
            if state.status.frame.is_some() && self.presenting.replace(presenting) != Some(presenting) {
                FromTarget::ApiUse {
                    driver: VULKAN,
                    presenting,
                    supported: true,
                    reason: String::new(),
                }
            } else if self.windows != state.windows.all.len() {
                self.windows = state.windows.all.len();
                FromTarget::WindowCount(self.windows as u32)
            } else if let Some(&(pid, ident)) = state.children.get(self.children) {
                self.children += 1;
                FromTarget::NewChild {
                    pid,
                    ident: ident.into(),
                }
            } else if self.progress != state.progress {
                self.progress = state.progress;
                FromTarget::Progress(self.progress.unwrap_or(-1.0))
            } else if let Some(capture) = state.captures.get(self.captures) {
                self.captures += 1;
                FromTarget::NewCapture(capture.clone())
            } else if std::mem::take(&mut state.wants_client_shown) {
                FromTarget::RequestShow
            } else if self.last_ping.elapsed() >= PING_INTERVAL {
                self.last_ping = Instant::now();
                FromTarget::Noop
            } else {
                return None;
            },
        )
    }
}
