//! Resources that one queue family has released and another has yet to acquire. No queue may read them.

use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{ImageLayout as Layout, PipelineStageFlags as Stage};

use super::Transfers;
use crate::commands::Step;
use crate::{DeviceError, full_barrier, transition};

/// The barrier that has released part of a resource.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pub part: ReleasedPart,
    pub source: u32,
    pub destination: u32,
}

/// The part of a resource that a [`Release`] names, with the change of layout that it makes.
#[derive(Clone, Copy, Debug)]
pub enum ReleasedPart {
    Buffer {
        handle: vk::Buffer,
        offset: u64,
        size: u64,
    },
    Image {
        handle: vk::Image,
        range: vk::ImageSubresourceRange,
        old_layout: Layout,
        new_layout: Layout,
    },
}

/// One half of a transfer of ownership.
///
/// # Safety
/// The step is run where the barrier is valid.
unsafe fn barrier(part: ReleasedPart, src_queue_family_index: u32, dst_queue_family_index: u32) -> Step {
    // SAFETY: The caller vouches for it.
    Box::new(move |gpu, commands| unsafe {
        match part {
            ReleasedPart::Image {
                handle,
                range,
                old_layout,
                new_layout,
            } => {
                let mut barrier = transition(handle, range, old_layout, new_layout);
                barrier.src_queue_family_index = src_queue_family_index;
                barrier.dst_queue_family_index = dst_queue_family_index;
                full_barrier(gpu, commands, &[barrier]);
            }
            ReleasedPart::Buffer { handle, offset, size } => {
                let barrier = vk::BufferMemoryBarrier::builder()
                    .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                    .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
                    .src_queue_family_index(src_queue_family_index)
                    .dst_queue_family_index(dst_queue_family_index);
                let all = Stage::ALL_COMMANDS;
                let buffers = [barrier.buffer(handle).offset(offset).size(size)];
                let (memory, images): (&[vk::MemoryBarrier], &[vk::ImageMemoryBarrier]) = (&[], &[]);
                gpu.cmd_pipeline_barrier(commands, all, all, Default::default(), memory, &buffers, images);
            }
        }
    })
}

impl Transfers {
    /// Runs the half that is missing, so that the part can be read. Returns whether it could, and
    /// [`Transfers::release_again`] then has to follow.
    ///
    /// # Safety
    /// See the [module](super). The release has run, and its acquire has not.
    pub unsafe fn acquire(&mut self, release: &Release) -> Result<bool, DeviceError> {
        // No barrier leads back into this layout.
        let is_final = matches!(
            release.part,
            ReleasedPart::Image {
                old_layout: Layout::PREINITIALIZED,
                ..
            }
        );
        if is_final || self.queue_of(release.source).is_none() || self.queue_of(release.destination).is_none() {
            return Ok(false);
        }
        // SAFETY: The caller vouches for it.
        unsafe {
            self.run_in(
                release.destination,
                barrier(release.part, release.source, release.destination),
            )?;
            if let ReleasedPart::Buffer { .. } = release.part {
                self.move_buffer(release.part, release.destination, self.family())?;
            }
        }
        Ok(true)
    }

    /// Leaves a part as the program's release did.
    ///
    /// # Safety
    /// See the [module](super). The part is as [`Transfers::acquire`] left it.
    pub unsafe fn release_again(&mut self, release: &Release) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for it.
        unsafe {
            match release.part {
                ReleasedPart::Buffer { .. } => self.move_buffer(release.part, self.family(), release.source)?,
                // The release discards the contents, so it needs no ownership.
                ReleasedPart::Image {
                    old_layout: Layout::UNDEFINED,
                    ..
                } => {}
                ReleasedPart::Image {
                    handle,
                    range,
                    old_layout,
                    new_layout,
                } => {
                    self.change(
                        handle,
                        range,
                        (new_layout, release.destination),
                        (old_layout, release.source),
                    )?;
                }
            }
            self.run_in(
                release.source,
                barrier(release.part, release.source, release.destination),
            )
        }
    }

    unsafe fn move_buffer(&mut self, part: ReleasedPart, from: u32, to: u32) -> Result<(), DeviceError> {
        for family in [from, to].into_iter().filter(|_| from != to) {
            // SAFETY: The caller vouches that `from` owns the part, and each half has finished before the next.
            unsafe { self.run_in(family, barrier(part, from, to))? };
        }
        Ok(())
    }

    /// Runs a step on a family's queue, after those that are pending.
    unsafe fn run_in(&mut self, family: u32, step: Step) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for the step.
        unsafe {
            self.run_steps()?;
            self.run_on(self.queue_of(family).unwrap_or(0), vec![step])
        }
    }
}
