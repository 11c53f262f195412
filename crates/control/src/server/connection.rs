//! A connection that never blocks.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Take, Write};
use std::net::TcpStream;

use vkreel_platform::waiting::Event;

use crate::packets::FromClient;
use crate::wire::padding;

const PIECE_SIZE: u64 = 256 << 10;

pub(super) struct NonBlockingConnection {
    stream: TcpStream,
    /// Never much more than one packet, whose size is limited.
    input: Vec<u8>,
    output: Vec<u8>,
    /// What is left of a file that follows the output, and the padding that follows that.
    file: Option<(Take<File>, &'static [u8])>,
}

impl NonBlockingConnection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            input: Vec::new(),
            output: Vec::new(),
            file: None,
        })
    }

    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    pub fn is_sending(&self) -> bool {
        !self.output.is_empty() || self.file.is_some()
    }

    /// Nothing is read while something waits to be sent, so a peer that does not read cannot make work pile up.
    pub fn interest(&self) -> Event<'_> {
        match self.is_sending() {
            true => Event::writable(&self.stream),
            false => Event::readable(&self.stream),
        }
    }

    /// The next packet, if all of it has arrived.
    pub fn receive(&mut self) -> io::Result<Option<FromClient>> {
        loop {
            let mut rest = &self.input[..];
            match FromClient::read(&mut rest) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {}
                packet => {
                    self.input.drain(..self.input.len() - rest.len());
                    return packet.map(Some);
                }
            }
            // Packets are multiples of this size, so no byte of the next one is taken from the socket.
            let mut piece = [0; 64];
            match self.stream.read(&mut piece[self.input.len() % 64..]) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(length) => self.input.extend_from_slice(&piece[self.input.len() % 64..][..length]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
                Err(error) => return Err(error),
            }
        }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.output.extend_from_slice(bytes);
    }

    pub fn send_file(&mut self, file: File, size: u64) {
        self.file = Some((file.take(size), padding(size)));
    }

    /// Sends as much as the socket takes, but no more than one piece of a file.
    pub fn flush(&mut self) -> io::Result<()> {
        if let Some((file, padding)) = self.file.as_mut().filter(|_| self.output.is_empty()) {
            let length = file.take(PIECE_SIZE).read_to_end(&mut self.output)?;
            if file.limit() == 0 {
                self.output.extend_from_slice(padding);
                self.file = None;
            } else if length == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        if !self.output.is_empty() {
            match self.stream.write(&self.output) {
                Ok(length) => drop(self.output.drain(..length)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
