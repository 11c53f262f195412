//! Random bytes go into resources and must come out again, under the validation layer.
#![allow(clippy::undocumented_unsafe_blocks)]

use vkreel_device::contents::{ImageInfo, ImagePart, ImageUse, Source, Transfers};
use vkreel_device::{Gpu, InstanceOptions, OwnedBuffer, OwnedImage, Queue, ValidationLog, Vulkan};
use vkreel_schema::format_info;
use vulkanalia::prelude::v1_0::*;
use vulkanalia::vk::{Format, ImageAspectFlags as Aspect, ImageLayout as Layout};

use crate::support::{require_validation_layer, skip_part};

/// How much `Transfers` moves at a time.
const STAGING_SIZE: usize = 8 << 20;

/// Runs a test with a way to ask whether the device has a format.
fn with_device(test: impl FnOnce(&Gpu, &mut Transfers, &dyn Fn(&vk::ImageCreateInfo) -> bool)) {
    require_validation_layer();
    let log = ValidationLog::default();
    let vulkan = Vulkan::open(&InstanceOptions {
        validation: Some(log.clone()),
        ..Default::default()
    })
    .unwrap();
    let instance = &vulkan.instance;
    let physical = vulkan.choose_gpu(None).unwrap();
    unsafe {
        let queues = [vk::DeviceQueueCreateInfo::builder().queue_priorities(&[1.0])];
        let device = instance.create_device(
            physical,
            &vk::DeviceCreateInfo::builder().queue_create_infos(&queues),
            None,
        );
        let gpu = Gpu::new(
            device.unwrap(),
            instance.get_physical_device_memory_properties(physical),
            |_| {},
        );
        let abilities = instance.get_physical_device_queue_family_properties(physical)[0].queue_flags;
        let queue = Queue {
            handle: gpu.get_device_queue(0, 0),
            family: 0,
        };
        test(
            &gpu,
            &mut Transfers::new(&gpu, &[(queue, abilities)]).unwrap(),
            &|info| {
                let vk::ImageCreateInfo {
                    format,
                    image_type,
                    tiling,
                    usage,
                    flags,
                    ..
                } = *info;
                let limits = instance
                    .get_physical_device_image_format_properties(physical, format, image_type, tiling, usage, flags);
                limits.is_ok_and(|limits| limits.sample_counts.contains(info.samples))
            },
        );
        gpu.destroy_device(None);
    }
    assert_eq!(log.count(), 0, "{}", log.errors()[0].message);
}

fn random_words(seed: u64) -> impl Iterator<Item = u32> {
    let next = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407),
        )
    };
    std::iter::successors(Some(seed), next)
        .skip(2)
        .map(|state| (state >> 32) as u32)
}

/// Bytes that are valid texels of an aspect.
fn random_texels(format: Format, aspect: Aspect, size: u64, seed: u64) -> Vec<u8> {
    let bits = format_info(format)
        .unwrap()
        .component('D')
        .filter(|_| aspect == Aspect::DEPTH)
        .map(|depth| depth.bits);
    let valid = |word: u32| match bits {
        Some(24) => word >> 8,
        Some(32) => (word as f32 / u32::MAX as f32).to_bits(),
        _ => word,
    };
    random_words(seed)
        .map(valid)
        .flat_map(u32::to_le_bytes)
        .take(size as usize)
        .collect()
}

fn whole(image: &ImageInfo) -> vk::ImageSubresourceRange {
    let aspects = format_info(image.format).unwrap().aspects();
    vk::ImageSubresourceRange {
        aspect_mask: aspects.into_iter().collect(),
        level_count: image.mips,
        layer_count: image.layers,
        ..Default::default()
    }
}

fn create_info(image: &ImageInfo) -> vk::ImageCreateInfo {
    use vk::ImageUsageFlags as Usage;
    let attachment = match (image.samples, whole(image).aspect_mask) {
        (1, _) => Usage::empty(),
        (_, Aspect::COLOR) => Usage::COLOR_ATTACHMENT,
        _ => Usage::DEPTH_STENCIL_ATTACHMENT,
    };
    vk::ImageCreateInfo {
        image_type: image.image_type,
        format: image.format,
        extent: image.extent,
        mip_levels: image.mips,
        array_layers: image.layers,
        samples: vk::SampleCountFlags::from_bits_truncate(image.samples),
        usage: Usage::TRANSFER_SRC | Usage::TRANSFER_DST | attachment,
        ..Default::default()
    }
}

fn sources(image: ImageInfo, layout: Layout) -> Vec<Source> {
    let state = ImageUse {
        aspects: whole(&image).aspect_mask,
        layout,
        family: vk::QUEUE_FAMILY_IGNORED,
    };
    let mut sources = Vec::new();
    for aspect in format_info(image.format).unwrap().aspects() {
        for index in 0..image.mips * image.layers * image.samples {
            let mip = index % image.mips;
            let rest = index / image.mips;
            let part = ImagePart {
                aspect,
                mip,
                layer: rest % image.layers,
                sample: rest / image.layers,
                first_slice: 0,
            };
            sources.push(Source::Image {
                image,
                part,
                slices: (image.extent.depth >> mip).max(1),
                state,
            });
        }
    }
    sources
}

unsafe fn fill(transfers: &mut Transfers, sources: &[Source], seed: u64) -> Vec<Vec<u8>> {
    let mut written = Vec::new();
    for (source, seed) in sources.iter().zip(seed..) {
        let Source::Image {
            image,
            part,
            slices,
            state,
        } = source
        else {
            unreachable!()
        };
        written.push(random_texels(
            image.format,
            part.aspect,
            image.part_size(part, *slices).unwrap(),
            seed,
        ));
        unsafe {
            transfers.write_image(image, part, written.last().unwrap()).unwrap();
            if written.len() == sources.len() {
                transfers
                    .set_image_state(image, whole(image), state.layout, state.family)
                    .unwrap();
            }
        }
    }
    written
}

unsafe fn read_all(transfers: &mut Transfers, sources: &[Source]) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    unsafe { transfers.read(sources, |_, bytes| all.push(bytes.to_vec())).unwrap() };
    all
}

#[test]
fn every_aspect_mip_layer_and_sample_keeps_its_bits() {
    let flat = |format, mips, samples| (format, 1, mips, 2, samples);
    let depth_formats = [
        Format::D16_UNORM,
        Format::D24_UNORM_S8_UINT,
        Format::D32_SFLOAT_S8_UINT,
        Format::S8_UINT,
    ];
    let colors = [
        Format::R8_UNORM,
        Format::B8G8R8A8_SRGB,
        Format::R16G16B16A16_SFLOAT,
        Format::R32G32B32A32_SFLOAT,
    ];
    let mut cases = vec![flat(Format::BC7_UNORM_BLOCK, 5, 1), (Format::R8G8_UNORM, 5, 3, 1, 1)];
    cases.extend(
        depth_formats
            .into_iter()
            .chain(colors)
            .flat_map(|format| [flat(format, 3, 1), flat(format, 1, 4)]),
    );
    with_device(|gpu, transfers, is_supported| unsafe {
        for (format, depth, mips, layers, samples) in cases {
            let image_type = if depth > 1 {
                vk::ImageType::_3D
            } else {
                vk::ImageType::_2D
            };
            let extent = vk::Extent3D {
                width: 22,
                height: 10,
                depth,
            };
            let mut image = ImageInfo {
                handle: vk::Image::null(),
                image_type,
                format,
                extent,
                mips,
                layers,
                samples,
            };
            let info = create_info(&image);
            if !is_supported(&info) {
                skip_part(&format!("the driver lacks {format:?} with {samples} samples"));
                continue;
            }
            let owned = OwnedImage::new(gpu, &info).unwrap();
            image.handle = owned.handle();
            let sources = sources(image, Layout::GENERAL);
            let written = fill(transfers, &sources, 1);
            let states = [(whole(&image), Layout::GENERAL, vk::QUEUE_FAMILY_IGNORED)];
            let snapshot = transfers.snapshot_image(&image, &states).unwrap();
            let overwritten = fill(transfers, &sources, 100);
            for (read, written) in read_all(transfers, &sources).iter().zip(&overwritten) {
                let first_wrong = read.iter().zip(written).position(|(read, written)| read != written);
                assert_eq!(
                    (read.len(), first_wrong),
                    (written.len(), None),
                    "{format:?} with {samples} samples"
                );
            }
            transfers.put_back(&snapshot).unwrap();
            assert!(
                read_all(transfers, &sources) == written,
                "a snapshot of {format:?} with {samples} samples"
            );
        }
    });
}

#[test]
fn a_buffer_larger_than_the_staging_memory_keeps_its_bytes() {
    with_device(|gpu, transfers, _| unsafe {
        let bytes = random_texels(Format::R8_UINT, Aspect::COLOR, 1021, 7).repeat(STAGING_SIZE / 1000);
        let buffer = OwnedBuffer::new(gpu, bytes.len() as u64 + 3, vk::BufferUsageFlags::empty()).unwrap();
        transfers.write_buffer(buffer.handle(), 3, &bytes).unwrap();
        let snapshot = transfers.snapshot_buffer(buffer.handle(), buffer.size()).unwrap();
        transfers.write_buffer(buffer.handle(), 0, &[0; 64]).unwrap();
        transfers.put_back(&snapshot).unwrap();
        let source = |offset, size| Source::Buffer {
            handle: buffer.handle(),
            offset,
            size,
        };
        assert!(read_all(transfers, &[source(3, 5), source(8, bytes.len() as u64 - 5)]).concat() == bytes);
    });
}
