//! The target's end of target control. It runs on a thread of its own, outside the program, and never blocks on a
//! peer.

mod client;
mod connection;

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, TcpListener};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use vkreel_platform::tcp;
use vkreel_platform::waiting::{Event, wait_for_any};

use self::client::Client;
use self::connection::NonBlockingConnection;
use crate::packets::{FromClient, FromTarget, VERSION, VERSIONS};
use crate::{ControlError, Target};

/// One more connection without a handshake pushes out the one that has been silent longest.
const MAX_PENDING: usize = 32;
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// Once the program has ended, the client has this long to take what is left to send.
const FLUSH_LIMIT: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(500);

/// Serves one target until it is dropped, which ends the target.
pub struct Server {
    target: Target,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Listens on the first of `ports` that is free, or else on any free port. That is the target's ident.
    pub fn start(target: Target, address: IpAddr, ports: &[u16]) -> Result<Self, ControlError> {
        let start = || {
            let listener = ports.iter().find_map(|port| TcpListener::bind((address, *port)).ok());
            let listener = listener.map_or_else(|| TcpListener::bind((address, 0)), Ok)?;
            listener.set_nonblocking(true)?;
            target.state().status.ident = listener.local_addr()?.port();
            let serving = ServerThread {
                target: target.clone(),
                listener,
                pending: VecDeque::new(),
                client: None,
            };
            std::thread::Builder::new()
                .name("target control".to_owned())
                .spawn(|| serving.run())
        };
        let thread = start().map_err(|cause| ControlError::Listen {
            address: address.to_string(),
            cause,
        })?;
        Ok(Self {
            target,
            thread: Some(thread),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.target.end();
        self.thread.take().map(JoinHandle::join);
    }
}

struct ServerThread {
    target: Target,
    listener: TcpListener,
    /// Connections that have not sent their handshake, with the time of their arrival.
    pending: VecDeque<(NonBlockingConnection, Instant)>,
    client: Option<Client>,
}

impl ServerThread {
    fn run(mut self) {
        let mut ended = None;
        loop {
            self.wait();
            if self.target.has_ended() {
                ended.get_or_insert_with(Instant::now);
            }
            // The client goes first, so that one which has hung up does not make the target look busy.
            self.serve_client();
            self.accept();
            self.read_handshakes();
            let is_sending = self
                .client
                .as_ref()
                .is_some_and(|client| client.connection.is_sending());
            if ended.is_some_and(|ended| !is_sending || ended.elapsed() > FLUSH_LIMIT) {
                return;
            }
        }
    }

    fn wait(&self) {
        let mut events = vec![self.target.news().event(), Event::connection(&self.listener)];
        events.extend(self.pending.iter().map(|(connection, _)| connection.interest()));
        events.extend(self.client.iter().map(|client| client.connection.interest()));
        wait_for_any(events, TICK);
        self.target.news().clear();
    }

    fn serve_client(&mut self) {
        let gone = self.client.take_if(|client| client.serve(&self.target).is_err());
        if gone.is_some() {
            self.target.state().status.client = None;
        }
    }

    fn accept(&mut self) {
        let streams = self.listener.incoming().map_while(Result::ok).take(MAX_PENDING / 2);
        self.pending
            .extend(streams.filter_map(|stream| Some((NonBlockingConnection::new(stream).ok()?, Instant::now()))));
        self.pending.drain(..self.pending.len().saturating_sub(MAX_PENDING));
    }

    fn read_handshakes(&mut self) {
        for (mut connection, arrival) in std::mem::take(&mut self.pending) {
            match connection.receive() {
                Ok(None) if arrival.elapsed() < HANDSHAKE_LIMIT => self.pending.push_back((connection, arrival)),
                Ok(Some(FromClient::Handshake { version, name, force }))
                    if VERSIONS.contains(&version) && !name.is_empty() && tcp::is_peer_allowed(connection.stream()) =>
                {
                    // A peer that cannot take the answer has gone.
                    self.admit(connection, version, name, force).ok();
                }
                _ => {}
            }
        }
    }

    fn admit(
        &mut self,
        mut connection: NonBlockingConnection,
        version: u32,
        name: String,
        force: bool,
    ) -> io::Result<()> {
        self.serve_client();
        let status = self.target.status();
        if let Some(client) = status.client.filter(|_| !force) {
            let busy = FromTarget::Busy {
                version: VERSION,
                name: status.name,
                client,
            };
            connection.send(&busy.encode(version));
            return connection.flush();
        }
        let handshake = FromTarget::Handshake {
            version: VERSION,
            name: status.name,
            pid: status.pid,
        };
        connection.send(&handshake.encode(version));
        self.target.state().status.client = Some(name);
        self.client = Some(Client::new(connection, version));
        self.serve_client();
        Ok(())
    }
}
