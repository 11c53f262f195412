//! The queues, the staging memory and the pending steps that all copies share.

use std::collections::HashMap;
use std::time::Duration;

use vulkanalia::prelude::v1_0::*;

use super::sample_copier::SampleCopier;
use crate::commands::Step;
use crate::error::unsupported;
use crate::{Commands, DeviceError, Gpu, HostBuffer, Queue, full_barrier, transition};

const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Small enough to stay in a processor's cache between the GPU's copy and ours.
pub(super) const STAGING_SIZE: u64 = 8 << 20;

/// Moves contents in and out of one device, many to a submit.
pub struct Transfers {
    pub(super) gpu: Gpu,
    /// The first does all the work; the others only give up and take back the images that they own.
    queues: Vec<(Queue, Option<Commands>)>,
    pub(super) abilities: vk::QueueFlags,
    pub(super) steps: Vec<Step>,
    pub(super) staging: Option<HostBuffer>,
    staged: u64,
    /// The images, mips and layers that a write has put in the layout for writing, and whether they have begun to get
    /// their states since.
    pub(super) written: HashMap<(vk::Image, u32, u32), bool>,
    pub(super) copiers: Vec<SampleCopier>,
    pub(super) multiplies_depth: Option<bool>,
}

impl Transfers {
    /// `queues` has a queue of each family that may own an image, with what that family can do.
    pub fn new(gpu: &Gpu, queues: &[(Queue, vk::QueueFlags)]) -> Result<Self, DeviceError> {
        use vk::QueueFlags as Flags;
        let mut queues = queues.to_vec();
        queues.sort_by_key(|(_, flags)| {
            [Flags::GRAPHICS, Flags::COMPUTE, Flags::TRANSFER].map(|one| !flags.contains(one))
        });
        let Some(&(_, abilities)) = queues.first() else {
            return Err(unsupported("the device has no queue to copy with"));
        };
        Ok(Self {
            gpu: gpu.clone(),
            queues: queues.into_iter().map(|(queue, _)| (queue, None)).collect(),
            abilities,
            steps: Vec::new(),
            staging: None,
            staged: 0,
            written: HashMap::new(),
            copiers: Vec::new(),
            multiplies_depth: None,
        })
    }

    /// Submits what is pending, and waits for it.
    ///
    /// # Safety
    /// See the [module](super).
    pub unsafe fn finish(&mut self) -> Result<(), DeviceError> {
        self.staged = 0;
        // SAFETY: The caller vouches for it.
        unsafe { self.run_steps() }
    }

    pub(super) fn family(&self) -> u32 {
        self.queues[0].0.family
    }

    pub(super) fn queue_of(&self, family: u32) -> Option<usize> {
        self.queues.iter().position(|(queue, _)| queue.family == family)
    }

    pub(super) fn step(&mut self, step: impl FnOnce(&Gpu, vk::CommandBuffer) + Send + 'static) {
        self.steps.push(Box::new(step));
    }

    pub(super) unsafe fn run_steps(&mut self) -> Result<(), DeviceError> {
        let steps = std::mem::take(&mut self.steps);
        if steps.is_empty() {
            return Ok(());
        }
        // SAFETY: Whoever added a step vouched for it.
        unsafe { self.run_on(0, steps) }
    }

    pub(super) unsafe fn run_on(&mut self, index: usize, steps: Vec<Step>) -> Result<(), DeviceError> {
        let (gpu, (queue, commands)) = (&self.gpu, &mut self.queues[index]);
        let commands = match commands {
            Some(commands) => commands,
            None => commands.insert(Commands::new(gpu, queue.family)?),
        };
        commands.wait(TIME_LIMIT)?;
        // SAFETY: The last submit has finished, and the caller vouches for the queue and the steps.
        unsafe {
            commands.run(queue.handle, TIME_LIMIT, |buffer| {
                steps.into_iter().for_each(|step| step(gpu, buffer))
            })
        }
    }

    /// Room in the staging buffer, or `None` if what is staged has to be finished first.
    pub(super) fn stage(&mut self, size: u64, alignment: u64) -> Result<Option<(vk::Buffer, u64)>, DeviceError> {
        let offset = self.staged.next_multiple_of(alignment);
        let staging = match &self.staging {
            Some(staging) if offset + size <= staging.size() => staging,
            _ if self.staged > 0 => return Ok(None),
            _ => HostBuffer::reuse(&mut self.staging, &self.gpu, size.max(STAGING_SIZE))?,
        };
        self.staged = offset + size;
        Ok(Some((staging.handle(), offset)))
    }

    /// Copies between buffers, each with its offset.
    pub(super) unsafe fn copy_buffer(&mut self, source: (vk::Buffer, u64), target: (vk::Buffer, u64), size: u64) {
        let region = vk::BufferCopy {
            src_offset: source.1,
            dst_offset: target.1,
            size,
        };
        // SAFETY: The caller vouches for the buffers.
        self.step(move |gpu, buffer| unsafe {
            gpu.cmd_copy_buffer(buffer, source.0, target.0, &[region]);
            // Buffers may share memory.
            full_barrier(gpu, buffer, &[]);
        });
    }

    /// As [`Transfers::change`], for subresources that the first queue owns and keeps.
    pub(super) unsafe fn change_layout(
        &mut self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) -> Result<(), DeviceError> {
        // SAFETY: The caller vouches for the image and its layout.
        unsafe { self.change(image, range, (from, self.family()), (to, self.family())) }
    }

    /// Takes subresources from one layout and owner to another. An owner that has no queue here is the first queue.
    pub(super) unsafe fn change(
        &mut self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        (old_layout, old_family): (vk::ImageLayout, u32),
        (new_layout, new_family): (vk::ImageLayout, u32),
    ) -> Result<(), DeviceError> {
        let [giver, taker] = [old_family, new_family].map(|family| self.queue_of(family).unwrap_or(0));
        let mut barrier = transition(image, range, old_layout, new_layout);
        // SAFETY: The caller vouches for the image and its state.
        let step = |barrier| -> Step { Box::new(move |gpu, buffer| unsafe { full_barrier(gpu, buffer, &[barrier]) }) };
        if giver == taker {
            self.steps.push(step(barrier));
            return Ok(());
        }
        barrier.src_queue_family_index = self.queues[giver].0.family;
        barrier.dst_queue_family_index = self.queues[taker].0.family;
        // SAFETY: Each submit is waited for before the next, which orders the release before the acquire.
        unsafe {
            self.run_steps()?;
            self.run_on(giver, vec![step(barrier)])?;
            self.run_on(taker, vec![step(barrier)])
        }
    }
}

impl Drop for Transfers {
    fn drop(&mut self) {
        // A copy that is still queued would use freed memory.
        let mut commands = self.queues.iter_mut().flat_map(|(_, commands)| commands);
        if commands.any(|one| matches!(one.is_done(), Ok(false))) {
            std::mem::forget((self.staging.take(), std::mem::take(&mut self.copiers)));
        }
    }
}
