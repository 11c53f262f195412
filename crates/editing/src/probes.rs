//! What a step can time, count and read.

use std::borrow::Cow;

use vkreel_commands::Attachment;
use vkreel_frame::values::Named;
use vkreel_frame::{QueryError, Result};
use vulkanalia::prelude::v1_0::*;

use crate::readings::{READING_BYTES, SampleSheet, TexelCopy};
use crate::resources::DeviceResources;
use crate::tags::{free_set, put_sets_back};
use crate::{QueryKind, QuerySlot, Reading, Recorder, RunStep, Setup, TexelPlace};

/// What `vkCmdUpdateBuffer` can write at once.
const MAX_UPDATE_BYTES: usize = 1 << 16;

/// What [`RunStep::save_pixel`] has copied.
pub struct SavedPixel(Vec<(Reading, TexelCopy)>);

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
        let mut setup = Cow::Borrowed(setup);
        // SwiftShader's queries see the depth bounds test only beside a depth test, so it gets one that does nothing.
        if setup.fixed.depth.bounds_enable && !setup.fixed.depth.depth_enable {
            let depth = &mut setup.to_mut().fixed.depth;
            (depth.depth_enable, depth.depth_write_mask) = (true, false);
            depth.depth_function = Named(vk::CompareOp::ALWAYS);
        }
        self.run_as(&setup)?;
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

    /// Leaves the pass once for all the texels, and lets `also` record there too.
    fn copy_out(
        &mut self,
        places: &[TexelPlace],
        also: impl FnOnce(&Recorder, &DeviceResources),
    ) -> Result<Vec<(Reading, TexelCopy)>> {
        let mut copies = Vec::new();
        for place in places {
            let copy = self.copy_of(*place)?;
            copies.push((self.next_reading(copy.image.format, place.aspect)?, copy));
        }
        let reading_count = self.run.plan.readings;
        self.outside_pass(|out, resources| {
            for (reading, copy) in &mut copies {
                let sheets = &mut resources.sheets;
                if copy.image.samples > 1 {
                    reading.sheet = sheets.iter().position(|sheet| sheet.suits(&copy.image, &copy.place));
                    if reading.sheet.is_none() {
                        reading.sheet = Some(sheets.len());
                        sheets.push(SampleSheet::new(out, &copy.image, &copy.place, reading_count)?);
                    }
                }
                copy.record(out, resources.store_of(reading), reading.index, false);
            }
            also(out, resources);
            Ok(())
        })?;
        Ok(copies)
    }

    /// Reads texels of the open pass's attachments and, in one more reading, up to 24 words of the scratch memory, which
    /// are given by their offsets.
    pub fn read(&mut self, places: [Option<TexelPlace>; 3], words: &[u64]) -> Result<([Option<Reading>; 3], Reading)> {
        let of_words = self.next_reading(vk::Format::R32_UINT, vk::ImageAspectFlags::COLOR)?;
        let targets = (u64::from(of_words.index) * READING_BYTES..)
            .step_by(4)
            .take(READING_BYTES as usize / 4);
        let region = |(from, to)| vk::BufferCopy::builder().src_offset(from).dst_offset(to).size(4);
        let regions = Vec::from_iter(words.iter().copied().zip(targets).map(region));
        let plan = self.run.plan;
        let copies = self.copy_out(&Vec::from_iter(places.into_iter().flatten()), |out, resources| {
            if let Some((scratch, readings)) = resources
                .scratch_for(plan)
                .zip(resources.readings.as_ref())
                .filter(|_| !words.is_empty())
            {
                // SAFETY: No pass is open, and both buffers have these bytes.
                unsafe {
                    out.gpu()
                        .cmd_copy_buffer(out.handle(), scratch.handle(), readings.handle(), &regions)
                };
            }
        })?;
        let mut readings = copies.into_iter().map(|(reading, _)| reading);
        Ok((places.map(|place| place.and_then(|_| readings.next())), of_words))
    }

    /// Saves a pixel in one of the layers that the open pass renders, with all its samples. It takes a reading for each
    /// colour attachment, for depth and for stencil.
    pub fn save_pixel(&mut self, pixel: [u32; 2], layer: u32) -> Result<SavedPixel> {
        let attached = self
            .model()
            .subpass_at(&self.event)
            .into_iter()
            .flat_map(|it| it.attachments.targets());
        let place = |it: &Attachment| TexelPlace {
            image: it.image,
            aspect: it.aspect,
            mip: it.mip,
            layer: it.layers.start + layer,
            pixel,
            sample: 0,
        };
        let places = Vec::from_iter(attached.filter(|it| (layer as usize) < it.layers.len()).map(place));
        self.copy_out(&places, |_, _| {}).map(SavedPixel)
    }

    /// Gives a pixel the values that were saved at this step.
    pub fn put_back(&mut self, saved: &SavedPixel) -> Result<()> {
        self.outside_pass(|out, resources| {
            for (reading, copy) in &saved.0 {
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
                .filter(|_| size_of_val(words) as u64 <= plan.scratch_bytes);
            let scratch = scratch
                .ok_or_else(|| QueryError::Replay("a run writes more scratch memory than it planned".to_owned()))?;
            let parts = bytemuck::cast_slice::<_, u8>(words).chunks(MAX_UPDATE_BYTES);
            for (offset, part) in (0..).step_by(MAX_UPDATE_BYTES).zip(parts) {
                // SAFETY: No pass is open, and the buffer has these bytes, which one command can write.
                unsafe {
                    out.gpu()
                        .cmd_update_buffer(out.handle(), scratch.handle(), offset, part)
                };
            }
            Ok(())
        })
    }

    /// The set in which the shaders of this draw can read a tag, if its pipeline has room for one.
    pub fn free_tag_set(&mut self) -> Result<Option<u32>> {
        match self.event.class().is_draw() {
            true => free_set(&self.resources.device, &self.model().state(&self.event)?),
            false => Ok(None),
        }
    }

    /// Lets `record` run the command with this setup, whose shaders find the tag in its [`Setup::tag_set`] or, without
    /// one, in the first word of the scratch memory. Writing that leaves the pass.
    pub fn with_tag(&mut self, setup: &Setup, tag: u32, record: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Some(set) = setup.tag_set else {
            self.write_scratch(&[tag])?;
            return record(self);
        };
        let original = self.original()?;
        self.resources.variants.tags.bind(self.out, &original.0, set, tag)?;
        record(self).and(put_sets_back(self.out, &original.0))
    }
}
