//! A scene with things in it that a bug report must not hold.

use super::support::*;

fn square_and_secret(x: u32, secret: &str) -> Vec<u8> {
    [
        bytemuck::bytes_of(&Rectangle::new([x, 0, 8, 8], RED)),
        secret.as_bytes(),
    ]
    .concat()
}

/// Draws green squares at (0, 0) and (16, 0), and red ones at (32, 0) and (48, 0), each from a vertex buffer.
///
/// Text that begins with `SECRET` follows the vertices of the red ones, and fills a texture that is drawn over. The
/// first red buffer lies right behind the first green one, and the others pass through one staging buffer.
/// `--name TEXT` names the first green buffer, and labels the draws.
pub unsafe fn secrets(args: &Args) -> Result<()> {
    let gpu = Gpu::new()?;
    let name = args.text("name").unwrap_or("shown");
    let usage = BufferUsage::VERTEX_BUFFER;
    let canvas = Canvas::new(&gpu)?;
    let sampler = nearest_sampler(&gpu)?;
    let textured = gpu.graphics("textured", &textured_spec())?;
    let instanced = gpu.graphics("instanced", &instanced_spec())?;
    let texels = b"SECRET in texels".repeat(4);
    let texture = gpu.texture("", ImageSpec::new(CANVAS_FORMAT, [4, 4], ImageUsage::SAMPLED), &texels)?;
    let set = gpu.descriptor_set(&textured, &[texture.sampled(sampler)])?;

    let needs = gpu.get_buffer_memory_requirements(gpu.unbound_buffer("", 256, usage)?);
    let stride = needs.size.next_multiple_of(needs.alignment);
    let page = gpu.buffer("", 2 * stride, usage, Memory::Host)?;
    let part = |name, offset| -> Result<Buffer> {
        let handle = gpu.unbound_buffer(name, 256, usage)?;
        gpu.bind_buffer_memory(handle, page.memory, offset)?;
        Ok(Buffer {
            handle,
            size: 256,
            mapped: page.mapped.add(offset as usize),
            ..page
        })
    };
    let shown = part(name, 0)?;
    let neighbour = part("", stride)?;
    let staging = gpu.buffer("", 256, BufferUsage::TRANSFER_SRC, Memory::Host)?;
    let upload = |bytes: &[u8]| -> Result<Buffer> {
        let buffer = gpu.buffer(
            "",
            bytes.len() as u64,
            usage | BufferUsage::TRANSFER_DST,
            Memory::Device,
        )?;
        gpu.write(&staging, 0, bytes)?;
        gpu.run(|commands| commands.copy_buffer(&staging, &buffer))
            .map(|()| buffer)
    };
    let expected = [(0, GREEN), (16, GREEN), (32, RED), (48, RED)].map(|(x, it)| Rectangle::new([x, 0, 8, 8], it));
    let hidden = upload(&square_and_secret(48, "SECRET in device memory"))?;
    let uploaded = upload(bytemuck::bytes_of(&expected[1]))?;

    for frame in args.frames()? {
        gpu.write(&shown, 0, &expected[..1])?;
        gpu.write(
            &neighbour,
            0,
            &square_and_secret(32, &format!("SECRET of frame {frame}")),
        )?;
        canvas.frame(&expected, |commands| {
            commands.render(&canvas.pass(), || {
                commands.bind(&textured, &[set]);
                Rectangle::new(expected[3].bounds.map(|it| it as u32), WHITE).draw(commands, &textured);
                commands.label(name, || {
                    commands.bind(&instanced, &[]);
                    for buffer in [&shown, &neighbour, &uploaded, &hidden] {
                        commands.bind_vertices(0, buffer);
                        commands.draw(6, 1);
                    }
                });
            });
        })?;
    }
    Ok(())
}
