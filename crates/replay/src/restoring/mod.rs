//! Gives objects the contents and the states that a keyframe holds.

mod events;
mod queries;
mod rebuilding;
mod saved_queries;
mod structures;
mod substitutes;
mod vacated;

use std::borrow::Cow;

use vkreel_codec::Role;
use vkreel_codec::ids::ObjectId;
use vkreel_device::contents::ImagePart;
use vkreel_device::{Commands, DeviceError};
use vkreel_format::{AcquiredContents, Body, BufferContents};
use vkreel_state::{Tracker, range_of};
use vulkanalia::vk;

pub(crate) use self::saved_queries::{QueryValues, Substitutes};
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;
use crate::{ReplayError, Result};

/// The object that a record restores, if it is one for [`Device::restore`].
pub(crate) fn restored_object(body: &Body) -> Option<ObjectId> {
    match body {
        Body::BufferContents(contents) => Some(contents.buffer.into()),
        Body::ImageContents(contents) => Some(contents.image.into()),
        Body::AcquiredContents(contents) => Some(contents.image.into()),
        Body::MemoryContents(contents) => Some(contents.memory.into()),
        Body::ImageState(held) => Some(held.image.into()),
        Body::QueryState(queries) => Some(queries.pool.into()),
        Body::QueryValues(values) => Some(values.pool.into()),
        Body::EventSignal(signal) => Some(signal.event.into()),
        Body::KeptStructure(kept) => Some(kept.structure.into()),
        Body::StructureBuild(build) => Some(build.structure.into()),
        _ => None,
    }
}

impl Device {
    /// Follows one of a keyframe's records of contents and states, which is about `object`.
    pub fn restore(&mut self, object: ObjectId, body: &Body, state: &Tracker) -> Result<()> {
        if self.handles.has_failed(object) {
            return Ok(());
        }
        // SAFETY: Each resource is this device's and has memory, and the transfers check what is asked of an image.
        unsafe {
            match *body {
                Body::BufferContents(contents) => {
                    let buffer =
                        self.buffer_with(contents.buffer, contents.offset, contents.data.len() as u64, state)?;
                    let data = self.fit_contents(&contents, state)?;
                    let parts = self.parts_to_restore(&contents, state)?;
                    for part in parts.into_iter().filter(|part| !part.is_empty()) {
                        let bytes = (part.start - contents.offset) as usize..(part.end - contents.offset) as usize;
                        self.transfers()?.write_buffer(buffer, part.start, &data[bytes])?;
                    }
                }
                Body::ImageContents(contents) => {
                    let image = self.image_info(contents.image, state)?;
                    let described = required(state.image(object))?;
                    let size = described.mip_extent(contents.mip);
                    let texels = self
                        .translation
                        .texels(described.format, contents.aspect, size, contents.data)?;
                    // This GPU may give the image more samples than it had, or fewer.
                    for sample in (contents.sample..image.samples).step_by(described.samples as usize) {
                        let part = ImagePart {
                            aspect: contents.aspect,
                            mip: contents.mip,
                            layer: contents.layer,
                            sample,
                            first_slice: contents.first_slice,
                        };
                        self.transfers()?.write_image(&image, &part, &texels)?;
                    }
                }
                Body::ImageState(held) => {
                    let layout = self.translation.layout(held.layout);
                    let family = self.translation.family(held.queue_family);
                    let image = self.image_info(held.image, state)?;
                    self.transfers()?
                        .set_image_state(&image, range_of(&held), layout, family)?;
                }
                Body::QueryState(queries) => {
                    let pool = self.handles.get(object)?;
                    let described = required(state.query_pool(object))?;
                    let count = queries.count.min(described.count.saturating_sub(queries.first));
                    self.transfers()?.set_queries(
                        pool,
                        described.query_type,
                        queries.first,
                        count,
                        queries.is_available,
                    )?;
                }
                Body::QueryValues(values) if self.substitutes.saved_pools.last() != Some(&values.pool) => {
                    self.substitutes.saved_pools.push(values.pool);
                }
                Body::AcquiredContents(contents) => self.restore_acquired(&contents, state)?,
                Body::MemoryContents(contents) if !contents.data.is_empty() => {
                    match self.write_vacated(contents.memory, contents.offset, contents.data, state) {
                        Err(ReplayError::Device(error @ DeviceError::Unsupported(_))) => self.notes.limit(format!(
                            "Memory {object} lacks contents that the keyframe holds: {error}."
                        )),
                        written => written?,
                    }
                }
                Body::EventSignal(signal) => self.signal_event(&signal)?,
                Body::KeptStructure(kept) => self.rebuild(&kept, state)?,
                Body::StructureBuild(build) => self.build_alike(&build, state)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A buffer's contents may hold data of the driver's own.
    fn fit_contents<'a>(&mut self, contents: &BufferContents<'a>, state: &Tracker) -> Result<Cow<'a, [u8]>> {
        let buffer = required(state.buffer(contents.buffer))?;
        let mut data = Cow::Borrowed(contents.data);
        if !self.memories.pointers.is_empty() {
            // A driver that has such pointers has only memory that the host can reach.
            let place = buffer
                .binding
                .map(|bound| (bound.memory, bound.offset.saturating_add(contents.offset)));
            self.memories.pointers.make_real(place, data.to_mut());
        }
        Ok(data)
    }

    /// A replay that began before the keyframes which lack the image has drawn it itself.
    fn restore_acquired(&mut self, contents: &AcquiredContents, state: &Tracker) -> Result<()> {
        let AcquiredContents { image, layer, data, .. } = *contents;
        if state.keyframe().is_none_or(|frame| frame < contents.since) {
            return Ok(());
        }
        let aspect = vk::ImageAspectFlags::COLOR;
        let info = self.image_info(image, state)?;
        let part = ImagePart {
            aspect,
            mip: 0,
            layer,
            sample: 0,
            first_slice: 0,
        };
        let in_use = required(self.image_use(image, &part, state))?;
        let texels = self
            .translation
            .texels(required(state.image(image))?.format, aspect, info.extent, data)?;
        // SAFETY: The image is this device's, the transfers check the part, and the program had it in this layout.
        unsafe {
            self.transfers()?.write_image(&info, &part, &texels)?;
            self.transfers()?
                .set_image_state(&info, part.range(aspect), in_use.layout, in_use.family)?;
        }
        self.finish_transfers()
    }

    /// A session has to read and put back any image, so its preinitialised ones take the general layout as soon as
    /// they have memory. `bind` has just given them that, and `state` is that before it.
    pub fn leave_preinitialized(&mut self, bind: &Decoded, state: &Tracker) -> Result<()> {
        let mut named: Vec<_> = bind.with_role(Role::Input).map(|place| place.id).collect();
        named.sort_unstable();
        for binds in named.chunk_by(PartialEq::eq) {
            let (Some(image), Some(made)) = (state.image(binds[0]), self.images.get(&binds[0])) else {
                continue;
            };
            let planes = if image.flags.contains(vk::ImageCreateFlags::DISJOINT) {
                image.layouts.aspects().len()
            } else {
                1
            };
            let layout = state.layout(binds[0].cast(), vk::ImageAspectFlags::all(), 0, 0);
            if layout != Some(vk::ImageLayout::PREINITIALIZED) || image.bindings.len() + binds.len() != planes {
                continue;
            }
            let info = made.info(self.handles.get(binds[0])?, image);
            // SAFETY: The image is this device's, and has just got the last of its memory.
            unsafe { self.transfers()?.leave_preinitialized(&info)? };
            self.finish_transfers()?;
            self.translation.has_replaced.set(true);
        }
        Ok(())
    }

    /// Runs commands of vkreel's own on the first queue, which is the only one, with the device idle before and after.
    ///
    /// # Safety
    /// What `record` records is valid.
    pub unsafe fn run_alone(&mut self, record: impl FnOnce(&Self, vk::CommandBuffer) -> Result<()>) -> Result<()> {
        self.finish_transfers().and(self.queues.wait_idle())?;
        let queue = self.queues.queue(0);
        let mut recorded = Ok(());
        let mut commands = Commands::new(&self.gpu, queue.family)?;
        // SAFETY: The queue is idle, and the caller vouches for the commands.
        unsafe {
            commands.run(queue.handle, self.queues.wait_limit, |buffer| {
                recorded = record(self, buffer)
            })?
        };
        recorded
    }
}
