//! Keeps what the frame copies out of its own queries as it is without probes.
//!
//! Queries of one type cannot nest, and one that began in a pass ends when a probe leaves it. The frame may still
//! depend on their results, as it does where they decide whether to draw. So an untouched run saves each copy of results,
//! and a probed run gets those bytes.

use rustc_hash::FxHashMap;
use vkreel_codec::Arena;
use vkreel_commands::{Bytes, Part};
use vkreel_device::OwnedBuffer;
use vkreel_frame::{Event, FrameModel, Result};
use vkreel_schema::Command;
use vulkanalia::prelude::v1_0::*;

use crate::Recorder;
use crate::device::driver_error;

/// What a run does after each of the frame's copies of query results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultsUse {
    Ignore,
    Save,
    PutBack,
}

/// Where the frame copies results that probes can disturb.
#[derive(Default)]
pub(crate) struct ResultCopies {
    /// By the position of the event: what it writes, and where that is saved.
    copies: FxHashMap<u32, (Bytes, u64)>,
    size: u64,
}

impl ResultCopies {
    pub fn of(model: &FrameModel) -> Result<Self> {
        let mut found = Self::default();
        for event in model
            .events()
            .iter()
            .filter(|it| it.command() == Command::CmdCopyQueryPoolResults)
        {
            let arena = Arena::new();
            let accesses = model.describe(event, &arena)?.accesses;
            let is_counting = |part: &Part| {
                let pool = |id| model.objects().query_pool(id);
                matches!(part, Part::Queries(id, _) if pool(*id).is_some_and(|it| it.query_type != vk::QueryType::TIMESTAMP))
            };
            for access in accesses
                .iter()
                .filter(|_| accesses.iter().any(|it| is_counting(&it.part)))
            {
                if let Part::Bytes(bytes) = access.part
                    && bytes.rows.size() > 0
                {
                    found.copies.insert(event.position, (bytes, found.size));
                    found.size = found.size.saturating_add(bytes.rows.size());
                }
            }
        }
        Ok(found)
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// Follows the program's own copy of query results at `event`.
    pub fn follow(
        &self,
        event: &Event,
        how: ResultsUse,
        saved: &mut Option<OwnedBuffer>,
        out: &mut Recorder,
    ) -> Result<()> {
        let Some((bytes, saved_at)) = self.copies.get(&event.position).filter(|_| how != ResultsUse::Ignore) else {
            return Ok(());
        };
        let saved = match saved {
            Some(saved) => saved.handle(),
            None => {
                let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
                let buffer = OwnedBuffer::new(out.gpu(), self.size, usage).map_err(driver_error)?;
                saved.insert(buffer).handle()
            }
        };
        let mut ends = [(out.replayer().handle(bytes.buffer)?, bytes.offset), (saved, *saved_at)];
        ends.rotate_left((how == ResultsUse::PutBack).into());
        let [from, to] = ends;
        let region = vk::BufferCopy::builder()
            .src_offset(from.1)
            .dst_offset(to.1)
            .size(bytes.rows.size());
        out.outside_pass(|out| {
            // SAFETY: No pass is open, and both buffers have these bytes.
            unsafe { out.gpu().cmd_copy_buffer(out.handle(), from.0, to.0, &[region]) };
            Ok(())
        })
    }
}
