//! What a session needs of a replayer, beyond a [snapshot](crate::FrameSnapshot): command buffers of its own in place
//! of the program's, and objects of its own beside them.

use std::sync::Arc;

use vkreel_codec::ids::{CommandBufferId, DescriptorSetId, DeviceId, Id, MemoryId, ObjectId, QueueId};
use vkreel_codec::{Arena, Call, ListItem};
use vkreel_device::contents::Source;
use vkreel_device::host_memory::HostBlock;
use vkreel_device::{Gpu, OwnedBuffer, Queue, Vulkan};
use vkreel_format::Record;
use vkreel_schema::Dispatch;
use vulkanalia::prelude::v1_0::*;

use crate::device::Device;
use crate::queues::Action;
use crate::recording::pool_family;
use crate::{OpenCommandBuffer, Options, OwnedObject, ProbeFeatures, ReplayError, Replayer, Result, required};

/// Far from where a system puts programs, libraries and heaps. Several sessions may be open at once.
const FIRST_SCRATCH_PLACE: u64 = 0x2000_0000_0000;
const SCRATCH_PLACES: u64 = 16;

/// One of the program's devices as this GPU has it. It is dropped before its replayer.
pub struct SessionDevice {
    pub gpu: Gpu,
    pub vulkan: Arc<Vulkan>,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub dispatch: Arc<Dispatch>,
    /// It does the work of all the program's queues.
    pub queue: Queue,
    /// The core features that edits may use.
    pub features: vk::PhysicalDeviceFeatures,
    pub probe_features: ProbeFeatures,
    /// Whether edits may use `VK_KHR_performance_query`.
    pub has_driver_counters: bool,
}

/// `device` is the id of a device.
impl Replayer {
    /// A replayer with one queue and every feature that edits can use. Its passes store all their attachments.
    pub fn for_session(options: Options) -> Self {
        let mut replayer = Self::new(options);
        replayer.is_for_session = true;
        replayer
    }

    /// Fails unless the replayer is [for a session](Self::for_session).
    pub fn session_device(&self, device: DeviceId) -> Result<SessionDevice> {
        let device = self.device_of(device)?;
        Ok(SessionDevice {
            gpu: device.gpu.clone(),
            vulkan: device.vulkan.clone(),
            physical: device.physical,
            properties: device.properties,
            dispatch: device.dispatch.clone(),
            queue: device.queues.queue(0),
            features: required(device.session_features)?,
            probe_features: device.probe_features,
            has_driver_counters: device.has_driver_counters,
        })
    }

    /// Begins a primary command buffer that stands for the program's `original`, until a snapshot is put back.
    pub fn begin_command_buffer(&mut self, device: DeviceId, original: CommandBufferId) -> Result<OpenCommandBuffer> {
        self.with_device(device, |device, state| {
            let family = device.queues.queue(0).family;
            let handle = device
                .run_commands
                .allocate(&device.gpu, family, vk::CommandBufferLevel::PRIMARY)?;
            let info = vk::CommandBufferBeginInfo::builder().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            // SAFETY: The buffer is new.
            unsafe { device.gpu.begin_command_buffer(handle, &info)? };
            device.compressed.begin(handle, Id::NULL);
            Ok(OpenCommandBuffer::new(
                handle,
                pool_family(original, state).unwrap_or(0),
            ))
        })
    }

    /// Records one of the program's commands.
    #[inline]
    pub fn record(&self, device: DeviceId, open: &mut OpenCommandBuffer, item: &ListItem) -> Result<()> {
        required(self.devices.get(&device))?.record_command(open, item)
    }

    /// As [`Replayer::record`], but `change` sees the command first, with this device's handles.
    ///
    /// # Safety
    /// `change` leaves the command valid.
    pub unsafe fn record_changed(
        &self,
        device: DeviceId,
        open: &mut OpenCommandBuffer,
        item: &ListItem,
        change: impl FnOnce(Call) -> Result<()>,
    ) -> Result<()> {
        required(self.devices.get(&device))?.record_changed(open, item, |call, _| change(call))
    }

    /// Executes the submit `call` of `record` with other command buffers: one or none for each batch. If they stop
    /// early, the state follows only the list of commands in `executed`.
    ///
    /// # Safety
    /// The buffers are from [`Replayer::begin_command_buffer`], have been ended, and are valid on the queue.
    pub unsafe fn submit_instead(
        &mut self,
        (record, call): (&Record, Call),
        queue: QueueId,
        buffers: Vec<Option<vk::CommandBuffer>>,
        executed: Option<&[u8]>,
    ) -> Result<()> {
        let mut actions = buffers.into_iter().map(|it| Action::Run(Vec::from_iter(it)));
        self.with_device(queue, |device, state| {
            device.submit(call, state, |_, _, _| required(actions.next()))
        })?;
        match executed {
            None => self.state.apply(record)?,
            Some(commands) => self.state.apply_commands(queue, commands)?,
        }
        Ok(())
    }

    /// Starts the [held](Self::holds_work) work though its signals have not come, and waits for all work.
    pub fn finish_held_work(&mut self) -> Result<()> {
        let mut devices = self.devices.values_mut();
        devices.try_for_each(|device| device.force(None, &self.state))?;
        self.wait_idle()
    }

    /// The layout that an image has here when it had `layout` in the program.
    pub fn layout(&self, device: DeviceId, layout: vk::ImageLayout) -> Result<vk::ImageLayout> {
        Ok(self.device_of(device)?.translation.layout(layout))
    }

    /// Writes to host-visible memory as the program would, without waiting.
    pub fn write_memory(&mut self, memory: MemoryId, offset: u64, bytes: &[u8]) -> Result<()> {
        self.with_device(memory, |device, _| device.memories.write(memory, offset, bytes))
    }

    /// A new storage buffer, and its device address.
    pub fn scratch_buffer(&self, device: DeviceId, size: u64) -> Result<(OwnedBuffer, u64)> {
        let device = self.device_of(device)?;
        let (buffer, address) = Self::place_scratch(device, size)?;
        if let Some(addresses) = &device.addresses {
            addresses.space.add_own(address..address + buffer.size());
        }
        Ok((buffer, address))
    }

    /// The code that the driver is to get for a shader, once it has had every other rewrite.
    pub fn fit_shader(&self, device: DeviceId, code: &[u8]) -> Result<Vec<u32>> {
        let translated = self.device_of(device)?.translated_shader(code)?;
        Ok(translated.unwrap_or_else(|| bytemuck::pod_collect_to_vec(code)))
    }

    fn place_scratch(device: &Device, size: u64) -> Result<(OwnedBuffer, u64)> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        // Shaders hold the address. Where it is the same in each process, the driver's cache spares most compiling.
        let places = (0..SCRATCH_PLACES).filter(|_| device.probe_features.imports_pages);
        let mut pages = places.filter_map(|place| HostBlock::at(FIRST_SCRATCH_PLACE + (place << 32), size).ok());
        let Some(pages) = pages.next() else {
            return device.addressed_buffer(size, usage);
        };
        // SAFETY: The device imports pages, and all the memory of a software driver is the host's.
        match unsafe { OwnedBuffer::on_pages(&device.gpu, pages, usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS) }
        {
            Ok(buffer) => device.buffer_address(buffer.handle()).map(|address| (buffer, address)),
            Err(_) => device.addressed_buffer(size, usage),
        }
    }

    /// The first bytes of one of the device's [scratch buffers](Self::scratch_buffer), once its work is done.
    pub fn read_scratch(&mut self, device: DeviceId, buffer: &OwnedBuffer, size: u64) -> Result<Vec<u8>> {
        let source = Source::Buffer {
            handle: buffer.handle(),
            offset: 0,
            size: size.min(buffer.size()),
        };
        self.with_device(device, |device, _| device.read_source(source))
    }

    /// Reads an object of the caller's, once the device's work is done.
    ///
    /// # Safety
    /// The source is on this device, and is as it describes itself.
    pub unsafe fn read_own(&mut self, device: DeviceId, source: Source) -> Result<Vec<u8>> {
        self.with_device(device, |device, _| device.read_source(source))
    }

    /// Writes what a descriptor set holds now into another set.
    ///
    /// # Safety
    /// `target` is this device's, has a layout like the set's, and no pending work uses it.
    pub unsafe fn write_set_into(&self, set: DescriptorSetId, target: vk::DescriptorSet) -> Result<()> {
        self.device_of(set)?.rewrite_set(set, target, &self.state)
    }

    /// Repeats the call that made an object. `change` sees that call with this device's handles, for this object
    /// alone if it is a pipeline, and changes it in place through [`Call::as_ptr`].
    ///
    /// # Safety
    /// `change` leaves the call valid.
    pub unsafe fn make_variant(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(Call, &Arena) -> Result<()>,
    ) -> Result<OwnedObject> {
        let missing = || ReplayError::BadRequest(format!("object {id} does not exist at this event"));
        // SAFETY: The caller vouches for the change.
        self.with_device(id, |device, state| unsafe {
            device.make_variant(state.object(id).ok_or_else(missing)?, change)
        })
    }
}
