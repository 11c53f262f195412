//! What edits need of one device, kept from run to run.

use vkreel_device::{Gpu, HostBuffer, OwnedBuffer};
use vkreel_replay::Recorder;
use vkreel_schema::{Args, Dispatch, Level, args};
use vulkanalia::prelude::v1_0::*;

use super::counters::Pools;
use super::pipelines::Variants;
use super::texture_sets::TextureSets;
use super::textures::Uploads;
use super::{Plan, device_error};
use crate::{QueryError, Result};

pub(super) struct Instruments {
    pub device: Device,
    pub variants: Variants,
    pub pools: Pools,
    pub sets: TextureSets,
    pub uploads: Uploads,
    /// What shaders write to, with its device address. It stays where it is, so that their pipelines can be used again.
    pub scratch: Option<(OwnedBuffer, u64)>,
    /// What texels and words are copied to during a run.
    pub readings: Option<HostBuffer>,
}

/// A device, with what it can do.
pub(super) struct Device {
    pub gpu: Gpu,
    functions: Dispatch,
    pub features: vk::PhysicalDeviceFeatures,
    pub properties: vk::PhysicalDeviceProperties,
    pub timestamp_bits: u32,
}

impl Device {
    pub fn lacks(&self, what: &str) -> QueryError {
        QueryError::Unavailable(format!("{} lacks {what}", self.properties.device_name))
    }

    pub fn require(&self, feature: vk::Bool32, what: &str) -> Result<()> {
        if feature == vk::FALSE {
            Err(self.lacks(what))
        } else {
            Ok(())
        }
    }

    /// Calls a command by whichever of its names the device has.
    ///
    /// # Safety
    /// The call is valid.
    pub unsafe fn call<A: Args>(&self, args: A) -> Result<A::Output> {
        // SAFETY: The caller vouches for it.
        unsafe { self.functions.call(args) }.ok_or_else(|| self.lacks(A::COMMAND.name()))
    }
}

impl Instruments {
    pub fn new(out: &mut Recorder) -> Result<Self> {
        let id = out.device_id();
        let gpu = out.gpu().clone();
        let family = out.replayer().queue(id)?.family;
        let features = out.replayer().session_features(id)?;
        let (vulkan, physical) = out.replayer().physical_device(id)?;
        let instance = &vulkan.instance;
        let levels = [Level::Device, Level::Recorded];
        // SAFETY: The devices are this instance's.
        let device = unsafe {
            Device {
                functions: Dispatch::load(&levels, |name| {
                    (instance.commands().get_device_proc_addr)(gpu.handle(), name.as_ptr())
                }),
                features,
                properties: instance.get_physical_device_properties(physical),
                timestamp_bits: instance.get_physical_device_queue_family_properties(physical)[family as usize]
                    .timestamp_valid_bits,
                gpu: gpu.clone(),
            }
        };
        let (variants, uploads) = Default::default();
        Ok(Self {
            device,
            variants,
            pools: Pools::new(&gpu),
            sets: TextureSets::new(&gpu),
            uploads,
            scratch: None,
            readings: None,
        })
    }

    /// Makes room for what the plan asks, and records the commands that empty it. No pass is open, and no earlier run is
    /// still on the GPU.
    pub fn prepare(&mut self, plan: &Plan, max_views: u32, commands: vk::CommandBuffer) -> Result<()> {
        let gpu = &self.device.gpu;
        self.variants.forget_if_many();
        self.sets.clear();
        self.uploads.sweep();
        self.pools.prepare(&self.device, plan, max_views, commands)?;
        let reading_bytes = plan.readings as u64 * super::readings::READING_BYTES;
        if reading_bytes > self.readings.as_ref().map_or(0, HostBuffer::size) {
            self.readings =
                Some(HostBuffer::new(gpu, reading_bytes, vk::BufferUsageFlags::empty()).map_err(device_error)?);
        }
        if plan.scratch_bytes > self.scratch.as_ref().map_or(0, |(buffer, _)| buffer.size()) {
            if vk::version_minor(self.device.properties.api_version) < 2 {
                return Err(self
                    .device
                    .lacks("Vulkan 1.2, whose device addresses let a shader log its values"));
            }
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
            let buffer = OwnedBuffer::new(gpu, plan.scratch_bytes, usage).map_err(device_error)?;
            let info = vk::BufferDeviceAddressInfo {
                buffer: buffer.handle(),
                ..Default::default()
            };
            // SAFETY: The buffer has memory, and was made to have an address.
            let address = unsafe {
                self.device.call(args::GetBufferDeviceAddress {
                    device: gpu.handle(),
                    info: &info,
                })?
            };
            self.scratch = Some((buffer, address));
        }
        if let Some((buffer, _)) = self.scratch.as_ref().filter(|_| plan.scratch_bytes > 0) {
            // SAFETY: The buffer has this many bytes, which are a whole number of words.
            unsafe { gpu.cmd_fill_buffer(commands, buffer.handle(), 0, plan.scratch_bytes, 0) };
        }
        Ok(())
    }
}
