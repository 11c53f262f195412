//! The layer's end.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use vkreel_control::local::read_line;
use vkreel_platform::local_socket::LocalStream;
use vkreel_platform::{lock, waiting};

use crate::message::fixed_part;
use crate::ring::{CAPACITY, Ring};
use crate::{Answer, Kind, Origin, Question, Settings, Switches};

/// How often a sender that waits for room looks whether the recorder has died.
const PATIENCE: Duration = Duration::from_millis(100);

/// The journal of this process, which all its threads share.
pub struct Sender {
    ring: Ring,
    socket: LocalStream,
    /// Holding it is what puts all threads' messages in one order.
    written: Mutex<Written>,
    /// The thread that sent both of the last two messages, or 0.
    sole_thread: AtomicU32,
    /// Held from a question to its answer.
    conversation: Mutex<()>,
}

#[derive(Default)]
struct Written {
    position: u64,
    last_thread: u32,
}

/// Where a thread's next message is likely to go. The recorder's core had those cache lines last, and a copy that has
/// to fetch them costs more than encoding the commands did.
#[derive(Clone, Copy)]
pub struct NextPlace(usize);

impl NextPlace {
    /// Has the processor fetch the line at this offset into the message, while the thread does other work.
    #[inline(always)]
    pub fn prefetch(self, offset: usize) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: A prefetch changes no memory and never faults.
        unsafe {
            std::arch::asm!("prefetchw [{} + {}]", in(reg) self.0, in(reg) offset, options(nostack, preserves_flags, readonly));
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = (self.0, offset);
    }
}

impl Sender {
    /// Waits until the recorder of this name has started the journal, or refused this process.
    pub fn connect(name: &str) -> io::Result<(Self, Settings)> {
        let socket = LocalStream::connect(name)?;
        let memory = socket.receive_memory()?.ok_or(io::ErrorKind::ConnectionAborted)?;
        let settings = read_line(&socket)?;
        let sender = Self {
            ring: Ring::open(&memory)?,
            socket,
            written: Mutex::default(),
            sole_thread: AtomicU32::new(0),
            conversation: Mutex::default(),
        };
        Ok((sender, settings))
    }

    /// The recorder may change them at any time.
    pub fn switches(&self) -> &Switches {
        &self.ring.header().switches
    }

    /// Sends a message whose body is `head` and then each of `tail`. It waits while the ring is full, and fails
    /// only if the recorder has gone or the message is too large.
    pub fn send(&self, kind: Kind, origin: &Origin, head: &[u8], tail: &[&[u8]]) -> io::Result<()> {
        let body_size = head.len() + tail.iter().map(|part| part.len()).sum::<usize>();
        let fixed = fixed_part(kind, origin, body_size)?;
        let mut written = lock(&self.written);
        for part in [&fixed[..], origin.stack, head].iter().chain(tail) {
            self.write(&mut written.position, part)?;
        }
        let is_repeat = std::mem::replace(&mut written.last_thread, origin.thread) == origin.thread;
        self.sole_thread
            .store(if is_repeat { origin.thread } else { 0 }, Relaxed);
        self.publish(written.position, kind == Kind::Question);
        Ok(())
    }

    /// `None` while other threads send too, from which a prefetch would take the lines away.
    pub fn next_place(&self, thread: u32) -> Option<NextPlace> {
        /// Past the message's head, and a line ahead of the commands.
        const LEAD: u64 = 64;
        let position = || self.ring.header().sender.position.load(Relaxed).wrapping_add(LEAD);
        (self.sole_thread.load(Relaxed) == thread).then(|| NextPlace(self.ring.span(position(), 0).0.addr()))
    }

    /// Waits for the answer. Threads ask one at a time.
    pub fn ask(&self, origin: &Origin, question: &Question) -> io::Result<Answer> {
        let _turn = lock(&self.conversation);
        self.send(Kind::Question, origin, &serde_json::to_vec(question)?, &[])?;
        read_line(&self.socket)
    }

    /// Tells the recorder that the process is ending by its own will.
    pub fn mark_exit(&self) {
        self.ring.header().has_exited.store(true, SeqCst);
    }

    /// Lets go of a fork's copy of the socket, so that the recorder sees the end of the fork's parent.
    ///
    /// # Safety
    /// This process neither uses nor drops the sender afterwards.
    pub unsafe fn close_in_fork(&self) {
        // SAFETY: The caller vouches for it.
        unsafe { self.socket.close_in_fork() }
    }

    fn write(&self, written: &mut u64, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let room = CAPACITY - self.backlog(*written);
            if room == 0 {
                self.wait_for_room(*written)?;
                continue;
            }
            let (place, length) = self.ring.span(*written, room.min(bytes.len() as u64));
            // SAFETY: The span is inside the ring, and the recorder has finished with it.
            unsafe { place.copy_from_nonoverlapping(bytes.as_ptr(), length) };
            *written += length as u64;
            bytes = &bytes[length..];
        }
        Ok(())
    }

    fn backlog(&self, written: u64) -> u64 {
        written
            .wrapping_sub(self.ring.header().receiver.position.load(SeqCst))
            .min(CAPACITY)
    }

    fn publish(&self, written: u64, is_urgent: bool) {
        let header = self.ring.header();
        header.sender.position.store(written, SeqCst);
        let is_waiting = &header.receiver.is_waiting;
        let is_due = |wanted: u32| wanted != 0 && (is_urgent || self.backlog(written) >= wanted.into());
        if is_due(is_waiting.load(SeqCst)) && is_waiting.swap(0, SeqCst) != 0 {
            self.socket.wake_peer();
        }
    }

    #[cold]
    fn wait_for_room(&self, written: u64) -> io::Result<()> {
        self.publish(written, true);
        let is_waiting = &self.ring.header().sender.is_waiting;
        is_waiting.store(1, SeqCst);
        let is_full = self.backlog(written) == CAPACITY;
        let was_woken = !is_full || waiting::sleep_while(is_waiting, 1, PATIENCE);
        is_waiting.store(0, Relaxed);
        if !was_woken && self.socket.has_peer_gone() {
            return Err(io::Error::new(io::ErrorKind::BrokenPipe, "the recorder has gone"));
        }
        Ok(())
    }
}
