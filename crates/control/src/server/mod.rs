//! The target's end of target control. It runs on a thread of its own, outside the program, and never blocks on a
//! peer.

mod client;
mod link;

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, TcpListener};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use self::client::Client;
use self::link::Link;
use crate::packets::{FromClient, FromTarget, VERSION, VERSIONS};
use crate::{ControlError, Target, ports};

/// A newcomer beyond these pushes out the one that has been silent longest.
const MAX_NEWCOMERS: usize = 32;
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// Once the program has ended, the client has this long to take what is left to send.
const FAREWELL_LIMIT: Duration = Duration::from_secs(2);
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 500_000_000,
};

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
            let serving = Serving {
                target: target.clone(),
                listener,
                newcomers: VecDeque::new(),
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

struct Serving {
    target: Target,
    listener: TcpListener,
    /// Connections that have not sent their handshake, with the time of their arrival.
    newcomers: VecDeque<(Link, Instant)>,
    client: Option<Client>,
}

impl Serving {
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
            self.greet();
            let is_sending = self.client.as_ref().is_some_and(|client| client.link.is_sending());
            if ended.is_some_and(|ended| !is_sending || ended.elapsed() > FAREWELL_LIMIT) {
                return;
            }
        }
    }

    fn wait(&self) {
        let mut files = vec![
            PollFd::new(self.target.news(), PollFlags::IN),
            PollFd::new(&self.listener, PollFlags::IN),
        ];
        let links = self
            .newcomers
            .iter()
            .map(|(link, _)| link)
            .chain(self.client.iter().map(|client| &client.link));
        files.extend(links.map(Link::interest));
        // After an interruption, or with no news to clear, the loop merely runs once more.
        poll(&mut files, Some(&TICK)).ok();
        rustix::io::read(self.target.news(), &mut [0; 8]).ok();
    }

    fn serve_client(&mut self) {
        if self
            .client
            .take_if(|client| client.serve(&self.target).is_err())
            .is_some()
        {
            self.target.state().status.client = None;
        }
    }

    fn accept(&mut self) {
        let streams = self.listener.incoming().map_while(Result::ok).take(MAX_NEWCOMERS / 2);
        self.newcomers
            .extend(streams.filter_map(|stream| Some((Link::new(stream).ok()?, Instant::now()))));
        self.newcomers
            .drain(..self.newcomers.len().saturating_sub(MAX_NEWCOMERS));
    }

    fn greet(&mut self) {
        for (mut link, arrival) in std::mem::take(&mut self.newcomers) {
            match link.receive() {
                Ok(None) if arrival.elapsed() < HANDSHAKE_LIMIT => self.newcomers.push_back((link, arrival)),
                Ok(Some(FromClient::Handshake { version, name, force }))
                    if VERSIONS.contains(&version) && !name.is_empty() && ports::is_allowed(link.stream()) =>
                {
                    // A peer that cannot take the answer has gone.
                    self.admit(link, version, name, force).ok();
                }
                _ => {}
            }
        }
    }

    fn admit(&mut self, mut link: Link, version: u32, name: String, force: bool) -> io::Result<()> {
        self.serve_client();
        let status = self.target.status();
        if let Some(client) = status.client.filter(|_| !force) {
            link.send(
                &FromTarget::Busy {
                    version: VERSION,
                    name: status.name,
                    client,
                }
                .encode(version),
            );
            return link.flush();
        }
        link.send(
            &FromTarget::Handshake {
                version: VERSION,
                name: status.name,
                pid: status.pid,
            }
            .encode(version),
        );
        self.target.state().status.client = Some(name);
        self.client = Some(Client::new(link, version));
        self.serve_client();
        Ok(())
    }
}
