//! The layer's end.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, PoisonError};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::thread::futex;

use crate::message::fixed_part;
use crate::protocol::{read_reply, trusted_peer};
use crate::ring::{CAPACITY, Ring};
use crate::{Answer, Kind, Origin, Question, Settings, Switches};

/// Below this many unread bytes the recorder is left to wake by its timer, which spares the program a system call.
const WAKING_BACKLOG: u64 = CAPACITY / 8;
/// How often a sender that waits for room looks whether the recorder has died.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

pub struct Sender {
    ring: Ring,
    socket: UnixStream,
    /// The position up to which bytes are written. Holding it is what puts all threads' messages in one order.
    written: Mutex<u64>,
    /// Held from a question to its answer.
    conversation: Mutex<()>,
}

impl Sender {
    pub fn connect(name: &str) -> io::Result<(Self, Settings)> {
        let socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
        trusted_peer(&socket)?;
        let ring = Ring::map(receive_descriptor(&socket)?)?;
        let settings = read_reply(&socket)?;
        Ok((Self { ring, socket, written: Mutex::new(0), conversation: Mutex::new(()) }, settings))
    }

    pub fn switches(&self) -> &Switches {
        &self.ring.header().switches
    }

    /// Sends a message whose body is `head` and then each of `tail`. It waits while the ring is full, and fails
    /// only if the recorder has gone or the message is too large.
    pub fn send(&self, kind: Kind, origin: &Origin, head: &[u8], tail: &[&[u8]]) -> io::Result<()> {
        let fixed = fixed_part(kind, origin, head.len() + tail.iter().map(|part| part.len()).sum::<usize>())?;
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        for part in [&fixed[..], origin.stack, head].iter().chain(tail) {
            self.write(&mut written, part)?;
        }
        self.publish(*written, kind == Kind::Question);
        Ok(())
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
        written.wrapping_sub(self.ring.header().receiver.position.load(SeqCst)).min(CAPACITY)
    }

    fn publish(&self, written: u64, is_urgent: bool) {
        let header = self.ring.header();
        header.sender.position.store(written, SeqCst);
        if (is_urgent || self.backlog(written) >= WAKING_BACKLOG) && header.receiver.is_waiting.swap(0, SeqCst) != 0 {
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
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::CMSG_CLOEXEC)
    })?;
    let descriptor = ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    descriptor
        .ok_or_else(|| io::Error::new(io::ErrorKind::ConnectionAborted, "the recorder does not want this process"))
}
