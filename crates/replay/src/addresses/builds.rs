//! Builds of acceleration structures, with this device's addresses and scratch memory of its own size.

use vkreel_codec::{Arena, Call, array_mut};
use vkreel_commands::{Build, INSTANCE_SIZE, builds};
use vkreel_device::full_barrier;
use vkreel_schema::args;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{BufferUsageFlags as Usage, GeometryTypeKHR as GeometryType};

use super::translation::Addresses;
use super::workspace::{ALIGNMENT, Area, KernelKind};
use crate::device::Device;
use crate::rays::ComputeState;
use crate::{ReplayError, Result, required};

/// As the program gave them, in either of the two ways.
fn given_geometries(build: &Build) -> Vec<vk::AccelerationStructureGeometryKHR> {
    let pointers = build.info.list(|it| &it.pointer_geometries).refs();
    let listed = build.info.list(|it| &it.geometries).refs();
    let all = listed.chain(pointers.filter_map(|it| it.get(|it| it)));
    all.take(build.geometries.len()).map(|it| *it).collect()
}

fn with_geometries(
    build: &Build,
    geometries: &[vk::AccelerationStructureGeometryKHR],
) -> vk::AccelerationStructureBuildGeometryInfoKHR {
    vk::AccelerationStructureBuildGeometryInfoKHR {
        geometry_count: geometries.len() as u32,
        geometries: geometries.as_ptr(),
        pointer_geometries: std::ptr::null(),
        ..*build.info
    }
}

fn instance_bytes(build: &Build) -> u64 {
    let instances = (build.geometries.iter()).filter(|it| it.geometry_type == GeometryType::INSTANCES);
    instances
        .map(|it| u64::from(it.primitive_count) * INSTANCE_SIZE as u64)
        .sum()
}

impl Device {
    /// What a build needs on this driver. Its handles may be ids.
    pub(super) fn build_sizes(&self, build: &Build) -> Result<vk::AccelerationStructureBuildSizesInfoKHR> {
        let geometries = given_geometries(build);
        for (given, described) in geometries.iter().zip(&build.geometries) {
            self.check_geometry(given, described.vertex_format)?;
        }
        let mut info = with_geometries(build, &geometries);
        (info.src_acceleration_structure, info.dst_acceleration_structure) = Default::default();
        info.mode = vk::BuildAccelerationStructureModeKHR::BUILD;
        let counts: Vec<_> = build.geometries.iter().map(|it| it.primitive_count).collect();
        // SAFETY: The build is the program's, with a count for each geometry.
        unsafe { self.query_build_sizes(&info, &counts) }
    }

    /// # Safety
    /// The build is valid with these counts, but for its structures and addresses, which the query does not follow.
    pub(crate) unsafe fn query_build_sizes(
        &self,
        info: &vk::AccelerationStructureBuildGeometryInfoKHR,
        counts: &[u32],
    ) -> Result<vk::AccelerationStructureBuildSizesInfoKHR> {
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        // SAFETY: The caller vouches for the build, and the query writes into a local.
        unsafe {
            self.call(args::GetAccelerationStructureBuildSizesKHR {
                device: self.gpu.handle(),
                build_type: vk::AccelerationStructureBuildTypeKHR::DEVICE,
                build_info: info,
                max_primitive_counts: counts.as_ptr(),
                size_info: &mut sizes,
            })?;
        }
        Ok(sizes)
    }

    fn check_geometry(&self, geometry: &vk::AccelerationStructureGeometryKHR, vertex_format: vk::Format) -> Result<()> {
        // SAFETY: The type names the live member, and the physical device is this instance's.
        let is_plain = unsafe {
            match geometry.geometry_type {
                GeometryType::TRIANGLES => {
                    let offered =
                        (self.vulkan.instance).get_physical_device_format_properties(self.physical, vertex_format);
                    let needed = vk::FormatFeatureFlags::ACCELERATION_STRUCTURE_VERTEX_BUFFER_KHR;
                    if !offered.buffer_features.contains(needed) {
                        return Err(self.lacks(format_args!(
                            "acceleration structures with vertices of {vertex_format:?}"
                        )));
                    }
                    geometry.geometry.triangles.next.is_null()
                }
                other => matches!(other, GeometryType::AABBS | GeometryType::INSTANCES),
            }
        };
        match is_plain {
            true => Ok(()),
            false => Err(self.lacks("the capture's device addresses, which an extension's geometry needs")),
        }
    }

    pub(super) fn work_area(&self, addresses: &Addresses, usage: Usage, size: u64) -> Result<Area> {
        addresses
            .workspace
            .area(usage, size, |size| self.addressed_buffer(size, usage))
    }

    /// # Safety
    /// As for [`Device::record_translated`].
    pub(super) unsafe fn record_builds(
        &self,
        addresses: &Addresses,
        commands: vk::CommandBuffer,
        state: &ComputeState,
        call: Call,
    ) -> Result<()> {
        let builds = builds(call);
        let scratch_size = |build| {
            let sizes = self.build_sizes(build)?;
            Ok((sizes.build_scratch_size.max(sizes.update_scratch_size)).next_multiple_of(ALIGNMENT))
        };
        let scratch_sizes = builds.iter().map(scratch_size).collect::<Result<Vec<_>>>()?;
        let mut scratch = (self.work_area(addresses, Usage::STORAGE_BUFFER, scratch_sizes.iter().sum())?).address;
        let usage = Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let mut instances = (self.work_area(addresses, usage, builds.iter().map(instance_bytes).sum())?).address;
        let arena = Arena::new();
        let mut infos = Vec::new();
        let mut copies = Vec::new();
        for (build, scratch_size) in builds.iter().zip(scratch_sizes) {
            let geometries = arena.slice(&given_geometries(build));
            for (geometry, described) in geometries.iter_mut().zip(&build.geometries) {
                let count = described.primitive_count;
                let real = |address: u64| {
                    addresses
                        .space
                        .real(address)
                        .or_else(|error| if count == 0 { Ok(0) } else { Err(error) })
                };
                // SAFETY: The type names the live member, and a command for the device has device addresses.
                let translate = |place: &mut vk::DeviceOrHostAddressConstKHR| unsafe {
                    real(place.device_address).map(|address| place.device_address = address)
                };
                // SAFETY: As above.
                unsafe {
                    match described.geometry_type {
                        GeometryType::TRIANGLES => {
                            let triangles = &mut geometry.geometry.triangles;
                            if described.index_type == vk::IndexType::NONE_KHR {
                                triangles.index_data.device_address = 0;
                            }
                            translate(&mut triangles.vertex_data)?;
                            translate(&mut triangles.index_data)?;
                            translate(&mut triangles.transform_data)?;
                        }
                        GeometryType::AABBS => translate(&mut geometry.geometry.aabbs.data)?,
                        _ if build.indirect_ranges.is_some() => {
                            return Err(self
                                .lacks("the capture's device addresses, which an indirect build of instances needs"));
                        }
                        _ => {
                            let (_, room) = addresses.space.find(described.data).unwrap_or_default();
                            if room < u64::from(count) * described.stride {
                                return Err(ReplayError::Invalid(
                                    "the instances of a build are in no buffer".to_owned(),
                                ));
                            }
                            let words = [count, described.is_array_of_pointers.into()];
                            copies.push((addresses.constants(&[real(described.data)?, instances], &words), count));
                            geometry.geometry.instances.array_of_pointers = vk::FALSE;
                            geometry.geometry.instances.data.device_address = instances;
                            instances += u64::from(count) * INSTANCE_SIZE as u64;
                        }
                    }
                }
            }
            let info = infos.push_mut(with_geometries(build, geometries));
            info.scratch_data.device_address = scratch;
            scratch += scratch_size;
        }
        // SAFETY: The caller vouches for the call. Its new inputs are in the arena, and its copies come before it.
        unsafe {
            full_barrier(&self.gpu, commands, &[]);
            if !copies.is_empty() {
                self.between_settings(commands, state, || {
                    copies.iter().try_for_each(|(constants, count)| {
                        let size = (u64::from(*count), 1);
                        (addresses.workspace).dispatch(&self.gpu, commands, KernelKind::Instances, constants, size)
                    })
                })?;
            }
            self.invoke_builds(addresses, call, &builds, &infos)
        }
    }

    /// Records a command with other infos, whose instances start at their first byte.
    unsafe fn invoke_builds(
        &self,
        addresses: &Addresses,
        call: Call,
        builds: &[Build],
        infos: &[vk::AccelerationStructureBuildGeometryInfoKHR],
    ) -> Result<()> {
        let (info_count, infos) = (infos.len() as u32, infos.as_ptr());
        // SAFETY: The caller vouches for the infos, and nothing else refers to the ranges.
        unsafe {
            if let Some(given) = call.try_args::<args::CmdBuildAccelerationStructuresIndirectKHR>() {
                let real = |build: &Build| addresses.space.real(required(build.indirect_ranges)?.0);
                let ranges = builds.iter().map(real).collect::<Result<Vec<_>>>()?;
                return self.call(args::CmdBuildAccelerationStructuresIndirectKHR {
                    info_count,
                    infos,
                    indirect_device_addresses: ranges.as_ptr(),
                    ..*given
                });
            }
            let mut given = *required(call.try_args::<args::CmdBuildAccelerationStructuresKHR>())?;
            for (ranges, build) in array_mut(&mut given.build_range_infos).iter_mut().zip(builds) {
                for (range, geometry) in array_mut(ranges).iter_mut().zip(&build.geometries) {
                    if geometry.geometry_type == GeometryType::INSTANCES {
                        range.primitive_offset = 0;
                    }
                }
            }
            self.call(args::CmdBuildAccelerationStructuresKHR {
                info_count,
                infos,
                ..given
            })
        }
    }
}
