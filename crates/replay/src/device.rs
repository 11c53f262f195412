//! One of the program's devices, made again on this machine's GPU.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use vkreel_codec::ids::{CommandBufferId, DeviceId, ImageId, ObjectId, SwapchainId};
use vkreel_codec::{Call, DeviceFacts};
use vkreel_device::contents::Transfers;
use vkreel_device::patch::Patcher;
use vkreel_device::{Gpu, InputKeeper, OwnedBuffer, Vulkan};
use vkreel_schema::{Args, Dispatch, EntryPoint, Function, Level, Returned, Returns, args};
use vulkanalia::prelude::v1_0::*;

use crate::addresses::Addresses;
use crate::binding_tables::BindingTables;
use crate::command_pool::CommandPool;
use crate::descriptor_pools::Descriptors;
use crate::error::succeeded;
use crate::handles::{Decoded, Handles};
use crate::images::{MadeImage, Swapchain};
use crate::memory::Memories;
use crate::options::Notes;
use crate::portable::{self, Translation};
use crate::queues::Queues;
use crate::restoring::{QueryValues, Substitutes};
use crate::structure_table::StructureTable;
use crate::{Options, ReplayError, Result};

pub(crate) struct Device {
    pub gpu: Gpu,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    /// By entry point, with another name's function where the driver lacks that name.
    functions: Vec<Option<Function>>,
    pub dispatch: Arc<Dispatch>,
    pub patcher: Patcher,
    pub translation: Translation,
    pub differences: portable::SilentDifferences,
    pub handles: Handles,
    pub memories: Memories,
    pub queues: Queues,
    pub descriptors: Descriptors,
    /// `None` if the program has no device addresses, or gets its own again.
    pub addresses: Option<Addresses>,
    pub binding_tables: BindingTables,
    pub structures: StructureTable,
    pub images: FxHashMap<ImageId, MadeImage>,
    pub swapchains: FxHashMap<SwapchainId, Swapchain>,
    /// Why a command buffer could not be recorded. That is an error only once it is executed.
    pub broken_recordings: FxHashMap<CommandBufferId, String>,
    /// Destroyed objects that may still be needed to make others, or to record commands, again.
    pub lingering: Vec<ObjectId>,
    /// In a frame that a session runs again and again: the `order` of the first object that the run made.
    pub run_start: Option<u64>,
    pub run_commands: CommandPool,
    pub substitutes: Substitutes,
    pub query_values: QueryValues,
    pub transfers: Option<Transfers>,
    pub compressed: portable::Compressed,
    pub is_for_session: bool,
    pub session_features: Option<vk::PhysicalDeviceFeatures>,
    pub probe_features: portable::ProbeFeatures,
    pub has_driver_counters: bool,
    pub is_validated: bool,
    pub notes: Notes,
    pub vulkan: Arc<Vulkan>,
}

impl Device {
    /// `decoded` is a call of `vkCreateDevice`.
    pub fn create(
        vulkan: Arc<Vulkan>,
        id: DeviceId,
        decoded: &Decoded,
        recorded: Option<&DeviceFacts>,
        (options, is_for_session): (&Options, bool),
        notes: Notes,
    ) -> Result<Self> {
        let instance = &vulkan.instance;
        let arena = decoded.arena;
        let physical = vulkan.choose_gpu(recorded.map(|recorded| &recorded.properties))?;
        // SAFETY: The info is decoded, and is fitted to this physical device before the driver sees it.
        unsafe {
            let info = decoded.info_mut(|args: &mut args::CreateDevice| &mut args.create_info)?;
            let properties = instance.get_physical_device_properties(physical);
            let memory = instance.get_physical_device_memory_properties(physical);
            let mut translation = portable::fit_device(&vulkan, physical, info, arena, &notes)?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let is_same = recorded.is_some_and(|recorded| portable::is_same_gpu(recorded, &properties, &memory));
            let find = |name: &std::ffi::CStr| vulkan.dispatch.get(EntryPoint::from_name(name.to_str().ok()?)?);
            let mut patcher = Patcher::for_device(find, physical, info, false, arena);
            let may_repeat = is_same && !options.translates_addresses;
            let translated = portable::fit_addresses(&vulkan, physical, info, &mut patcher, may_repeat, arena);
            let is_single = options.single_queue || is_for_session || translated.is_some_and(|it| it.has_structures);
            translation.merged_family = portable::fit_queues(info, recorded, &families, is_single, arena, &notes)?;
            translation.is_for_session = is_for_session;
            let session_features =
                is_for_session.then(|| portable::enable_session_features(&vulkan, physical, info, arena));
            let probe_features =
                is_for_session.then(|| portable::enable_probe_features(&vulkan, physical, info, arena));
            let has_driver_counters =
                is_for_session && portable::enable_driver_counters(&vulkan, physical, info, arena);

            let device = instance.create_device(physical, info, None)?;
            let handle = device.handle();
            let find = instance.commands().get_device_proc_addr;
            let dispatch = Dispatch::load(&[Level::Device, Level::Queue, Level::Recorded], |name| {
                find(handle, name.as_ptr())
            });
            let gpu = Gpu::new(device, memory, |_| {});
            translation.sample_counts = (!is_same).then_some(properties.limits.framebuffer_color_sample_counts);
            translation.has_coarser_offsets = !is_same && portable::has_coarser_offsets(recorded, &properties.limits);
            let mut handles = Handles::default();
            handles.insert(id, vk::ObjectType::DEVICE, handle.as_raw() as u64, 0);
            let usable = |entry: EntryPoint| {
                dispatch
                    .get(entry)
                    .filter(|_| translation.lacked_feature(entry.command()).is_none())
            };
            let mut made = Self {
                memories: Memories::new(&gpu, recorded, is_same, notes.clone()),
                queues: Queues::new(&gpu, &dispatch, options.wait_limit)?,
                functions: EntryPoint::all().map(usable).collect(),
                dispatch: Arc::new(dispatch),
                structures: StructureTable {
                    keeper: (options.keeps_structures || is_for_session).then(|| InputKeeper::new(&gpu)),
                    ..StructureTable::default()
                },
                gpu,
                physical,
                properties,
                patcher,
                translation,
                differences: portable::SilentDifferences::new(&vulkan, physical, recorded, is_same),
                handles,
                descriptors: Descriptors::default(),
                addresses: None,
                binding_tables: BindingTables::default(),
                images: FxHashMap::default(),
                swapchains: FxHashMap::default(),
                broken_recordings: FxHashMap::default(),
                lingering: Vec::new(),
                run_start: None,
                run_commands: CommandPool::default(),
                substitutes: Substitutes::default(),
                query_values: QueryValues::default(),
                transfers: None,
                compressed: portable::Compressed::default(),
                is_for_session,
                session_features,
                probe_features: probe_features.unwrap_or_default(),
                has_driver_counters,
                is_validated: options.validation.is_some(),
                notes,
                vulkan,
            };
            made.queues.open(info)?;
            translated.map_or(Ok(()), |features| made.start_translating_addresses(features))?;
            Ok(made)
        }
    }

    #[inline]
    pub fn function(&self, entry: EntryPoint) -> Option<Function> {
        self.functions[usize::from(entry.index())]
    }

    fn needed_function(&self, entry: EntryPoint) -> Result<Function> {
        self.function(entry).ok_or_else(|| self.missing_command(entry))
    }

    /// Gives a call to the driver.
    ///
    /// # Safety
    /// The call's handles are this device's, and it is as valid as it was for the program.
    pub unsafe fn invoke(&self, call: Call) -> Result<u64> {
        // SAFETY: The function is this command's.
        let returned = unsafe {
            call.command()
                .invoke(call.as_ptr(), self.needed_function(call.entry())?)
        };
        if call.command().info().returns == Returns::Result {
            succeeded(vk::Result::from_bits(returned))?;
        }
        Ok(returned)
    }

    /// # Safety
    /// As for [`Device::invoke`].
    pub unsafe fn call<A: Args>(&self, args: A) -> Result<A::Output> {
        // SAFETY: The function is this command's.
        Ok(unsafe { args.call(self.needed_function(A::COMMAND.into())?) })
    }

    /// The buffer is bound, and was made to have an address.
    pub fn buffer_address(&self, buffer: vk::Buffer) -> Result<u64> {
        let info = &vk::BufferDeviceAddressInfo::builder().buffer(buffer).build();
        let device = self.gpu.handle();
        // SAFETY: The buffer has an address.
        unsafe { self.call(args::GetBufferDeviceAddress { device, info }) }
    }

    /// A new buffer, and its device address.
    pub fn addressed_buffer(&self, size: u64, usage: vk::BufferUsageFlags) -> Result<(OwnedBuffer, u64)> {
        let buffer = OwnedBuffer::new(&self.gpu, size, usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?;
        self.buffer_address(buffer.handle()).map(|address| (buffer, address))
    }

    pub fn lacks(&self, what: impl std::fmt::Display) -> ReplayError {
        ReplayError::Unsupported(format!("{} lacks {what}", self.properties.device_name))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        if self.queues.wait_idle().is_err() {
            // Destroying objects under work that never ends could crash or hang the driver.
            std::mem::forget((
                self.vulkan.clone(),
                std::mem::take(&mut self.swapchains),
                self.memories.take_all(),
            ));
            std::mem::forget((self.transfers.take(), std::mem::take(&mut self.compressed)));
            std::mem::forget(std::mem::take(&mut self.binding_tables));
            std::mem::forget(std::mem::take(&mut self.structures));
            std::mem::forget(self.addresses.take());
            self.queues.abandon();
            return;
        }
        (self.transfers, self.compressed, self.binding_tables) = Default::default();
        self.structures = StructureTable::default();
        self.run_commands.destroy(&self.gpu);
        self.substitutes.pool.destroy(&self.gpu);
        for id in self.handles.made_since(1) {
            self.destroy_now(id);
        }
        self.note_stray_address();
        self.addresses = None;
        self.descriptors.roll_back(&self.gpu, true);
        drop(self.memories.take_all());
        self.queues.close();
        // SAFETY: The device is idle and has no objects left.
        unsafe { self.gpu.destroy_device(None) };
    }
}
