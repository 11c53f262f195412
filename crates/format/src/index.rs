//! Where blocks, frames and keyframes are.

use vkreel_codec::{CodecError, Cursor};

use crate::block::{self, Kind, ZSTD_LEVEL};
use crate::layout::FOOTER_MAGIC;
use crate::{Body, Boundary, Header, Position};

/// A frame that the capture holds to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub number: u64,
    pub boundary: Boundary,
    /// Nanoseconds from the beginning of the capture to the frame's end; 0 if unknown.
    pub time: u64,
    /// Just after the frame's [`FrameEnd`](crate::FrameEnd).
    pub end: Position,
}

/// A place from which a replay can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyframe {
    /// The frame that begins in the keyframe's state.
    pub frame: u64,
    /// The block that starts with its [`KeyframeBegin`](crate::KeyframeBegin).
    pub block: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

    /// The end of a file: the index as a block that lies at `offset`, and the footer.
    pub fn seal(&self, offset: u64) -> std::io::Result<Vec<u8>> {
        let block = block::seal(
            Kind::INDEX,
            &self.encode(),
            &mut zstd::bulk::Compressor::new(ZSTD_LEVEL)?,
        )?;
        Ok([&block[..], &offset.to_le_bytes(), &FOOTER_MAGIC].concat())
    }

    fn encode(&self) -> Vec<u8> {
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
            index.frames.push(Frame {
                number: bytes.u64()?,
                boundary: Boundary::from_byte(bytes.u8()?),
                time: bytes.u64()?,
                end: Position {
                    block: bytes.u32()?,
                    offset: bytes.u32()?,
                },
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
