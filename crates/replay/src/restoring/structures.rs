//! Builds acceleration structures for a keyframe. An update, a copy or a query is valid only after a build of the right
//! shape. So one of which the keyframe has only the bytes is first built like the program's from inactive primitives.

use vkreel_codec::ids::StructureId;
use vkreel_device::contents::{available_values, query_results};
use vkreel_device::{OwnedBuffer, full_barrier};
use vkreel_format::{BuiltGeometry, StructureBuild};
use vkreel_schema::{args, format_info};
use vkreel_state::Tracker;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{
    AccelerationStructureBuildGeometryInfoKHR as BuildInfo, BufferUsageFlags as Usage,
    BuildAccelerationStructureFlagsKHR as BuildFlags, GeometryTypeKHR as GeometryType,
};

use crate::device::Device;
use crate::error::{required, succeeded};
use crate::{ReplayError, Result};

/// No driver needs more for scratch memory.
pub(super) const ALIGNMENT: u64 = 256;
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
/// Beyond this, all vertices lie in one place.
const MAX_VERTEX_BYTES: u64 = 256 << 20;

/// The addresses of a geometry's inputs.
#[derive(Clone, Copy, Default)]
pub(super) struct Inputs {
    /// Vertices or boxes.
    pub elements: u64,
    pub instances: u64,
    pub indices: u64,
    pub transform: u64,
}

/// A geometry of this shape, with `stride` bytes from one vertex or box to the next.
pub(super) fn geometry_like(
    built: &BuiltGeometry,
    inputs: Inputs,
    stride: u64,
) -> vk::AccelerationStructureGeometryKHR {
    let at = |device_address| vk::DeviceOrHostAddressConstKHR { device_address };
    let geometry_type = GeometryType::from_raw(built.geometry_type);
    let mut geometry = vk::AccelerationStructureGeometryDataKHR::default();
    match geometry_type {
        GeometryType::TRIANGLES => {
            geometry.triangles = vk::AccelerationStructureGeometryTrianglesDataKHR {
                vertex_format: vk::Format::from_raw(built.vertex_format),
                vertex_data: at(inputs.elements),
                vertex_stride: stride,
                max_vertex: built.max_vertex,
                index_type: vk::IndexType::from_raw(built.index_type),
                index_data: at(inputs.indices),
                transform_data: at(if built.has_transform { inputs.transform } else { 0 }),
                ..Default::default()
            };
        }
        GeometryType::AABBS => {
            let boxes = vk::AccelerationStructureGeometryAabbsDataKHR::builder();
            geometry.aabbs = boxes.data(at(inputs.elements)).stride(stride).build();
        }
        _ => {
            let instances = vk::AccelerationStructureGeometryInstancesDataKHR::builder();
            geometry.instances = instances.data(at(inputs.instances)).build();
        }
    }
    let whole = vk::AccelerationStructureGeometryKHR::builder()
        .geometry_type(geometry_type)
        .geometry(geometry)
        .flags(vk::GeometryFlagsKHR::from_bits_truncate(built.flags));
    whole.build()
}

/// The stride of a stand-in for the program's geometry, and the most bytes that it reads from an input.
fn stand_in_sizes(built: &BuiltGeometry) -> (u64, u64) {
    let primitives = u64::from(built.primitives);
    let packed = |stride: usize| (stride as u64, primitives * stride as u64);
    match GeometryType::from_raw(built.geometry_type) {
        GeometryType::TRIANGLES => {
            let vertex_format = vk::Format::from_raw(built.vertex_format);
            let vertex_size = format_info(vertex_format).map_or(0, |format| u64::from(format.block_size));
            let vertices = (u64::from(built.max_vertex) + 1).max(primitives * 3);
            let stride = vertex_size * u64::from(vertices * vertex_size <= MAX_VERTEX_BYTES);
            (stride, (vertices * stride).max(packed(size_of::<[u32; 3]>()).1))
        }
        GeometryType::AABBS => packed(size_of::<vk::AabbPositionsKHR>()),
        _ => packed(size_of::<vk::AccelerationStructureInstanceKHR>()),
    }
}

impl Device {
    pub(super) fn build_alike(&mut self, build: &StructureBuild, state: &Tracker) -> Result<()> {
        if self.structures.rebuilt.contains(&build.structure) {
            return Ok(());
        } else if self.has_own_structures() {
            return Err(self.lacks_builder());
        }
        let room = required(state.structure(build.structure))?.size;
        let mut shapes = build.geometries();
        let flags = BuildFlags::from_bits_truncate(build.flags);
        if !flags.contains(BuildFlags::ALLOW_UPDATE) {
            shapes.truncate(1);
            shapes
                .iter_mut()
                .for_each(|shape| (shape.primitives, shape.max_vertex) = (0, 0));
        }
        let counts: Vec<_> = shapes.iter().map(|shape| shape.primitives).collect();
        // Only a structure that was compacted with nearly all its primitives inactive is smaller than this.
        if counts.iter().copied().map(u64::from).sum::<u64>() > room {
            return Ok(());
        }
        let largest = shapes.iter().map(|shape| stand_in_sizes(shape).1).max().unwrap_or(0);
        let (_input_buffer, inputs) = self.make_inputs(largest.next_multiple_of(ALIGNMENT) + ALIGNMENT)?;
        let geometries: Vec<_> = shapes
            .iter()
            .map(|shape| geometry_like(shape, inputs, stand_in_sizes(shape).0))
            .collect();
        let info = BuildInfo {
            type_: vk::AccelerationStructureTypeKHR::from_raw(build.level),
            flags,
            geometry_count: geometries.len() as u32,
            geometries: geometries.as_ptr(),
            ..Default::default()
        };
        // SAFETY: The build is like one of the program's, and its inputs outlive it.
        unsafe { self.build_into(build.structure, info, &counts, state) }.map(drop)
    }

    pub(super) fn lacks_builder(&self) -> ReplayError {
        self.lacks("the driver that built an acceleration structure of this keyframe, which cannot be built again")
    }

    /// Gives whether the structure has room for the build, as it is or compacted.
    ///
    /// # Safety
    /// The build is valid with these counts, once it has a destination and scratch memory.
    pub(super) unsafe fn build_into(
        &mut self,
        structure: StructureId,
        mut info: BuildInfo,
        counts: &[u32],
        state: &Tracker,
    ) -> Result<bool> {
        let mut room = required(state.structure(structure))?.info.size;
        // SAFETY: The caller vouches for the build, and it goes where it has room.
        unsafe {
            let sizes = self.query_build_sizes(&info, counts)?;
            if self.has_own_structures() {
                room = sizes.acceleration_structure_size;
                self.make_room(structure, room, state)?;
            }
            info.dst_acceleration_structure = self.handles.get(structure)?;
            match sizes.acceleration_structure_size <= room {
                true => self.build(info, counts, &sizes).map(|()| true),
                false if info.flags.contains(BuildFlags::ALLOW_COMPACTION) => {
                    self.build_compacted(info, counts, &sizes, room)
                }
                false => Ok(false),
            }
        }
    }

    /// Inputs of `size` bytes each: zeros, and elements that are inactive since their first coordinate is not a number.
    fn make_inputs(&mut self, size: u64) -> Result<(OwnedBuffer, Inputs)> {
        let usage = Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let (buffer, identity) = self.addressed_buffer(ALIGNMENT + 2 * size, usage)?;
        // SAFETY: The buffer has these bytes.
        unsafe {
            self.run_alone(|device, commands| {
                let gpu = &device.gpu;
                let transform = IDENTITY.map(f32::to_le_bytes);
                gpu.cmd_update_buffer(commands, buffer.handle(), 0, transform.as_flattened());
                gpu.cmd_fill_buffer(commands, buffer.handle(), ALIGNMENT, size, 0);
                gpu.cmd_fill_buffer(commands, buffer.handle(), ALIGNMENT + size, size, u32::MAX);
                Ok(())
            })?;
        }
        let inputs = Inputs {
            transform: identity,
            indices: identity + ALIGNMENT,
            instances: identity + ALIGNMENT,
            elements: identity + ALIGNMENT + size,
        };
        Ok((buffer, inputs))
    }

    /// # Safety
    /// The build is valid with these counts and sizes, once it has scratch memory.
    unsafe fn build(
        &mut self,
        mut info: BuildInfo,
        counts: &[u32],
        sizes: &vk::AccelerationStructureBuildSizesInfoKHR,
    ) -> Result<()> {
        let (_scratch, address) = self.addressed_buffer(sizes.build_scratch_size + ALIGNMENT, Usage::STORAGE_BUFFER)?;
        info.scratch_data.device_address = address.next_multiple_of(ALIGNMENT);
        let range = |&primitive_count| vk::AccelerationStructureBuildRangeInfoKHR {
            primitive_count,
            ..Default::default()
        };
        let ranges: Vec<_> = counts.iter().map(range).collect();
        // SAFETY: The caller vouches for it.
        unsafe {
            self.run_alone(|device, command_buffer| {
                device.call(args::CmdBuildAccelerationStructuresKHR {
                    command_buffer,
                    info_count: 1,
                    infos: &raw const info,
                    build_range_infos: &ranges.as_ptr(),
                })
            })
        }
    }

    /// Builds elsewhere, and then compacts into the build's own destination, if its `room` is enough.
    ///
    /// # Safety
    /// As for [`Device::build`], but for the size of the destination. The build allows compaction.
    unsafe fn build_compacted(
        &mut self,
        info: BuildInfo,
        counts: &[u32],
        sizes: &vk::AccelerationStructureBuildSizesInfoKHR,
        room: u64,
    ) -> Result<bool> {
        let size = sizes.acceleration_structure_size;
        let device = self.gpu.handle();
        let allocator = std::ptr::null();
        let (storage, _) = self.addressed_buffer(size, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let create_info = vk::AccelerationStructureCreateInfoKHR::builder()
            .buffer(storage.handle())
            .size(size);
        let create_info = &create_info.type_(info.type_).build();
        let mut whole = vk::AccelerationStructureKHR::null();
        // SAFETY: The caller vouches for the build, the copy fits, and the device is idle when the structure goes.
        unsafe {
            succeeded(self.call(args::CreateAccelerationStructureKHR {
                device,
                create_info,
                allocator,
                acceleration_structure: &raw mut whole,
            })?)?;
            let mut elsewhere = info;
            elsewhere.dst_acceleration_structure = whole;
            let built = self.build(elsewhere, counts, sizes);
            let outcome = built.and_then(|()| self.compacted_size(whole)).and_then(|needed| {
                let copy = vk::CopyAccelerationStructureInfoKHR::builder()
                    .src(whole)
                    .dst(info.dst_acceleration_structure);
                let info = &copy.mode(vk::CopyAccelerationStructureModeKHR::COMPACT).build();
                self.run_alone(|device, command_buffer| match needed <= room {
                    true => device.call(args::CmdCopyAccelerationStructureKHR { command_buffer, info }),
                    false => Ok(()),
                })?;
                Ok(needed <= room)
            });
            self.call(args::DestroyAccelerationStructureKHR {
                device,
                acceleration_structure: whole,
                allocator,
            })?;
            outcome
        }
    }

    /// # Safety
    /// The structure has been built so that it can be compacted.
    unsafe fn compacted_size(&mut self, structure: vk::AccelerationStructureKHR) -> Result<u64> {
        let query_type = vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
        // SAFETY: The caller vouches for the structure, and the device is idle when the pool is read and goes.
        let results = unsafe {
            let info = vk::QueryPoolCreateInfo::builder().query_type(query_type).query_count(1);
            let query_pool = self.gpu.create_query_pool(&info, None)?;
            let written = self.run_alone(|device, command_buffer| {
                device.gpu.cmd_reset_query_pool(command_buffer, query_pool, 0, 1);
                full_barrier(&device.gpu, command_buffer, &[]);
                device.call(args::CmdWriteAccelerationStructuresPropertiesKHR {
                    command_buffer,
                    acceleration_structure_count: 1,
                    acceleration_structures: &structure,
                    query_type,
                    query_pool,
                    first_query: 0,
                })
            });
            let results = written.and_then(|()| Ok(query_results(&self.gpu, query_pool, 0..1, 1)?));
            self.gpu.destroy_query_pool(query_pool, None);
            results?
        };
        let unanswered = || ReplayError::Unsupported("the driver gives no size for a compacted structure".to_owned());
        available_values(&results, 1)
            .flatten()
            .find_map(|size| size.first_chunk().copied())
            .map(u64::from_le_bytes)
            .ok_or_else(unanswered)
    }
}
