//! Adds an attachment to a capture that has been finished.

use std::fs::File;
use std::io;
use std::path::Path;

use vkreel_platform::file::{read_exact_at, write_all_at};

use crate::block::{self, ZSTD_LEVEL};
use crate::layout::FOOTER_SIZE;
use crate::{Attachment, FormatError, MAX_BLOCK_SIZE, Reader};

/// Replaces any earlier attachment of that kind. If writing fails, the capture stays as it was.
pub fn attach(path: &Path, attachment: Attachment, contents: &[u8]) -> Result<(), FormatError> {
    let reader = Reader::open(path)?;
    if let Some(damage) = reader.damage() {
        return Err(FormatError::Write(io::Error::other(damage.to_owned())));
    }
    if contents.len() > MAX_BLOCK_SIZE {
        return Err(FormatError::TooLarge(contents.len()));
    }
    let mut index = reader.0.index.clone();
    let same_file = reader.input()?.lasting_path();
    let mut replace_index = || {
        let file = File::options().read(true).write(true).open(&same_file)?;
        let mut start = [0; 8];
        read_exact_at(&file, &mut start, reader.file_size() - FOOTER_SIZE)?;
        let start = u64::from_le_bytes(start);
        let mut old_end = vec![0; (reader.file_size() - start) as usize];
        read_exact_at(&file, &mut old_end, start)?;

        let compressor = &mut zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        index.blocks.push((start, attachment.into()));
        let added = block::seal(attachment.into(), contents, compressor)?;
        let new_end = [&added[..], &index.seal(start + added.len() as u64)?].concat();
        let end_with =
            |end: &[u8]| write_all_at(&file, end, start).and_then(|()| file.set_len(start + end.len() as u64));
        end_with(&new_end).inspect_err(|_| drop(end_with(&old_end)))
    };
    replace_index().map_err(FormatError::Write)
}
