//! The acceleration structures of the gallery. Each is made in another way, and none keeps its inputs.
//!
//! | Structure | Holds | Is |
//! |---|---|---|
//! | `square` | two opaque triangles from (-1, -1, 0) to (1, 1, 0), which face a ray along z | compacted |
//! | `leaf` | a triangle of half floats in one corner of that, and the square of normalised integers, moved to z = 0.5 | a clone of a structure that is then built again by the same commands |
//! | `disc` | a box from -1 to 1 | updated from another box |
//! | `hollow` | a triangle with a NaN | built in a secondary command buffer |

use vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as BuildFlags};
use vk::{GeometryInstanceFlagsKHR as InstanceFlags, GeometryTypeKHR as GeometryType};
use vulkanalia::vk::KhrAccelerationStructureExtensionDeviceCommands;

use super::rays::{ADDRESSED, ALIGNMENT, BUILD_INPUT, Structure};
use super::support::*;

const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
const INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

type Geometry = (
    vk::AccelerationStructureGeometryKHR,
    vk::AccelerationStructureBuildRangeInfoKHR,
);

/// Lends every build its inputs from one buffer, which the next build overwrites.
struct Builder<'a> {
    gpu: &'a Gpu,
    inputs: Buffer,
    scratch: Buffer,
}

fn geometry(kind: GeometryType, data: vk::AccelerationStructureGeometryDataKHR, primitive_count: u32) -> Geometry {
    let whole = vk::AccelerationStructureGeometryKHR::builder()
        .geometry_type(kind)
        .geometry(data);
    let range = vk::AccelerationStructureBuildRangeInfoKHR::builder().primitive_count(primitive_count);
    (whole.build(), range.build())
}

fn moved([x, y, z]: [f32; 3]) -> [[f32; 4]; 3] {
    [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z]]
}

impl Builder<'_> {
    /// Puts data in one of the buffer's places.
    fn input<T: bytemuck::Pod>(&self, place: u64, data: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        let offset = place * ALIGNMENT;
        self.gpu.write(&self.inputs, offset as usize, data)?;
        let device_address = self.gpu.address(&self.inputs) + offset;
        Ok(vk::DeviceOrHostAddressConstKHR { device_address })
    }

    fn triangles<T: bytemuck::Pod>(
        &self,
        place: u64,
        format: Format,
        vertices: &[T],
    ) -> Result<vk::AccelerationStructureGeometryTrianglesDataKHR> {
        Ok(vk::AccelerationStructureGeometryTrianglesDataKHR {
            vertex_format: format,
            vertex_data: self.input(place, vertices)?,
            vertex_stride: size_of::<T>() as u64,
            max_vertex: vertices.len() as u32 - 1,
            index_type: vk::IndexType::NONE_KHR,
            ..Default::default()
        })
    }

    /// Makes a structure that has room for the geometries. Gives it with a way to record its build, or its update.
    unsafe fn plan(
        &self,
        name: &str,
        flags: BuildFlags,
        parts: Vec<Geometry>,
    ) -> Result<(Structure, impl Fn(Commands<'_>, bool))> {
        let (geometries, ranges): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let is_top = geometries[0].geometry_type == GeometryType::INSTANCES;
        let level = if is_top { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL };
        let mut info = vk::AccelerationStructureBuildGeometryInfoKHR {
            type_: level,
            flags,
            geometry_count: geometries.len() as u32,
            geometries: geometries.as_ptr(),
            ..Default::default()
        };
        let counts = Vec::from_iter(ranges.iter().map(|range| range.primitive_count));
        let (gpu, mut sizes) = (self.gpu, vk::AccelerationStructureBuildSizesInfoKHR::default());
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        gpu.get_acceleration_structure_build_sizes_khr(on_device, &info, &counts, &mut sizes);
        let structure = Structure::new(gpu, name, level, sizes.acceleration_structure_size)?;
        info.dst_acceleration_structure = structure.handle;
        info.scratch_data.device_address = gpu.address(&self.scratch).next_multiple_of(ALIGNMENT);
        let record = move |commands: Commands<'_>, is_update: bool| {
            let mut info = info;
            info.geometries = geometries.as_ptr();
            if is_update {
                info.mode = vk::BuildAccelerationStructureModeKHR::UPDATE;
                info.src_acceleration_structure = structure.handle;
            }
            gpu.cmd_build_acceleration_structures_khr(commands.handle, &[info], &[&ranges[..]]);
            commands.barrier();
        };
        Ok((structure, record))
    }

    unsafe fn build(&self, name: &str, flags: BuildFlags, parts: Vec<Geometry>) -> Result<Structure> {
        let (structure, record) = self.plan(name, flags, parts)?;
        self.gpu.run(|commands| record(commands, false))?;
        Ok(structure)
    }

    unsafe fn square(&self) -> Result<Structure> {
        let padded = CORNERS.map(|[x, y]| [x, y, 0.0, f32::NAN]);
        let mut triangles = self.triangles(0, Format::R32G32B32_SFLOAT, &padded)?;
        (triangles.index_type, triangles.index_data) = (vk::IndexType::UINT16, self.input(1, &INDICES)?);
        let mut part = geometry(
            GeometryType::TRIANGLES,
            vk::AccelerationStructureGeometryDataKHR { triangles },
            2,
        );
        part.0.flags = vk::GeometryFlagsKHR::OPAQUE;
        let whole = self.build("square.whole", BuildFlags::ALLOW_COMPACTION, vec![part])?;
        let compacted = whole.compact(self.gpu)?;
        self.gpu.name(compacted.handle, "square")?;
        Ok(compacted)
    }

    unsafe fn leaf(&self) -> Result<Structure> {
        const MINUS_ONE: u16 = 0xbc00;
        let halves = [[MINUS_ONE, MINUS_ONE, 0, 0], [MINUS_ONE, 0, 0, 0], [0, MINUS_ONE, 0, 0]];
        let triangles = self.triangles(0, Format::R16G16B16A16_SFLOAT, &halves)?;
        let corner = geometry(
            GeometryType::TRIANGLES,
            vk::AccelerationStructureGeometryDataKHR { triangles },
            1,
        );
        // Each input of the second geometry starts with something that its range skips.
        let normalised = [
            &[[7, 7]],
            &CORNERS.map(|corner| corner.map(|it| it as i16 * i16::MAX))[..],
        ]
        .concat();
        let mut triangles = self.triangles(1, Format::R16G16_SNORM, &normalised)?;
        let indices = [&[9], &INDICES.map(u32::from)[..]].concat();
        (triangles.index_type, triangles.index_data) = (vk::IndexType::UINT32, self.input(2, &indices)?);
        triangles.transform_data = self.input(3, &[moved([9.0; 3]), moved([0.0, 0.0, 0.5])])?;
        let mut whole = geometry(
            GeometryType::TRIANGLES,
            vk::AccelerationStructureGeometryDataKHR { triangles },
            2,
        );
        (whole.1.first_vertex, whole.1.primitive_offset, whole.1.transform_offset) = (1, 4, 48);

        let (original, record) = self.plan("leaf.original", BuildFlags::empty(), vec![corner, whole])?;
        let (clone, _) = self.plan("leaf", BuildFlags::empty(), vec![corner, whole])?;
        let build = self.gpu.record(|commands| record(commands, false))?;
        self.gpu.submit_and_wait(&[build])?;
        let copy = vk::CopyAccelerationStructureInfoKHR::builder()
            .src(original.handle)
            .dst(clone.handle);
        (self.gpu).run(|commands| self.gpu.cmd_copy_acceleration_structure_khr(commands.handle, &copy))?;
        self.input(3, &[moved([9.0; 3]), moved([0.0, 0.0, 7.0])])?;
        self.gpu.submit_and_wait(&[build])?;
        Ok(clone)
    }

    unsafe fn disc(&self) -> Result<Structure> {
        let cube = |half: f32| [-half, -half, -half, half, half, half, 0.0, 0.0];
        let boxes = vk::AccelerationStructureGeometryAabbsDataKHR::builder().stride(32);
        let aabbs = boxes.data(self.input(0, &cube(3.0))?).build();
        let part = geometry(
            GeometryType::AABBS,
            vk::AccelerationStructureGeometryDataKHR { aabbs },
            1,
        );
        let (structure, record) = self.plan("disc", BuildFlags::ALLOW_UPDATE, vec![part])?;
        self.gpu.run(|commands| record(commands, false))?;
        self.input(0, &cube(1.0))?;
        self.gpu.run(|commands| record(commands, true))?;
        Ok(structure)
    }

    unsafe fn hollow(&self) -> Result<Structure> {
        let triangles = self.triangles(
            0,
            Format::R32G32_SFLOAT,
            &[[f32::NAN, -9.0], [-9.0, 9.0], [9.0, 9.0f32]],
        )?;
        let part = geometry(
            GeometryType::TRIANGLES,
            vk::AccelerationStructureGeometryDataKHR { triangles },
            1,
        );
        let (structure, record) = self.plan("hollow", BuildFlags::empty(), vec![part])?;
        let secondary = self.gpu.record_secondary(&[], |commands| record(commands, false))?;
        self.gpu.run(|commands| commands.execute(&[secondary]))?;
        Ok(structure)
    }

    unsafe fn top_level(&self, name: &str, all: &[Instance], has_pointers: bool) -> Result<Structure> {
        let mut data = self.input(1, all)?;
        if has_pointers {
            let first = data.device_address;
            data = self.input(
                0,
                &Vec::from_iter((0..all.len() as u64).map(|index| first + 64 * index)),
            )?;
        }
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::builder().array_of_pointers(has_pointers);
        let instances = instances.data(data).build();
        let data = vk::AccelerationStructureGeometryDataKHR { instances };
        let part = geometry(GeometryType::INSTANCES, data, all.len() as u32);
        self.build(name, BuildFlags::empty(), vec![part])
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    transform: [[f32; 4]; 3],
    custom_index: [u8; 3],
    mask: u8,
    record_offset: [u8; 3],
    flags: u8,
    reference: u64,
}

/// The instances that [`gallery`](super::gallery::gallery) describes.
fn instances([square, leaf, disc, hollow]: [u64; 4]) -> Vec<Instance> {
    const TRANSPARENT: u8 = 1;
    const SHADOWED: u8 = 2;
    const FINAL: u8 = 3;
    let beside = |reference, lane: u8, [x, z]: [f32; 2]| Instance {
        transform: moved([32.0 * f32::from(lane) + x, 0.0, z]),
        custom_index: [0; 3],
        mask: 0xff,
        record_offset: [u8::from(reference == disc), 0, 0],
        flags: 0,
        reference,
    };
    let at = |reference, lane, z| beside(reference, lane, [0.0, z]);
    let marked = |custom: u8, instance| Instance {
        custom_index: [custom, 0, 0],
        ..instance
    };
    let flagged = |flags: InstanceFlags, instance| Instance {
        flags: flags.bits() as u8,
        ..instance
    };
    let mirrored = Instance {
        transform: [[-2.0, 0.0, 0.0, 192.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 2.0, 5.0]],
        ..at(square, 6, 5.0)
    };
    let turned = Instance {
        transform: [[-1.0, 0.0, 0.0, 192.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 3.0]],
        ..at(square, 6, 3.0)
    };
    vec![
        at(square, 0, 4.0),
        at(square, 0, 6.0),
        at(square, 0, 0.5),
        at(square, 0, 12.0),
        Instance {
            mask: 2,
            ..at(square, 0, 2.0)
        },
        flagged(InstanceFlags::TRIANGLE_FLIP_FACING, at(square, 0, 3.0)),
        marked(TRANSPARENT, at(leaf, 0, 2.0)),
        at(0, 0, 2.0),
        beside(square, 0, [2.0, 3.0]),
        at(hollow, 0, 2.0),
        at(disc, 0, 2.5),
        beside(disc, 1, [0.5, 5.0]),
        at(leaf, 1, 7.0),
        marked(SHADOWED, at(square, 2, 4.0)),
        at(square, 2, -3.0),
        marked(FINAL, at(leaf, 4, 3.0)),
        at(leaf, 5, 3.0),
        flagged(InstanceFlags::FORCE_NO_OPAQUE, at(square, 5, 4.0)),
        flagged(InstanceFlags::FORCE_OPAQUE, at(leaf, 5, 5.0)),
        mirrored,
        turned,
        beside(disc, 7, [0.5, 14.0]),
    ]
}

pub(super) unsafe fn address_of(gpu: &Gpu, structure: vk::AccelerationStructureKHR) -> u64 {
    let info = vk::AccelerationStructureDeviceAddressInfoKHR::builder().acceleration_structure(structure);
    gpu.get_acceleration_structure_device_address_khr(&info)
}

/// `scene`, and `nothing`, which has no instance.
pub(super) unsafe fn top_levels(gpu: &Gpu, args: &Args) -> Result<[vk::AccelerationStructureKHR; 2]> {
    let builder = Builder {
        gpu,
        inputs: gpu.host_buffer("inputs", BUILD_INPUT, &[0u8; 4096])?,
        scratch: gpu.buffer(
            "scratch",
            1 << 20,
            BufferUsage::STORAGE_BUFFER | ADDRESSED,
            Memory::Device,
        )?,
    };
    let is_by_buffer = args.value("by-buffer", false)?;
    let bottom_levels = [builder.square()?, builder.leaf()?, builder.disc()?, builder.hollow()?];
    let references = bottom_levels.map(|it| match is_by_buffer {
        true => gpu.address(&it.storage),
        false => address_of(gpu, it.handle),
    });
    let scene = builder.top_level("scene", &instances(references), args.value("pointers", false)?)?;
    let nothing = builder.top_level("nothing", &[], false)?;
    gpu.discard_buffer(builder.inputs);
    gpu.discard_buffer(builder.scratch);
    Ok([scene.handle, nothing.handle])
}
