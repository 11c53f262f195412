//! Programs whose images the host writes and reads, with `VK_EXT_host_image_copy`.

use vulkanalia::vk::ExtHostImageCopyExtensionDeviceCommands;

use super::support::*;

fn host_copy_gpu() -> Result<Gpu> {
    let features = vk::PhysicalDeviceHostImageCopyFeatures::builder().host_image_copy(true);
    let needs = Needs::default().extension(vk::EXT_HOST_IMAGE_COPY_EXTENSION);
    Gpu::with(needs.features(features))
}

/// In the layout `GENERAL`.
unsafe fn host_image(gpu: &Gpu, name: &str, size: [u32; 2], usage: ImageUsage) -> Result<Image> {
    let image = gpu.image(
        name,
        ImageSpec::new(CANVAS_FORMAT, size, usage | ImageUsage::HOST_TRANSFER),
    )?;
    let transition = vk::HostImageLayoutTransitionInfo::builder()
        .image(image.handle)
        .subresource_range(image.range());
    gpu.transition_image_layout_ext(&[transition.new_layout(Layout::GENERAL)])?;
    Ok(image)
}

/// A canvas that paints with a texture, and the set that makes `image` that texture.
unsafe fn canvas_showing<'a>(gpu: &'a Gpu, image: &Image) -> Result<(Canvas<'a>, vk::DescriptorSet)> {
    let canvas = Canvas {
        pipeline: gpu.graphics("textured", &textured_spec())?,
        ..Canvas::new(gpu)?
    };
    let sampler = nearest_sampler(gpu)?;
    let texture = image.descriptor(DescriptorType::COMBINED_IMAGE_SAMPLER, sampler, Layout::GENERAL);
    let set = gpu.descriptor_set(&canvas.pipeline, &[texture])?;
    Ok((canvas, set))
}

/// Fills a texture from host memory whose rows are longer than the image's, and which ends with the last texel.
pub unsafe fn host_image_copy(args: &Args) -> Result<()> {
    const ROW_LENGTH: u32 = 7;
    let gpu = host_copy_gpu()?;
    let image = host_image(&gpu, "texture", [2, 2], ImageUsage::SAMPLED)?;
    let (canvas, set) = canvas_showing(&gpu, &image)?;
    for frame in args.frames()? {
        let texels: Vec<Rgba> = (0..ROW_LENGTH as u8 + 2)
            .map(|index| [index * 25, frame as u8, 90, 255])
            .collect();
        let mut region = vk::MemoryToImageCopy::builder().memory_row_length(ROW_LENGTH).build();
        (region.host_pointer, region.image_subresource, region.image_extent) =
            (texels.as_ptr().cast(), image.mip(0), image.extent(0));
        let regions = [region];
        let copy = vk::CopyMemoryToImageInfo::builder()
            .dst_image(image.handle)
            .dst_image_layout(Layout::GENERAL);
        gpu.copy_memory_to_image_ext(&copy.regions(&regions))?;
        let quarters = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[x, y]| Rectangle::new([x * 32, y * 32, 32, 32], texels[(y * ROW_LENGTH + x) as usize]));
        canvas.frame(&quarters, |commands| {
            commands.bind_sets(&canvas.pipeline, &[set]);
            canvas.paint(commands, &[Rectangle::whole(WHITE)]);
        })?;
    }
    Ok(())
}

/// Each frame clears an image, and the host copies its last two rows out, with gaps between them.
pub unsafe fn host_image_read(args: &Args) -> Result<()> {
    let gpu = host_copy_gpu()?;
    let image = host_image(&gpu, "result", [2, 3], ImageUsage::SAMPLED | ImageUsage::TRANSFER_DST)?;
    for frame in args.frames()? {
        let (color, gap): (Rgba, Rgba) = ([10, frame as u8, 90, 255], [7; 4]);
        gpu.frame(|commands| {
            let value = vk::ClearColorValue {
                float32: to_floats(color),
            };
            gpu.cmd_clear_color_image(commands.handle, image.handle, Layout::GENERAL, &value, &[image.range()]);
            commands.barrier();
        })?;
        let mut texels = [gap; 5];
        let regions = [vk::ImageToMemoryCopy {
            host_pointer: texels.as_mut_ptr().cast(),
            memory_row_length: 3,
            image_subresource: image.mip(0),
            image_offset: vk::Offset3D { x: 0, y: 1, z: 0 },
            image_extent: vk::Extent3D {
                width: 2,
                height: 2,
                depth: 1,
            },
            ..Default::default()
        }];
        let copy = vk::CopyImageToMemoryInfo::builder()
            .src_image(image.handle)
            .src_image_layout(Layout::GENERAL);
        gpu.copy_image_to_memory_ext(&copy.regions(&regions))?;
        check_all("texels", &texels, |index| if index == 2 { gap } else { color })?;
    }
    Ok(())
}

/// Twice a frame, the host copies a texel to `texture` and a submit shows it: red, and then green or, with
/// `--blue true`, blue.
pub unsafe fn host_uploads(args: &Args) -> Result<()> {
    let gpu = host_copy_gpu()?;
    let image = host_image(&gpu, "texture", [1, 1], ImageUsage::SAMPLED)?;
    let (canvas, set) = canvas_showing(&gpu, &image)?;
    let upload = |texel: Rgba| {
        let regions = [vk::MemoryToImageCopy {
            host_pointer: texel.as_ptr().cast(),
            image_subresource: image.mip(0),
            image_extent: image.extent(0),
            ..Default::default()
        }];
        let copy = vk::CopyMemoryToImageInfo::builder().dst_image(image.handle);
        gpu.copy_memory_to_image_ext(&copy.dst_image_layout(Layout::GENERAL).regions(&regions))
    };
    let show = |commands: Commands<'_>| {
        commands.bind_sets(&canvas.pipeline, &[set]);
        canvas.paint(commands, &[Rectangle::whole(WHITE)]);
    };
    let second = if args.value("blue", false)? { BLUE } else { GREEN };
    for _ in args.frames()? {
        upload(RED)?;
        gpu.run(show)?;
        upload(second)?;
        canvas.frame(&[Rectangle::whole(second)], show)?;
    }
    Ok(())
}
