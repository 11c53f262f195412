//! The fields of a packet. Packets carry no length, and are padded to a multiple of 64 bytes.

use std::io::{self, ErrorKind, Read};

const ALIGNMENT: u64 = 64;
/// Names and paths are far shorter.
const MAX_TEXT: u32 = 16 << 10;

pub(crate) fn invalid(what: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, what.into())
}

/// The zeros that follow `length` bytes.
pub(crate) fn padding(length: u64) -> &'static [u8] {
    &[0; ALIGNMENT as usize][..(length.wrapping_neg() % ALIGNMENT) as usize]
}

pub(crate) struct PacketWriter(Vec<u8>);

impl PacketWriter {
    pub fn new(kind: u32) -> Self {
        Self(Vec::new()).u32(kind).u32(0)
    }

    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn bool(self, value: bool) -> Self {
        self.bytes(&[value.into()])
    }

    pub fn u32(self, value: u32) -> Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn u64(self, value: u64) -> Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn text(self, text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_TEXT as usize)];
        self.u32(text.len() as u32).bytes(text.as_bytes())
    }

    pub fn blob(self, bytes: &[u8]) -> Self {
        Self(self.u64(bytes.len() as u64).finish()).bytes(bytes)
    }

    /// Adds fields that not every version has.
    pub fn when(self, is_present: bool, add: impl FnOnce(Self) -> Self) -> Self {
        if is_present { add(self) } else { self }
    }

    pub fn finish(self) -> Vec<u8> {
        let length = self.0.len() as u64;
        self.bytes(padding(length)).0
    }
}

/// Reads one packet. An input that ends too soon gives `UnexpectedEof`.
pub(crate) struct PacketReader<R> {
    input: R,
    offset: u64,
}

impl<R: Read> PacketReader<R> {
    /// Also gives the packet's type.
    pub fn start(input: R) -> io::Result<(Self, u32)> {
        let mut packet = Self { input, offset: 0 };
        let kind = packet.u32()?;
        let _length = packet.u32()?;
        Ok((packet, kind))
    }

    fn fill<T: AsMut<[u8]>>(&mut self, mut bytes: T) -> io::Result<T> {
        self.input.read_exact(bytes.as_mut())?;
        self.offset += bytes.as_mut().len() as u64;
        Ok(bytes)
    }

    pub fn bool(&mut self) -> io::Result<bool> {
        Ok(self.fill([0])? != [0])
    }

    pub fn u32(&mut self) -> io::Result<u32> {
        self.fill([0; 4]).map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> io::Result<u64> {
        self.fill([0; 8]).map(u64::from_le_bytes)
    }

    pub fn text(&mut self) -> io::Result<String> {
        match self.u32()? {
            length @ ..=MAX_TEXT => Ok(String::from_utf8_lossy(&self.fill(vec![0; length as usize])?).into_owned()),
            length => Err(invalid(format!("a text of {length} bytes"))),
        }
    }

    pub fn blob(&mut self, limit: u64) -> io::Result<Vec<u8>> {
        let length = self.u64()?;
        if length > limit {
            return Err(invalid(format!("a picture of {length} bytes")));
        }
        self.align()?;
        self.fill(vec![0; length as usize])
    }

    pub fn align(&mut self) -> io::Result<()> {
        self.fill(padding(self.offset).to_vec()).map(drop)
    }
}
