//! The `.reel` container: records in checked, compressed blocks, with an index. `docs/format.md` gives the bytes.
//!
//! ```
//! use vkreel_format::{Body, Boundary, Description, FrameEnd, Header, Reader, Writer};
//!
//! let file = tempfile::NamedTempFile::new()?;
//! let mut writer = Writer::create(file.path(), &Description::default())?;
//! writer.write(&Header::default(), &Body::FrameEnd(FrameEnd { frame: 0, boundary: Boundary::Present }))?;
//! writer.finish("exit")?;
//!
//! let reader = Reader::open(file.path())?;
//! assert_eq!(reader.frames().len(), 1);
//! assert!(matches!(reader.records().next().unwrap()?.body(), Body::FrameEnd(_)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod attach;
mod block;
mod container;
mod description;
mod error;
mod index;
pub mod json;
mod layout;
mod pipeline;
mod position;
mod reader;
mod record;
mod records;
mod summary;
mod writer;

pub use attach::attach;
pub use block::Attachment;
pub use description::{Description, Program};
pub use error::FormatError;
pub use index::{Frame, Keyframe};
pub use layout::{FORMAT_VERSION, MAGIC, MAX_BLOCK_SIZE};
pub use position::{FrameRange, Position};
pub use reader::{Reader, open_input};
pub use record::{Header, Record};
pub use records::Records;
pub use summary::{DeviceSummary, Summary, is_submit};
pub use vkreel_codec::records::*;
pub use vkreel_platform::Host;
pub use writer::Writer;

#[cfg(test)]
mod tests;
