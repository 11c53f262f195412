//! What acceleration structures are built from, in one shape for direct and indirect builds.

use vkreel_codec::records::BuiltGeometry;
use vkreel_codec::{Call, GeometryData, Ref, match_call};
use vulkanalia::vk;

/// The bytes of a `VkAccelerationStructureInstanceKHR`.
pub const INSTANCE_SIZE: usize = 64;

/// The build of one acceleration structure.
pub struct Build<'a> {
    pub info: Ref<'a, vk::AccelerationStructureBuildGeometryInfoKHR>,
    pub geometries: Vec<Geometry>,
    /// The address and the stride of the geometries' ranges, if the device reads them.
    pub indirect_ranges: Option<(u64, u32)>,
}

/// One geometry of a build. An address is 0 where there is none, and has the offsets of the geometry's range added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Geometry {
    pub geometry_type: vk::GeometryTypeKHR,
    pub flags: vk::GeometryFlagsKHR,
    /// In an indirect build, the most that there may be.
    pub primitive_count: u32,
    /// The address of the first vertex, box or instance.
    pub data: u64,
    pub stride: u64,
    /// Whether `data` holds the addresses of instances, and not instances.
    pub is_array_of_pointers: bool,
    pub vertex_format: vk::Format,
    pub max_vertex: u32,
    pub index_type: vk::IndexType,
    pub indices: u64,
    pub transform: u64,
    /// It has a chain of further structs.
    pub is_extended: bool,
}

impl Build<'_> {
    /// Whether it refits another structure, or this one.
    pub fn is_update(&self) -> bool {
        self.info.mode == vk::BuildAccelerationStructureModeKHR::UPDATE
    }
}

impl Geometry {
    fn new(
        geometry: Ref<vk::AccelerationStructureGeometryKHR>,
        range: vk::AccelerationStructureBuildRangeInfoKHR,
    ) -> Self {
        let moved = |address: u64, offset: u64| {
            if address == 0 {
                0
            } else {
                address.saturating_add(offset)
            }
        };
        let offset = range.primitive_offset.into();
        let mut own = Self {
            geometry_type: geometry.geometry_type,
            flags: geometry.flags,
            primitive_count: range.primitive_count,
            is_extended: !geometry.next.is_null(),
            ..Self::default()
        };
        match geometry.data() {
            Some(GeometryData::Triangles(it)) => {
                own.is_extended |= !it.next.is_null();
                own.stride = it.vertex_stride;
                own.vertex_format = it.vertex_format;
                own.max_vertex = it.max_vertex;
                own.index_type = it.index_type;
                own.transform = moved(
                    it.field(|it| &it.transform_data).address(),
                    range.transform_offset.into(),
                );
                let first_vertex = own.stride.saturating_mul(range.first_vertex.into());
                own.data = moved(it.field(|it| &it.vertex_data).address(), first_vertex);
                // The offset of indexed triangles is that of their indices.
                match it.index_type {
                    vk::IndexType::NONE_KHR => own.data = moved(own.data, offset),
                    _ => own.indices = moved(it.field(|it| &it.index_data).address(), offset),
                }
            }
            Some(GeometryData::Aabbs(it)) => {
                own.stride = it.stride;
                own.data = moved(it.field(|it| &it.data).address(), offset);
            }
            Some(GeometryData::Instances(it)) => {
                own.is_array_of_pointers = it.array_of_pointers != vk::FALSE;
                own.stride = if own.is_array_of_pointers {
                    8
                } else {
                    INSTANCE_SIZE as u64
                };
                own.data = moved(it.field(|it| &it.data).address(), offset);
            }
            None => {}
        }
        own
    }

    /// What an update has to repeat of it.
    pub fn shape(&self) -> BuiltGeometry {
        let has_triangles = self.geometry_type == vk::GeometryTypeKHR::TRIANGLES;
        BuiltGeometry {
            geometry_type: self.geometry_type.as_raw(),
            flags: self.flags.bits(),
            primitives: self.primitive_count,
            vertex_format: self.vertex_format.as_raw(),
            max_vertex: self.max_vertex,
            index_type: if has_triangles { self.index_type.as_raw() } else { 0 },
            has_transform: self.transform != 0,
        }
    }

    /// The addresses of its data, its indices and its transform, each with the most bytes that a direct build reads.
    pub fn inputs(&self) -> [(u64, u64); 3] {
        let count = u64::from(self.primitive_count);
        let elements = match (self.geometry_type, self.index_type) {
            (vk::GeometryTypeKHR::TRIANGLES, vk::IndexType::NONE_KHR) => 3 * count,
            (vk::GeometryTypeKHR::TRIANGLES, _) => u64::from(self.max_vertex) + 1,
            _ => count,
        };
        let least_stride = match self.geometry_type {
            vk::GeometryTypeKHR::AABBS => size_of::<vk::AabbPositionsKHR>() as u64,
            _ => 1,
        };
        let indices = 3 * count * u64::from(vkreel_schema::index_size(self.index_type));
        [
            (self.data, elements.saturating_mul(self.stride.max(least_stride))),
            (self.indices, indices),
            (self.transform, size_of::<vk::TransformMatrixKHR>() as u64),
        ]
    }
}

/// The builds of a command of [`Class::Build`](crate::Class::Build); none for any other call.
pub fn builds(call: Call<'_>) -> Vec<Build<'_>> {
    match_call! { call;
        CmdBuildAccelerationStructuresKHR(it) => {
            let all = it.list(|it| &it.infos).refs().zip(it.list(|it| &it.build_range_infos).refs());
            all.map(|(info, ranges)| build(info, ranges.list(|it| it).iter().copied(), None)).collect()
        },
        CmdBuildAccelerationStructuresIndirectKHR(it) => {
            let places = it.list(|it| &it.indirect_device_addresses).refs().zip(it.list(|it| &it.indirect_strides).refs());
            let all = it.list(|it| &it.infos).refs().zip(it.list(|it| &it.max_primitive_counts).refs()).zip(places);
            let range = |count: &u32| vk::AccelerationStructureBuildRangeInfoKHR { primitive_count: *count, ..Default::default() };
            all.map(|((info, counts), (address, stride))| {
                build(info, counts.list(|it| it).iter().map(range), Some((*address, *stride)))
            }).collect()
        },
        _ => Vec::new(),
    }
}

fn build(
    info: Ref<'_, vk::AccelerationStructureBuildGeometryInfoKHR>,
    ranges: impl Iterator<Item = vk::AccelerationStructureBuildRangeInfoKHR>,
    indirect_ranges: Option<(u64, u32)>,
) -> Build<'_> {
    let pointed_to = info
        .list(|it| &it.pointer_geometries)
        .refs()
        .filter_map(|it| it.get(|it| it));
    let geometries = info.list(|it| &it.geometries).refs().chain(pointed_to).zip(ranges);
    Build {
        info,
        geometries: geometries.map(|(it, range)| Geometry::new(it, range)).collect(),
        indirect_ranges,
    }
}
