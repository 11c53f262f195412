//! Acceleration structures, and how each was last built.

use vkreel_codec::ids::Id;
use vkreel_commands::{Build, StructureInfo};
use vkreel_format::{Body, Header, Record, StructureBuild};
use vulkanalia::vk;

use crate::resources::Buffer;

/// An acceleration structure.
#[derive(Clone)]
pub struct Structure {
    pub info: StructureInfo,
    /// Its device address, once the program has asked for it.
    pub address: Option<u64>,
    /// A [`StructureBuild`], whichever structure that names. A copy has that of its source.
    pub(crate) build: Option<Record>,
}

impl Structure {
    /// The address that an instance names it with, given its buffer. Some programs never ask for that, and take the
    /// address of its bytes, which most drivers give for it.
    pub fn address_in(&self, buffer: Option<&Buffer>) -> Option<u64> {
        self.address.or_else(|| buffer?.address?.checked_add(self.info.offset))
    }

    /// That of its last build.
    pub fn level(&self) -> Option<vk::AccelerationStructureTypeKHR> {
        match self.build.as_ref()?.body() {
            Body::StructureBuild(build) => Some(vk::AccelerationStructureTypeKHR::from_raw(build.level)),
            _ => None,
        }
    }
}

/// The [`StructureBuild`] that a keyframe stores for a build: what an update has to repeat of it.
pub(crate) fn build_record(build: &Build) -> Record {
    let mut geometries = Vec::new();
    for geometry in &build.geometries {
        geometry.shape().append_to(&mut geometries);
    }
    let shape = StructureBuild {
        structure: Id::NULL,
        level: build.info.type_.as_raw(),
        flags: build.info.flags.bits(),
        geometries: &geometries,
    };
    Record::new(&Header::default(), &Body::StructureBuild(shape))
}
