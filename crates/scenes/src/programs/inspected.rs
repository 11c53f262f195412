//! Programs whose state, meshes and texels are simple enough to work out by hand.

use bytemuck::{Pod, Zeroable};

use super::support::*;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    normal: [i8; 4],
    texcoord: [u16; 2],
}

/// The block of `surface.vert`, padded to the coarsest alignment that a device may ask of an offset.
fn placement([x, y]: [f32; 2], color: Rgba) -> [f32; 64] {
    let mut block = [0.0; 64];
    block[..16].copy_from_slice(&glam::Mat4::from_translation(glam::vec3(x, y, 0.25)).to_cols_array());
    block[20..23].copy_from_slice(&to_floats(color)[..3]);
    block[23] = f32::from_bits((-3i32).cast_unsigned());
    block
}

fn surface_pipeline(gpu: &Gpu) -> Result<Pipeline> {
    let attributes = [
        (Format::R16G16_UNORM, 16),
        (Format::R32G32B32_SFLOAT, 0),
        (Format::R8G8B8A8_SNORM, 12),
    ];
    let shaders = [shader!("programs/surface.vert"), COLOR_SHADER];
    let mut spec = GraphicsSpec::new(&shaders)
        .color(CANVAS_FORMAT, Blend::Alpha)
        .depth(Format::D16_UNORM)
        .bindings(&[DescriptorType::UNIFORM_BUFFER_DYNAMIC])
        .vertex_buffer::<[Vertex; 2]>(vk::VertexInputRate::VERTEX, &attributes)
        .cull(vk::CullModeFlags::FRONT_AND_BACK)
        .dynamic(vk::DynamicState::CULL_MODE)
        .dynamic(vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE);
    spec.topology = vk::PrimitiveTopology::TRIANGLE_STRIP;
    let entries = [vk::SpecializationMapEntry {
        constant_id: 7,
        offset: 0,
        size: 4,
    }];
    let scale = 2f32.to_le_bytes();
    let constants = vk::SpecializationInfo::builder().map_entries(&entries).data(&scale);
    let mut stages = [gpu.stage(shaders[0])?, gpu.stage(shaders[1])?];
    stages[0].specialization_info = &*constants;
    gpu.graphics_with("surface", &spec, |info| info.stages = stages.as_ptr())
}

/// Draws one indexed square of 16 pixels three times in a frame of two submits: red at (4, 4), green at (24, 4) and
/// blue at (44, 4). Dynamic state overrides the pipeline's culling and stride. Between the submits the set is pointed
/// to a buffer that lives only for the second. `--name TEXT` names the first label and the depth image.
pub unsafe fn labelled_meshes(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Canvas::new(&gpu)?;
    let pipeline = surface_pipeline(&gpu)?;
    let depth = ImageSpec::new(Format::D16_UNORM, [SIDE; 2], ImageUsage::DEPTH_STENCIL_ATTACHMENT);
    let depth = gpu.image(args.text("name").unwrap_or("depth"), depth)?;
    let corners = [[9, 9], [9, 9], [0, 0], [0, 1], [1, 0], [1, 1]].map(|corner: [u16; 2]| Vertex {
        position: [f32::from(corner[0]) * 8.0, f32::from(corner[1]) * 8.0, 0.0],
        normal: [0, 0, 127, 0],
        texcoord: corner.map(|value| value.saturating_mul(u16::MAX)),
    });
    let vertices = gpu.device_buffer("vertices", BufferUsage::VERTEX_BUFFER, &corners)?;
    let indices = gpu.device_buffer("indices", BufferUsage::INDEX_BUFFER, &[0u16, 0, 1, 2, 3, 4])?;
    let blocks = [placement([4.0, 4.0], RED), placement([24.0, 4.0], GREEN)];
    let placements = gpu.host_buffer("placements", BufferUsage::UNIFORM_BUFFER, blocks.as_flattened())?;
    let block_of = |buffer: &Buffer| {
        Descriptor::Buffer(
            DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            vk::DescriptorBufferInfo {
                range: 96,
                ..buffer.info()
            },
        )
    };
    let set = gpu.descriptor_set(&pipeline, &[block_of(&placements)])?;
    let draw = |commands: Commands<'_>, offset: u32, culled| {
        let handle = commands.handle;
        let stride = size_of::<Vertex>() as u64;
        gpu.cmd_set_cull_mode(handle, culled);
        commands.bind(&pipeline, &[]);
        gpu.cmd_bind_descriptor_sets(handle, pipeline.bind_point, pipeline.layout, 0, &[set], &[offset]);
        gpu.cmd_bind_vertex_buffers2(handle, 0, &[vertices.handle], &[0], &[6 * stride], &[stride]);
        commands.bind_indices(&indices, vk::IndexType::UINT16);
        gpu.cmd_draw_indexed(handle, 4, 1, 2, 1, 0);
    };
    for _ in args.frames()? {
        gpu.update_set(set, &[block_of(&placements)]);
        gpu.run(|commands| {
            commands.label(args.text("name").unwrap_or("Scene"), || {
                commands.render(&canvas.pass().depth(&depth, Some(1.0)), || {
                    commands.label("Left", || draw(commands, 0, vk::CullModeFlags::NONE));
                    commands.marker("Halfway");
                    draw(commands, 256, vk::CullModeFlags::BACK);
                });
            });
        })?;
        let passing = gpu.host_buffer("passing", BufferUsage::UNIFORM_BUFFER, &placement([44.0, 4.0], BLUE))?;
        gpu.update_set(set, &[block_of(&passing)]);
        let again = Pass::default().color(&canvas.image, None).depth(&depth, None);
        gpu.run(|commands| commands.render(&again, || draw(commands, 0, vk::CullModeFlags::NONE)))?;
        gpu.discard_buffer(passing);
        let squares = [(4, RED), (24, GREEN), (44, BLUE)].map(|(x, color)| Rectangle::new([x, 4, 16, 16], color));
        canvas.frame(&squares, |_| {})?;
    }
    Ok(())
}

/// A format with the bytes of one texel or block, little-endian.
const SAMPLES: [(Format, usize, u128); 19] = [
    (Format::R8_UNORM, 1, 0x33),
    (Format::R8G8_SNORM, 2, 0x7f_81),
    (Format::B8G8R8A8_SRGB, 4, 0x33_ff_80_00),
    (Format::R16G16_SINT, 4, 0x0007_fffe),
    (Format::R32_UINT, 4, 0xffff_fffe),
    (Format::R16G16B16A16_SFLOAT, 8, 0x4d00_7c00_7e00_c000),
    (Format::R5G6B5_UNORM_PACK16, 2, 0xf81f),
    (Format::A2B10G10R10_UNORM_PACK32, 4, 0x4000_03ff),
    (Format::B10G11R11_UFLOAT_PACK32, 4, 0x1c0 << 22 | 0x400 << 11 | 0x3c0),
    (Format::E5B9G9R9_UFLOAT_PACK32, 4, 16 << 27 | 64 << 18 | 128 << 9 | 256),
    (Format::D16_UNORM, 2, 0x3333),
    (Format::D32_SFLOAT, 4, 0x3f40_0000),
    (Format::S8_UINT, 1, 200),
    (Format::BC1_RGB_UNORM_BLOCK, 8, 0x07e0),
    (Format::BC3_UNORM_BLOCK, 16, 0x001f << 64 | 0x33),
    (Format::BC5_UNORM_BLOCK, 16, 0xff << 64 | 0x33),
    // Mode 3, with a red of 1023 at the first end.
    (Format::BC6H_UFLOAT_BLOCK, 16, 0x3ff << 5 | 0b00011),
    // Bases of 0x8, 0x4 and 0x0 in both halves, and the modifier +2.
    (Format::ETC2_R8G8B8_UNORM_BLOCK, 8, 0x00_44_88),
    // A block of one colour.
    (
        Format::ASTC_4X4_UNORM_BLOCK,
        16,
        0xffff_0000_ffff_3333_ffff_ffff_ffff_fdfc,
    ),
];

/// Fills one subresource of an image with copies of a texel or a block.
unsafe fn fill(gpu: &Gpu, image: &Image, copy: vk::BufferImageCopy, bytes: &[u8]) -> Result<()> {
    let staging = gpu.host_buffer("", BufferUsage::TRANSFER_SRC, &bytes.repeat(64))?;
    gpu.run(|commands| {
        commands.transition(image, Layout::TRANSFER_DST_OPTIMAL);
        gpu.cmd_copy_buffer_to_image(
            commands.handle,
            staging.handle,
            image.handle,
            image.layout.get(),
            &[copy],
        );
    })
}

/// Makes an image of 8 x 8 equal texels, named after its format, for each of [`SAMPLES`] that the device has. In `cube`,
/// which has two mips, and `volume`, which has four slices, a texel holds 10 x mip + layer or slice.
pub unsafe fn texel_formats(_: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let spec = |format| ImageSpec::new(format, [8, 8], ImageUsage::TRANSFER_DST);
    for (format, size, bits) in SAMPLES {
        if gpu
            .supported_format(&[format], vk::FormatFeatureFlags::TRANSFER_DST)
            .is_ok()
        {
            let image = gpu.image(&format!("{format:?}"), spec(format))?;
            fill(&gpu, &image, image.buffer_copy(0), &bits.to_le_bytes()[..size])?;
        }
    }
    let mut cube = spec(Format::R8_UINT).layers(6).mips(2);
    let mut volume = spec(Format::R8_UINT);
    cube.info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
    (volume.info.image_type, volume.info.extent.depth) = (vk::ImageType::_3D, 4);
    let cube = gpu.image("cube", cube)?;
    let volume = gpu.image("volume", volume)?;
    for (mip, layer) in (0..2).flat_map(|mip| (0..6).map(move |layer| (mip, layer))) {
        let mut copy = cube.buffer_copy(mip);
        (
            copy.image_subresource.base_array_layer,
            copy.image_subresource.layer_count,
        ) = (layer, 1);
        fill(&gpu, &cube, copy, &[(10 * mip + layer) as u8])?;
    }
    for slice in 0..4 {
        let mut copy = volume.buffer_copy(0);
        copy.image_offset.z = slice;
        fill(&gpu, &volume, copy, &[slice as u8])?;
    }
    gpu.frame(|_| {})
}
