//! Waiting for sockets, processes and other threads.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::thread::futex;

/// Something that a thread can wait for.
pub struct Event<'a>(PollFd<'a>);

impl<'a> Event<'a> {
    pub(super) fn new(source: &'a impl AsFd, flags: PollFlags) -> Self {
        Self(PollFd::new(source, flags))
    }

    /// Bytes have arrived, or the peer has gone.
    pub fn readable(stream: &'a TcpStream) -> Self {
        Self::new(stream, PollFlags::IN)
    }

    /// The socket takes more bytes.
    pub fn writable(stream: &'a TcpStream) -> Self {
        Self::new(stream, PollFlags::OUT)
    }

    /// A connection can be accepted.
    pub fn connection(listener: &'a TcpListener) -> Self {
        Self::new(listener, PollFlags::IN)
    }

    /// Whether it has happened within the limit. A signal may end the wait early.
    pub fn wait(self, limit: Duration) -> bool {
        poll(&mut [self.0], limit.try_into().ok().as_ref()) == Ok(1)
    }
}

/// Returns once one of the events has happened, the limit has passed, or a signal has come.
pub fn wait_for_any<'a>(events: impl IntoIterator<Item = Event<'a>>, limit: Duration) {
    let mut events: Vec<_> = events.into_iter().map(|event| event.0).collect();
    poll(&mut events, limit.try_into().ok().as_ref()).ok();
}

/// An event that any thread can make happen.
pub struct Notification(OwnedFd);

impl Notification {
    /// One that is not raised.
    pub fn new() -> io::Result<Self> {
        Ok(Self(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?))
    }

    /// The event has happened from now until [`Notification::clear`].
    pub fn raise(&self) {
        // The write fails only if the counter is full, and then it is raised already.
        rustix::io::write(&self.0, &1u64.to_ne_bytes()).ok();
    }

    /// Takes back every raise so far. It does not wait.
    pub fn clear(&self) {
        rustix::io::read(&self.0, &mut [0; 8]).ok();
    }

    /// It has been raised since it was last cleared.
    pub fn event(&self) -> Event<'_> {
        Event::new(&self.0, PollFlags::IN)
    }
}

/// Sleeps if a word, which may be in memory that another process shares, has this value. Says whether [`wake`] came.
pub fn sleep_while(word: &AtomicU32, value: u32, limit: Duration) -> bool {
    futex::wait(word, futex::Flags::empty(), value, limit.try_into().ok().as_ref()).is_ok()
}

/// Ends one [`sleep_while`] on the word.
#[inline]
pub fn wake(word: &AtomicU32) -> io::Result<()> {
    Ok(futex::wake(word, futex::Flags::empty(), 1).map(drop)?)
}
