//! Ray launches, and the builds and copies of acceleration structures.

use vkreel_codec::id;
use vulkanalia::vk;

use crate::access::AccessKind::{self, BindingTableRead, BuildInputRead, IndirectRead, QueryWrite, ScratchWrite};
use crate::access::AccessKind::{SerializedRead, SerializedWrite, StructureRead, StructureWrite};
use crate::access::{Access, Source};
use crate::builds::{Build, builds};
use crate::class::Class;
use crate::description::{Describer, Launch};
use crate::parts::{Part, Rows};

/// The bytes at the start of a `VkTraceRaysIndirectCommand2KHR` that give its tables.
pub const INDIRECT_TABLES_SIZE: u64 = std::mem::offset_of!(vk::TraceRaysIndirectCommand2KHR, width) as u64;
const LAUNCH_SIZE: u64 = size_of::<vk::TraceRaysIndirectCommandKHR>() as u64;

macro_rules! binding_tables {
    ($out:ident, $it:ident) => {
        for table in [
            $it.get(|it| &it.raygen_shader_binding_table)?,
            $it.get(|it| &it.miss_shader_binding_table)?,
            $it.get(|it| &it.hit_shader_binding_table)?,
            $it.get(|it| &it.callable_shader_binding_table)?,
        ] {
            read_some($out, BindingTableRead, table.device_address, table.size);
        }
    };
}

rules! {
    out;
    CmdTraceRaysKHR(it): Class::TraceRays => {
        binding_tables!(out, it);
        out.launch(Launch::Groups([it.width, it.height, it.depth]));
    },
    CmdTraceRaysIndirectKHR(it): Class::TraceRays => {
        add_address(out, IndirectRead, it.indirect_device_address, LAUNCH_SIZE);
        binding_tables!(out, it);
        out.launch(Launch::Indirect);
    },
    CmdTraceRaysIndirect2KHR(it): Class::TraceRays => {
        add_address(out, IndirectRead, it.indirect_device_address.checked_add(INDIRECT_TABLES_SIZE)?, LAUNCH_SIZE);
        add_address(out, IndirectRead, it.indirect_device_address, INDIRECT_TABLES_SIZE);
        out.add(BindingTableRead, Part::Unknown);
        out.launch(Launch::Indirect);
    },
    CmdBuildAccelerationStructuresKHR | CmdBuildAccelerationStructuresIndirectKHR (_): Class::Build =>
        builds(out.call).iter().for_each(|it| build(out, it)),
    CmdCopyAccelerationStructureKHR(it): Class::Copy => {
        let info = it.get(|it| &it.info)?;
        out.add(StructureRead, Part::Structure(id(info.src)));
        out.add(StructureWrite, Part::Structure(id(info.dst))).of(Source::Driver);
    },
    CmdCopyAccelerationStructureToMemoryKHR(it): Class::Copy => {
        let info = it.get(|it| &it.info)?;
        out.add(StructureRead, Part::Structure(id(info.src)));
        add_address(out, SerializedWrite, info.field(|it| &it.dst).address(), vk::WHOLE_SIZE).of(Source::Driver).at_most();
    },
    CmdCopyMemoryToAccelerationStructureKHR(it): Class::Copy => {
        let info = it.get(|it| &it.info)?;
        read_some(out, SerializedRead, info.field(|it| &it.src).address(), vk::WHOLE_SIZE);
        out.add(StructureWrite, Part::Structure(id(info.dst))).of(Source::Driver);
    },
    CmdWriteAccelerationStructuresPropertiesKHR(it): Class::WriteQueries => {
        for structure in it.list(|it| &it.acceleration_structures).iter() {
            out.add(StructureRead, Part::Structure(id(*structure)));
        }
        let queries = it.first_query..it.first_query.saturating_add(it.acceleration_structure_count);
        out.add(QueryWrite, Part::Queries(id(it.query_pool), queries));
    },
    // The host follows pointers whose data a capture does not hold.
    BuildAccelerationStructuresKHR | CopyAccelerationStructureKHR | CopyAccelerationStructureToMemoryKHR
    | CopyMemoryToAccelerationStructureKHR (_): Class::Unknown => out.add_unknown(),
}

fn add_address<'a, 'b>(
    out: &'b mut Describer<'a, '_>,
    kind: AccessKind,
    address: u64,
    size: u64,
) -> &'b mut Access<'a> {
    out.add(kind, Part::Address(address, Rows::one(size)))
}

/// No more than `size` bytes, and none at address 0.
fn read_some(out: &mut Describer, kind: AccessKind, address: u64, size: u64) {
    if address != 0 && size != 0 {
        add_address(out, kind, address, size).at_most();
    }
}

fn build(out: &mut Describer, build: &Build) {
    if let Some((address, stride)) = build.indirect_ranges {
        let size = size_of::<vk::AccelerationStructureBuildRangeInfoKHR>() as u64;
        out.add(
            IndirectRead,
            Part::Address(
                address,
                Rows::strided(size, build.geometries.len() as u32, stride.into()),
            ),
        );
    }
    for geometry in &build.geometries {
        for (address, size) in geometry.inputs() {
            // An indirect build gets its offsets from the device.
            let size = build.indirect_ranges.map_or(size, |_| vk::WHOLE_SIZE);
            read_some(out, BuildInputRead, address, size);
        }
        // The structures that instances name, or a vendor's data.
        if !matches!(
            geometry.geometry_type,
            vk::GeometryTypeKHR::TRIANGLES | vk::GeometryTypeKHR::AABBS
        ) {
            out.add(StructureRead, Part::Unknown);
        }
    }
    if build.is_update() {
        out.add(
            StructureRead,
            Part::Structure(id(build.info.src_acceleration_structure)),
        );
    }
    out.add(
        StructureWrite,
        Part::Structure(id(build.info.dst_acceleration_structure)),
    )
    .of(Source::Driver);
    let scratch_size = out.objects.scratch_size(build).unwrap_or(vk::WHOLE_SIZE);
    let scratch = build.info.field(|it| &it.scratch_data).address();
    add_address(out, ScratchWrite, scratch, scratch_size)
        .of(Source::Driver)
        .at_most();
}
