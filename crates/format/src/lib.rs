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

mod attach;
mod block;
mod description;
mod error;
mod index;
pub mod json;
mod pipeline;
mod reader;
mod record;
mod records;
mod summary;
mod writer;

pub use attach::attach;
pub use block::{Attachment, FORMAT_VERSION, MAGIC, MAX_BLOCK_SIZE};
pub use description::{Description, Host, Program};
pub use error::FormatError;
pub use index::{Frame, FrameRange, Keyframe, Position};
pub use reader::Reader;
pub use record::{Header, Record};
pub use records::Records;
pub use summary::{DeviceSummary, Summary, is_submit};
pub use vkreel_codec::records::*;
pub use writer::Writer;

#[cfg(test)]
mod tests;
