//! Acceleration structures, and how each was last built.

use vkreel_codec::ids::Id;
use vkreel_commands::{Build, Geometry, StructureInfo};
use vkreel_format::{Body, BuiltGeometry, Header, Record, StructureBuild};
use vulkanalia::vk;

/// An acceleration structure.
#[derive(Clone)]
pub struct Structure {
    pub info: StructureInfo,
    /// Its device address, once the program has asked for it.
    pub address: Option<u64>,
    /// A [`StructureBuild`], whichever structure that names. A copy has that of its source.
    pub(crate) build: Option<Record>,
}

/// The [`StructureBuild`] that a keyframe stores for a build: what an update has to repeat of it.
pub(crate) fn build_record(build: &Build) -> Record {
    let mut geometries = Vec::new();
    for geometry in &build.geometries {
        describe(geometry).append_to(&mut geometries);
    }
    let shape = StructureBuild {
        structure: Id::NULL,
        level: build.info.type_.as_raw(),
        flags: build.info.flags.bits(),
        geometries: &geometries,
    };
    Record::new(&Header::default(), &Body::StructureBuild(shape))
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
