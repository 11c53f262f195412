//! What a step can time, count and read.

use vkreel_device::HostBuffer;
use vkreel_frame::{QueryError, Result};
use vulkanalia::prelude::v1_0::*;

use crate::readings::{READING_BYTES, SampleSheet, TexelCopy};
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

    /// Begins to count at a draw that is about to be kept. The count must end in the same step.
    pub fn begin_count(&mut self, kind: QueryKind) -> Result<QuerySlot> {
        if self.out.has_feedback() && self.event.class().is_draw() {
            let setup = self.setup()?;
            self.resume_feedback_with(&setup)?;
        }
        self.begin_query(kind)
    }

    fn begin_query(&mut self, kind: QueryKind) -> Result<QuerySlot> {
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

    /// As [`RunStep::run_as`], and counts the samples that pass.
    pub fn count_samples(&mut self, setup: &Setup) -> Result<QuerySlot> {
        self.out.pause_feedback()?;
        let slot = self.begin_query(QueryKind::Samples)?;
        self.run_as(setup)?;
        self.end_count(slot);
        Ok(slot)
    }

    /// As [`RunStep::keep_as`], and counts the samples that pass.
    pub fn keep_and_count_samples(&mut self, setup: &Setup) -> Result<QuerySlot> {
        self.resume_feedback_with(setup)?;
        let slot = self.begin_query(QueryKind::Samples)?;
        self.keep_as(setup)?;
        self.end_count(slot);
        Ok(slot)
    }

    fn next_reading(&mut self, format: vk::Format, aspect: vk::ImageAspectFlags) -> Result<Reading> {
        if self.run.reading_count >= self.run.plan.readings {
            return Err(QueryError::Replay("a run reads more values than it planned".to_owned()));
        }
        self.run.reading_count += 1;
        Ok(Reading {
            device: self.device_id(),
            index: self.run.reading_count as u32 - 1,
            sheet: None,
            format,
            aspect,
        })
    }

    fn copy_of(&mut self, place: TexelPlace) -> Result<TexelCopy> {
        let unattached = || {
            QueryError::Replay(format!(
                "image {} is not attached at event {}",
                place.image, self.event.id
            ))
        };
        Ok(TexelCopy {
            layout: place
                .layout_between_passes(self.out, self.model().objects())
                .ok_or_else(unattached)?,
            image: self.out.replayer().image_info(place.image)?,
            place,
            has_separate_layouts: self.resources.device.probe_features.separate_layouts,
        })
    }

    /// Reads texels of the open pass's attachments and, in one more reading, up to 24 words of the scratch memory, which
    /// are given by their offsets.
    pub fn read(&mut self, places: [Option<TexelPlace>; 3], words: &[u64]) -> Result<([Option<Reading>; 3], Reading)> {
        let mut readings = [None; 3];
        let mut copies = Vec::new();
        for (index, place) in places.into_iter().enumerate() {
            if let Some(copy) = place.map(|place| self.copy_of(place)).transpose()? {
                readings[index] = Some(self.next_reading(copy.image.format, copy.place.aspect)?);
                copies.push(copy);
            }
        }
        let of_words = self.next_reading(vk::Format::R32_UINT, vk::ImageAspectFlags::COLOR)?;
        let plan = self.run.plan;
        self.outside_pass(|out, resources| {
            let buffer = resources.readings.as_ref().map(HostBuffer::handle).unwrap_or_default();
            for (reading, copy) in readings.iter_mut().flatten().zip(&copies) {
                let sheets = &mut resources.sheets;
                if copy.image.samples > 1 {
                    reading.sheet = sheets.iter().position(|sheet| sheet.suits(&copy.image, &copy.place));
                    if reading.sheet.is_none() {
                        reading.sheet = Some(sheets.len());
                        sheets.push(SampleSheet::new(out, &copy.image, &copy.place, plan.readings)?);
                    }
                }
                copy.record(out, resources.store_of(reading), reading.index, false);
            }
            let places = (u64::from(of_words.index) * READING_BYTES..)
                .step_by(4)
                .take(READING_BYTES as usize / 4);
            let region = |(from, to)| vk::BufferCopy::builder().src_offset(from).dst_offset(to).size(4);
            let regions = Vec::from_iter(words.iter().copied().zip(places).map(region));
            if let Some(scratch) = resources.scratch_for(plan).filter(|_| !words.is_empty()) {
                // SAFETY: No pass is open, and both buffers have these bytes.
                unsafe {
                    out.gpu()
                        .cmd_copy_buffer(out.handle(), scratch.handle(), buffer, &regions)
                };
            }
            Ok(())
        })?;
        Ok((readings, of_words))
    }

    /// Gives texels of the open pass's attachments, in all their samples, the values that were read from them.
    pub fn put_back(&mut self, places: [Option<TexelPlace>; 3], readings: [Option<Reading>; 3]) -> Result<()> {
        let copies = places.into_iter().flatten().map(|place| self.copy_of(place));
        let copies = copies.collect::<Result<Vec<_>>>()?;
        self.outside_pass(|out, resources| {
            for (reading, copy) in readings.iter().flatten().zip(&copies) {
                copy.record(out, resources.store_of(reading), reading.index, true);
            }
            Ok(())
        })
    }

    /// Writes the first words of the scratch memory, for the draws that follow.
    pub fn write_scratch(&mut self, words: &[u32]) -> Result<()> {
        let plan = self.run.plan;
        self.outside_pass(|out, resources| {
            let scratch = resources
                .scratch_for(plan)
                .filter(|_| size_of_val(words) as u64 <= plan.scratch_bytes.min(1 << 16));
            let scratch = scratch
                .ok_or_else(|| QueryError::Replay("a run writes more scratch memory than it planned".to_owned()))?;
            // SAFETY: No pass is open, and the buffer has these bytes, which one command can write.
            unsafe {
                out.gpu()
                    .cmd_update_buffer(out.handle(), scratch.handle(), 0, bytemuck::cast_slice(words))
            };
            Ok(())
        })
    }
}
