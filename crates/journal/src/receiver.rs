//! The recorder's end.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use vkreel_control::local::write_line;
use vkreel_platform::local_socket::{LocalListener, LocalStream};
use vkreel_platform::memory::MemoryHandle;
use vkreel_platform::waiting::{self, Event};

use crate::message::MAX_MESSAGE_SIZE;
use crate::ring::{CAPACITY, Ring, WAKING_BACKLOG};
use crate::{Answer, Message, Settings, Switches};

/// The buffer keeps this much of the room that a large message made it take.
const KEPT_BUFFER_SIZE: usize = 16 << 20;
/// Waking the recorder costs the program a system call and an interrupt. So after each [`WAKING_BACKLOG`] of bytes, it
/// takes this many short naps, which only a ring that is half full cuts short.
const SHORT_NAPS: u32 = 8;
const SHORT_NAP: Duration = Duration::from_millis(1);

/// Takes the connections of layers.
pub struct Listener(LocalListener);

impl Listener {
    /// `name` is the value for [`RECORDER_VARIABLE`](crate::RECORDER_VARIABLE).
    pub fn bind(name: &str) -> io::Result<Self> {
        LocalListener::bind(name).map(Self)
    }

    /// The next process of this user that connects within the limit.
    pub fn accept(&self, limit: Duration) -> io::Result<Option<Receiver>> {
        let Some((socket, pid)) = self.0.accept(limit)? else {
            return Ok(None);
        };
        let (ring, memory) = Ring::create()?;
        Ok(Some(Receiver {
            ring: Arc::new(ring),
            memory: Some(memory),
            socket,
            pid,
            read: 0,
            short_naps: 0,
            buffer: Vec::new(),
            is_buffer_spent: false,
            is_closed: false,
        }))
    }

    /// A process has connected.
    pub fn connection(&self) -> Event<'_> {
        self.0.connection()
    }
}

/// What [`Receiver::receive`] has found.
pub enum Received<'a> {
    Message(Message<'a>),
    /// No whole message has come yet.
    Nothing,
    /// The process has ended or become another program, and all its messages have been received.
    End,
}

/// The journal of one process, which waits for [`Receiver::start`]. Dropping this lets it run on uncaptured.
pub struct Receiver {
    ring: Arc<Ring>,
    /// Until it has been sent.
    memory: Option<MemoryHandle>,
    socket: LocalStream,
    pid: u32,
    read: u64,
    /// How many are left.
    short_naps: u32,
    /// The current message or its start. Being a copy, it cannot change while it is checked and used.
    buffer: Vec<u8>,
    is_buffer_spent: bool,
    is_closed: bool,
}

/// A journal's switches, for any thread.
pub struct SharedSwitches(Arc<Ring>);

impl std::ops::Deref for SharedSwitches {
    type Target = Switches;

    fn deref(&self) -> &Switches {
        &self.0.header().switches
    }
}

impl Receiver {
    /// That of the process which sends the journal.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// What the recorder may change while this process runs.
    pub fn switches(&self) -> SharedSwitches {
        SharedSwitches(self.ring.clone())
    }

    /// Whether the process has begun to exit by its own will.
    pub fn has_exited(&self) -> bool {
        self.ring.header().has_exited.load(SeqCst)
    }

    /// Lets the process go on, under these settings.
    pub fn start(&mut self, settings: &Settings) -> io::Result<()> {
        let memory = self.memory.take();
        let memory = memory.ok_or_else(|| io::Error::other("the journal has been started before"))?;
        self.socket.send_memory(&memory)?;
        write_line(&self.socket, settings)
    }

    /// Answers the last question. A process that has died since is noticed by [`Receiver::receive`].
    pub fn answer(&self, answer: &Answer) {
        write_line(&self.socket, answer).ok();
    }

    /// Gives the next message, and sleeps for at most `limit` if there is none.
    pub fn receive(&mut self, limit: Duration) -> io::Result<Received<'_>> {
        if std::mem::take(&mut self.is_buffer_spent) {
            self.buffer.clear();
            self.buffer.shrink_to(KEPT_BUFFER_SIZE);
        }
        if !self.fill()? {
            if self.is_closed {
                return Ok(Received::End);
            }
            self.sleep(limit);
            if !self.fill()? {
                return Ok(Received::Nothing);
            }
        }
        self.is_buffer_spent = true;
        Message::parse(&mut self.buffer[4..])
            .map(Received::Message)
            .map_err(io::Error::other)
    }

    /// Returns whether the buffer holds a whole message.
    fn fill(&mut self) -> io::Result<bool> {
        self.fill_to(4);
        let Some(length) = self.buffer.first_chunk() else {
            return Ok(false);
        };
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_MESSAGE_SIZE {
            return Err(io::Error::other("the program has overwritten the journal"));
        }
        self.fill_to(4 + length);
        let header = self.ring.header();
        header.receiver.position.store(self.read, SeqCst);
        // A sender that was woken for every message would spend its time going back to sleep.
        let is_waiting = &header.sender.is_waiting;
        if is_waiting.load(SeqCst) != 0 && self.unread() <= CAPACITY / 2 {
            is_waiting.store(0, SeqCst);
            waiting::wake(is_waiting)?;
        }
        Ok(self.buffer.len() == 4 + length)
    }

    fn fill_to(&mut self, size: usize) {
        while let wanted @ 1.. = self.unread().min(size.saturating_sub(self.buffer.len()) as u64) {
            let (place, length) = self.ring.span(self.read, wanted);
            // SAFETY: The span is inside the ring, and the sender leaves it alone until it has been read.
            let bytes = unsafe { std::slice::from_raw_parts(place, length) };
            self.buffer.extend_from_slice(bytes);
            if self.read % WAKING_BACKLOG + length as u64 >= WAKING_BACKLOG {
                self.short_naps = SHORT_NAPS;
            }
            self.read += length as u64;
        }
    }

    fn unread(&self) -> u64 {
        let written = self.ring.header().sender.position.load(SeqCst);
        written.wrapping_sub(self.read).min(CAPACITY)
    }

    fn sleep(&mut self, limit: Duration) {
        let is_waiting = &self.ring.header().receiver.is_waiting;
        let (limit, backlog) = if self.short_naps > 0 {
            (limit.min(SHORT_NAP), CAPACITY / 2)
        } else {
            (limit, WAKING_BACKLOG)
        };
        self.short_naps = self.short_naps.saturating_sub(1);
        is_waiting.store(backlog as u32, SeqCst);
        self.is_closed = self.unread() == 0 && !self.socket.sleep(limit);
        is_waiting.store(0, Relaxed);
    }
}
