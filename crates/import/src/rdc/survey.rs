//! A first pass over the chunks, for what the conversion needs before the file gives it.

use std::collections::{BTreeMap, BTreeSet};

use super::chunks::{Chunk, ChunkKind, Payload};
use super::draw_counts::has_count_buffer;
use super::section::Section;
use crate::error::Result;

/// The frame number of a capture that the program began itself.
const NO_FRAME_NUMBER: u64 = u32::MAX as u64;
/// Draws whose counts lie elsewhere are numbered as if they drew nothing.
const MAX_COUNT_PLACES: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Survey {
    /// By chunk id.
    pub counts: BTreeMap<u16, u64>,
    pub driver_init: Payload,
    pub frame: u64,
    /// The buffers and offsets from which indirect draws take their counts.
    pub count_places: BTreeSet<(u64, u64)>,
}

impl Survey {
    pub fn run(mut section: Section, is_vulkan: bool) -> Result<Self> {
        let mut survey = Self::default();
        while let Some(chunk) = Chunk::read(&mut section)? {
            *survey.counts.entry(chunk.id).or_default() += 1;
            // The conversion names a chunk that cannot be read when it gets there.
            if is_vulkan && let Err(error) = survey.chunk(chunk, &mut section) {
                error.into_omission_cause()?;
            }
        }
        Ok(survey)
    }

    fn chunk(&mut self, chunk: Chunk, section: &mut Section) -> Result<()> {
        match chunk.kind() {
            ChunkKind::DriverInit => chunk.payload(section, &mut self.driver_init)?,
            ChunkKind::CaptureScope => self.frame = section.number(4)? % NO_FRAME_NUMBER,
            ChunkKind::Call(entry)
                if has_count_buffer(entry.command()) && self.count_places.len() < MAX_COUNT_PLACES =>
            {
                // The command buffer, and the buffer and offset of the draws.
                section.skip(3 * 8)?;
                self.count_places.insert((section.number(8)?, section.number(8)?));
            }
            _ => {}
        }
        Ok(())
    }
}
