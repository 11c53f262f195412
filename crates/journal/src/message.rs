//! What the layer sends.

use std::io;

use serde::{Deserialize, Serialize};
use vkreel_codec::{CodecError, Cursor};

/// No call or recording comes near this, and the layer sends memory in smaller pieces.
pub(crate) const MAX_MESSAGE_SIZE: usize = 1 << 30;

/// What a message's body holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The body of a record of this kind, with the driver's handles in place of ids.
    Record(u8),
    /// Such a body for a call that is about to be made, to be stored only if the process dies inside it.
    Intent(u8),
    /// A [`Question`](crate::Question) as JSON. The thread waits for the answer.
    Question,
    /// A [`PictureHeader`] as JSON after its 32-bit length, and then the texels.
    Picture,
    /// The 32-bit index of a [`WantedPiece`](crate::WantedPiece), and then its bytes.
    Contents,
    /// A command buffer's handle, and the next whole commands of a recording that has not ended. With no commands,
    /// the recording was given up.
    Commands,
}

impl Kind {
    fn to_bits(self) -> u16 {
        match self {
            Self::Record(kind) => kind.into(),
            Self::Intent(kind) => 0x100 | u16::from(kind),
            Self::Question => 0x200,
            Self::Picture => 0x300,
            Self::Contents => 0x400,
            Self::Commands => 0x500,
        }
    }

    fn from_bits(bits: u16) -> Option<Self> {
        let records = [Self::Record(bits as u8), Self::Intent(bits as u8)];
        let mut kinds = records
            .into_iter()
            .chain([Self::Question, Self::Picture, Self::Contents, Self::Commands]);
        kinds.find(|kind| kind.to_bits() == bits)
    }
}

/// Where a message comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The program's threads count from 1; 0 is vkreel itself.
    pub thread: u32,
    /// The `VkDevice` whose handles the message names, or 0.
    pub device: u64,
    /// Nanoseconds since the layer connected.
    pub time: u64,
    /// Return addresses, innermost first, as little-endian 64-bit numbers.
    pub stack: &'a [u8],
}

/// Describes the texels of a probed image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PictureHeader {
    pub frame: u64,
    /// A `VkFormat`.
    pub format: i32,
    pub width: u32,
    pub height: u32,
}

impl PictureHeader {
    /// The start of a [`Kind::Picture`].
    pub fn to_bytes(self) -> Vec<u8> {
        let json = serde_json::to_vec(&self).expect("numbers are valid JSON");
        [&(json.len() as u32).to_le_bytes(), &json[..]].concat()
    }
}

/// A message that has been received. The recorder may change its body in place.
pub struct Message<'a> {
    pub kind: Kind,
    pub origin: Origin<'a>,
    pub body: &'a mut [u8],
}

pub(crate) const FIXED_SIZE: usize = 30;

/// What precedes a message's stack and body. It starts with the length of all that follows that length.
pub(crate) fn fixed_part(kind: Kind, origin: &Origin, body_size: usize) -> io::Result<[u8; FIXED_SIZE]> {
    let size = FIXED_SIZE - 4 + origin.stack.len() + body_size;
    if size > MAX_MESSAGE_SIZE {
        return Err(io::Error::other(format!(
            "a call of {size} bytes is too large to capture"
        )));
    }
    let mut bytes = [0; FIXED_SIZE];
    bytes[..4].copy_from_slice(&(size as u32).to_le_bytes());
    bytes[4..6].copy_from_slice(&kind.to_bits().to_le_bytes());
    bytes[6..10].copy_from_slice(&origin.thread.to_le_bytes());
    bytes[10..18].copy_from_slice(&origin.device.to_le_bytes());
    bytes[18..26].copy_from_slice(&origin.time.to_le_bytes());
    bytes[26..].copy_from_slice(&(origin.stack.len() as u32).to_le_bytes());
    Ok(bytes)
}

impl<'a> Message<'a> {
    /// `bytes` start after the length.
    pub(crate) fn parse(bytes: &'a mut [u8]) -> Result<Self, CodecError> {
        let mut cursor = Cursor::new(bytes);
        let kind = Kind::from_bits(cursor.u16()?).ok_or(CodecError::WrongSelection("a message"))?;
        let mut origin = Origin {
            thread: cursor.u32()?,
            device: cursor.u64()?,
            time: cursor.u64()?,
            stack: &[],
        };
        let stack_size = cursor.sized()?.len();
        let (stack, body) = bytes[FIXED_SIZE - 4..].split_at_mut(stack_size);
        origin.stack = stack;
        Ok(Self { kind, origin, body })
    }

    /// The parts of a [`Kind::Picture`].
    pub fn picture(&self) -> io::Result<(PictureHeader, &[u8])> {
        let mut body = Cursor::new(self.body);
        let header = serde_json::from_slice(body.sized().map_err(io::Error::other)?)?;
        Ok((header, body.rest()))
    }
}
