//! Connections between this user's processes on this machine. Their names are no files, so a kill leaves nothing.

use std::io::{self, ErrorKind, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};

use super::memory::MemoryHandle;
use super::waiting::Event;

/// Takes the connections to one name.
pub struct LocalListener(UnixListener);

impl LocalListener {
    /// It fails if the name is taken. The name is free again when this is dropped.
    pub fn bind(name: &str) -> io::Result<Self> {
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?).map(Self)
    }

    /// A process has connected.
    pub fn connection(&self) -> Event<'_> {
        Event::new(&self.0, PollFlags::IN)
    }

    /// The next process that connects within the limit, with its pid, unless it is another user's.
    pub fn accept(&self, limit: Duration) -> io::Result<Option<(LocalStream, u32)>> {
        if !self.connection().wait(limit) {
            return Ok(None);
        }
        let stream = LocalStream(self.0.accept()?.0);
        Ok(stream.trusted_peer().ok().map(|pid| (stream, pid)))
    }
}

/// One end of a connection. Writing to one whose peer has gone is an error, and never a signal.
pub struct LocalStream(UnixStream);

impl LocalStream {
    /// It fails if the listener is another user's.
    pub fn connect(name: &str) -> io::Result<Self> {
        let stream = Self(UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?);
        stream.trusted_peer().map(|_| stream)
    }

    /// Starts a process that gets the other end from [`LocalStream::to_parent`], in place of a standard input.
    pub fn to_child(mut command: Command) -> io::Result<(Self, Child)> {
        let (ours, theirs) = UnixStream::pair()?;
        Ok((Self(ours), command.stdin(OwnedFd::from(theirs)).spawn()?))
    }

    /// It fails in a process that [`LocalStream::to_child`] has not started.
    pub fn to_parent() -> io::Result<Self> {
        let stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        stream.local_addr().map(|_| Self(stream))
    }

    /// Anyone can reach an abstract socket, so each side refuses other users.
    fn trusted_peer(&self) -> io::Result<u32> {
        let peer = net::sockopt::socket_peercred(&self.0)?;
        if peer.uid != rustix::process::geteuid() {
            let cause = "the other end belongs to another user";
            return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
        }
        Ok(peer.pid.as_raw_nonzero().get() as u32)
    }

    /// From now on a read or a write that waits longer fails.
    pub fn set_time_limit(&self, limit: Duration) -> io::Result<()> {
        self.0.set_read_timeout(Some(limit))?;
        self.0.set_write_timeout(Some(limit))
    }

    /// The peer must call [`LocalStream::receive_memory`] at this place in the stream.
    pub fn send_memory(&self, memory: &MemoryHandle) -> io::Result<()> {
        let descriptors = [memory.0.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
        net::sendmsg(&self.0, &[IoSlice::new(&[0])], &mut ancillary, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    /// `None` if the peer has gone without sending any.
    pub fn receive_memory(&self) -> io::Result<Option<MemoryHandle>> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        rustix::io::retry_on_intr(|| net::recvmsg(&self.0, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, flags))?;
        Ok(ancillary.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next().map(MemoryHandle),
            _ => None,
        }))
    }

    /// Ends the peer's [`LocalStream::sleep`], or its next one. It never waits. The peer must read nothing else.
    #[inline]
    pub fn wake_peer(&self) {
        // A full socket already holds wake-ups, and a closed one has nobody to wake.
        net::send(&self.0, &[0], SendFlags::NOSIGNAL | SendFlags::DONTWAIT).ok();
    }

    /// Waits for [`LocalStream::wake_peer`], for at most the limit. Says whether the peer may still be there.
    pub fn sleep(&self, limit: Duration) -> bool {
        let receive = || net::recv(&self.0, &mut [0u8; 64], RecvFlags::DONTWAIT);
        !(Event::new(&self.0, PollFlags::IN).wait(limit) && matches!(receive(), Ok((0, _)) | Err(Errno::CONNRESET)))
    }

    /// Whether the other end has closed, even if bytes are left to read. It does not wait.
    pub fn has_peer_gone(&self) -> bool {
        Event::new(&self.0, PollFlags::RDHUP).wait(Duration::ZERO)
    }

    /// Ends the connection for every thread and fork that has it.
    pub fn shut_down(&self) {
        self.0.shutdown(std::net::Shutdown::Both).ok();
    }

    /// Lets go of a fork's copy, so that the peer sees the end of the fork's parent.
    ///
    /// # Safety
    /// This process neither uses nor drops the stream afterwards.
    pub unsafe fn close_in_fork(&self) {
        // SAFETY: The caller vouches for it.
        unsafe { libc::close(self.0.as_raw_fd()) };
    }
}

impl Read for &LocalStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0).read(buffer)
    }
}

impl Write for &LocalStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(net::send(&self.0, bytes, SendFlags::NOSIGNAL)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
