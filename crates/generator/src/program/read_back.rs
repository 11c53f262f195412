//! Reads every sample and every word back, and compares them with the model's.

use vkreel_scenes::kit::Memory;
use vkreel_scenes::kit::vulkan::{BufferUsage, ImageUsage, Layout, Result, vk};
use vulkanalia::prelude::v1_3::DeviceV1_0;

use super::resources::{Bound, Resources};
use super::shaders;
use crate::model::{Place, State, as_sampled};
use crate::scene::*;

/// The buffers come first, in texels of four words.
const FIRST_TEXEL: usize = BUFFERS * BUFFER_WORDS / 4;

/// Runs the program's last frame, and gives the first difference from the model.
pub fn first_difference(resources: &Resources<'_>, expected: &State) -> Result<Option<String>> {
    let (gpu, scene) = (resources.gpu, resources.scene);
    let parts = scene
        .images
        .iter()
        .flat_map(|(&key, it)| it.format.aspects().iter().map(move |&aspect| (key, aspect)));
    let parts = Vec::from_iter(parts.map(|(key, aspect)| (key, aspect, Place::all_of(scene, key))));
    let texels = FIRST_TEXEL + parts.iter().map(|(.., places)| places.len()).sum::<usize>();
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::TRANSFER_DST;
    let target = gpu.buffer("read back", texels as u64 * 16, usage, Memory::Host)?;
    let mut result = Ok(());
    gpu.frame(|commands| {
        for (index, buffer) in (0..).zip(&resources.buffers) {
            let region = vk::BufferCopy {
                src_offset: 0,
                dst_offset: index * buffer.size,
                size: buffer.size,
            };
            command!(commands => cmd_copy_buffer(buffer.handle, target.handle, &[region]));
        }
        let mut first = FIRST_TEXEL;
        result = parts.iter().try_for_each(|&(key, aspect, ref places)| -> Result<()> {
            let image = &scene.images[&key];
            let (range, plain) = (
                resources.range(key, &[aspect], 0, image.layers()),
                View::of(image.format),
            );
            let view = resources.view(key, &plain, range, ImageUsage::SAMPLED, vk::ImageViewType::_2D_ARRAY)?;
            let shader = shaders::READ_BACK[variant(image.format, aspect)][usize::from(image.is_multisampled)];
            let bound = [
                (1, Bound::Bytes(target.info())),
                (4, Bound::View(view, Layout::GENERAL)),
            ];
            commands.barrier();
            resources.bind_kernel(commands, shader, &bound, &[first as u32])?;
            commands.dispatch([image.samples(), image.layers(), 1]);
            first += places.len();
            Ok(())
        });
    })?;
    result?;
    let read: Vec<[u32; 4]> = gpu.read(&target)?;
    let bytes: &[u8] = bytemuck::cast_slice(&read[..FIRST_TEXEL]);
    for (index, bytes) in bytes.chunks(BUFFER_WORDS * 4).enumerate() {
        if let Some(difference) = expected.difference_in_buffer(index, bytes) {
            return Ok(Some(difference));
        }
    }
    let places = parts
        .iter()
        .flat_map(|(_, aspect, places)| places.iter().map(move |place| (*aspect, place)));
    Ok(places.zip(&read[FIRST_TEXEL..]).find_map(|((aspect, place), words)| {
        let format = scene.images[&place.image].format;
        let found = words.map(|word| match variant(format, aspect) {
            0 => f64::from(f32::from_bits(word)),
            1 => f64::from(word),
            _ => f64::from(word as i32),
        });
        let wanted = &as_sampled(format, expected.texel(place))[aspect.channels()];
        let agrees = wanted.iter().zip(found).all(|(range, value)| range.allows(value, 0.0));
        (!agrees).then(|| {
            format!(
                "{aspect:?} at {place:?} is {:?}, not {wanted:?}",
                &found[..wanted.len()]
            )
        })
    }))
}

/// That of the shader: floats, unsigned integers or signed ones.
fn variant(format: Format, aspect: Aspect) -> usize {
    match (aspect, format.number()) {
        (Aspect::Stencil, _) | (_, Number::Uint) => 1,
        (_, Number::Sint) => 2,
        _ => 0,
    }
}
