//! The frame around a record's body.

use std::ops::Range;
use std::sync::Arc;

use vkreel_codec::Cursor;

use crate::{Body, FormatError, Position};

const HAS_TIME: u8 = 1;
const HAS_STACK: u8 = 2;
const HAS_EVENT_ID: u8 = 4;
const HAS_SHARED: u8 = 8;
const FLAGS_OFFSET: usize = 5;
/// A reader skips an unknown kind from here up, and refuses one below.
pub(crate) const FIRST_OPTIONAL_KIND: u8 = 128;

/// Who made a record, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    /// The program's threads count from 1; 0 is vkreel itself.
    pub thread: u32,
    /// Nanoseconds since the capture began.
    pub time: Option<u64>,
    /// Return addresses, innermost first, as little-endian 64-bit numbers.
    pub stack: &'a [u8],
    /// The id that another tool gave this call's event, in an imported capture.
    pub event_id: Option<u32>,
}

/// Says that part of a body was cut out and lies in a block of its own.
#[derive(Clone, Copy)]
pub(crate) struct SharedSpan {
    pub block: u32,
    /// Where in the body the block's contents belong.
    pub at: u32,
}

/// Appends a record, and returns where its body begins.
pub(crate) fn write(out: &mut Vec<u8>, header: &Header, body: &Body) -> usize {
    let start = out.len();
    let flag = |flag, is_set: bool| if is_set { flag } else { 0 };
    let flags = flag(HAS_TIME, header.time.is_some())
        | flag(HAS_STACK, !header.stack.is_empty())
        | flag(HAS_EVENT_ID, header.event_id.is_some());
    out.extend_from_slice(&[0, 0, 0, 0, body.kind(), flags]);
    out.extend_from_slice(&header.thread.to_le_bytes());
    out.extend(header.time.iter().flat_map(|time| time.to_le_bytes()));
    if !header.stack.is_empty() {
        out.extend_from_slice(&(header.stack.len() as u32).to_le_bytes());
        out.extend_from_slice(header.stack);
    }
    out.extend(header.event_id.iter().flat_map(|id| id.to_le_bytes()));
    let body_start = out.len();
    body.write(out);
    set_length(&mut out[start..]);
    body_start
}

fn set_length(record: &mut [u8]) {
    let length = record.len() as u32 - 4;
    record[..4].copy_from_slice(&length.to_le_bytes());
}

/// Cuts `span` out of the last record of `out`, which starts at `start`, in favour of a block that holds those bytes.
pub(crate) fn share(out: &mut Vec<u8>, start: usize, body_start: usize, span: Range<usize>, block: u32) {
    let at = (span.start - body_start) as u32;
    out.drain(span);
    out.splice(body_start..body_start, [block.to_le_bytes(), at.to_le_bytes()].concat());
    out[start + FLAGS_OFFSET] |= HAS_SHARED;
    set_length(&mut out[start..]);
}

/// A record's parts, with its body still as bytes.
pub(crate) struct Parts<'a> {
    pub kind: u8,
    pub header: Header<'a>,
    pub shared: Option<SharedSpan>,
    pub body: &'a [u8],
}

/// `record` starts after the length.
pub(crate) fn split(record: &[u8]) -> Result<Parts<'_>, FormatError> {
    let mut bytes = Cursor::new(record);
    let kind = bytes.u8()?;
    let flags = bytes.u8()?;
    let thread = bytes.u32()?;
    if flags >= 2 * HAS_SHARED {
        return Err(FormatError::TooNew(format!("a record with the flags {flags:#x}")));
    }
    let has = |flag: u8| flags & flag != 0;
    let header = Header {
        thread,
        time: has(HAS_TIME).then(|| bytes.u64()).transpose()?,
        stack: if has(HAS_STACK) { bytes.sized()? } else { &[] },
        event_id: has(HAS_EVENT_ID).then(|| bytes.u32()).transpose()?,
    };
    let block = has(HAS_SHARED).then(|| bytes.u32()).transpose()?;
    let at = has(HAS_SHARED).then(|| bytes.u32()).transpose()?;
    Ok(Parts {
        kind,
        header,
        shared: block.zip(at).map(|(block, at)| SharedSpan { block, at }),
        body: bytes.rest(),
    })
}

/// A record that has been read and checked. A clone shares its bytes, and keeps the whole block alive: see
/// [`Record::detach`].
#[derive(Clone)]
pub struct Record {
    pub(crate) bytes: Arc<Vec<u8>>,
    /// From after the length to the end.
    pub(crate) range: Range<usize>,
    pub(crate) end: Position,
    pub(crate) is_in_keyframe: bool,
}

impl Record {
    /// A record that comes from no file.
    pub fn new(header: &Header, body: &Body) -> Self {
        let mut bytes = Vec::new();
        write(&mut bytes, header, body);
        Self {
            range: 4..bytes.len(),
            bytes: Arc::new(bytes),
            end: Position::default(),
            is_in_keyframe: false,
        }
    }

    fn parts(&self) -> Parts<'_> {
        split(&self.bytes[self.range.clone()]).expect("a record is checked when it is read")
    }

    /// It is parsed anew at each call.
    pub fn header(&self) -> Header<'_> {
        self.parts().header
    }

    /// What the record says. It is parsed anew at each call, and the arguments of calls stay encoded.
    pub fn body(&self) -> Body<'_> {
        let parts = self.parts();
        Body::read(parts.kind, parts.body)
            .ok()
            .flatten()
            .expect("a record is checked when it is read")
    }

    /// Where the record after this one is looked for.
    pub fn end(&self) -> Position {
        self.end
    }

    /// Whether it is part of a keyframe, and not of what the program did.
    pub fn is_in_keyframe(&self) -> bool {
        self.is_in_keyframe
    }

    /// The bytes of its header and its body, uncompressed.
    pub fn size(&self) -> usize {
        self.range.len()
    }

    /// A clone to keep for long, which holds on to little more than its own bytes.
    pub fn detach(&self) -> Self {
        if self.size() >= self.bytes.len() / 2 {
            return self.clone();
        }
        Self {
            bytes: Arc::new(self.bytes[self.range.clone()].to_vec()),
            range: 0..self.size(),
            ..*self
        }
    }
}
