//! Places in a capture.

use std::fmt;
use std::str::FromStr;

/// A place between records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Blocks count from 0, in file order.
    pub block: u32,
    /// In the block's contents.
    pub offset: u32,
}

/// Frames `first` to `last`, both included. It parses from `A` and `A-B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FrameRange {
    pub first: u64,
    pub last: u64,
}

impl FrameRange {
    /// The range of this frame alone.
    pub fn single(frame: u64) -> Self {
        Self {
            first: frame,
            last: frame,
        }
    }

    /// Both ends count.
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
