//! What a step can time, count and read.

use vkreel_device::HostBuffer;
use vkreel_frame::{QueryError, Result};
use vulkanalia::prelude::v1_0::*;

use crate::readings::{READING_BYTES, TexelCopy};
use crate::{QueryKind, QuerySlot, Reading, RunStep, Setup, TexelPlace};

impl RunStep<'_, '_, '_> {
    fn slot(&mut self, kind: QueryKind, is_in_pass: bool) -> Result<(vk::QueryPool, QuerySlot)> {
        let subpass = self.model().subpass_at(&self.event).filter(|_| is_in_pass);
        let count = subpass.map_or(1, |subpass| subpass.view_mask.count_ones().max(1));
        let slot = QuerySlot {
            device: self.device_id(),
            kind,
            first: self.resources.pools.take(kind, count)?,
            count,
        };
        Ok((self.resources.pools.handle(kind), slot))
    }

    /// The time at which all the work so far has finished. `is_in_pass` says whether a render pass is open at this
    /// point, before or after the command.
    pub fn timestamp(&mut self, is_in_pass: bool) -> Result<QuerySlot> {
        let (pool, slot) = self.slot(QueryKind::Time, is_in_pass)?;
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        let gpu = self.out.gpu();
        // SAFETY: The query has been reset, and is used once.
        unsafe { gpu.cmd_write_timestamp(self.out.handle(), stage, pool, slot.first) };
        Ok(slot)
    }

    /// Begins to count at a draw. The count must end in the same step.
    pub fn begin_count(&mut self, kind: QueryKind) -> Result<QuerySlot> {
        let (pool, slot) = self.slot(kind, true)?;
        let mut flags = vk::QueryControlFlags::empty();
        if kind == QueryKind::Samples && self.features().occlusion_query_precise != vk::FALSE {
            flags = vk::QueryControlFlags::PRECISE;
        } else if kind == QueryKind::Samples {
            self.note("This GPU does not count samples precisely: only whether a count is 0 can be trusted.");
        }
        let gpu = self.out.gpu();
        // SAFETY: The query has been reset and is used once, and no other of its type is active.
        unsafe { gpu.cmd_begin_query(self.out.handle(), pool, slot.first, flags) };
        Ok(slot)
    }

    /// Ends what [`RunStep::begin_count`] began.
    pub fn end_count(&mut self, slot: QuerySlot) {
        let pool = self.resources.pools.handle(slot.kind);
        // SAFETY: The query is active.
        unsafe { self.out.gpu().cmd_end_query(self.out.handle(), pool, slot.first) };
    }

    /// Records this draw for what its fragment shader logs. It takes a count of samples, since without one lavapipe
    /// drops all work in a tile that a later opaque draw covers.
    pub fn run_for_side_effects(&mut self, setup: &Setup) -> Result<()> {
        self.count_samples(setup).map(drop)
    }

    /// Records this draw with another setup, and counts the samples that pass.
    pub fn count_samples(&mut self, setup: &Setup) -> Result<QuerySlot> {
        let slot = self.begin_count(QueryKind::Samples)?;
        self.run_as(setup)?;
        self.end_count(slot);
        Ok(slot)
    }

    fn next_reading(&mut self, format: vk::Format, aspect: vk::ImageAspectFlags) -> Reading {
        self.run.reading_count += 1;
        Reading {
            device: self.device_id(),
            offset: (self.run.reading_count - 1) as u64 * READING_BYTES,
            format,
            aspect,
        }
    }

    /// Reads texels of the open pass's attachments, and the first word of the scratch memory. A texel that cannot be
    /// copied here, such as one with several samples, has no reading.
    pub fn read(&mut self, places: [Option<TexelPlace>; 3]) -> Result<([Option<Reading>; 3], Reading)> {
        let objects = self.model().objects();
        let mut readings = [None; 3];
        let mut copies = Vec::new();
        for (reading, place) in readings.iter_mut().zip(places) {
            if let Some(place) = place
                && let Some(layout) = place.layout_between_passes(self.out, objects)
                && let image = self.out.replayer().image_info(place.image)?
                && image.samples == 1
            {
                let offset = reading.insert(self.next_reading(image.format, place.aspect)).offset;
                copies.push(TexelCopy {
                    image,
                    place,
                    layout,
                    offset,
                });
            }
        }
        let word = self.next_reading(vk::Format::R32_UINT, vk::ImageAspectFlags::COLOR);
        let buffer = self.resources.readings.as_ref().map(HostBuffer::handle);
        let Some(buffer) = buffer.filter(|_| self.run.reading_count <= self.run.plan.readings) else {
            return Err(QueryError::Replay("a run reads more values than it planned".to_owned()));
        };
        self.out.outside_pass(|out| {
            copies.iter().for_each(|copy| copy.record(out, buffer));
            if let Some(scratch) = self.resources.scratch_for(self.run.plan) {
                let region = [vk::BufferCopy::builder().dst_offset(word.offset).size(4)];
                let gpu = out.gpu();
                // SAFETY: No pass is open, and both buffers have these bytes.
                unsafe { gpu.cmd_copy_buffer(out.handle(), scratch.handle(), buffer, &region) };
            }
            Ok((readings, word))
        })
    }
}
