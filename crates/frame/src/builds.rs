//! What a command builds acceleration structures from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vkreel_codec::ids::StructureId;
use vkreel_codec::{Arena, id};
use vkreel_commands::{Build, Geometry, INSTANCE_SIZE, Instance, builds};
use vkreel_format::BuiltGeometry;
use vulkanalia::vk;

use crate::error::Result;
use crate::event::Event;
use crate::model::FrameModel;
use crate::objects::{BufferPlace, Objects};
use crate::values::{Named, Real};

/// The build or the update of one acceleration structure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureBuild {
    /// The acceleration structure that is built.
    pub resource_id: StructureId,
    pub name: String,
    /// `TOP_LEVEL` or `BOTTOM_LEVEL`.
    pub level: String,
    /// The structure that this is an update of; null for a fresh build.
    pub updates: Option<StructureId>,
    pub flags: Vec<String>,
    pub geometries: Vec<StructureGeometry>,
}

/// One geometry of a build, and where in buffers its data lies.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureGeometry {
    /// `TRIANGLES`, `AABBS` or `INSTANCES`.
    pub kind: String,
    pub flags: Vec<String>,
    /// Null for an indirect build.
    pub primitive_count: Option<u32>,
    /// Where its first vertex, box or instance is.
    pub data: Option<BufferPlace>,
    pub byte_stride: u64,
    /// Whether `data` holds the addresses of the instances, and not the instances.
    pub is_array_of_pointers: bool,
    pub vertex_format: Option<String>,
    pub index_type: Option<String>,
    pub indices: Option<BufferPlace>,
    pub transform: Option<BufferPlace>,
    /// The first `limit` instances. They are read from the GPU.
    pub instances: Vec<StructureInstance>,
}

/// One instance of a top-level structure, from its `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureInstance {
    /// The bottom-level structure; null for an inactive instance.
    pub resource_id: Option<StructureId>,
    pub name: Option<String>,
    /// Three rows, from the object's space to the world's.
    pub transform: [[Real; 4]; 3],
    pub custom_index: u32,
    pub mask: u8,
    /// The first of its records in the hit table.
    pub record_offset: u32,
    /// The bits of `VkGeometryInstanceFlagsKHR`.
    pub flags: u8,
}

impl StructureInstance {
    /// `resource_id` is the structure that the instance names.
    pub fn new(instance: &Instance, resource_id: Option<StructureId>, objects: &Objects) -> Self {
        Self {
            resource_id,
            name: resource_id.map(|id| objects.name(id)),
            transform: instance.transform.map(|row| row.map(Real::from)),
            custom_index: instance.custom_index,
            mask: instance.mask,
            record_offset: instance.record_offset,
            flags: instance.flags.bits() as u8,
        }
    }
}

impl FrameModel {
    /// The instance in the bytes of a `VkAccelerationStructureInstanceKHR` that an event builds from.
    pub fn structure_instance(&self, event: &Event, bytes: &[u8; INSTANCE_SIZE]) -> StructureInstance {
        let instance = Instance::from(bytes);
        StructureInstance::new(&instance, self.structure_at(event, instance.reference), &self.objects)
    }

    /// None unless the event builds acceleration structures.
    pub fn structure_builds(&self, event: &Event) -> Result<Vec<StructureBuild>> {
        let describe = |build: &Build| {
            let resource_id = id(build.info.dst_acceleration_structure);
            StructureBuild {
                resource_id,
                name: self.objects.name(resource_id),
                level: level_name(build.info.type_),
                updates: build.is_update().then(|| id(build.info.src_acceleration_structure)),
                flags: build_flag_names(build.info.flags),
                geometries: build
                    .geometries
                    .iter()
                    .map(|geometry| self.describe_geometry(event, build, geometry))
                    .collect(),
            }
        };
        Ok(builds(self.decode(event, &Arena::new())?)
            .iter()
            .map(describe)
            .collect())
    }

    fn describe_geometry(&self, event: &Event, build: &Build, geometry: &Geometry) -> StructureGeometry {
        let shape = GeometryShape::new(&geometry.shape());
        StructureGeometry {
            kind: shape.kind,
            flags: shape.flags,
            primitive_count: build.indirect_ranges.is_none().then_some(geometry.primitive_count),
            data: self.buffer_place(event, geometry.data),
            byte_stride: geometry.stride,
            is_array_of_pointers: geometry.is_array_of_pointers,
            vertex_format: shape.vertex_format,
            index_type: shape.index_type,
            indices: self.buffer_place(event, geometry.indices),
            transform: self.buffer_place(event, geometry.transform),
            instances: Vec::new(),
        }
    }
}

/// What a geometry is made of.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GeometryShape {
    /// `TRIANGLES`, `AABBS` or `INSTANCES`.
    pub kind: String,
    pub flags: Vec<String>,
    pub vertex_format: Option<String>,
    pub index_type: Option<String>,
}

impl GeometryShape {
    /// With Vulkan's names for its numbers.
    pub fn new(built: &BuiltGeometry) -> Self {
        let has_triangles = built.geometry_type == vk::GeometryTypeKHR::TRIANGLES.as_raw();
        let has_indices = has_triangles && built.index_type != vk::IndexType::NONE_KHR.as_raw();
        Self {
            kind: short_names("VkGeometryTypeKHR", "VK_GEOMETRY_TYPE_", [built.geometry_type.into()]).concat(),
            flags: short_names("VkGeometryFlagBitsKHR", "VK_GEOMETRY_", bits(built.flags)),
            vertex_format: has_triangles.then(|| Named(vk::Format::from_raw(built.vertex_format)).to_string()),
            index_type: has_indices
                .then(|| short_names("VkIndexType", "VK_INDEX_TYPE_", [built.index_type.into()]).concat()),
        }
    }
}

/// `TOP_LEVEL` or `BOTTOM_LEVEL`.
pub fn level_name(level: vk::AccelerationStructureTypeKHR) -> String {
    let prefix = "VK_ACCELERATION_STRUCTURE_TYPE_";
    short_names("VkAccelerationStructureTypeKHR", prefix, [level.as_raw().into()]).concat()
}

/// Such as `ALLOW_UPDATE`.
pub fn build_flag_names(flags: vk::BuildAccelerationStructureFlagsKHR) -> Vec<String> {
    let prefix = "VK_BUILD_ACCELERATION_STRUCTURE_";
    short_names("VkBuildAccelerationStructureFlagBitsKHR", prefix, bits(flags.bits()))
}

/// Such as `FORCE_OPAQUE`.
pub fn instance_flag_names(flags: vk::GeometryInstanceFlagsKHR) -> Vec<String> {
    short_names(
        "VkGeometryInstanceFlagBitsKHR",
        "VK_GEOMETRY_INSTANCE_",
        bits(flags.bits()),
    )
}

fn bits(flags: u32) -> impl Iterator<Item = i64> {
    (0..u32::BITS)
        .map(|bit| 1 << bit)
        .filter(move |bit| i64::from(flags) & bit != 0)
}

fn short_names(enum_name: &str, prefix: &str, values: impl IntoIterator<Item = i64>) -> Vec<String> {
    let names = values
        .into_iter()
        .filter_map(|value| vkreel_schema::EnumInfo::named(enum_name)?.name_of(value));
    names
        .map(|name| {
            name.trim_start_matches(prefix)
                .trim_end_matches("_KHR")
                .replace("_BIT", "")
        })
        .collect()
}
