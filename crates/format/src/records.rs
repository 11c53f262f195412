//! Reads records in order.

use std::sync::Arc;

use vkreel_codec::{CodecError, Cursor, rename_commands};
use vkreel_schema::{EntryPoint, Level};

use crate::block::Kind;
use crate::container::Container;
use crate::index::Index;
use crate::record::{self, FIRST_OPTIONAL_KIND};
use crate::{Body, FormatError, Position, Record};

/// An iterator over a capture's records, which holds one block in memory and ends after an error.
pub struct Records {
    container: Arc<Container>,
    block: Option<BlockRecords>,
    next_block: Position,
    end: Option<Position>,
    /// True until the first keyframe has ended or the first ordinary block has been met.
    takes_keyframe: bool,
}

impl Records {
    pub(crate) fn new(container: Arc<Container>, start: Position, end: Option<Position>, takes_keyframe: bool) -> Self {
        Self {
            container,
            block: None,
            next_block: start,
            end,
            takes_keyframe,
        }
    }

    fn read(&mut self) -> Result<Option<Record>, FormatError> {
        let contents = &*self.container;
        loop {
            if let Some(block) = &mut self.block {
                if self.end.is_some_and(|end| block.position >= end) {
                    return Ok(None);
                }
                if let Some(record) = block.next(contents, &contents.index)? {
                    self.takes_keyframe &= record.is_in_keyframe() && !matches!(record.body(), Body::KeyframeEnd(_));
                    return Ok(Some(record));
                }
            }
            let start = self.next_block;
            let Some(&(_, kind)) = contents.index.blocks.get(start.block as usize) else {
                return Ok(None);
            };
            self.next_block = Position {
                block: start.block + 1,
                offset: 0,
            };
            self.block = None;
            if kind == Kind::RECORDS || (kind == Kind::KEYFRAME && self.takes_keyframe) {
                let bytes = contents.listed_block(&contents.index, start.block, kind)?;
                self.block = Some(BlockRecords::new(bytes, kind, start));
            }
        }
    }
}

impl Iterator for Records {
    type Item = Result<Record, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        let stop = |records: &mut Self| (records.block, records.next_block.block) = (None, u32::MAX);
        self.read().inspect_err(|_| stop(self)).transpose()
    }
}

/// The records of one block.
pub(crate) struct BlockRecords {
    bytes: Arc<Vec<u8>>,
    position: Position,
    is_in_keyframe: bool,
}

impl BlockRecords {
    pub fn new(bytes: Vec<u8>, kind: Kind, start: Position) -> Self {
        Self {
            bytes: Arc::new(bytes),
            position: start,
            is_in_keyframe: kind == Kind::KEYFRAME,
        }
    }

    pub fn next(&mut self, contents: &Container, index: &Index) -> Result<Option<Record>, FormatError> {
        while let Some(rest @ [_, ..]) = self.bytes.get(self.position.offset as usize..) {
            let start = self.position.offset as usize + 4;
            let range = start..start + Cursor::new(rest).sized()?.len();
            self.position.offset = range.end as u32;
            let mut record = Record {
                bytes: self.bytes.clone(),
                range,
                end: self.position,
                is_in_keyframe: self.is_in_keyframe,
            };
            complete(&mut record, contents, index)?;
            let parts = record::split(&record.bytes[record.range.clone()])?;
            match Body::read(parts.kind, parts.body)? {
                Some(Body::MemoryWrite(write)) if !write.is_consistent() => {
                    return Err(FormatError::Damaged(
                        "a write to memory does not match its runs".to_owned(),
                    ));
                }
                Some(Body::ApiCall(call)) if call.command().info().level == Level::Recorded => {
                    return Err(FormatError::Damaged(format!(
                        "{} is outside any recording",
                        call.entry.name()
                    )));
                }
                Some(_) => return Ok(Some(record)),
                None if parts.kind >= FIRST_OPTIONAL_KIND => {}
                None => return Err(FormatError::TooNew(format!("a record of kind {}", parts.kind))),
            }
        }
        Ok(None)
    }
}

/// Puts shared bytes back into a record, and numbers its commands as this build does.
fn complete(record: &mut Record, contents: &Container, index: &Index) -> Result<(), FormatError> {
    let stored = &record.bytes[record.range.clone()];
    let parts = record::split(stored)?;
    if parts.shared.is_none() && contents.foreign_names.is_none() {
        return Ok(());
    }
    let body_start = stored.len() - parts.body.len();
    let mut bytes = match parts.shared {
        Some(shared) => {
            let halves = stored.split_at_checked(body_start + shared.at as usize);
            let (before, after) = halves.ok_or(CodecError::CutShort)?;
            let shared = contents.listed_block(index, shared.block, Kind::SHARED)?;
            [before, &shared, after].concat()
        }
        None => stored.to_vec(),
    };
    if let Some(names) = &contents.foreign_names {
        rename(parts.kind, &mut bytes[body_start..], names)?;
    }
    record.range = 0..bytes.len();
    record.bytes = Arc::new(bytes);
    Ok(())
}

fn rename(kind: u8, body: &mut [u8], names: &[Result<EntryPoint, String>]) -> Result<(), FormatError> {
    const API_CALL: u8 = 1;
    const RECORDING: u8 = 2;
    let entry = |number: u16| match names.get(usize::from(number)) {
        Some(Ok(entry)) => Ok(*entry),
        Some(Err(name)) => Err(FormatError::TooNew(format!("a call of {name}"))),
        None => Err(CodecError::UnknownCommand(number).into()),
    };
    let mut fields = Cursor::new(body);
    match kind {
        API_CALL => {
            let number = entry(fields.u16()?)?.index();
            body[..2].copy_from_slice(&number.to_le_bytes());
        }
        RECORDING => {
            let _ = fields.u64()?;
            let _ = fields.u32()?;
            let length = fields.sized()?.len();
            rename_commands(&mut body[16..16 + length], entry)?;
        }
        _ => {}
    }
    Ok(())
}
