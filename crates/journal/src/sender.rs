//! The layer's end.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, PoisonError};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::thread::futex;

use crate::message::fixed_part;
use crate::protocol::{read_reply, trusted_peer};
use crate::ring::{CAPACITY, Ring};
use crate::{Answer, Kind, Origin, Question, Settings, Switches};

/// How often a sender that waits for room looks whether the recorder has died.
const PATIENCE: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 100_000_000,
};

pub struct Sender {
    ring: Ring,
    socket: UnixStream,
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
    pub fn connect(name: &str) -> io::Result<(Self, Settings)> {
        let socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
        trusted_peer(&socket)?;
        let ring = Ring::map(receive_descriptor(&socket)?)?;
        let settings = read_reply(&socket)?;
        let (written, sole_thread, conversation) = Default::default();
        Ok((
            Self {
                ring,
                socket,
                written,
                sole_thread,
                conversation,
            },
            settings,
        ))
    }

    pub fn switches(&self) -> &Switches {
        &self.ring.header().switches
    }

    /// Sends a message whose body is `head` and then each of `tail`. It waits while the ring is full, and fails
    /// only if the recorder has gone or the message is too large.
    pub fn send(&self, kind: Kind, origin: &Origin, head: &[u8], tail: &[&[u8]]) -> io::Result<()> {
        let fixed = fixed_part(
            kind,
            origin,
            head.len() + tail.iter().map(|part| part.len()).sum::<usize>(),
        )?;
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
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
        let place = || {
            self.ring
                .span(self.ring.header().sender.position.load(Relaxed).wrapping_add(LEAD), 0)
                .0
        };
        (self.sole_thread.load(Relaxed) == thread).then(|| NextPlace(place().addr()))
    }

    pub fn ask(&self, origin: &Origin, question: &Question) -> io::Result<Answer> {
        let _turn = self.conversation.lock().unwrap_or_else(PoisonError::into_inner);
        self.send(Kind::Question, origin, &serde_json::to_vec(question)?, &[])?;
        read_reply(&self.socket)
    }

    /// Tells the recorder that the process is ending by its own will.
    pub fn mark_exit(&self) {
        self.ring.header().has_exited.store(true, SeqCst);
    }

    /// The socket, which a forked child closes so that the recorder sees its parent's end.
    pub fn descriptor(&self) -> RawFd {
        self.socket.as_raw_fd()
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
            // A full socket already holds wake-ups, and a closed one is noticed when the ring fills.
            net::send(&self.socket, &[0], SendFlags::NOSIGNAL | SendFlags::DONTWAIT).ok();
        }
    }

    #[cold]
    fn wait_for_room(&self, written: u64) -> io::Result<()> {
        self.publish(written, true);
        let is_waiting = &self.ring.header().sender.is_waiting;
        is_waiting.store(1, SeqCst);
        let is_full = self.backlog(written) == CAPACITY;
        let was_woken = !is_full || futex::wait(is_waiting, futex::Flags::empty(), 1, Some(&PATIENCE)).is_ok();
        is_waiting.store(0, Relaxed);
        let mut socket = [PollFd::new(&self.socket, PollFlags::RDHUP)];
        if !was_woken && poll(&mut socket, Some(&Timespec::default())).is_ok_and(|ready| ready > 0) {
            return Err(io::Error::new(io::ErrorKind::BrokenPipe, "the recorder has gone"));
        }
        Ok(())
    }
}

fn receive_descriptor(socket: &UnixStream) -> io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    rustix::io::retry_on_intr(|| {
        net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut [0])],
            &mut ancillary,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let descriptor = ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    descriptor.ok_or_else(|| {
        io::Error::new(
            io::ErrorKind::ConnectionAborted,
            "the recorder does not want this process",
        )
    })
}
