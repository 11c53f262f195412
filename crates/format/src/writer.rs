//! Writes a capture.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use vkreel_files::Destination;
use vkreel_platform::file::write_all_at;
use vkreel_schema::{Command, EntryPoint};
use xxhash_rust::xxh3::xxh3_128;

use crate::block::Kind;
use crate::index::Index;
use crate::layout::{STATUS_OFFSET, STATUS_WRITE_ERROR};
use crate::pipeline::{Job, Pipeline};
use crate::{
    Attachment, Body, Description, FORMAT_VERSION, FormatError, Header, MAGIC, MAX_BLOCK_SIZE, Position, Record,
    Summary, record,
};

const BLOCK_SIZE: usize = 1 << 20;
/// A frame's end closes a block of this many bytes or frames, so that a cut-off file loses little.
const FRAME_BLOCK_SIZE: usize = 64 << 10;
const FRAMES_PER_BLOCK: u32 = 8;
const MIN_SHARED_SHADER: usize = 2 << 10;
const MIN_SHARED_DATA: usize = 16 << 10;
/// Bounds the memory that finding repeats takes in a long run.
const MAX_SHARED: usize = 1 << 15;
/// Stands for the block being filled, whose number is not known until it is closed.
const OPEN_BLOCK: u32 = u32::MAX;

/// A capture that is dropped without [`Writer::finish`] reads as one that was cut off.
pub struct Writer {
    file: File,
    /// `None` once writing has failed.
    pipeline: Option<Pipeline>,
    block: Vec<u8>,
    frames_in_block: u32,
    /// The bytes of command lists in the block.
    command_bytes: usize,
    /// Of the block being filled.
    kind: Kind,
    /// The blocks since the last keyframe that hold a shader or an upload, by the hash of their contents.
    shared: HashMap<u128, u32>,
    index: Index,
    summary: Summary,
}

impl Writer {
    /// The capture replaces whatever has this path at once, and grows there.
    pub fn create(path: &Path, description: &Description) -> Result<Self, FormatError> {
        Self::new(&Destination::unclaimed(path)?.open_now()?, description)
    }

    /// Writes into an empty file.
    pub fn new(file: &File, description: &Description) -> Result<Self, FormatError> {
        let mut file = file.try_clone().map_err(FormatError::Write)?;
        file.write_all(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &[0; 4]].concat())
            .map_err(FormatError::Write)?;
        let pipeline = file.try_clone().and_then(Pipeline::start).map_err(FormatError::Write)?;
        let mut writer = Self {
            file,
            pipeline: Some(pipeline),
            block: Vec::new(),
            frames_in_block: 0,
            command_bytes: 0,
            kind: Kind::RECORDS,
            shared: HashMap::new(),
            index: Index::default(),
            summary: Summary::default(),
        };
        let names: Vec<_> = EntryPoint::all().map(EntryPoint::name).collect();
        writer.send(Kind::NAMES, names.join("\n").into_bytes())?;
        writer.send(Kind::DESCRIPTION, to_json(description)?)?;
        Ok(writer)
    }

    /// Appends a record. A failure to write may show only at a later call.
    pub fn write(&mut self, header: &Header, body: &Body) -> Result<(), FormatError> {
        if let Body::KeyframeBegin(_) = body {
            self.flush()?;
            self.kind = Kind::KEYFRAME;
            self.shared.clear();
        }
        let start = self.block.len();
        let body_start = record::write(&mut self.block, header, body);
        if self.block.len() > MAX_BLOCK_SIZE {
            let size = self.block.len() - start;
            self.block.truncate(start);
            return Err(FormatError::TooLarge(size));
        }
        if let Some(span) = shared_span(body, self.block.len()) {
            let block = self.shared_block(span.clone())?;
            record::share(&mut self.block, start, body_start, span, block);
        }
        if let Body::Recording(recording) = body {
            self.command_bytes += recording.list.len();
        }
        self.summary.add(body, self.kind == Kind::KEYFRAME);
        let end = Position {
            block: OPEN_BLOCK,
            offset: self.block.len() as u32,
        };
        self.index.add(header, body, end);

        let is_full = match body {
            Body::FrameEnd(_) => {
                self.frames_in_block += 1;
                self.frames_in_block >= FRAMES_PER_BLOCK || self.block.len() >= FRAME_BLOCK_SIZE
            }
            Body::KeyframeEnd(_) => true,
            _ => self.block.len() >= BLOCK_SIZE,
        };
        if is_full {
            self.flush()?;
        }
        if let Body::KeyframeEnd(_) = body {
            self.kind = Kind::RECORDS;
        }
        Ok(())
    }

    /// Writes a record that was read from a capture.
    pub fn copy(&mut self, record: &Record) -> Result<(), FormatError> {
        self.write(&record.header(), &record.body())
    }

    /// Writes the contents as a block of their own. For a reader it replaces any earlier one of that kind.
    pub fn attach(&mut self, attachment: Attachment, contents: &[u8]) -> Result<(), FormatError> {
        self.send(attachment.into(), contents.to_vec()).map(drop)
    }

    /// Closes the block being filled, so that its records reach the file soon.
    pub fn flush(&mut self) -> Result<(), FormatError> {
        if !self.block.is_empty() {
            let spare = self.empty_buffer();
            let contents = std::mem::replace(&mut self.block, spare);
            let block = self.send(self.kind, contents)?;
            self.index.place(OPEN_BLOCK, block);
            (self.frames_in_block, self.command_bytes) = (0, 0);
        }
        Ok(())
    }

    /// The totals so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The frames that have ended so far.
    pub fn frame_count(&self) -> usize {
        self.index.frames.len()
    }

    /// Writes the summary and the index. [`Summary::ended_by`] lists the reasons.
    pub fn finish(mut self, ended_by: &str) -> Result<Summary, FormatError> {
        self.flush()?;
        self.summary.ended_by = ended_by.to_owned();
        self.send(Kind::SUMMARY, to_json(&self.summary)?)?;
        self.write_index().map_err(|error| self.failed(error))?;
        Ok(self.summary)
    }

    /// Writes the records so far and no index, so that the capture reads as one that was cut off.
    pub fn abandon(mut self) -> Result<(), FormatError> {
        self.flush()?;
        self.drain().map(drop).map_err(|error| self.failed(error))
    }

    fn write_index(&mut self) -> io::Result<()> {
        let written = self.drain()?;
        self.index.blocks = written.blocks;
        self.file.write_all(&self.index.seal(written.end)?)
    }

    fn drain(&mut self) -> io::Result<crate::pipeline::Written> {
        self.pipeline
            .take()
            .ok_or_else(|| io::Error::other("an earlier write failed"))?
            .finish()
    }

    fn empty_buffer(&self) -> Vec<u8> {
        self.pipeline.as_ref().map(Pipeline::empty_buffer).unwrap_or_default()
    }

    fn shared_block(&mut self, span: Range<usize>) -> Result<u32, FormatError> {
        let hash = xxh3_128(&self.block[span.clone()]);
        if let Some(block) = self.shared.get(&hash) {
            return Ok(*block);
        }
        let mut contents = self.empty_buffer();
        contents.extend_from_slice(&self.block[span]);
        let block = self.send(Kind::SHARED, contents)?;
        if self.shared.len() == MAX_SHARED {
            self.shared.clear();
        }
        self.shared.insert(hash, block);
        Ok(block)
    }

    fn send(&mut self, kind: Kind, contents: Vec<u8>) -> Result<u32, FormatError> {
        if contents.len() > MAX_BLOCK_SIZE {
            return Err(FormatError::TooLarge(contents.len()));
        }
        let is_mostly_commands = kind.has_records() && self.command_bytes > contents.len() / 4 * 3;
        let job = Job {
            kind,
            contents,
            is_mostly_commands,
        };
        if let Some(block) = self.pipeline.as_mut().and_then(|pipeline| pipeline.send(job)) {
            return Ok(block);
        }
        let error = self.drain().err();
        Err(self.failed(error.unwrap_or_else(|| io::Error::other("a compressing thread stopped"))))
    }

    fn failed(&self, error: io::Error) -> FormatError {
        // Without the mark, the file still reads as one that was cut off.
        write_all_at(&self.file, &STATUS_WRITE_ERROR.to_le_bytes(), STATUS_OFFSET).ok();
        FormatError::Write(error)
    }
}

fn to_json(value: &impl serde::Serialize) -> Result<Vec<u8>, FormatError> {
    serde_json::to_vec(value).map_err(|error| FormatError::Write(error.into()))
}

/// The bytes of a record ending at `end` that are likely to come again, and large enough to store only once.
fn shared_span(body: &Body, end: usize) -> Option<Range<usize>> {
    let last_field = |data: &[u8]| (data.len() >= MIN_SHARED_DATA).then(|| end - data.len()..end);
    match body {
        // Between the device and the pointer to the new module.
        Body::ApiCall(call)
            if call.command() == Command::CreateShaderModule && call.args.len() >= MIN_SHARED_SHADER =>
        {
            Some(end - call.args.len() + 8..end - 12)
        }
        Body::MemoryWrite(write) if write.iter().count() == 1 => last_field(write.data),
        Body::BufferContents(contents) => last_field(contents.data),
        Body::ImageContents(contents) => last_field(contents.data),
        _ => None,
    }
}
