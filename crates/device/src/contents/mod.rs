//! Saves and restores the contents of buffers and images. Images travel as tightly packed texels of one aspect and
//! sample, never as raw memory, so that they mean the same on every GPU.
//!
//! Every `unsafe` method here asks the same of its caller: the resources belong to the device, are bound to memory,
//! were made with the [patches](crate::patch), are as described, and live until [`Transfers::finish`]; no other
//! thread uses the queues; and no work on another queue uses the resources.

mod handovers;
mod parts;
mod queries;
mod raw_memory;
mod read;
mod sample_rig;
mod samples;
mod snapshot;
#[cfg(test)]
mod tests;
mod write;

use std::collections::HashMap;
use std::time::Duration;

pub use handovers::{Release, ReleasedPart};
pub use parts::{ImageInfo, ImagePart, ImageUse};
pub use queries::{available_values, query_results};
pub use raw_memory::{MemoryInfo, RawBuffer};
pub use read::Source;
pub use snapshot::Snapshot;
use vulkanalia::prelude::v1_0::*;

use crate::{Commands, DeviceError, Gpu, HostBuffer, Queue, full_barrier, transition};

const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Small enough to stay in a processor's cache between the GPU's copy and ours.
const STAGING_SIZE: u64 = 8 << 20;
const READ: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const WRITE: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

type Step = Box<dyn FnOnce(&Gpu, vk::CommandBuffer) + Send>;

/// Moves contents in and out of one device, many to a submit.
pub struct Transfers {
    gpu: Gpu,
    /// The first does all the work; the others only give up and take back the images that they own.
    queues: Vec<(Queue, Option<Commands>)>,
    abilities: vk::QueueFlags,
    steps: Vec<Step>,
    staging: Option<HostBuffer>,
    staged: u64,
    /// The images, mips and layers that a write has put in the layout [`WRITE`], and whether they have begun to get
    /// their states since.
    written: HashMap<(vk::Image, u32, u32), bool>,
    rigs: Vec<sample_rig::SampleRig>,
    multiplies_depth: Option<bool>,
}

impl Transfers {
    /// `queues` has a queue of each family that may own an image, with what that family can do.
    pub fn new(gpu: &Gpu, queues: &[(Queue, vk::QueueFlags)]) -> Result<Self, DeviceError> {
        let mut queues = queues.to_vec();
        queues.sort_by_key(|(_, flags)| {
            [
                vk::QueueFlags::GRAPHICS,
                vk::QueueFlags::COMPUTE,
                vk::QueueFlags::TRANSFER,
            ]
            .map(|one| !flags.contains(one))
        });
        let abilities = queues
            .first()
            .ok_or_else(|| unsupported("the device has no queue to copy with"))?
            .1;
        Ok(Self {
            gpu: gpu.clone(),
            queues: queues.into_iter().map(|(queue, _)| (queue, None)).collect(),
            abilities,
            steps: Vec::new(),
            staging: None,
            staged: 0,
            written: HashMap::new(),
            rigs: Vec::new(),
            multiplies_depth: None,
        })
    }

    /// Submits what is pending, and waits for it.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn finish(&mut self) -> Result<(), DeviceError> {
        self.staged = 0;
        // SAFETY: The caller vouches for it.
        unsafe { self.run_steps() }
    }

    fn family(&self) -> u32 {
        self.queues[0].0.family
    }

    fn queue_of(&self, family: u32) -> Option<usize> {
        self.queues.iter().position(|(queue, _)| queue.family == family)
    }

    fn step(&mut self, step: impl FnOnce(&Gpu, vk::CommandBuffer) + Send + 'static) {
        self.steps.push(Box::new(step));
    }

    unsafe fn run_steps(&mut self) -> Result<(), DeviceError> {
        let steps = std::mem::take(&mut self.steps);
        // SAFETY: Whoever added a step vouched for it.
        if steps.is_empty() {
            Ok(())
        } else {
            unsafe { self.run_on(0, steps) }
        }
    }

    unsafe fn run_on(&mut self, index: usize, steps: Vec<Step>) -> Result<(), DeviceError> {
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
    fn stage(&mut self, size: u64, alignment: u64) -> Result<Option<(vk::Buffer, u64)>, DeviceError> {
        let offset = self.staged.next_multiple_of(alignment);
        let staging = match &self.staging {
            Some(staging) if offset + size <= staging.size() => staging,
            _ if self.staged > 0 => return Ok(None),
            _ => {
                self.staging = None;
                self.staging.insert(HostBuffer::new(
                    &self.gpu,
                    size.max(STAGING_SIZE),
                    vk::BufferUsageFlags::empty(),
                )?)
            }
        };
        self.staged = offset + size;
        Ok(Some((staging.handle(), offset)))
    }

    /// Takes subresources from one layout and owner to another. An owner that has no queue here is the first queue.
    unsafe fn change(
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
        if self
            .queues
            .iter_mut()
            .flat_map(|(_, commands)| commands)
            .any(|one| matches!(one.is_done(), Ok(false)))
        {
            std::mem::forget((self.staging.take(), std::mem::take(&mut self.rigs)));
        }
    }
}

fn unsupported(cause: impl Into<String>) -> DeviceError {
    DeviceError::Unsupported(cause.into())
}
