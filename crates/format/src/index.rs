//! Where blocks, frames and keyframes are.

use std::fmt;
use std::str::FromStr;

use vkreel_codec::{CodecError, Cursor};

use crate::block::Kind;
use crate::{Body, Boundary, Header};

/// A place between records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Blocks count from 0, in file order.
    pub block: u32,
    /// In the block's contents.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub number: u64,
    pub boundary: Boundary,
    /// Nanoseconds from the beginning of the capture to the frame's end; 0 if unknown.
    pub time: u64,
    /// Just after the frame's [`FrameEnd`](crate::FrameEnd).
    pub end: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyframe {
    /// The frame that begins in the keyframe's state.
    pub frame: u64,
    /// The block that starts with its [`KeyframeBegin`](crate::KeyframeBegin).
    pub block: u32,
}

/// Frames `first` to `last`, both included. It parses from `A` and `A-B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FrameRange {
    pub first: u64,
    pub last: u64,
}

impl FrameRange {
    pub fn single(frame: u64) -> Self {
        Self {
            first: frame,
            last: frame,
        }
    }

    pub fn contains(self, frame: u64) -> bool {
        (self.first..=self.last).contains(&frame)
    }
}

impl FromStr for FrameRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self { first, last }),
            (Ok(first), Ok(last)) => Err(format!("frame {first} comes after frame {last}")),
            _ => Err("expected a frame, such as 5, or a range, such as 5-9".to_owned()),
        }
    }
}

impl fmt::Display for FrameRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last } = self;
        if first == last {
            write!(formatter, "{first}")
        } else {
            write!(formatter, "{first}-{last}")
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Index {
    /// Each block's offset in the file, and its kind.
    pub blocks: Vec<(u64, Kind)>,
    pub frames: Vec<Frame>,
    pub keyframes: Vec<Keyframe>,
    /// Begun but not ended.
    open_keyframe: Option<Keyframe>,
}

impl Index {
    /// Takes note of a record that ends at `end`.
    pub fn add(&mut self, header: &Header, body: &Body, end: Position) {
        match *body {
            Body::FrameEnd(frame) => {
                self.frames.push(Frame {
                    number: frame.frame,
                    boundary: frame.boundary,
                    time: header.time.unwrap_or(0),
                    end,
                });
            }
            Body::KeyframeBegin(begin) => {
                self.open_keyframe = Some(Keyframe {
                    frame: begin.frame,
                    block: end.block,
                })
            }
            Body::KeyframeEnd(_) => self.keyframes.extend(self.open_keyframe.take()),
            _ => {}
        }
    }

    /// Gives the entries that were noted with the block number `placeholder` their real one.
    pub fn place(&mut self, placeholder: u32, block: u32) {
        let frames = self.frames.iter_mut().rev().map(|frame| &mut frame.end.block);
        frames
            .take_while(|number| **number == placeholder)
            .for_each(|number| *number = block);
        for keyframe in self.keyframes.last_mut().into_iter().chain(&mut self.open_keyframe) {
            if keyframe.block == placeholder {
                keyframe.block = block;
            }
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for count in [self.blocks.len(), self.frames.len(), self.keyframes.len()] {
            out.extend((count as u32).to_le_bytes());
        }
        for (offset, kind) in &self.blocks {
            out.extend(offset.to_le_bytes());
            out.extend(kind.0.to_le_bytes());
        }
        for frame in &self.frames {
            out.extend(frame.number.to_le_bytes());
            out.push(frame.boundary as u8);
            out.extend(frame.time.to_le_bytes());
            out.extend(frame.end.block.to_le_bytes());
            out.extend(frame.end.offset.to_le_bytes());
        }
        for keyframe in &self.keyframes {
            out.extend(keyframe.frame.to_le_bytes());
            out.extend(keyframe.block.to_le_bytes());
        }
        out
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, CodecError> {
        let mut index = Self::default();
        let mut bytes = Cursor::new(bytes);
        let blocks = bytes.u32()?;
        let frames = bytes.u32()?;
        let keyframes = bytes.u32()?;
        for _ in 0..blocks {
            index.blocks.push((bytes.u64()?, Kind(bytes.u16()?)));
        }
        for _ in 0..frames {
            let number = bytes.u64()?;
            let boundary = Boundary::from_byte(bytes.u8()?);
            let time = bytes.u64()?;
            let end = Position {
                block: bytes.u32()?,
                offset: bytes.u32()?,
            };
            index.frames.push(Frame {
                number,
                boundary,
                time,
                end,
            });
        }
        for _ in 0..keyframes {
            index.keyframes.push(Keyframe {
                frame: bytes.u64()?,
                block: bytes.u32()?,
            });
        }
        Ok(index)
    }
}
