//! What running a command buffer means to the layer: the memory it may write, and whether it ends a frame.

use std::ffi::{CStr, c_char};

use vkreel_codec::records::Unverifiable;
use vkreel_codec::{Arena, Context};
use vkreel_schema::{Command, args};
use vulkanalia::vk;

use crate::device::Device;
use crate::recording::effects_of;
use crate::support::{read, slice};

const FRAME_END_LABEL: &CStr = c"vr-marker,frame_end,type,application";

#[derive(Default)]
pub struct Effects {
    pub writes: Vec<Write>,
    pub renders: bool,
    /// It runs compute or ray-tracing shaders.
    pub dispatches: bool,
    pub waits_for_host: bool,
    pub ends_frame: bool,
}

/// A write that a command names. Those of shaders are inferred from descriptors and addresses.
#[derive(Clone, Copy)]
pub enum Write {
    /// The size may reach past the buffer's end.
    Buffer {
        buffer: vk::Buffer,
        offset: u64,
        size: u64,
        source: Source,
    },
    Image(vk::Image),
    /// The size may reach past the end of the buffer that has the address.
    Address {
        address: u64,
        size: u64,
        source: Source,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Every byte of the range is written.
    Whole,
    /// Some bytes may keep their values.
    Partial,
    /// A copy from this offset of a buffer.
    Buffer(vk::Buffer, u64),
    /// Results that need not be the same at replay.
    Unrepeatable { cause: Unverifiable, is_whole: bool },
    /// Data in the driver's own layout.
    Driver,
}

impl Source {
    pub fn writes_every_byte(self) -> bool {
        matches!(
            self,
            Self::Whole | Self::Buffer(..) | Self::Unrepeatable { is_whole: true, .. }
        )
    }
}

/// # Safety
/// `text` is null or NUL-terminated.
pub unsafe fn is_frame_end(text: *const c_char) -> bool {
    // SAFETY: The caller vouches for it.
    !text.is_null() && unsafe { CStr::from_ptr(text) } == FRAME_END_LABEL
}

unsafe fn follows_host(info: &vk::DependencyInfo) -> bool {
    // SAFETY: The caller passes a valid info.
    let mut stages = unsafe {
        let memory = slice(info.memory_barriers, info.memory_barrier_count)
            .iter()
            .map(|one| one.src_stage_mask);
        let buffers = slice(info.buffer_memory_barriers, info.buffer_memory_barrier_count).iter();
        let images = slice(info.image_memory_barriers, info.image_memory_barrier_count).iter();
        memory
            .chain(buffers.map(|one| one.src_stage_mask))
            .chain(images.map(|one| one.src_stage_mask))
    };
    stages.any(|stages| stages.contains(vk::PipelineStageFlags2::HOST))
}

/// Each rule names commands, and what the [`Effects`] on the left and the device make of their arguments.
macro_rules! rules {
    ($effects:ident, $device:ident; $($($name:ident)|+ ($args:pat) => $rule:expr,)*) => {
        pub const fn is_observed(command: Command) -> bool {
            matches!(command, $($(Command::$name)|+)|*)
        }

        impl Effects {
            /// # Safety
            /// `args` points to valid arguments of the command.
            pub unsafe fn observe(&mut self, $device: &Device, command: Command, args: *const u8) {
                let $effects = self;
                // SAFETY: Each arm reads the arguments of its own command, and what they point to.
                unsafe {
                    match command {
                        $($(Command::$name => {
                            let $args = &*args.cast::<args::$name>();
                            $rule;
                        })+)*
                        _ => {}
                    }
                }
            }
        }
    };
}

macro_rules! copy_buffer {
    ($effects:ident, $copy:expr) => {
        for region in slice($copy.regions, $copy.region_count) {
            $effects.buffer(
                $copy.dst_buffer,
                region.dst_offset,
                region.size,
                Source::Buffer($copy.src_buffer, region.src_offset),
            );
        }
    };
}

macro_rules! copy_image_to_buffer {
    ($effects:ident, $device:ident, $copy:expr) => {{
        let image = read(&$device.objects).images.get(&$copy.src_image).copied();
        for region in slice($copy.regions, $copy.region_count) {
            let size =
                |pitch| image.and_then(|image| image.copy_size(&region.image_subresource, region.image_extent, pitch));
            let spanned = size([region.buffer_row_length, region.buffer_image_height]);
            let source = if spanned.is_some() && spanned == size([0, 0]) {
                Source::Whole
            } else {
                Source::Partial
            };
            $effects.buffer(
                $copy.dst_buffer,
                region.buffer_offset,
                spanned.unwrap_or(vk::WHOLE_SIZE),
                source,
            );
        }
    }};
}

rules! {
    effects, device;
    CmdBeginRenderPass | CmdBeginRenderPass2 | CmdBeginRendering(_) => effects.renders = true,
    CmdDispatch | CmdDispatchBase | CmdDispatchIndirect(_) => effects.dispatches = true,
    CmdTraceRaysKHR | CmdTraceRaysIndirectKHR | CmdTraceRaysIndirect2KHR(_) => effects.dispatches = true,
    CmdWaitEvents(args) => effects.waits_for_host |= args.src_stage_mask.contains(vk::PipelineStageFlags::HOST),
    CmdWaitEvents2(args) =>
        effects.waits_for_host |= slice(args.dependency_infos, args.event_count).iter().any(|info| follows_host(info)),
    CmdExecuteCommands(args) => {
        let secondaries = slice(args.command_buffers, args.command_buffer_count);
        secondaries.iter().filter_map(|secondary| effects_of(*secondary)).for_each(|other| effects.add(other));
    },
    CmdInsertDebugUtilsLabelEXT | CmdBeginDebugUtilsLabelEXT(args) =>
        effects.ends_frame |= is_frame_end((*args.label_info).label_name),
    CmdDebugMarkerInsertEXT | CmdDebugMarkerBeginEXT(args) =>
        effects.ends_frame |= is_frame_end((*args.marker_info).marker_name),

    CmdCopyBuffer(args) => copy_buffer!(effects, args),
    CmdCopyBuffer2(args) => copy_buffer!(effects, *args.copy_buffer_info),
    CmdCopyImageToBuffer(args) => copy_image_to_buffer!(effects, device, args),
    CmdCopyImageToBuffer2(args) => copy_image_to_buffer!(effects, device, *args.copy_image_to_buffer_info),
    CmdFillBuffer(args) => effects.buffer(args.dst_buffer, args.dst_offset, args.size, Source::Whole),
    CmdUpdateBuffer(args) => effects.buffer(args.dst_buffer, args.dst_offset, args.data_size, Source::Whole),
    CmdWriteBufferMarkerAMD | CmdWriteBufferMarker2AMD(args) =>
        effects.buffer(args.dst_buffer, args.dst_offset, 4, Source::Whole),
    CmdCopyQueryPoolResults(args) => effects.query_results(device, args),
    CmdBindTransformFeedbackBuffersEXT(args) => {
        let offsets = slice(args.offsets, args.binding_count);
        let sizes = slice(args.sizes, args.binding_count);
        for (index, buffer) in slice(args.buffers, args.binding_count).iter().enumerate() {
            effects.buffer(*buffer, offsets[index], sizes.get(index).copied().unwrap_or(vk::WHOLE_SIZE), Source::Partial);
        }
    },
    CmdEndTransformFeedbackEXT(args) => {
        let offsets = slice(args.counter_buffer_offsets, args.counter_buffer_count);
        for (index, buffer) in slice(args.counter_buffers, args.counter_buffer_count).iter().enumerate() {
            effects.buffer(*buffer, offsets.get(index).copied().unwrap_or(0), 4, Source::Partial);
        }
    },

    CmdBuildAccelerationStructuresKHR(args) => {
        for (info, ranges) in slice(args.infos, args.info_count).iter().zip(slice(args.build_range_infos, args.info_count)) {
            let counts: Vec<_> = slice(*ranges, info.geometry_count).iter().map(|range| range.primitive_count).collect();
            effects.build(device, info, &counts);
        }
    },
    CmdBuildAccelerationStructuresIndirectKHR(args) => {
        for (info, counts) in slice(args.infos, args.info_count).iter().zip(slice(args.max_primitive_counts, args.info_count)) {
            effects.build(device, info, slice(*counts, info.geometry_count));
        }
    },
    CmdCopyAccelerationStructureKHR | CmdCopyMemoryToAccelerationStructureKHR(args) =>
        effects.structure(device, (*args.info).dst),
    CmdCopyAccelerationStructureToMemoryKHR(args) => {
        let source = Source::Unrepeatable { cause: Unverifiable::DriverData, is_whole: false };
        effects.writes.push(Write::Address { address: (*args.info).dst.device_address, size: vk::WHOLE_SIZE, source });
    },

    CmdCopyImage | CmdBlitImage | CmdResolveImage | CmdCopyBufferToImage(args) => effects.image(args.dst_image),
    CmdClearColorImage | CmdClearDepthStencilImage(args) => effects.image(args.image),
    CmdCopyImage2(args) => effects.image((*args.copy_image_info).dst_image),
    CmdBlitImage2(args) => effects.image((*args.blit_image_info).dst_image),
    CmdResolveImage2(args) => effects.image((*args.resolve_image_info).dst_image),
    CmdCopyBufferToImage2(args) => effects.image((*args.copy_buffer_to_image_info).dst_image),

    CmdPushDescriptorSet(args) => expose(device, slice(args.descriptor_writes, args.descriptor_write_count)),
    CmdPushDescriptorSet2(args) => {
        let info = &*args.push_descriptor_set_info;
        expose(device, slice(info.descriptor_writes, info.descriptor_write_count));
    },
    CmdPushDescriptorSetWithTemplate(args) => expose_template(device, args.descriptor_update_template, args.data),
    CmdPushDescriptorSetWithTemplate2(args) => {
        let info = &*args.push_descriptor_set_with_template_info;
        expose_template(device, info.descriptor_update_template, info.data);
    },
}

impl Effects {
    pub fn clear(&mut self) {
        self.writes.clear();
        *self = Self {
            writes: std::mem::take(&mut self.writes),
            ..Self::default()
        };
    }

    pub fn add(&mut self, other: &Self) {
        self.writes.extend_from_slice(&other.writes);
        self.renders |= other.renders;
        self.dispatches |= other.dispatches;
        self.waits_for_host |= other.waits_for_host;
        self.ends_frame |= other.ends_frame;
    }

    fn buffer(&mut self, buffer: vk::Buffer, offset: u64, size: u64, source: Source) {
        self.writes.push(Write::Buffer {
            buffer,
            offset,
            size,
            source,
        });
    }

    fn query_results(&mut self, device: &Device, copy: &args::CmdCopyQueryPoolResults) {
        use vk::QueryResultFlags as Flags;
        let Some(pool) = read(&device.objects).query_pools.get(&copy.query_pool).copied() else {
            return;
        };
        let is_whole = copy.flags.contains(Flags::WAIT);
        let cause = pool
            .unverifiable
            .or((!is_whole).then_some(Unverifiable::UnawaitedQueries));
        let source = cause.map_or(Source::Whole, |cause| Source::Unrepeatable { cause, is_whole });
        let Some(values) = pool.values else {
            return self.buffer(copy.dst_buffer, copy.dst_offset, vk::WHOLE_SIZE, Source::Driver);
        };
        let values = u64::from(values) + u64::from(copy.flags.contains(Flags::WITH_AVAILABILITY));
        let size = values * if copy.flags.contains(Flags::_64) { 8 } else { 4 };
        let count = u64::from(copy.query_count);
        if copy.stride == size {
            return self.buffer(copy.dst_buffer, copy.dst_offset, size * count, source);
        }
        (0..count).for_each(|index| self.buffer(copy.dst_buffer, copy.dst_offset + index * copy.stride, size, source));
    }

    /// # Safety
    /// The info is valid, and there is a count of primitives for each of its geometries.
    unsafe fn build(&mut self, device: &Device, info: &vk::AccelerationStructureBuildGeometryInfoKHR, counts: &[u32]) {
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: The caller vouches for the inputs, and the query writes into a local.
        unsafe {
            device.dispatch.call(args::GetAccelerationStructureBuildSizesKHR {
                device: device.handle,
                build_type: vk::AccelerationStructureBuildTypeKHR::DEVICE,
                build_info: info,
                max_primitive_counts: counts.as_ptr(),
                size_info: &raw mut sizes,
            })
        };
        let is_update = info.mode == vk::BuildAccelerationStructureModeKHR::UPDATE;
        let size = if is_update {
            sizes.update_scratch_size
        } else {
            sizes.build_scratch_size
        };
        // SAFETY: A build on the device has its scratch memory by address.
        let address = unsafe { info.scratch_data.device_address };
        self.structure(device, info.dst_acceleration_structure);
        self.writes.push(Write::Address {
            address,
            size,
            source: Source::Driver,
        });
    }

    fn structure(&mut self, device: &Device, structure: vk::AccelerationStructureKHR) {
        if let Some(&(buffer, offset, size)) = read(&device.objects).structures.get(&structure) {
            self.buffer(buffer, offset, size, Source::Driver);
        }
    }

    fn image(&mut self, image: vk::Image) {
        self.writes.push(Write::Image(image));
    }
}

fn is_storage(descriptor_type: vk::DescriptorType) -> bool {
    use vk::DescriptorType as Type;
    matches!(
        descriptor_type,
        Type::STORAGE_BUFFER | Type::STORAGE_BUFFER_DYNAMIC | Type::STORAGE_TEXEL_BUFFER
    )
}

/// Notes the buffers that these descriptors let shaders write.
///
/// # Safety
/// The writes are valid.
pub unsafe fn expose(device: &Device, writes: &[vk::WriteDescriptorSet]) {
    for write in writes.iter().filter(|write| is_storage(write.descriptor_type)) {
        let mut memory = device.memory();
        if write.descriptor_type == vk::DescriptorType::STORAGE_TEXEL_BUFFER {
            // SAFETY: This is the array that the type calls for.
            unsafe { slice(write.texel_buffer_view, write.descriptor_count) }
                .iter()
                .for_each(|view| memory.expose_view(*view));
            continue;
        }
        let is_dynamic = write.descriptor_type == vk::DescriptorType::STORAGE_BUFFER_DYNAMIC;
        // SAFETY: As above.
        for info in unsafe { slice(write.buffer_info, write.descriptor_count) } {
            memory.expose(
                info.buffer,
                info.offset,
                if is_dynamic { vk::WHOLE_SIZE } else { info.range },
            );
        }
    }
}

/// # Safety
/// `data` is what a call with this template was given.
pub unsafe fn expose_template(device: &Device, template: vk::DescriptorUpdateTemplate, data: *const std::ffi::c_void) {
    let has_storage = |entries: &Vec<vk::DescriptorUpdateTemplateEntry>| {
        entries.iter().any(|entry| is_storage(entry.descriptor_type))
    };
    if read(&device.objects).templates.get(&template).is_some_and(has_storage) {
        // SAFETY: The caller vouches for the data.
        unsafe { expose(device, device.template_writes(template, data, &Arena::new())) };
    }
}
