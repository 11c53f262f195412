//! What a command builds acceleration structures from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Result;
use crate::values::Real;
use crate::{BufferPlace, Event, FrameModel, Objects};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureBuild {
    /// The acceleration structure that is built.
    pub resource_id: u64,
    pub name: String,
    /// `TOP_LEVEL` or `BOTTOM_LEVEL`.
    pub level: String,
    /// The structure that this is an update of; null for a fresh build.
    pub updates: Option<u64>,
    pub flags: Vec<String>,
    pub geometries: Vec<StructureGeometry>,
}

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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StructureInstance {
    /// The bottom-level structure; null for an inactive instance.
    pub resource_id: Option<u64>,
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
    /// Of a `VkAccelerationStructureInstanceKHR`.
    pub const SIZE: usize = 64;

    pub fn decode(bytes: &[u8; Self::SIZE], device: u64, objects: &Objects) -> Self {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let resource_id = objects
            .tracker()
            .structure_at(device, u64::from_le_bytes(bytes.as_chunks().0[7]));
        Self {
            resource_id,
            name: resource_id.map(|id| objects.name(id)),
            transform: [0, 4, 8].map(|row| [0, 1, 2, 3].map(|column| f32::from_bits(word(row + column)).into())),
            custom_index: word(12) & 0xff_ffff,
            mask: bytes[51],
            record_offset: word(13) & 0xff_ffff,
            flags: bytes[55],
        }
    }
}

fn short_name(name: &Value, prefix: &str) -> Option<String> {
    Some(
        name.as_str()?
            .trim_start_matches(prefix)
            .trim_end_matches("_KHR")
            .replace("_BIT", ""),
    )
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn short_names(flags: &Value, prefix: &str) -> Vec<String> {
    items(flags)
        .iter()
        .filter_map(|flag| short_name(flag, prefix))
        .collect()
}

impl StructureGeometry {
    fn new(described: &Value, range: &Value, objects: &Objects) -> Self {
        let number = |value: &Value| value.as_u64().unwrap_or(0);
        let place = |data: &Value, offset: u64| {
            let address = u64::from_str_radix(data["deviceAddress"].as_str()?.trim_start_matches("0x"), 16).ok()?;
            objects.buffer_place(Some(address).filter(|address| *address != 0)?.checked_add(offset)?)
        };
        let union = described["geometry"]
            .as_object()
            .and_then(|union| union.values().next())
            .unwrap_or(&Value::Null);
        let index_type = short_name(&union["indexType"], "VK_INDEX_TYPE_").filter(|name| name != "NONE");
        let offset = number(&range["primitiveOffset"]);
        let is_array_of_pointers = union["arrayOfPointers"] == true;
        let instance_stride = if is_array_of_pointers {
            8
        } else {
            StructureInstance::SIZE as u64
        };
        let byte_stride = union["vertexStride"]
            .as_u64()
            .or(union["stride"].as_u64())
            .unwrap_or(instance_stride);
        // The offset of indexed triangles is that of their indices.
        let vertex_offset = number(&range["firstVertex"]).saturating_mul(byte_stride);
        let vertex_offset = vertex_offset.saturating_add(if index_type.is_some() { 0 } else { offset });
        Self {
            kind: short_name(&described["geometryType"], "VK_GEOMETRY_TYPE_").unwrap_or_default(),
            flags: short_names(&described["flags"], "VK_GEOMETRY_"),
            primitive_count: range["primitiveCount"].as_u64().map(|count| count as u32),
            data: place(&union["vertexData"], vertex_offset).or_else(|| place(&union["data"], offset)),
            byte_stride,
            is_array_of_pointers,
            vertex_format: short_name(&union["vertexFormat"], "VK_FORMAT_"),
            indices: place(&union["indexData"], offset).filter(|_| index_type.is_some()),
            index_type,
            transform: place(&union["transformData"], number(&range["transformOffset"])),
            instances: Vec::new(),
        }
    }
}

impl FrameModel {
    /// None unless the event builds acceleration structures. JSON is the safe way into Vulkan's unions.
    pub fn structure_builds(&self, event: &Event) -> Result<Vec<StructureBuild>> {
        let arguments = Value::from(vkreel_format::json::args(event.command(), self.arguments(event))?);
        let build = |(index, info): (usize, &Value)| {
            let resource_id = info["dstAccelerationStructure"].as_u64()?;
            let pointed = items(&info["ppGeometries"]).iter().map(|it| it.get(0).unwrap_or(it));
            let geometries = items(&info["pGeometries"]).iter().chain(pointed).enumerate();
            let ranges = &arguments["ppBuildRangeInfos"][index];
            let is_update = info["mode"] == "VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR";
            Some(StructureBuild {
                resource_id,
                name: self.objects.name(resource_id),
                level: short_name(&info["type"], "VK_ACCELERATION_STRUCTURE_TYPE_").unwrap_or_default(),
                updates: info["srcAccelerationStructure"].as_u64().filter(|_| is_update),
                flags: short_names(&info["flags"], "VK_BUILD_ACCELERATION_STRUCTURE_"),
                geometries: geometries
                    .map(|(at, it)| StructureGeometry::new(it, &ranges[at], &self.objects))
                    .collect(),
            })
        };
        Ok(items(&arguments["pInfos"])
            .iter()
            .enumerate()
            .filter_map(build)
            .collect())
    }
}
