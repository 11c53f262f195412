//! Acceleration structures, and how each was last built.

use std::sync::Arc;

use vkreel_commands::{Geometry, StructureInfo};
use vkreel_format::{BuiltGeometry, StructureBuild};
use vulkanalia::vk;

/// An acceleration structure.
#[derive(Clone, Debug)]
pub struct Structure {
    pub info: StructureInfo,
    /// Its device address, once the program has asked for it.
    pub address: Option<u64>,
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
    pub fn new(build: &vkreel_commands::Build) -> Self {
        let mut geometries = Vec::new();
        build
            .geometries
            .iter()
            .for_each(|geometry| describe(geometry).append_to(&mut geometries));
        Self {
            level: build.info.type_.as_raw(),
            flags: build.info.flags.bits(),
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

fn describe(geometry: &Geometry) -> BuiltGeometry {
    let has_triangles = geometry.geometry_type == vk::GeometryTypeKHR::TRIANGLES;
    BuiltGeometry {
        geometry_type: geometry.geometry_type.as_raw(),
        flags: geometry.flags.bits(),
        primitives: geometry.primitive_count,
        vertex_format: geometry.vertex_format.as_raw(),
        max_vertex: geometry.max_vertex,
        index_type: if has_triangles { geometry.index_type.as_raw() } else { 0 },
        has_transform: geometry.transform != 0,
    }
}
