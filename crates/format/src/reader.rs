//! Opens a capture by its index or, where that is missing, by scanning it.

use std::path::Path;
use std::sync::Arc;

use vkreel_codec::{Arena, CodecError, Cursor};
use vkreel_files::Input;

use crate::block::{self, Fingerprint, Kind};
use crate::container::{Container, from_json};
use crate::index::Index;
use crate::layout::{FILE_HEADER_SIZE, STATUS_WRITE_ERROR};
use crate::records::BlockRecords;
use crate::{
    Attachment, Body, Description, FORMAT_VERSION, FormatError, Frame, FrameRange, Keyframe, MAGIC, Position, Records,
    Summary,
};

/// Opens a file of any kind.
pub fn open_input(path: &Path) -> Result<Input, FormatError> {
    Input::open(path).map_err(|cause| FormatError::Open {
        path: path.to_owned(),
        cause,
    })
}

/// An open capture. Clones share it, and any number of threads may read it.
#[derive(Clone)]
pub struct Reader(pub(crate) Arc<Container>);

impl Reader {
    /// Succeeds for a file that is cut off or has lost its index: see [`Reader::damage`].
    pub fn open(path: &Path) -> Result<Self, FormatError> {
        Self::new(open_input(path)?)
    }

    /// As [`Reader::open`], for a file that is open.
    pub fn new(input: Input) -> Result<Self, FormatError> {
        let mut header = [0; FILE_HEADER_SIZE as usize];
        if block::read_at(input.file(), &mut header, 0).is_err() || !header.starts_with(&MAGIC) {
            return Err(FormatError::NotACapture(input.name().to_owned()));
        }
        let mut fields = Cursor::new(&header[MAGIC.len()..]);
        let version = fields.u32()?;
        let status = fields.u32()?;
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(FormatError::Version(version));
        }
        let mut contents = Container::empty(input)?;
        contents.version = version;
        contents.read_preamble()?;
        match contents.read_index() {
            Ok(()) => {}
            Err(error @ FormatError::TooNew(_)) => return Err(error),
            Err(_) => contents.recover()?,
        }
        let blocks = &contents.index.blocks;
        let blocks = blocks.get(1).into_iter().chain(blocks.last());
        contents.fingerprints = blocks
            .filter_map(|block| Fingerprint::at(contents.input.file(), block.0))
            .collect();
        match status {
            0 => {}
            STATUS_WRITE_ERROR => {
                contents.summary.ended_by = "write_error".to_owned();
                contents.damage =
                    Some("the capture ends early, because the recorder could not write any more".to_owned());
            }
            _ => contents.damage = Some("the capture's header is damaged".to_owned()),
        }
        Ok(Self(Arc::new(contents)))
    }

    /// Stands for a file of another kind that has frames and no Vulkan calls, such as a VMA recording.
    pub fn of_frames(input: Input, frames: &[u64], damage: Option<&str>) -> Result<Self, FormatError> {
        let mut index = Index::default();
        let boundary = crate::Boundary::Application;
        index.frames.extend(frames.iter().map(|&number| Frame {
            number,
            boundary,
            time: 0,
            end: Position::default(),
        }));
        Ok(Self(Arc::new(Container {
            index,
            damage: damage.map(str::to_owned),
            ..Container::empty(input)?
        })))
    }

    /// The path that the user gave, also where this is the conversion of that file. It may lead elsewhere by now.
    pub fn path(&self) -> &Path {
        self.0.input.name()
    }

    /// The open file, to hand to another process. It fails if that would find other contents there.
    pub fn input(&self) -> Result<&Input, FormatError> {
        self.0.check_fingerprints().map(|()| &self.0.input)
    }

    /// In bytes, when it was opened.
    pub fn file_size(&self) -> u64 {
        self.0.size
    }

    /// The file's own, from 1 to [`FORMAT_VERSION`].
    pub fn format_version(&self) -> u32 {
        self.0.version
    }

    /// What the file says at its start about the tool and the program.
    pub fn description(&self) -> &Description {
        &self.0.description
    }

    /// The file's totals. Where the index is lost, they are counted from the blocks that can be read.
    pub fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// Why only part of the capture can be read. Damage that opening did not meet shows when its block is read.
    pub fn damage(&self) -> Option<&str> {
        self.0.damage.as_deref()
    }

    /// The whole frames, in order.
    pub fn frames(&self) -> &[Frame] {
        &self.0.index.frames
    }

    /// In order of frame.
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.0.index.keyframes
    }

    /// The last keyframe at or before a frame.
    pub fn keyframe_before(&self, frame: u64) -> Option<&Keyframe> {
        self.keyframes().iter().rfind(|keyframe| keyframe.frame <= frame)
    }

    /// The contents of the last block of that kind; `None` if the file has none.
    pub fn attachment(&self, attachment: Attachment) -> Result<Option<Vec<u8>>, FormatError> {
        self.0.last_block(attachment.into())
    }

    /// The index in [`Reader::frames`] of a frame, or an error that names the frames that there are.
    pub fn frame_index(&self, frame: u64) -> Result<usize, FormatError> {
        let missing = |_| {
            let held = match (self.frames().first(), self.frames().last()) {
                (Some(first), Some(last)) => format!("it holds frames {} to {}", first.number, last.number),
                _ => "it holds no whole frame".to_owned(),
            };
            FormatError::NoSuchFrame { frame, held }
        };
        let found = self.frames().binary_search_by_key(&frame, |frame| frame.number);
        found.map_err(missing)
    }

    /// Everything that a replay from the beginning executes: the keyframe that the file starts with, if it does,
    /// and then all records but those of later keyframes.
    pub fn records(&self) -> Records {
        Records::new(self.0.clone(), Position::default(), None, true)
    }

    /// As [`Reader::records`], but from the last keyframe at or before `frame`, if there is one.
    pub fn records_to_reach(&self, frame: u64) -> Records {
        let block = self.keyframe_before(frame).map_or(0, |keyframe| keyframe.block);
        Records::new(self.0.clone(), Position { block, offset: 0 }, None, true)
    }

    /// The records of these frames alone, with no keyframe.
    pub fn records_of(&self, frames: FrameRange) -> Result<Records, FormatError> {
        let first = self.frame_index(frames.first)?;
        let last = self.frame_index(frames.last)?;
        let start = first
            .checked_sub(1)
            .map_or_else(Position::default, |previous| self.frames()[previous].end);
        Ok(Records::new(
            self.0.clone(),
            start,
            Some(self.frames()[last].end),
            false,
        ))
    }

    /// The records from `start` on, with no keyframe.
    pub fn records_from(&self, start: Position) -> Records {
        Records::new(self.0.clone(), start, None, false)
    }

    /// Compares every block with its checksum, which is much quicker than [`Reader::check`].
    pub fn check_blocks(&self) -> Result<(), FormatError> {
        let check = |block: &(u64, Kind)| block::read_stored(self.0.input.file(), self.0.size, block.0).map(drop);
        self.0.index.blocks.iter().try_for_each(check)
    }

    /// Reads every block, decodes every call, and compares the index with them. `progress` hears the bytes read so far.
    pub fn check(&self, mut progress: impl FnMut(u64)) -> Result<(), FormatError> {
        let mut index = Index::default();
        let mut arena = Arena::new();
        self.0.scan(&mut index, &mut progress, |body, _| {
            match body {
                Body::ApiCall(call) => drop((call.decode(&arena)?, call.decode_facts()?)),
                Body::Recording(recording) => {
                    for command in recording.commands() {
                        command?.decode(&arena)?;
                        arena.reset();
                    }
                }
                _ => {}
            }
            arena.reset();
            Ok(())
        })?;
        let mismatch = (index != self.0.index).then_some("its index does not match its blocks");
        let cause = self.damage().or(mismatch);
        let cause = cause.map(|cause| cause.trim_start_matches("the capture is damaged: "));
        cause.map_or(Ok(()), |cause| Err(FormatError::Damaged(cause.to_owned())))
    }
}

impl Container {
    /// Rebuilds the index and the summary from the blocks before the first bad one.
    fn recover(&mut self) -> Result<(), FormatError> {
        let mut index = Index::default();
        let mut summary = Summary::default();
        summary.ended_by = "unknown".to_owned();
        let outcome = self.scan(&mut index, &mut |_| {}, |body, is_in_keyframe| {
            summary.add(body, is_in_keyframe);
            Ok(())
        });
        self.damage = Some(match outcome {
            Err(error @ (FormatError::TooNew(_) | FormatError::Read(_))) => return Err(error),
            Err(error) => error.to_string(),
            Ok(()) => "the capture is damaged: its end is cut off or changed".to_owned(),
        });
        (self.index, self.summary) = (index, summary);
        // A conversion that stopped at a fault in the other tool's file names that fault.
        let origin = self.last_block(Attachment::Origin.into())?;
        let origin: serde_json::Value = origin.and_then(|json| from_json(&json).ok()).unwrap_or_default();
        self.damage = origin["damage"].as_str().map(str::to_owned).or(self.damage.take());
        Ok(())
    }

    /// Reads the blocks up to the index in file order, building `index` and showing `visit` each record.
    fn scan(
        &self,
        index: &mut Index,
        progress: &mut dyn FnMut(u64),
        mut visit: impl FnMut(&Body, bool) -> Result<(), CodecError>,
    ) -> Result<(), FormatError> {
        let mut offset = FILE_HEADER_SIZE;
        loop {
            let block = self.read_block(offset)?;
            if block.kind == Kind::INDEX {
                return Ok(());
            }
            let start = Position {
                block: index.blocks.len() as u32,
                offset: 0,
            };
            index.blocks.push((offset, block.kind));
            if block.kind.has_records() {
                let mut records = BlockRecords::new(block.contents, block.kind, start);
                while let Some(record) = records.next(self, index)? {
                    let body = record.body();
                    visit(&body, record.is_in_keyframe())?;
                    index.add(&record.header(), &body, record.end());
                }
            }
            offset = block.end;
            progress(offset);
        }
    }
}
