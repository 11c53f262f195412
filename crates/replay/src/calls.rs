//! Decides what each call on a device or a queue becomes at replay.

use vkreel_codec::{Ref, Role};
use vkreel_commands::{Class, class};
use vkreel_format::{ApiCall, Record};
use vkreel_schema::{Command, FormatInfo, args, format_info};
use vkreel_state::{Tracker, id, query_range};
use vulkanalia::vk::{self, Handle, ObjectType};

use crate::Result;
use crate::device::Device;
use crate::error::required;
use crate::handles::Decoded;

/// The replayer emulates these, or has no use for them.
fn is_emulated(object_type: ObjectType) -> bool {
    matches!(
        object_type,
        ObjectType::FENCE
            | ObjectType::SEMAPHORE
            | ObjectType::QUEUE
            | ObjectType::DESCRIPTOR_UPDATE_TEMPLATE
            | ObjectType::DEFERRED_OPERATION_KHR
            | ObjectType::PRIVATE_DATA_SLOT
            | ObjectType::VALIDATION_CACHE_EXT
    )
}

/// Whether a call that neither makes nor destroys anything, and has no rule of its own, changes what the GPU does.
fn has_effect(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        ResetCommandPool
            | ResetCommandBuffer
            | TrimCommandPool
            | SetEvent
            | ResetEvent
            | CopyImageToImage
            | TransitionImageLayout
            | AcquireProfilingLockKHR
            | ReleaseProfilingLockKHR
            | UpdateIndirectExecutionSetPipelineEXT
            | UpdateIndirectExecutionSetShaderEXT
            | UnregisterCustomBorderColorEXT
    )
}

/// The decoder cannot tell how much a copy reads, as that follows from the image's format.
fn check_host_data(decoded: &Decoded, state: &Tracker) -> Result<()> {
    let copy = decoded.info(|args: &args::CopyMemoryToImage| &args.copy_memory_to_image_info)?;
    let image = required(state.image(id(copy.dst_image)))?;
    let is_short = |region: Ref<vk::MemoryToImageCopy>| {
        let subresource = region.image_subresource;
        let pitch = [region.memory_row_length, region.memory_image_height];
        let layers = subresource
            .layer_count
            .min(image.layers.saturating_sub(subresource.base_array_layer));
        let size = |format: &FormatInfo| format.copy_size(subresource.aspect_mask, region.image_extent, layers, pitch);
        format_info(image.format).is_none_or(|format| size(format) > region.bytes(|it| &it.host_pointer).len() as u64)
    };
    // Only the driver knows the size of its own layout.
    if !copy.flags.contains(vk::HostImageCopyFlags::MEMCPY) && copy.list(|copy| &copy.regions).refs().any(is_short) {
        return Err(crate::ReplayError::Invalid(
            "a region has fewer bytes than it covers".to_owned(),
        ));
    }
    Ok(())
}

impl Device {
    /// `state` is that before the call.
    pub fn execute(&mut self, record: &Record, call: &ApiCall, decoded: &Decoded, state: &Tracker) -> Result<()> {
        if let Some(first) = decoded.with_role(Role::Output).next() {
            // A session has kept it from an earlier run.
            if self.run_start.is_some() && self.handles.entry(first.id).is_some() {
                return Ok(());
            }
            return match self.make(call, decoded, first.usage.object_type, state) {
                Err(error) if !error.is_fatal() => {
                    for place in decoded.with_role(Role::Output) {
                        if self.handles.entry(place.id).is_none() {
                            self.handles.fail(place.id, error.to_string());
                        }
                    }
                    Ok(())
                }
                made => made,
            };
        }
        if decoded.with_role(Role::Destroyed).next().is_some() {
            decoded
                .with_role(Role::Destroyed)
                .for_each(|place| self.destroy(place.id, state));
            return Ok(());
        }
        // A present that finds its window out of date still waits for its semaphores.
        if call.result().as_raw() < 0 && call.command() != Command::QueuePresentKHR {
            return Ok(());
        }
        self.act(record, call, decoded, state)
    }

    fn act(&mut self, record: &Record, call: &ApiCall, decoded: &Decoded, state: &Tracker) -> Result<()> {
        use Command::*;
        match call.command() {
            QueueSubmit | QueueSubmit2 => self.submit_recorded(decoded.call, state),
            QueueBindSparse => self.submit_sparse(record, decoded.call, state),
            QueuePresentKHR => self.present(decoded.call.args(), state),
            AcquireNextImageKHR | AcquireNextImage2KHR => self.acquire(call, decoded.call, state),
            WaitForFences
            | GetFenceStatus
            | WaitSemaphores
            | GetSemaphoreCounterValue
            | SignalSemaphore
            | QueueWaitIdle
            | DeviceWaitIdle
            | WaitForPresentKHR
            | WaitForPresent2KHR
            | GetEventStatus
            | GetQueryPoolResults
            | GetSemaphoreFdKHR
            | GetFenceFdKHR => self.wait(call, decoded, state),
            BindImageMemory | BindImageMemory2 if self.is_for_session => self
                .bind(decoded.call, state)
                .and_then(|()| self.leave_preinitialized(decoded, state)),
            command if class(command) == Class::BindMemory => self.bind(decoded.call, state),
            GetImageSubresourceLayout | GetImageSubresourceLayout2 => self.learn_layout(decoded.call, state),
            GetBufferDeviceAddress | GetAccelerationStructureDeviceAddressKHR => {
                self.note_input_address(call, decoded, state);
                self.learn_address(call, decoded, state)
            }
            GetRayTracingShaderGroupHandlesKHR => self.learn_group_handles(decoded),
            BuildAccelerationStructuresKHR | CopyAccelerationStructureKHR | CopyMemoryToAccelerationStructureKHR => {
                Err(crate::ReplayError::Unsupported(
                    "acceleration structures are not built on the host".to_owned(),
                ))
            }
            GetDescriptorEXT | WriteResourceDescriptorsEXT | WriteSamplerDescriptorsEXT => {
                self.compare_descriptor(decoded)
            }
            RegisterCustomBorderColorEXT => self.register_border_color(decoded),
            GetDescriptorSetLayoutSizeEXT | GetDescriptorSetLayoutBindingOffsetEXT => self.compare_set_layout(decoded),
            UpdateDescriptorSets | UpdateDescriptorSetWithTemplate => self.update_sets(decoded),
            ResetQueryPool => {
                let reset = decoded.args::<args::ResetQueryPool>();
                self.query_values
                    .forget(id(reset.query_pool), query_range(reset.first_query, reset.query_count));
                self.pass_on(decoded).map(drop)
            }
            CopyMemoryToImage => check_host_data(decoded, state).and_then(|()| self.pass_on(decoded).map(drop)),
            ResetDescriptorPool => self.reset_descriptor_pool(decoded, state),
            ResetCommandPool | ResetCommandBuffer | UnregisterCustomBorderColorEXT if self.run_start.is_some() => {
                Ok(())
            }
            SetDebugUtilsObjectNameEXT if self.is_validated => self.name(decoded),
            command if has_effect(command) => self.pass_on(decoded).map(drop),
            _ => Ok(()),
        }
    }

    /// Makes a decoded call one that this device can take.
    pub fn prepare(&self, decoded: &Decoded) -> Result<()> {
        decoded.resolve(&self.handles)?;
        self.translation.apply(decoded.call, None);
        Ok(())
    }

    pub fn pass_on(&self, decoded: &Decoded) -> Result<u64> {
        self.prepare(decoded)?;
        // SAFETY: The call is the program's, with this device's handles.
        unsafe { self.invoke(decoded.call) }
    }

    /// Takes the handles that the driver has written into the call.
    pub fn adopt(&mut self, decoded: &Decoded, owner: u64) {
        for place in decoded.with_role(Role::Output) {
            self.handles
                .insert(place.id, place.usage.object_type, place.value(), owner);
        }
    }

    fn emulate(&mut self, decoded: &Decoded) {
        for place in decoded.with_role(Role::Output) {
            if self.handles.entry(place.id).is_none() {
                self.handles.insert(place.id, place.usage.object_type, 0, 0);
            }
        }
    }

    fn make(&mut self, call: &ApiCall, decoded: &Decoded, made: ObjectType, state: &Tracker) -> Result<()> {
        use Command::*;
        let first = required(decoded.with_role(Role::Output).next())?.id;
        match call.command() {
            // A call that fails for one pipeline may still have made others.
            CreateGraphicsPipelines | CreateComputePipelines | CreateRayTracingPipelinesKHR => {
                return self.make_pipelines(decoded);
            }
            _ if call.result().as_raw() < 0 => return Ok(()),
            AllocateMemory => return self.allocate(first.cast(), decoded, &call.decode_facts()?),
            CreateBuffer => return self.make_buffer(decoded, &call.decode_facts()?),
            CreateImage => return self.make_image(first.cast(), decoded, call.decode_facts()?),
            CreateSwapchainKHR | CreateSharedSwapchainsKHR => self.make_swapchains(decoded)?,
            GetSwapchainImagesKHR => return self.make_swapchain_images(decoded.call.args()),
            AllocateDescriptorSets => return self.allocate_sets(decoded, state),
            AllocateCommandBuffers if self.run_start.is_some() => {}
            AllocateCommandBuffers => {
                self.pass_on(decoded)?;
                let info = decoded.info(|args: &args::AllocateCommandBuffers| &args.allocate_info)?;
                self.adopt(decoded, info.command_pool.as_raw());
                return Ok(());
            }
            CreateSemaphore => self.queues.add_semaphore(first.cast(), decoded.call.args()),
            CreateDescriptorUpdateTemplate => {
                let info = decoded.info(|args: &args::CreateDescriptorUpdateTemplate| &args.create_info)?;
                self.descriptors.bind_points.insert(first, info.pipeline_bind_point);
            }
            _ if is_emulated(made) => {}
            _ => {
                self.prepare_creation(decoded)?;
                self.repeat_descriptors_of(decoded, &call.decode_facts()?)?;
                self.memories
                    .note_addresses(false, made == ObjectType::ACCELERATION_STRUCTURE_KHR);
                self.translate_shaders(decoded.call, decoded.arena)?;
                // SAFETY: The call is the program's, with this device's handles.
                unsafe { self.invoke(decoded.call)? };
                self.adopt(decoded, 0);
                return Ok(());
            }
        }
        self.emulate(decoded);
        Ok(())
    }

    /// Names make the validation layer's messages easier to read.
    fn name(&self, decoded: &Decoded) -> Result<()> {
        let info = *decoded.info(|args: &args::SetDebugUtilsObjectNameEXT| &args.name_info)?;
        let is_real = self
            .handles
            .find(info.object_handle.into(), info.object_type)
            .is_some_and(|handle| handle != 0);
        if is_real && info.object_type != vk::ObjectType::DEVICE {
            // A name is no reason to stop.
            self.pass_on(decoded).ok();
        }
        Ok(())
    }
}
