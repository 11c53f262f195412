//! Acceleration structures, and how each was last built.

use std::sync::Arc;

use vkreel_codec::Ref;
use vkreel_format::{BuiltGeometry, StructureBuild};
use vulkanalia::vk;

#[derive(Clone, Debug)]
pub struct Structure {
    pub size: u64,
    /// A copy has that of its source.
    pub(crate) build: Option<Arc<Build>>,
}

/// What an update has to repeat of a build.
#[derive(Debug)]
pub(crate) struct Build {
    level: i32,
    flags: u32,
    geometries: Vec<u8>,
}

impl Build {
    /// `counts` has the number of primitives in each geometry.
    pub fn new(info: Ref<vk::AccelerationStructureBuildGeometryInfoKHR>, counts: impl Iterator<Item = u32>) -> Self {
        let pointed_to = info
            .list(|info| &info.pointer_geometries)
            .refs()
            .filter_map(|one| one.get(|one| one));
        let mut geometries = Vec::new();
        for (geometry, count) in info.list(|info| &info.geometries).refs().chain(pointed_to).zip(counts) {
            describe(&geometry, count).append_to(&mut geometries);
        }
        Self {
            level: info.type_.as_raw(),
            flags: info.flags.bits(),
            geometries,
        }
    }

    pub fn from_record(record: &StructureBuild) -> Self {
        Self {
            level: record.level,
            flags: record.flags,
            geometries: record.geometries.to_vec(),
        }
    }

    pub fn to_record(&self, structure: u64) -> StructureBuild<'_> {
        StructureBuild {
            structure,
            level: self.level,
            flags: self.flags,
            geometries: &self.geometries,
        }
    }
}

#[allow(unsafe_code)]
fn describe(geometry: &vk::AccelerationStructureGeometryKHR, primitives: u32) -> BuiltGeometry {
    let geometry_type = geometry.geometry_type.as_raw();
    let flags = geometry.flags.bits();
    let described = BuiltGeometry {
        geometry_type,
        flags,
        primitives,
        ..BuiltGeometry::default()
    };
    if geometry.geometry_type != vk::GeometryTypeKHR::TRIANGLES {
        return described;
    }
    // SAFETY: The decoder has filled the member that the type names, and any bits are an address.
    let (triangles, transform) = unsafe {
        (
            geometry.geometry.triangles,
            geometry.geometry.triangles.transform_data.device_address,
        )
    };
    BuiltGeometry {
        vertex_format: triangles.vertex_format.as_raw(),
        max_vertex: triangles.max_vertex,
        index_type: triangles.index_type.as_raw(),
        has_transform: transform != 0,
        ..described
    }
}
