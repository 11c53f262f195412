//! Which images are read for checksums, screenshots and thumbnails: a frame's last picture, and what the host copies out.

use std::sync::atomic::Ordering::Relaxed;

use vkreel_codec::records::{Body, TexelHash};
use vkreel_codec::{id, slice};
use vkreel_device::{Picture, read_on_host};
use vkreel_journal::{Answer, Question};
use vkreel_schema::args;
use vulkanalia::vk::{self, Handle};
use xxhash_rust::xxh3::xxh3_64;

use crate::device::Device;
use crate::link::Queue;
use crate::support::{lock, try_lock};

pub fn are_wanted(device: &Device) -> bool {
    let switches = device.session.switches();
    (switches.checksums.load(Relaxed) || device.session.wants_picture(device.session.frames.current()))
        && device.session.is_connected()
}

/// The caller holds the `access` of `held`.
pub fn read_default_target(device: &Device, held: &Queue) -> Option<()> {
    let mut probes = are_wanted(device).then(|| lock(&device.probes))?;
    let Answer::Target(target) = device.session.ask(&Question::DefaultTarget)? else {
        return None;
    };
    let queue = device.queue(vk::Queue::from_raw(target.queue as usize));
    let queue = queue.filter(|_| target.device == device.scope())?;
    // Another thread may be waiting on that queue for something that only this one will do.
    let _access = match queue.handle == held.handle {
        true => None,
        false => Some(try_lock(&queue.access)?),
    };
    let image = vk::Image::from_raw(target.image);
    let layout = vk::ImageLayout::from_raw(target.layout);
    let picture = picture_of(device, image, target.mip, target.layer, layout)?;
    let is_gated = device.memory().is_waiting_for_host();
    probes.read(&queue, picture, &[], true, is_gated);
    Some(())
}

/// Reads the images that are about to be presented. Returns whether that has used up the present's semaphores.
pub fn read_presented(device: &Device, queue: &Queue, images: &[vk::Image], waits: &[vk::Semaphore]) -> bool {
    let mut probes = lock(&device.probes);
    let mut has_waited = false;
    for (index, image) in images.iter().enumerate() {
        if let Some(picture) = picture_of(device, *image, 0, 0, vk::ImageLayout::PRESENT_SRC_KHR) {
            let is_gated = device.memory().is_waiting_for_host();
            let waits = if has_waited { &[] } else { waits };
            has_waited |= probes.read(queue, picture, waits, index == 0, is_gated);
        }
    }
    has_waited
}

/// Copies each region again, since the program's copy may have gaps or the driver's own layout.
///
/// # Safety
/// The program has just made this copy.
pub unsafe fn hash_host_read(device: &Device, copy: &vk::CopyImageToMemoryInfo) {
    let Some(info) = device.image(copy.src_image) else {
        return;
    };
    // SAFETY: The copy's regions are valid.
    for region in unsafe { slice(copy.regions, copy.region_count) } {
        let mut subresource = region.image_subresource;
        subresource.layer_count = info.layer_count(&subresource);
        let mut read = TexelHash {
            image: id(copy.src_image),
            layout: copy.src_image_layout,
            subresource,
            offset: region.image_offset,
            extent: region.image_extent,
            hash: 0,
        };
        let Some(size) = info.copy_size(&subresource, read.extent, [0, 0]) else {
            continue;
        };
        let texels = read_on_host(copy.src_image, info.format, &read, size, |info| {
            // SAFETY: The region is the program's, and its memory has room for it.
            let result = unsafe { device.dispatch.call(args::CopyImageToMemory::new(device.handle, info)) };
            (result == Some(vk::Result::SUCCESS)).then_some(()).ok_or(())
        });
        if let Ok(texels) = texels {
            read.hash = xxh3_64(&texels);
            device.send(&Body::TexelHash(read));
        }
    }
}

fn picture_of(device: &Device, image: vk::Image, mip: u32, layer: u32, layout: vk::ImageLayout) -> Option<Picture> {
    let info = device.image(image)?;
    info.usage.contains(vk::ImageUsageFlags::TRANSFER_SRC).then(|| Picture {
        image,
        format: info.format,
        extent: info.extent,
        samples: vk::SampleCountFlags::from_bits_truncate(info.samples),
        aspect: vk::ImageAspectFlags::COLOR,
        mip,
        layer,
        layout,
    })
}
