//! Records the commands outside a pass.

use vkreel_scenes::kit::Commands;
use vkreel_scenes::kit::vulkan::{BufferUsage, ImageUsage, Layout, Result, vk};
use vulkanalia::prelude::v1_3::DeviceV1_0;

use super::resources::{Bound, Resources};
use super::{shaders, values};
use crate::scene::*;

const GENERAL: Layout = Layout::GENERAL;
/// The width of a kernel's groups.
const GROUP: u32 = 4;

pub fn record(resources: &Resources<'_>, commands: Commands<'_>, command: &Command) -> Result<()> {
    let image = |part: &ImagePart| resources.images[&part.image];
    let buffer = |index: usize| resources.buffers[index].handle;
    let written = |it: &BufferWrite| match it.is_through_alias {
        true => resources.aliases[it.buffer],
        false => resources.buffers[it.buffer],
    };
    let bytes = |words: usize| words as u64 * 4;
    match command {
        Command::Pass(_) | Command::HostWrite(_) => {}
        Command::ClearImage(it) => clear(resources, commands, it),
        Command::CopyImage(it) | Command::Resolve(it) => {
            let [from, to] = [&it.from, &it.to].map(|part| layers(resources, part, it.more_layers));
            macro_rules! regions {
                ($kind:ident) => {
                    &[vk::$kind {
                        src_subresource: from,
                        src_offset: corners(it.from.area)[0],
                        dst_subresource: to,
                        dst_offset: corners(it.to.area)[0],
                        extent: extent(it.to.area),
                    }]
                };
            }
            let (source, target) = (image(&it.from), image(&it.to));
            if matches!(command, Command::Resolve(_)) {
                command!(commands => cmd_resolve_image(source, GENERAL, target, GENERAL, regions!(ImageResolve)));
            } else {
                command!(commands => cmd_copy_image(source, GENERAL, target, GENERAL, regions!(ImageCopy)));
            }
        }
        Command::Blit(it) => {
            let [mut first, mut last] = corners(it.to.area);
            if it.is_mirrored {
                std::mem::swap(&mut first.x, &mut last.x);
            }
            let region = vk::ImageBlit {
                src_subresource: layers(resources, &it.from, it.more_layers),
                src_offsets: corners(it.from.area),
                dst_subresource: layers(resources, &it.to, it.more_layers),
                dst_offsets: [first, last],
            };
            let (source, target) = (image(&it.from), image(&it.to));
            command!(commands => cmd_blit_image(source, GENERAL, target, GENERAL, &[region], vk::Filter::NEAREST));
        }
        Command::BufferToImage(it) => {
            let regions = [buffer_region(resources, it)];
            command!(commands => cmd_copy_buffer_to_image(buffer(it.buffer), image(&it.part), GENERAL, &regions));
        }
        Command::ImageToBuffer(it) => {
            let regions = [buffer_region(resources, it)];
            command!(commands => cmd_copy_image_to_buffer(image(&it.part), GENERAL, buffer(it.buffer), &regions));
        }
        Command::CopyBuffer(it) => {
            let region = vk::BufferCopy {
                src_offset: bytes(it.first_source_word),
                dst_offset: bytes(it.first_word),
                size: bytes(it.words()),
            };
            command!(commands => cmd_copy_buffer(buffer(1 - it.buffer), written(it).handle, &[region]));
        }
        Command::FillBuffer(it) => {
            command!(commands => cmd_fill_buffer(written(it).handle, bytes(it.first_word), bytes(it.words()), it.value));
        }
        Command::UpdateBuffer(it) => {
            let words = it.counted_words();
            command!(commands => cmd_update_buffer(written(it).handle, bytes(it.first_word), bytemuck::cast_slice(&words)));
        }
        Command::BufferKernel(it) => {
            let place = [it.first_source_word, it.first_word, it.words(), 0].map(|it| it as u32);
            let bound = [(0, resources.buffers[1 - it.buffer]), (1, written(it))]
                .map(|(binding, it)| (binding, Bound::Bytes(it.info())));
            resources.bind_kernel(
                commands,
                shaders::KERNEL[0],
                &bound,
                &[&place[..], &[it.value]].concat(),
            )?;
            let groups = [(it.words() as u32).div_ceil(GROUP), 1, 1];
            if it.is_indirect {
                let arguments = resources.gpu.host_buffer("", BufferUsage::INDIRECT_BUFFER, &groups)?;
                command!(commands => cmd_dispatch_indirect(arguments.handle, 0));
            } else {
                commands.dispatch(groups);
            }
        }
        Command::ImageKernel(ImageKernel { part, color }) => {
            let range = resources.range(part.image, &[Aspect::Color], part.first_layer, 1);
            let plain = View::of(Format::Rgba8Unorm);
            let view = resources.view(part.image, &plain, range, ImageUsage::STORAGE, vk::ImageViewType::_2D)?;
            let Area(x, y, width, height) = part.area;
            let constants = [x as u32, y as u32, width, 0, u32::from_le_bytes(*color)];
            resources.bind_kernel(
                commands,
                shaders::KERNEL[1],
                &[(3, Bound::View(view, GENERAL))],
                &constants,
            )?;
            commands.dispatch([width.div_ceil(GROUP), height, 1]);
        }
    }
    Ok(())
}

pub fn clear(resources: &Resources<'_>, commands: Commands<'_>, clear: &ClearImage) {
    let (image, format) = (
        resources.images[&clear.image],
        resources.scene.images[&clear.image].format,
    );
    let aspects = format.aspects_without(clear.keeps_depth, clear.keeps_stencil);
    let ranges = [resources.range(clear.image, &aspects, clear.first_layer, clear.more_layers + 1)];
    if format.has(Aspect::Color) {
        command!(commands => cmd_clear_color_image(image, GENERAL, &values::clear_color(format, clear.value), &ranges));
    } else {
        let value = values::clear_depth_stencil(clear.value);
        command!(commands => cmd_clear_depth_stencil_image(image, GENERAL, &value, &ranges));
    }
}

fn layers(resources: &Resources<'_>, part: &ImagePart, more_layers: u32) -> vk::ImageSubresourceLayers {
    let image = &resources.scene.images[&part.image];
    vk::ImageSubresourceLayers {
        aspect_mask: values::aspects(image.format.aspects()),
        mip_level: image.mip(),
        base_array_layer: part.first_layer,
        layer_count: more_layers + 1,
    }
}

fn corners(Area(x, y, width, height): Area) -> [vk::Offset3D; 2] {
    [(x, y, 0), (x + width as i32, y + height as i32, 1)].map(|(x, y, z)| vk::Offset3D { x, y, z })
}

fn extent(Area(_, _, width, height): Area) -> vk::Extent3D {
    vk::Extent3D {
        width,
        height,
        depth: 1,
    }
}

fn buffer_region(resources: &Resources<'_>, copy: &BufferImageCopy) -> vk::BufferImageCopy {
    vk::BufferImageCopy {
        buffer_offset: copy.first_word as u64 * 4,
        buffer_row_length: if copy.row_padding == 0 {
            0
        } else {
            copy.part.area.2 + copy.row_padding
        },
        buffer_image_height: 0,
        image_subresource: layers(resources, &copy.part, copy.more_layers),
        image_offset: corners(copy.part.area)[0],
        image_extent: extent(copy.part.area),
    }
}
